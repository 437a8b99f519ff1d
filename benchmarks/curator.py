"""A simulated curator, who answers the resolver's questions from gold, or makes one edit."""

from collections.abc import Iterator

import numpy as np

from resolver.aliases import Dictionary
from resolver.constraints import Constraints
from resolver.constraints.decisions import Decision, as_constraints
from resolver.constraints.implications import Implications
from resolver.core.arrays import Ints
from resolver.core.progress import silent
from resolver.core.succession import inherit
from resolver.model import Model
from resolver.pipeline import Resolution
from resolver.pipeline.dask_workers import workers_at
from resolver.pipeline.preparing import Prepared, prepare
from resolver.pipeline.stages import Stages
from resolver.pipeline.steps import Matched, conclude, match
from resolver.settings import Settings
from resolver.tables.records import Records

ROUNDS, ANSWERS, EDITS = 10, 10, 10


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


def worst_changes(table: Matched, found: Resolution, gold: Ints) -> dict[str, float]:
    """Over single merges and splits against gold, the highest percentage of records that the next
    run moves. Half of the merges are of linked entities, and half of any two."""
    random, labels, links = np.random.default_rng(0), found.labels, found.links
    together = labels[links.left] == labels[links.right]
    true = gold[links.left] == gold[links.right]
    pairs = np.stack([links.left, links.right], axis=1)
    anywhere = random.integers(len(gold), size=(100, 2))
    anywhere = anywhere[(np.diff(gold[anywhere]) * np.diff(labels[anywhere])).ravel() != 0]
    merges = np.vstack([random.permutation(pairs[~together & ~true])[: EDITS // 2], anywhere])
    worst = {"merge": 0.0, "split": 0.0}
    for kind, chosen in (("merge", merges), ("split", random.permutation(pairs[together & true]))):
        for left, right in chosen[:EDITS].tolist():
            members = np.flatnonzero(np.isin(labels, labels[[left, right]])).tolist()
            edited, judged = labels.copy(), ((left, right, kind == "merge"),)
            if kind == "merge":
                decision, edited[members] = Decision(tuple(members), (), judged), labels[left]
            else:
                others = tuple(it for it in members if it != left)
                decision, edited[left] = Decision((left,), others, judged), labels.max() + 1
            after = resolved(table, as_constraints([decision])).labels
            worst[kind] = max(worst[kind], 100 * _moved(edited, after))
    return worst


def _moved(before: Ints, after: Ints) -> float:
    """The share of records whose entity id changes, as a project numbers them."""
    return float(np.mean(inherit(before + 1, after, len(before) + 2) != before + 1))
