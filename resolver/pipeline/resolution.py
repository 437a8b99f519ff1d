"""What a run returns. Records are named by their positions in the table that was given."""

from collections.abc import Mapping
from dataclasses import dataclass

from resolver.aliases import Dictionary
from resolver.core.arrays import Floats, Ints
from resolver.core.links import Links, Merges
from resolver.model import Model
from resolver.pipeline.matcher import Matcher
from resolver.tables.profile import ColumnProfile


@dataclass(frozen=True, eq=False)
class Resolution:
    labels: Ints
    """Each record's entity, numbered from 0 in the order of their first records."""
    confidence: Floats
    links: Links
    """The plausible pairs, within entities and between them."""
    merges: Merges
    """All merges down to a low probability: `labels_at` gives the clusters at any threshold."""
    questions: Ints
    profiles: tuple[ColumnProfile, ...]
    model: Model
    """The model that was given, with what this table and its answers taught it."""
    aliases: Dictionary
    suggest_one_per_source: bool
    seconds: Mapping[str, float]
    matcher: Matcher
    notes: tuple[str, ...] = ()
    """What the user should know about this run, in sentences."""
