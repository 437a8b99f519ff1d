"""What a run, a change of the records or another threshold does to the entities."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from resolver.core.arrays import Ints
from resolver.core.succession import Overlap
from resolver.core.wording import counted, listed, quoted
from resolver.project.store.keys import Key
from resolver.project.store.numbering import entity_ids, id_of
from resolver.project.store.state import State
from resolver.project.views import naming, values
from resolver.project.views.browsing import entities_page
from resolver.project.views.page import Page, window

EXAMPLES = 200
_KINDS = ("merged", "split", "regrouped", "grown", "founded", "shrunk")
_LISTS = ("lessons", "unconfirmed", "to_review", "notes")
_COLUMNS = ["entity_id", "change", "records_before", "records_after"]


@dataclass(frozen=True, eq=False)
class Changes:
    """Counts of entities by what happened to them, with the largest as examples.

    A `merged` entity is made of whole earlier ones, and a `regrouped` one of parts of several. A
    `split` entity lost records and gained none. New records made some `grown`, or `founded` them.
    Removed records left some `shrunk`, and others `gone`.
    """

    action: str
    entities_before: int
    entities_after: int
    merged: int
    split: int
    regrouped: int
    grown: int
    founded: int
    records_added: int
    questions: int
    examples: pd.DataFrame
    first_run: bool
    values_changed: int = 0
    """Canonical values that changed, in entities that exist both before and after a run."""
    new_decisions: int = 0
    lessons: tuple[str, ...] = ()
    converged: bool = False
    """Whether more answers are unlikely to change much."""
    unconfirmed: tuple[str, ...] = ()
    """The confirmed entities that new records joined, and that are so no longer confirmed."""
    records_changed: int = 0
    records_removed: int = 0
    shrunk: int = 0
    gone: int = 0
    to_review: tuple[str, ...] = ()
    """The entities that were flagged because the change touched a decision on them."""
    notes: tuple[str, ...] = ()
    """What was assumed about the new records, and any warning."""

    @property
    def records_sentence(self) -> str:
        """How many records were added, changed and removed."""
        added, changed = counted(self.records_added, "record"), self.records_changed
        return f"{added} added, {changed:,} changed and {self.records_removed:,} removed."

    @property
    def sentence(self) -> str:
        entities = counted(self.entities_after, "entity", "entities")
        if self.first_run:
            records = counted(self.entities_before, "record")
            return f"{records} became {entities}, {self.merged:,} of them with several."
        kinds = (*_KINDS, "gone")
        happened = [f"{getattr(self, kind):,} {kind}" for kind in kinds if getattr(self, kind)]
        if not happened and self.values_changed:
            return f"{entities}; none merged or split, but {self._values} changed."
        if not happened:
            return f"{entities}; none changed."
        return f"From {self.entities_before:,} to {entities}: {listed(happened, most=len(kinds))}."

    @property
    def remarks(self) -> list[str]:
        """What else there is to say, after `sentence` and `lessons`."""
        found = list(self.notes)
        if self.new_decisions and not self.lessons:
            found.append("Your decisions hold. They taught no clear rule for other records.")
        if self.values_changed and any(getattr(self, it) for it in (*_KINDS, "gone")):
            found.append(f"{self._values} changed.")
        if self.unconfirmed:
            found.append(f"No longer confirmed, as new records joined: {listed(self.unconfirmed)}.")
        if self.to_review:
            which = " on the remaining records" * bool(self.records_removed)
            found.append(
                f"Your decisions{which} hold. Flagged for review: {listed(self.to_review)}."
            )
        if self.converged:
            found.append(
                "Your latest answers moved next to no records. More are unlikely to change much."
            )
        return found

    @property
    def _values(self) -> str:
        return counted(self.values_changed, "canonical value")

    def to_dict(self) -> dict[str, Any]:
        return {**vars(self), "examples": self.examples[_COLUMNS].to_numpy(object).tolist()}


def between(action: str, before: Ints, after: Ints, questions: int = 0) -> Changes:
    """Compare each row's entity numbers. In `after`, removed rows have -1 and new ones follow."""
    changed = _regrouped(before, after)
    counts = changed["change"].value_counts()
    examples = changed.groupby("change").head(EXAMPLES // max(len(counts), 1))
    shown = entity_ids(examples["parent" if action == "preview" else "number"].to_numpy())
    kept = after[: len(before)] >= 0
    remaining = np.append(before[kept], after[after >= 0]) if not kept.all() else before[:0]
    return Changes(
        action=action,
        entities_before=int(np.count_nonzero(np.bincount(before))),
        entities_after=int(np.count_nonzero(np.bincount(after[after >= 0]))),
        **{kind: int(counts.get(kind, 0)) for kind in _KINDS},  # type: ignore[arg-type]
        records_added=len(after) - len(before),
        records_removed=int((~kept).sum()),
        gone=len(np.unique(before[~kept][~np.isin(before[~kept], remaining)])),
        questions=questions,
        first_run=False,
        examples=examples.assign(entity_id=shown)[_COLUMNS].reset_index(drop=True),
    )


def _regrouped(before: Ints, after: Ints) -> pd.DataFrame:
    """The entities whose records changed, by kind of change and then the largest first."""
    kept = after[: len(before)] >= 0
    overlap = Overlap.of(before[kept], after[: len(before)][kept])
    slots = int(max(before.max(initial=0), after.max(initial=0))) + 1
    full_sizes, old_sizes, new_sizes = (
        np.bincount(it, minlength=slots) for it in (before, before[kept], after[after >= 0])
    )
    parents = np.bincount(overlap.new, minlength=slots)
    divided = overlap.shared < old_sizes[overlap.old]
    has_part = np.bincount(overlap.new[divided], minlength=slots) > 0
    has_new = np.bincount(after[len(before) :], minlength=slots) > 0
    main_parent = np.arange(slots)
    largest = overlap.largest(overlap.new)
    main_parent[overlap.new[largest]] = overlap.old[largest]
    # A split entity is counted once, at its largest piece. A tie goes to a piece that gained no
    # records, so that a preview, which numbers the pieces otherwise, gives the same count.
    ranked = np.lexsort((parents[overlap.new] > 1, -overlap.shared))
    is_main_piece = np.zeros(slots, dtype=bool)
    is_main_piece[overlap.new[ranked[overlap.largest(overlap.old[ranked])]]] = True
    kinds = {
        "merged": (parents > 1) & ~has_part,
        "split": (parents == 1) & has_part & is_main_piece,
        "regrouped": (parents > 1) & has_part,
        "grown": has_new & (full_sizes[main_parent] > 0),
        "founded": has_new & (full_sizes[main_parent] == 0),
        "shrunk": (old_sizes < full_sizes) & (new_sizes > 0) & ~has_new,
    }
    sizes_before = full_sizes[main_parent]
    largest_first = np.argsort(-np.maximum(new_sizes, sizes_before), kind="stable")
    by_kind = [largest_first[mask[largest_first]] for mask in kinds.values()]
    numbers = np.concatenate(by_kind)
    return pd.DataFrame(
        {
            "number": numbers,
            "parent": main_parent[numbers],
            "change": np.repeat(list(kinds), [len(it) for it in by_kind]),
            "records_before": sizes_before[numbers],
            "records_after": new_sizes[numbers],
        }
    )


def as_last_reported(state: State) -> State:
    """The entities under the columns' settings of the latest run or change of the records.

    A change of those settings gives other values at once, and the next run reports them.
    """
    last = state.part(Key.CHANGES) or state.run
    if last is None:
        return state
    then = state.at(last.step)
    return state.supposing(state.clustering, profiles=then.profiles, rules=then.rules)


def revalued(before: State, after: State) -> Ints:
    """An entity's number for each of its canonical values that differs between two states."""
    old, new = before.clustering, after.clustering
    numbers = np.intersect1d(old.numbers, new.numbers)
    moved = old.entity != new.entity
    suspect = np.isin(numbers, np.concatenate([old.entity[moved], new.entity[moved]]))
    if _for_lone_records(before) != _for_lone_records(after):
        suspect[:] = True
    elif (before.rules, before.profiles) != (after.rules, after.profiles):
        suspect |= new.sizes[numbers] > 1
    return differing_values(before, after, numbers[suspect])


def _for_lone_records(state: State) -> object:
    """All that can change the values of an entity of one record."""
    profiles = [replace(it, evidence=True, reason="", weak=()) for it in state.profiles]
    return profiles, state.rules.chosen, state.rules.sets


def differing_values(before: State, after: State, numbers: Ints) -> Ints:
    """As `revalued`, for these entities, which both states have."""
    one, other = _values_of_both(before, after, numbers)
    return np.repeat(numbers, one.ne(other).sum(axis=1).to_numpy(np.int64))


def _values_of_both(
    before: State, after: State, numbers: Ints
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """These entities' values in two states, in the columns of the later one."""
    one, other = (values.choose(state, numbers).frame() for state in (before, after))
    return one.reindex(columns=other.columns, fill_value=""), other


def labelled(state: State, changes: Changes) -> Changes:
    """The changes, with a short text that names each example."""
    numbers = np.array([state.entity_number(one) for one in changes.examples["entity_id"]], int)
    labels = naming.labels(state, values.choose(state, numbers).frame())
    return replace(changes, examples=changes.examples.assign(label=labels))


def latest(state: State) -> Changes | None:
    """What the latest run or change of the records did; None if there was none."""
    part = state.part(Key.CHANGES)
    if part is None:
        return None
    stored = part.json()
    examples = pd.DataFrame(stored.pop("examples"), columns=_COLUMNS)
    stored |= {name: tuple(stored.get(name, ())) for name in _LISTS}
    return labelled(state, Changes(**stored, examples=examples))


def changed_entities(state: State, offset: int = 0, limit: int | None = 50) -> Page:
    """Every entity that the latest run or change of the records changed, as it is now.

    `change` and the two counts of records say what happened then, and `values` which canonical
    values changed. An entity that kept its records but not its values has the change "values".
    """
    part = state.part(Key.CHANGES)
    before, after = (state.at(part.step - 1), state.at(part.step)) if part else (state, state)
    every = _changed(before, after)
    shown = every.iloc[window(offset, limit)]
    numbers = shown["number"].to_numpy()
    described = dict.fromkeys(numbers.tolist(), "")
    if before.run is not None:
        both = np.intersect1d(numbers, before.clustering.numbers)
        earlier = as_last_reported(before) if after.run and after.run.step == after.head else before
        old, new = (it.to_dict("records") for it in _values_of_both(earlier, after, both))
        for number, was, now in zip(both.tolist(), old, new, strict=True):
            described[number] = "; ".join(
                f"{name}: {quoted(was[name])} → {quoted(now[name])}"
                for name in was
                if was[name] != now[name]
            )
    return entities_page(
        state,
        np.array([state.entity_number(id_of(it)) for it in numbers], dtype=np.int64),
        len(every),
        **{name: shown[name].to_numpy() for name in _COLUMNS[1:]},
        values=[described[it] for it in numbers],
    )


@lru_cache(maxsize=2)
def _changed(before: State, after: State) -> pd.DataFrame:
    entity = np.full(before.layout.count + after.layout.end - before.layout.end, -1)
    entity[before.roster.rows_of(after.roster.positions)] = after.clustering.entity
    found = _regrouped(before.clustering.entity, entity)
    stored = after.series(Key.REVALUED, before.head + 1)
    if not stored:
        return found
    numbers = np.setdiff1d(stored[0].arrays()["entity"], found["number"])
    sizes = after.clustering.sizes[numbers]
    more = {"number": numbers, "change": "values", "records_before": sizes, "records_after": sizes}
    return pd.concat([found, pd.DataFrame(more)], ignore_index=True)
