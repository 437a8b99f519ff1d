"""Entity Curator: joint clusters and canonical records from messy tables and text."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from resolver.aliases import Dictionary
    from resolver.api import Result, resolve
    from resolver.constraints import Conflict
    from resolver.errors import InputError, ResolverError
    from resolver.learning.model import Model
    from resolver.metrics import evaluate
    from resolver.project import Project, Stale
    from resolver.settings import ColumnSettings, Costs, Settings

__all__ = [
    "ColumnSettings",
    "Conflict",
    "Costs",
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

# Names are imported on first use, so that the command line starts at once. The lightest modules
# come first.
_HOMES = ("errors", "settings", "constraints", "aliases", "metrics", "api", "project")


def __getattr__(name: str) -> Any:
    if name in __all__:
        for home in _HOMES:
            if found := getattr(import_module(f"resolver.{home}"), name, None):
                return found
    raise AttributeError(f"module 'resolver' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
