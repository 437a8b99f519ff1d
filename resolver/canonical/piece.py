"""What the result tables are built from: some records with their entities, and the shape."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import pyarrow as pa

from resolver.canonical.choose import Canonical, CanonicalTexts, unshown_columns
from resolver.canonical.matched_rows import Sides
from resolver.canonical.other_values import OtherValues, other_values
from resolver.canonical.rules import Rules
from resolver.core.arrays import Floats, Ints, Strings
from resolver.settings import Settings
from resolver.tables.lining_up import is_grouped, spelled_column
from resolver.tables.normalising.column_profile import ColumnProfile
from resolver.tables.records import Records
from resolver.tables.writing import outputs


@dataclass(frozen=True)
class Shape:
    """What decides which tables a result has, and their columns. It holds for the whole table."""

    compared: Sequence[str]
    sources: Sequence[str] = ()
    with_ids: bool | None = None
    """Whether `records` needs a column of record ids; None to tell from the records."""
    spelled: str | None = None
    """The compared column, if there is just one."""
    reference: str | None = None
    total: Sequence[str] = ()
    by: str | None = None
    grouped: bool = False
    """Whether the records are events, grouped by their party."""
    unshown: Sequence[str] = ()
    """The columns that only the events have."""

    @classmethod
    def of(cls, canonical: Canonical, settings: Settings) -> "Shape":
        records, profiles = canonical.records, canonical.entities.profiles
        sources = () if records.sources is None else sorted(set(records.sources))
        compared = [it for it in canonical.rows if profiles[canonical.twins.get(it, it)].evidence]
        own = list(profiles.values())
        return cls(compared, sources).under(settings, own, canonical.chosen_by)

    def under(self, settings: Settings, profiles: Sequence[ColumnProfile], rules: Rules) -> "Shape":
        """This shape with all that follows from the settings and the profiles."""
        paired = {it.name: it.paired_with for it in profiles if it.paired_with}
        return replace(
            self,
            spelled=spelled_column(profiles),
            reference=settings.reference,
            total=list(dict.fromkeys(paired.get(it, it) for it in settings.total)),
            by=settings.by,
            grouped=is_grouped(profiles),
            unshown=unshown_columns(profiles, rules),
        )


class Piece(ABC):
    """Some records and their entities, from which rows of every table can be built.

    A table with a row per record lists `records`. The others list all entities of `canonical`.
    """

    shape: Shape

    @property
    @abstractmethod
    def records(self) -> Records: ...

    @property
    @abstractmethod
    def entity_of_record(self) -> outputs.Texts: ...

    @property
    @abstractmethod
    def confidence(self) -> Floats: ...

    @property
    @abstractmethod
    def canonical(self) -> Canonical:
        """The whole entities of `records`, which may have further records."""

    @property
    @abstractmethod
    def entity_ids(self) -> pa.Array: ...

    @property
    def places(self) -> Ints | slice:
        """Where `records` are among the records of `canonical`."""
        return slice(None)

    @property
    def record_ids(self) -> outputs.Texts:
        return self.records.id_texts

    @property
    def overruled(self) -> Mapping[str, Strings] | None:
        """The entities' values, if a curator has a say in them."""
        return None

    @property
    def sides(self) -> Sides:
        return Sides.of(self.records, self.shape.reference or "")

    @cached_property
    def shown(self) -> CanonicalTexts:
        return self.canonical.texts()

    @cached_property
    def other_values(self) -> OtherValues:
        return other_values(self.canonical, self.overruled)

    def clean(self, name: str, places: Ints | slice = slice(None)) -> pa.Array:
        """An attribute's value in the entity of each of these records of `canonical`."""
        return self.shown.values[name].take(self.canonical.entities.labels[places])
