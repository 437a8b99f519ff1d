"""What a run has to tell the user: what it assumed about the columns, and how sure it is."""

from collections.abc import Sequence

from resolver.core.arrays import Floats
from resolver.core.wording import quoted
from resolver.matching.estimating import relevance
from resolver.tables.profile import NOTHING_COMPARED, ColumnProfile

# Below this mean confidence, the model is in doubt about the table and not just about some records.
IN_DOUBT, LEAST_RECORDS = 0.85, 20


def notes(profiles: Sequence[ColumnProfile], confidence: Floats) -> tuple[str, ...]:
    """Sentences about a run that had these columns and gave its records this confidence."""
    said = [] if any(it.evidence for it in profiles) else [NOTHING_COMPARED]
    for it in profiles:
        if it.reason == relevance.REASON:
            said.append(
                f"Column {quoted(it.name)} was not compared: it says nothing about identity."
            )
        elif it.paired_with and not it.merged:
            said.append(
                f"Columns {quoted(it.name)} and {quoted(it.paired_with)} were "
                f"{'compared' if it.evidence else 'taken'} as one. The entities have both, with "
                "the same values, until you pair them yourself."
            )
        elif it.other_name_of and it.evidence and not it.merged:
            said.append(
                f"Column {quoted(it.name)} was read as other names for {quoted(it.other_name_of)}."
            )
        elif it.same_as and it.evidence and not it.merged:
            said.append(f"Columns {quoted(it.name)} and {quoted(it.same_as)} were compared as one.")
    if len(confidence) >= LEAST_RECORDS and confidence.mean() < IN_DOUBT:
        said.append(
            "It is in doubt how alike two records of this table must be to be the same: about "
            f"{1 - confidence.mean():.0%} of them may be in the wrong entity. A few answers under "
            "Review pairs in the app would help to settle it."
        )
    return tuple(said)
