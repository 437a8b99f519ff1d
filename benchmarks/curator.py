"""A simulated curator, who answers the resolver's questions from gold, or makes wrong edits."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from resolver.aliases import Dictionary
from resolver.clustering.confidence import is_right
from resolver.constraints import Constraints, Origin
from resolver.constraints.implications import Implications
from resolver.core.arrays import Ints
from resolver.core.progress import silent
from resolver.model import Model
from resolver.pipeline import Resolution
from resolver.pipeline.dask_workers import workers_at
from resolver.pipeline.preparing import Prepared, prepare
from resolver.pipeline.stages import Stages
from resolver.pipeline.steps import Matched, conclude, match
from resolver.settings import Settings
from resolver.tables.records import Records

ROUNDS, ANSWERS, EDITS, OF_ONE_KIND = 10, 10, 5, 30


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
    trials = {
        f"{EDITS} merges": (
            random.permutation(pairs[~together & ~true])[:EDITS],
            True,
            Origin.EDIT,
        ),
        f"{EDITS} splits": (random.permutation(pairs[together & true])[:EDITS], False, Origin.EDIT),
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
