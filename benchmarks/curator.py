"""A simulated curator, who answers the resolver's questions from gold, or makes wrong edits."""

import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.sets import SETS
from resolver.aliases import Dictionary
from resolver.clustering.confidence import is_right
from resolver.constraints import Constraints, Origin
from resolver.constraints.decisions import Decision, as_constraints
from resolver.constraints.implications import Implications
from resolver.core.arrays import Ints
from resolver.core.links import components
from resolver.core.progress import silent
from resolver.feedback.check import Result, draw
from resolver.model import Model
from resolver.pipeline import Resolution, run
from resolver.pipeline.dask_workers import workers_at
from resolver.pipeline.preparing import Prepared, prepare
from resolver.pipeline.stages import Stages
from resolver.pipeline.steps import Matched, conclude, match
from resolver.settings import Settings
from resolver.tables.records import Records

ROUNDS, ANSWERS, EDITS, OF_ONE_KIND = 10, 10, (2, 3, 5), 30
DECISIONS = 200


def prepared(records: Records, settings: Settings) -> Prepared:
    with workers_at(None) as workers:
        return prepare(records, settings, Dictionary(), workers, Stages(silent))


def matched(table: Prepared, model: Model) -> Matched:
    with workers_at(None) as workers:
        return match(table, model, workers, Stages(silent))


def resolved(table: Matched, decided: Constraints) -> Resolution:
    with workers_at(None) as workers:
        return conclude(table, decided, workers, Stages(silent))


def _decided(answers: list[tuple[int, int, bool]]) -> Constraints:
    rows = np.array(answers, dtype=np.int64).reshape(-1, 3)
    return Constraints(rows[rows[:, 2] == 1, :2], rows[rows[:, 2] == 0, :2], rows)


def rounds(table: Matched, gold: Ints, wrong: int = 0) -> Iterator[Resolution]:
    """The result at the start and after each round, with this many answers wrong, at random."""
    slips = set(np.random.default_rng(0).permutation(ROUNDS * ANSWERS)[:wrong].tolist())
    answers: list[tuple[int, int, bool]] = []
    for _ in range(ROUNDS + 1):
        found = resolved(table, _decided(answers))
        yield found
        enough = len(answers) + ANSWERS
        for left, right in found.questions.tolist():
            if len(answers) == enough:
                break
            if Implications.of(_decided(answers)).verdict(left, right) is None:
                answers.append(
                    (left, right, (gold[left] == gold[right]) != (len(answers) in slips))
                )


def checked(table: Matched, result: Result, gold: Ints, count: int) -> Resolution:
    """The next run, after a check of this many records that were judged from gold."""
    decisions = []
    for drawn in draw(result, count, np.random.default_rng(0)):
        judged = tuple((drawn.row, it, bool(gold[it] == gold[drawn.row])) for it in drawn.others)
        same, other = (tuple(it for _, it, own in judged if own is kind) for kind in (True, False))
        decisions.append(Decision((drawn.row, *same), other, judged, drawn=1 / drawn.rate))
    return resolved(table, _possible(as_constraints(decisions), result.exclusive))


def _possible(decided: Constraints, exclusive: Ints) -> Constraints:
    """Without the "same" that join two records of an exclusive source, which a project refuses."""
    group = components(len(exclusive), *decided.same.T)
    keys, counts = np.unique((group * len(group) + exclusive)[exclusive >= 0], return_counts=True)
    barred = np.isin(group[decided.same[:, 0]], keys[counts > 1] // len(group))
    return replace(decided, same=decided.same[~barred])


def worst_harm(table: Matched, found: Resolution, gold: Ints) -> dict[str, float]:
    """For wrong merges, wrong splits, and right answers of one kind: the percentage of the other
    records that were in the right entity, and after the next run are not."""
    random, labels, links = np.random.default_rng(0), found.labels, found.links
    pairs, asked = np.stack([links.left, links.right], axis=1), found.questions
    together, true = (
        labels[links.left] == labels[links.right],
        gold[links.left] == gold[links.right],
    )
    same = gold[asked[:, 0]] == gold[asked[:, 1]]
    merges, splits = (random.permutation(pairs[it]) for it in (~together & ~true, together & true))
    trials = {
        **{f"{it} merges": (merges[:it], True, Origin.EDIT) for it in EDITS},
        **{f"{it} splits": (splits[:it], False, Origin.EDIT) for it in EDITS},
        f"{OF_ONE_KIND} same": (asked[same][:OF_ONE_KIND], True, Origin.QUESTION),
        f"{OF_ONE_KIND} different": (asked[~same][:OF_ONE_KIND], False, Origin.QUESTION),
    }
    harm = {}
    for name, (chosen, verdict, origin) in trials.items():
        decided = _decided([(left, right, verdict) for left, right in chosen.tolist()])
        after = resolved(table, replace(decided, origins=np.full(len(chosen), origin))).labels
        others = ~np.isin(labels, labels[chosen]) & ~np.isin(gold, gold[chosen])
        harm[name] = 100 * float(np.mean(is_right(labels, gold) & ~is_right(after, gold) & others))
    return harm


def report_speed(data: Path) -> None:
    """Print the CPU time of a run of 50,000 rows after 200 decisions, beside the first run's."""
    public = next(it for it in SETS if it.name == "historical_50k")
    (records, gold), model, seconds = public.load(data), public.model(), []
    asked = run(records, public.settings, model=model).questions[:DECISIONS].tolist()
    answers = [(left, right, gold[left] == gold[right]) for left, right in asked]
    for decided in (Constraints(), _decided(answers)):
        start = time.process_time()
        run(records, public.settings, decided, model=model)
        seconds.append(time.process_time() - start)
    print(f"{seconds[1]:.1f} CPU s after {len(answers)} decisions, {seconds[0]:.1f} before\n")
