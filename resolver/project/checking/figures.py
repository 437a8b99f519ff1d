"""The figures of the latest check, in words, and how far they still describe the project."""

import math
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from resolver.core.wording import counted
from resolver.feedback.check import Estimate, Outcome, estimate
from resolver.project.checking.starting import waiting
from resolver.project.store import checks, parts
from resolver.project.store.keys import Key
from resolver.project.store.state import State

MUCH_CHANGED = 0.05
COLLAPSED_BELOW, SCATTERED_ABOVE = 0.7, 0.3
_LEAST_FOR_ALARM = 4


@dataclass(frozen=True)
class Quality:
    """The figures describe the result of `records` records as it was at `drawn_at`."""

    rightly_merged: Estimate
    missed: Estimate
    judged: int
    skipped: int
    waiting: int
    corrections: int
    """The judgements that found a fault in the result."""
    unlearned: int
    """The judgements that no run has had."""
    records: int
    merged: int
    drawn_at: datetime
    changed: float
    """The share of the result that has changed since, other than by the judgements themselves."""

    @property
    def out_of_date(self) -> bool:
        return self.changed > MUCH_CHANGED

    @property
    def sentence(self) -> str:
        """Both figures with their intervals."""
        rightly, missed = self.rightly_merged, self.missed
        if not self.merged:
            first = "No records were merged."
        elif not rightly.judged:
            first = "No merged record has been judged."
        else:
            first = f"{_percent(rightly.value)} % of merged records belong{_interval(rightly)}."
        if not missed.value:
            return f"{first} No missed match was found{_interval(missed, ' % of records')}."
        return (
            f"{first} At least {_percent(missed.value)} % of records have a match that was missed"
            f"{_interval(missed)}."
        )

    @property
    def basis(self) -> str:
        """What the figures rest on, and which result they are about."""
        skipped = f" ({self.skipped:,} more could not be judged)" * bool(self.skipped)
        faults = f", before the check found {counted(self.corrections, 'fault')}"
        return (
            f"From {counted(self.judged, 'record')}{skipped}, drawn at random from the "
            f"{self.records:,} of the result as it was on {self.drawn_at.day} "
            f"{self.drawn_at:%B %Y at %H:%M} UTC{faults * bool(self.corrections)}. "
            "The ranges are 90 % intervals."
        )

    @property
    def warning(self) -> str | None:
        """That the figures are out of date, or that they show a result which has gone wrong."""
        if self.out_of_date:
            return (
                f"These figures are out of date: {_percent(self.changed)} % of the result has "
                "changed since the records were drawn."
            )
        rightly, missed = self.rightly_merged, self.missed
        if rightly.judged >= _LEAST_FOR_ALARM and rightly.high < COLLAPSED_BELOW:
            return "Many merges are wrong: this result joins records that are different."
        if missed.judged >= _LEAST_FOR_ALARM and missed.low > SCATTERED_ABOVE:
            return "Many matches were missed: this result keeps apart records that are the same."
        return None


def quality(state: State) -> Quality | None:
    """The figures of the latest check; None before its first judgement."""
    check, verdicts = checks.latest(state), state.ledger.verdicts
    judged = {it.place: Outcome(*it.outcome) for it in verdicts if it.outcome is not None}
    if check is None or not judged:
        return None
    figures = estimate(check.drawn, judged, check.records, check.merged)
    learned = state.required(Key.RUN).json().get("read_at_step", 0)
    return Quality(
        figures.rightly_merged,
        figures.missed,
        judged=len(judged),
        skipped=len(verdicts) - len(judged),
        waiting=len(waiting(state)),
        corrections=sum(
            it.missed or (check.drawn[place].size > 1 and not it.belongs)
            for place, it in judged.items()
        ),
        unlearned=sum(it.step > learned for it in verdicts if it.outcome is not None),
        records=check.records,
        merged=check.merged,
        drawn_at=datetime.fromisoformat(check.at),
        changed=_changed(state, check),
    )


def _changed(state: State, check: checks.Check) -> float:
    """The larger of two shares: of merged records, those that are now in another entity; and of
    all records, those that came, went or got other values."""
    part, clustering = state.required(Key.CHECKED), state.clustering
    then = parts.kept_arrays(part)["entity"]
    positions = np.flatnonzero(then)
    rows = state.roster.unchanged_rows(positions, part.step)
    moved = np.count_nonzero(then[positions[rows >= 0]] != clustering.entity[rows[rows >= 0]])
    moved -= sum(it.moved for it in state.ledger.verdicts)
    merged = clustering.sizes[clustering.entity] > 1
    added = state.roster.positions >= len(then)
    moved += np.count_nonzero(merged & added)
    replaced = np.count_nonzero(rows < 0) + np.count_nonzero(added)
    shares = moved / max(check.merged, merged.sum(), 1), replaced / check.records
    return float(min(max(shares), 1.0))


def _percent(share: float) -> str:
    """A share in percent, which is 0 or 100 only if it is exactly that.

    >>> [_percent(it) for it in (0, 0.0001, 0.004, 0.962, 0.9981, 1)]
    ['0', '0.1', '0.4', '96', '99.8', '100']
    """
    if 0 < share < 0.01 or 0.99 < share < 1:
        return f"{min(max(100 * share, 0.1), 99.9):.1f}"
    return f"{100 * share:.0f}"


def _interval(share: Estimate, unit: str = "") -> str:
    """Rounded outwards. There is none if everything was judged."""
    if share.low == share.high:
        return ""
    return f" ({math.floor(100 * share.low)} to {math.ceil(100 * share.high)}{unit})"
