"""What a user may overrule, and the JSON file that keeps it. Whatever is None is guessed."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from enum import StrEnum
from pathlib import Path
from typing import Any, ClassVar

from resolver.core.headers import find_column
from resolver.core.kinds import Kind, NamePart
from resolver.core.staging import write_text
from resolver.core.wording import quoted
from resolver.errors import InputError

VERSION = 3
MAX_COST = 1000
_COLUMN_LISTS = ("only", "must_agree", "always_same", "total")


class Rule(StrEnum):
    """How an entity's canonical value is chosen among its records' values."""

    CENTROID = "centroid"
    VOTE = "vote"
    LONGEST = "longest"
    MOST_RECENT = "most_recent"
    PREFERRED_SOURCE = "preferred_source"
    ALL = "all"
    SUM = "sum"
    MIN = "min"
    MAX = "max"


@dataclass(frozen=True)
class Costs:
    """The cost per character of turning a candidate into another value of its entity."""

    __pydantic_config__: ClassVar[Any] = {"extra": "forbid"}

    insert: float = 1
    delete: float = 1
    substitute: float = 1
    copy: float = 0

    def __post_init__(self) -> None:
        if not all(math.isfinite(cost) and 0 <= cost <= MAX_COST for cost in self.as_tuple()):
            raise InputError(f"Edit costs must lie between 0 and {MAX_COST}, not {self}.")
        if self.copy > min(self.substitute, self.insert + self.delete):
            raise InputError(
                f"With the costs {self}, copying a character is dearer than changing it. "
                "The order is INSERT,DELETE,SUBSTITUTE,COPY."
            )

    def __str__(self) -> str:
        return ",".join(f"{cost:g}" for cost in self.as_tuple())

    def as_tuple(self) -> tuple[float, float, float, float]:
        return self.insert, self.delete, self.substitute, self.copy

    @classmethod
    def parse(cls, text: str) -> "Costs":
        """Read "INSERT,DELETE,SUBSTITUTE,COPY"."""
        try:
            insert, delete, substitute, copy = map(float, text.split(","))
        except ValueError:
            raise InputError(
                f"Costs are four numbers, INSERT,DELETE,SUBSTITUTE,COPY, not {text!r}."
            ) from None
        return cls(insert, delete, substitute, copy)


@dataclass(frozen=True)
class ColumnSettings:
    """One column's overrides. `placeholders` replaces the guessed ones; it does not add to them."""

    __pydantic_config__: ClassVar[Any] = {"extra": "forbid"}

    kind: Kind | None = None
    placeholders: tuple[str, ...] | None = None
    evidence: bool | None = None
    rule: Rule | None = None
    costs: Costs | None = None
    date_column: str | None = None
    sources: tuple[str, ...] | None = None
    name_part: NamePart | None = None
    day_first: bool | None = None
    decimal_comma: bool | None = None

    def __post_init__(self) -> None:
        for name, choices in (("kind", Kind), ("rule", Rule)):
            if (choice := getattr(self, name)) is not None:
                object.__setattr__(self, name, _choose(choices, choice))
        for name in ("placeholders", "sources"):
            if (texts := getattr(self, name)) is not None:
                object.__setattr__(self, name, _texts(texts))
        if isinstance(self.costs, tuple | list):
            object.__setattr__(self, "costs", Costs(*self.costs))
        elif isinstance(self.costs, str):
            object.__setattr__(self, "costs", Costs.parse(self.costs))
        if self.rule is Rule.MOST_RECENT and not self.date_column:
            raise InputError("The rule most_recent needs a date_column.")
        if self.rule is Rule.PREFERRED_SOURCE and not self.sources:
            raise InputError("The rule preferred_source needs sources, the best first.")


@dataclass(frozen=True)
class Settings:
    """Everything that a user can say about a table before it is resolved."""

    __pydantic_config__: ClassVar[Any] = {"extra": "forbid"}

    one_per_source: bool = False
    ignore: tuple[str, ...] = ()
    columns: Mapping[str, ColumnSettings] = field(default_factory=dict)
    threshold: float = 0.5
    rejected_aliases: tuple[tuple[str, str], ...] = ()
    reference: str | None = None
    """A source that lists each entity once. Any number of other records may join a row of it."""
    map: Mapping[str, str] = field(default_factory=dict)
    """Their header, and ours for the same column. A header that maps to itself is not paired."""
    groups: tuple[tuple[str, ...], ...] | None = None
    """Columns whose canonical values come from one record. The first of each group leads."""
    only: tuple[str, ...] = ()
    """If any, the columns that say what the entity is. The others are carried along."""
    must_agree: tuple[str, ...] = ()
    """Records with different values in such a column never merge. A blank is no objection."""
    always_same: tuple[str, ...] = ()
    """Records with the same value in such a column always merge. A blank is no value."""
    previous: str | None = None
    """The path of an earlier result's clusters, whose entity ids are kept."""
    each_row: bool = False
    """A row is the entity: find duplicate rows, and never group a ledger by its party."""
    total: tuple[str, ...] = ()
    """The columns to add up for each entity."""
    by: str | None = None
    """The column by which totals are broken down; a date by its year."""
    other_names: tuple[str, ...] | None = None
    """The columns that hold other names of the entity, one or several to a cell."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "ignore", _texts(self.ignore))
        for name in _COLUMN_LISTS:
            object.__setattr__(self, name, tuple(dict.fromkeys(_texts(getattr(self, name)))))
        if self.other_names is not None:
            object.__setattr__(self, "other_names", tuple(dict.fromkeys(_texts(self.other_names))))
        for name in (*self.only, *(self.other_names or ())):
            if name in self.ignore:
                raise InputError(f"Column {quoted(name)} cannot be both compared and ignored.")
        if self.groups is not None:
            object.__setattr__(self, "groups", _groups(self.groups))
        if not 0 <= self.threshold <= 1:
            raise InputError(f"The threshold must lie between 0 and 1, not {self.threshold}.")

    def column(self, name: str) -> ColumnSettings:
        """The overrides of this column; empty if it has none."""
        return self.columns.get(name, _GUESS_ALL)

    def compares(self, name: str) -> bool | None:
        """Whether the user has made this column evidence or left it out; None to guess."""
        if name in (self.other_names or ()) and self.column(name).evidence is not False:
            return True
        if self.only:
            return name in self.only
        return False if name in self.ignore else self.column(name).evidence

    def with_options(
        self,
        one_per_source: bool = False,
        ignore: Iterable[str] = (),
        reference: str | None = None,
        map: Mapping[str, str] | None = None,
        only: Iterable[str] = (),
        must_agree: Iterable[str] = (),
        always_same: Iterable[str] = (),
        *,
        each_row: bool = False,
        total: Iterable[str] = (),
        by: str | None = None,
        other_names: Iterable[str] | None = None,
    ) -> "Settings":
        """These settings with the options added that can also be given on their own."""
        return replace(
            self,
            one_per_source=one_per_source or self.one_per_source,
            ignore=(*self.ignore, *_texts(ignore)),
            reference=self.reference if reference is None else reference,
            map={**self.map, **(map or {})},
            only=_texts(only) or self.only,
            must_agree=(*self.must_agree, *_texts(must_agree)),
            always_same=(*self.always_same, *_texts(always_same)),
            each_row=each_row or self.each_row,
            total=(*self.total, *_texts(total)),
            by=self.by if by is None else by,
            other_names=self.other_names if other_names is None else _texts(other_names),
        )

    def with_column(self, name: str, **changes: Any) -> "Settings":
        """These settings with some overrides of one column changed; None goes back to guessing."""
        columns = {**self.columns, name: replace(self.column(name), **changes)}
        return replace(self, columns={key: it for key, it in columns.items() if it != _GUESS_ALL})

    def for_columns(self, names: Iterable[str]) -> "Settings":
        """These settings with column names spelled as in the table; an unknown one is an error."""
        known = list(names)
        if self.by is not None and not self.total:
            raise InputError(
                f"There is no total to break down by {quoted(self.by)}. Name a column to total."
            )
        columns = {
            find_column(known, name): replace(
                column, date_column=column.date_column and find_column(known, column.date_column)
            )
            for name, column in self.columns.items()
        }
        return replace(
            self,
            ignore=tuple(find_column(known, it) for it in self.ignore),
            columns=columns,
            map={find_column(known, a): find_column(known, b) for a, b in self.map.items()},
            groups=self.groups
            and tuple(tuple(find_column(known, it) for it in group) for group in self.groups),
            only=tuple(find_column(known, it) for it in self.only),
            must_agree=tuple(find_column(known, it) for it in self.must_agree),
            always_same=tuple(find_column(known, it) for it in self.always_same),
            other_names=self.other_names
            and tuple(find_column(known, it) for it in self.other_names),
            total=tuple(find_column(known, it) for it in self.total),
            by=None if self.by is None else find_column(known, self.by),
        )

    def to_dict(self) -> dict[str, Any]:
        columns = {
            name: {key: value for key, value in asdict(column).items() if value is not None}
            for name, column in self.columns.items()
        }
        own = {it.name: getattr(self, it.name) for it in fields(self)}
        return {"version": VERSION, **own, "columns": columns, "map": dict(self.map)}

    @classmethod
    def from_dict(cls, data: Any, origin: str = "The settings") -> "Settings":
        from pydantic import TypeAdapter, ValidationError  # Slow to import and seldom needed.

        if not isinstance(data, Mapping):
            raise InputError(f"{origin}: settings are a JSON object, in curly brackets.")
        content = dict(data)
        if (version := content.pop("version", VERSION)) not in range(1, VERSION + 1):
            raise InputError(
                f"{origin}: format version {version!r} needs a newer release of Entity Curator."
            )
        try:
            return TypeAdapter(cls).validate_python(_as_stored(content, origin))
        except ValidationError as error:
            fault = error.errors()[0]
            cause = fault["msg"].removeprefix("Value error, ")
            if fault["type"] == "unexpected_keyword_argument":
                cause = "There is no such setting."
            place = ".".join(map(str, fault["loc"]))
            raise InputError(": ".join(filter(None, (origin, place, cause)))) from None

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), ensure_ascii=False, indent=2) + "\n"

    @classmethod
    def from_json(cls, text: str | bytes, origin: str = "The settings") -> "Settings":
        try:
            data = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{origin}: not a JSON settings file ({error}).") from None
        return cls.from_dict(data, origin)

    def save(self, path: str | Path) -> None:
        write_text(Path(path), self.to_json())

    @classmethod
    def load(cls, path: str | Path) -> "Settings":
        try:
            content = Path(path).read_bytes()
        except OSError as error:
            raise InputError(f"{path}: cannot read the settings ({error.strerror}).") from None
        return cls.from_json(content, str(path))


def _choose(choices: type[StrEnum], choice: str) -> StrEnum:
    try:
        return choices(_identifier(choice))
    except ValueError:
        raise InputError(
            f"{choice!r} is no {choices.__name__.lower()}; choose from {', '.join(choices)}."
        ) from None


def _as_stored(data: Any, place: str, key: str = "", depth: int = 0) -> Any:
    """Respell what a person types ("Row ID", "3,1,2,0", one name for a list) as it is saved."""
    if isinstance(data, Mapping) and depth < 3 and (depth, key) != (1, "map"):
        return {name: _as_stored(it, place, name, depth + 1) for name, it in data.items()}
    if isinstance(data, list) and key == "costs":
        data = ",".join(map(str, data))
    if isinstance(data, list) and key == "groups" and data and isinstance(data[0], str):
        return [data]
    if not isinstance(data, str):
        return data
    if key in ("kind", "rule"):
        return _identifier(data)
    if key in ("ignore", "placeholders", "sources", "other_names", *_COLUMN_LISTS):
        return [data]
    try:
        return Costs.parse(data) if key == "costs" else data
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _identifier(choice: str) -> str:
    words = str(choice).lower().replace("-", " ").replace("organization", "organisation").split()
    return "_".join(words)


def _texts(texts: Iterable[str]) -> tuple[str, ...]:
    return (texts,) if isinstance(texts, str) else tuple(texts)


def _groups(groups: Iterable[Iterable[str]]) -> tuple[tuple[str, ...], ...]:
    found = tuple(map(_texts, groups))
    if any(len(group) < 2 for group in found):
        raise InputError('A group needs two columns or more, as in [["street", "city"]].')
    names = [name for group in found for name in group]
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"Column {quoted(name)} is named twice in the groups.")
    return found


_GUESS_ALL = ColumnSettings()
