"""The result tables of a table of mentions."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import pandas as pd

from resolver.aliases import Dictionary
from resolver.api import Result
from resolver.canonical import canonicalize, fit_rules
from resolver.core.progress import Progress, silent
from resolver.tables.reading.files import File
from resolver.tables.records import Records
from resolver.text import joining
from resolver.text.columns import ATTRIBUTES, SETTINGS
from resolver.text.links import current_links
from resolver.text.names import named, summarise
from resolver.text.reference import NameList


@dataclass(frozen=True, eq=False)
class TextResult(Result):
    """The tables of any result, and `names`."""

    name_list: NameList | None = None

    @cached_property
    def names(self) -> pd.DataFrame:
        """One row for each entity that has a name, by type and the most mentioned first."""
        entity_ids = self.clusters["entity_id"].to_numpy(object)
        found = named(summarise(self.entities, self.table.cells, entity_ids))
        if self.name_list is None:
            return found
        return found.assign(reference_id=pd.Series(self.name_list.link(found), dtype=str))


def resolve_mentions(
    records: Records,
    progress: Progress = silent,
    aliases: Dictionary | None = None,
    rejected: Iterable[tuple[str, str]] = (),
    reference: NameList | File | pd.DataFrame | None = None,
) -> TextResult:
    """Join the mentions into entities, each with canonical values of its attributes alone.

    The pairs of heads in `rejected` are no evidence, whether mined or in a dictionary. With a
    `reference`, a list whose first column is its id, `names` links the entities to its rows.
    """
    if reference is not None and not isinstance(reference, NameList):
        reference = NameList.read(reference)
    found = joining.run(
        records,
        replace(SETTINGS, rejected_aliases=tuple(rejected)),
        aliases=aliases,
        progress=progress,
    )
    profiles = [one for one in found.profiles if one.name in ATTRIBUTES]
    rules = fit_rules(records, found.labels, profiles, replace(SETTINGS, ignore=()))
    matcher = cast(joining.Matcher, found.matcher)
    links = current_links(records, found.labels, matcher.made, matcher.parted)
    explained = replace(records, cells=records.cells.assign(**links))
    canonical = canonicalize(explained, found.labels, profiles, rules)
    return TextResult(explained, found, canonical, name_list=reference)
