"""Entity Curator: joint clusters and canonical records from messy tables and text."""

from typing import TYPE_CHECKING

from resolver.core import lazy

if TYPE_CHECKING:
    from resolver.aliases import Dictionary
    from resolver.api import Result, resolve
    from resolver.constraints import Conflict
    from resolver.errors import InputError, ResolverError
    from resolver.metrics import evaluate
    from resolver.model import Model
    from resolver.project import Project, Stale
    from resolver.settings import ColumnSettings, Costs, Settings
    from resolver.tables.databases.database import Database

__all__ = [
    "ColumnSettings",
    "Conflict",
    "Costs",
    "Database",
    "Dictionary",
    "InputError",
    "Model",
    "Project",
    "ResolverError",
    "Result",
    "Settings",
    "Stale",
    "evaluate",
    "resolve",
]

_MODULES = (
    "errors",
    "tables.databases.database",
    "settings",
    "constraints",
    "aliases",
    "metrics",
    "api",
    "project",
)
__getattr__ = lazy.exports(__name__, __all__, _MODULES)


def __dir__() -> list[str]:
    return __all__
