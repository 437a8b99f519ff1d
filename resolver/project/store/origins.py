"""The database tables and queries that a project's records come from, without their passwords."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace

from resolver.project.store import parts
from resolver.project.store.keys import Key
from resolver.project.store.state import State
from resolver.tables.databases.database import Database
from resolver.tables.reading import source_labels
from resolver.tables.table import Table


@dataclass(frozen=True)
class Origin:
    """Where a refresh reads the whole table, or one `source`, and how it takes the columns."""

    database: Database
    source: str | None = None
    map: Mapping[str, str] = field(default_factory=dict)
    drop_unknown: bool = False


def read(state: State) -> list[Origin]:
    """The databases that `refresh` reads if it is given nothing else."""
    part = state.part(Key.ORIGINS)
    stored = part.json() if part else []
    return [Origin(**it | {"database": Database(**it["database"])}) for it in stored]


def of_new(tables: Sequence[Table]) -> list[Origin]:
    """Those of the tables of a new project that came from databases."""
    labels = source_labels(tables) if len(tables) > 1 else [None] * len(tables)
    return [Origin(it.origin, label) for it, label in zip(tables, labels, strict=True) if it.origin]


def pack(origins: Sequence[Origin]) -> bytes:
    safe = (replace(it, database=it.database.without_password()) for it in origins)
    return parts.pack_json([asdict(it) for it in safe])


def remember(state: State, origins: Sequence[Origin]) -> None:
    """Store these as part of the latest step, in place of earlier ones for the same records."""
    sources = {it.source for it in origins}
    kept = (
        [] if None in sources else [it for it in read(state) if it.source not in {None, *sources}]
    )
    parts.write(state.db, Key.ORIGINS, state.head, pack([*kept, *origins]))
