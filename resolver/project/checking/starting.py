"""Draw the records of a check, and list those that are still to be judged."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime

import numpy as np
import pandas as pd

from resolver.core.links import Links
from resolver.core.wording import counted
from resolver.errors import InputError
from resolver.feedback.check import Drawn, Result, draw
from resolver.feedback.check.result import compared_texts, exclusive_numbers
from resolver.project.runs import resolving
from resolver.project.store import checks, curators, history, parts, scores
from resolver.project.store.checks import GONE, Check
from resolver.project.store.curators import Task
from resolver.project.store.keys import Key
from resolver.project.store.state import Session, State

MOST_DRAWN = 2000


@dataclass(frozen=True)
class CheckItem:
    """A drawn record, and the records to judge it against, shuffled."""

    record_id: str
    others: list[str]


def start_check(
    session: Session, n: int = 60, seed: int | None = None, *, expected: int | None = None
) -> list[CheckItem]:
    """Draw records at random, to `judge` in this order. Resolves first if nothing ever has.

    This ends any earlier check. Its judgements stay as decisions, and no longer give figures.
    """
    for name, value, least in (("number of records", n, 1), ("seed", seed or 0, 0)):
        if not isinstance(value, int | np.integer) or value < least:
            raise InputError(f"A check's {name} is a whole number from {least}, not {value!r}.")
    with session.reading() as state:
        state.expect(expected)
        if not state.layout.count:
            raise InputError("The project has no records to check.")
        if min(n, state.layout.count) > MOST_DRAWN:
            raise InputError(f"A check draws at most {MOST_DRAWN:,} records.")
        resolved = state.run is not None
    if not resolved:
        resolving.resolve(session)
    while True:
        # Drawing reads every record, so the project is held only to store the draw.
        with session.reading() as seen:
            check, layout = _drawn(seen, n, seed), seen.required(Key.LAYOUT).step
            entities = parts.pack(entity=seen.roster.spread(seen.clustering.entity))
        with session.writing() as state:
            is_later = (
                state.head >= seen.head and history.token_of(state.db, seen.head) == seen.token
            )
            if is_later and state.required(Key.LAYOUT).step == layout:
                summary = f"Drew {counted(len(check.drawn), 'record')} for a check"
                step = state.step("check", summary)
                step.withdraw(state.ledger.verdicts)
                step.put(Key.CHECK, check.pack())
                step.put(Key.CHECKED, entities)
                return [_item(state, it) for it in check.drawn]


def check_items(session: Session, n: int = MOST_DRAWN, *, hold: bool = False) -> list[CheckItem]:
    """The next records of the check to judge. With `hold`, other curators get different ones."""

    def described(state: State, task: Task) -> CheckItem:
        check = checks.latest(state)
        assert check is not None
        position = state.roster.positions[task[0]]
        return _item(state, next(it for it in check.drawn if it.row == position))

    return curators.assigned(session, lambda state, _: waiting(state), n, hold, described)


def waiting(state: State) -> list[Task]:
    """The row of each drawn record that is still to be judged."""
    check, done = checks.latest(state), {it.place for it in state.ledger.verdicts}
    rows = checks.current_rows(state, check) if check else []
    return [(row,) for place, row in enumerate(rows) if row != GONE and place not in done]


def _drawn(state: State, count: int, seed: int | None) -> Check:
    earlier, clustering = checks.latest(state), state.clustering
    number = earlier.number + bool(state.ledger.verdicts) if earlier else 0
    # With the seed alone, a second check would draw the very records that the first has mended.
    random = np.random.default_rng(None if seed is None else [seed, number])
    position = state.roster.positions.item
    drawn = (
        replace(
            it,
            row=position(it.row),
            others=tuple(map(position, it.others)),
            mate=None if it.mate is None else position(it.mate),
        )
        for it in draw(_result(state), count, random)
    )
    merged = int(clustering.sizes[clustering.sizes > 1].sum())
    now = datetime.now(UTC).isoformat(timespec="seconds")
    return Check(number, now, state.layout.count, merged, tuple(drawn))


def _result(state: State) -> Result:
    records, clustering, documents = state.records(), state.clustering, None
    if column := state.content.document_column:
        documents = pd.factorize(records.cells[column])[0]
        texts = (records.cells["name"] + " " + records.cells["description"]).tolist()
    else:
        texts = compared_texts(records, state.profiles)
    links, exclusive = Links.join(scores.scored(state)), exclusive_numbers(records, state.settings)
    return Result(clustering.entity, clustering.confidence, links, texts, exclusive, documents)


def _item(state: State, drawn: Drawn) -> CheckItem:
    rows = state.roster.rows_of(np.array([drawn.row, *drawn.others]))
    record_id, *others = state.record_ids(rows[rows >= 0])
    return CheckItem(record_id, others)
