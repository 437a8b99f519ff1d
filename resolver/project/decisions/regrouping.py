"""An edit of the entities: worked out first, so that it can be previewed or refused, then stored.

Every decision in force holds in the current entities, and every edit keeps that true. So the
decisions that an edit contradicts are exactly those that its result would break.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from resolver.constraints import Conflict
from resolver.constraints.decisions import Decision
from resolver.core.arrays import Floats, Ints
from resolver.core.wording import listed
from resolver.project.runs.overruling import separated
from resolver.project.store import history, scores
from resolver.project.store.clustering import Clustering, disagreement
from resolver.project.store.ledger import Pin
from resolver.project.store.marks import Marks
from resolver.project.store.numbering import id_of
from resolver.project.store.state import State, Step
from resolver.project.views import values
from resolver.project.views.page import Page
from resolver.tables.lining_up import lined_up
from resolver.tables.records import Records

RESCORED_RECORDS = 200
"""The records of a larger entity keep their confidence until the next run."""


@dataclass(frozen=True)
class Preview:
    """The entities that an edit would leave, and the earlier steps that it would contradict.

    `involved` are the entities that it starts from, and `unconfirms` those of them that would no
    longer be confirmed. `listed` are the ids of any rows of the list that it would join.
    """

    entities: Page
    conflicts: dict[int, str]
    involved: tuple[str, ...] = ()
    unconfirms: tuple[str, ...] = ()
    listed: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Regrouping:
    """`rows`, which are whole entities in ascending order, go to the entities `numbers`."""

    state: State
    rows: Ints
    numbers: Ints
    decision: Decision
    grounds: Sequence[Decision] = ()
    """Earlier decisions that take part in a contradiction without being broken themselves."""
    further: Sequence[Decision] = ()
    """The edit's other decisions, if it makes several new entities."""

    @cached_property
    def result(self) -> Clustering:
        entity = self.state.clustering.entity.copy()
        entity[self.rows] = self.numbers
        return replace(self.state.clustering, entity=entity)

    @cached_property
    def marks(self) -> Marks:
        return Marks(self.state.ledger, self.result)

    @cached_property
    def broken(self) -> list[Decision]:
        touched = set(self.rows.tolist())
        return [
            decision
            for decision in self.state.ledger.decisions
            if decision.together[0] in touched
            and (not decision.holds(self.result.entity_of) or self._is_listed(decision))
        ]

    def _is_listed(self, decision: Decision) -> bool:
        """Whether records that were said to be in no list would share an entity with its row."""
        return decision.unlisted and self.result.entity_of(decision.together[0]) in self._with_list

    @cached_property
    def _with_list(self) -> set[int]:
        reference = self.state.settings.reference or ""
        listed = self.state.records(self.rows).of_source(reference, required=False)
        return set(self.numbers[listed].tolist())

    @cached_property
    def clashes(self) -> list[tuple[Pin, Pin]]:
        return [pair for pair in self.marks.clashes if pair not in self.state.marks.clashes]

    @property
    def unconfirms(self) -> tuple[str, ...]:
        """The confirmed entities whose records this edit changes, which ends their confirmation."""
        before, kept = self.state.marks.confirmations, set(self.marks.confirmations.values())
        return tuple(id_of(number) for number, key in before.items() if key not in kept)

    @cached_property
    def joins_listed(self) -> tuple[str, ...]:
        """The ids of the reference's rows that this edit brings into one entity."""
        if (reference := self.state.settings.reference) is None:
            return ()
        records = self.state.records(self.rows)
        listed = records.of_source(reference, required=False)
        origins = pd.Series(self.state.clustering.entity[self.rows][listed])
        joined = origins.groupby(self.numbers[listed]).transform("nunique") > 1
        return tuple(records.ids[listed][joined.to_numpy()])

    def preview(self) -> Preview:
        numbers, counts = np.unique(self.numbers, return_counts=True)
        ids = [id_of(it) if self.state.clustering.has(it) else "" for it in numbers.tolist()]
        chosen = values.choose(self.state.supposing(self.result), numbers)
        ours = pd.DataFrame({"entity_id": ids, "record_count": counts})
        involved = tuple(map(id_of, np.unique(self.state.clustering.entity[self.rows])))
        page = Page(ours, chosen.frame(), len(numbers))
        return Preview(page, self.conflicts(), involved, self.unconfirms, self.joins_listed)

    def conflicts(self) -> dict[int, str]:
        """The earlier steps that this edit contradicts, with their summaries."""
        steps = {decision.step for decision in (*self.broken, *self.grounds)}
        steps.update(pin.step for pair in self.clashes for pin in pair)
        return {step: history.summary_of(self.state.db, step) or "" for step in sorted(steps)}

    def commit(self, action: str, summary: str, replacing: bool, **detail: object) -> Step:
        conflicts = self.conflicts()
        if conflicts and not replacing:
            raise Conflict(conflicts)
        if conflicts:
            detail["replaces_steps"] = list(conflicts)
        if self.unconfirms:
            summary += f", which ended the confirmation of {listed(self.unconfirms)}"
        records = self.state.records(self.rows)
        cells = lined_up(records, self.state.profiles).cells
        patch = Clustering(
            self.numbers,
            self._confidence(records),
            disagreement(cells[self.state.evidence], self.numbers),
        )
        if self.joins_listed:
            summary += f", joining the list's rows {listed(self.joins_listed)}"
        step = self.state.step(action, summary, **detail)
        step.withdraw([*self.broken, *self._superseded_pins()])
        for decision in self.broken:
            for rest in decision.remainder(self.result.entity_of):
                if not self._is_listed(rest):
                    step.decide(rest)
                elif len(rest.together) > 1 or rest.apart:
                    step.decide(replace(rest, unlisted=False))
        step.decide(*(replace(it, step=step.number) for it in (self.decision, *self.further)))
        step.assign(patch, self.rows)
        step.retire(self.state.clustering.entity[self.rows], self.numbers)
        return step

    def _superseded_pins(self) -> list[Pin]:
        """The pins to withdraw: of those that clash in one cell, all but the latest."""
        cells = {(self.marks.home(pin), pin.attribute) for pin, _ in self.clashes}
        return [
            pin
            for pin in self.state.ledger.pins
            if (home := self.marks.home(pin), pin.attribute) in cells
            and pin != self.marks.pins[home][pin.attribute]
        ]

    def _confidence(self, records: Records) -> Floats:
        """Certain for the records that the curator placed; scored again for those they left."""
        before = self.state.clustering
        confidence = before.confidence[self.rows]
        together = self.decision.together
        placed = np.isin(self.rows, together if len(together) > 1 or self.decision.unlisted else [])
        placed |= np.isin(self.rows, [row for it in self.further for row in it.together])
        cleared = self._separated()
        for number in np.unique(self.numbers):
            inside = np.flatnonzero(self.numbers == number)
            origins = before.entity[self.rows[inside]]
            unchanged = (origins == origins[0]).all() and len(inside) == before.sizes[origins[0]]
            if unchanged and number not in cleared:
                continue
            if len(inside) == 1:
                placed[inside] = True
            if placed[inside].all() or len(inside) > RESCORED_RECORDS:
                continue
            if (matcher := scores.matcher(self.state)) is not None:
                least = confidence[inside] if unchanged else 0.0
                confidence[inside] = np.fmax(least, matcher.confidence(records.take(inside)))
        confidence[placed] = 1.0
        return confidence

    def _separated(self) -> list[int]:
        """The entities whose only doubt was a neighbour that this decision rules out."""
        if not self.decision.apart or self.state.run is None:
            return []
        decisions = [it for it in self.state.ledger.decisions if it not in self.broken]
        links = scores.links_touching(self.state, self.rows)
        return separated([*decisions, self.decision, *self.further], self.result.entity, links)
