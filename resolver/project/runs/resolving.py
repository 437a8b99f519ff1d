"""Resolve a project. The engine works on a copy; its result arrives as one step.

The project is held only for that last step, so curating goes on during a run.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from resolver.canonical import Rules, fit_rules
from resolver.constraints.clashes import clash_notes
from resolver.constraints.decisions import Decision
from resolver.core.arrays import Ints
from resolver.core.progress import Progress, silent
from resolver.project.runs import jobs, overruling
from resolver.project.runs.inputs import Inputs, within
from resolver.project.store import parts
from resolver.project.store.clustering import Clustering, disagreement
from resolver.project.store.keys import Key
from resolver.project.store.matching import inputs_digest, pack_aliases
from resolver.project.store.roster import Roster
from resolver.project.store.state import Session, State
from resolver.project.views import change_reports, learned
from resolver.project.views.change_reports import Changes
from resolver.tables.lining_up import lined_up
from resolver.tables.profile import ColumnProfile
from resolver.tables.records import Records

if TYPE_CHECKING:
    from resolver.model import Model
    from resolver.pipeline import Resolution

_ROUND = 10
_FEW_RECORDS = 0.002


@dataclass(frozen=True, eq=False)
class Training:
    """A model fitted on gold, and the positions of the records whose gold it saw."""

    model: "Model"
    positions: Ints


@dataclass(frozen=True, eq=False)
class _Result:
    """A run that is ready to become a step. `digests` are those of the `stored` parts."""

    resolution: "Resolution"
    clustering: Clustering
    revalued: Ints
    stored: Mapping[str, bytes]
    digests: Mapping[str, str]


def resolve(
    session: Session,
    *,
    progress: Progress = silent,
    scheduler: str | None = None,
    expected: int | None = None,
    job: int | None = None,
    training: Training | None = None,
) -> Changes:
    """Run the engine and store its result; start again if its inputs were changed meanwhile."""
    while True:
        progress("Reading the records", 0.0)
        with session.reading() as state:
            state.expect(expected)
            inputs = Inputs.read(state)
        expected = None
        if training is not None:
            inputs = replace(inputs, model=training.model)
        resolution = inputs.run(within(progress, 0.04, 0.88), scheduler)

        progress("Choosing the rules for canonical values", 0.88)
        records, labels, profiles = inputs.records, resolution.labels, resolution.profiles
        rules = fit_rules(records, labels, profiles, inputs.settings, costs=resolution.model.costs)
        evidence = lined_up(records, profiles).cells[[it.name for it in profiles if it.evidence]]
        spread = disagreement(evidence, labels)

        progress("Comparing with the last result", 0.92)
        with session.reading() as seen:
            if not inputs.still_hold(seen):
                continue
            clustering = overruling.overruled(seen, resolution, evidence, spread)
            revalued = _revalued(seen, records, clustering, profiles, rules)

        progress("Saving the result", 0.95)
        stored = {**_stored(resolution, inputs.roster), Key.RULES: rules.to_json().encode()}
        digests = _stage(session, stored)
        with session.writing() as state:
            if inputs.still_hold(state):
                jobs.finish(state, job)
                if state != seen:
                    clustering = overruling.overruled(state, resolution, evidence, spread)
                    revalued = revalued[np.isin(revalued, clustering.numbers)]
                    revalued = revalued[~np.isin(revalued, list(state.marks.confirmed))]
                result = _Result(resolution, clustering, revalued, stored, digests)
                return _commit(state, inputs, result, training)


def _revalued(
    state: State,
    table: Records,
    clustering: Clustering,
    profiles: tuple[ColumnProfile, ...],
    rules: Rules,
) -> Ints:
    """An entity's number for each of its canonical values that the run's result would change."""
    if state.run is None:
        return np.zeros(0, dtype=np.int64)
    rules = rules.with_settings(state.settings)
    return change_reports.revalued(
        change_reports.as_last_reported(state).supposing(state.clustering, table=table),
        state.supposing(clustering, table=table, profiles=profiles, rules=rules),
    )


def _stored(resolution: "Resolution", roster: Roster) -> dict[str, bytes]:
    positions = roster.positions
    links, merges = resolution.links.renumbered(positions), resolution.merges.renumbered(positions)
    questions = positions[np.reshape(resolution.questions, (-1, 2)).astype(np.int64)]
    return {
        Key.PROPOSAL: parts.pack(label=roster.spread(resolution.labels).astype(np.int32)),
        Key.LINKS: parts.pack_pairs(links.left, links.right, links.probability.astype(np.float32)),
        Key.MERGES: parts.pack_pairs(merges.left, merges.right, merges.probability),
        Key.QUESTIONS: parts.pack_pairs(*questions.T),
        Key.PROFILES: parts.pack_json([profile.to_dict() for profile in resolution.profiles]),
        Key.ADAPTED_MODEL: resolution.model.to_json().encode(),
        Key.LEARNED_ALIASES: pack_aliases(resolution.aliases),
        **{Key.MATCHER + name: data for name, data in resolution.matcher.dump().items()},
    }


def _stage(session: Session, stored: Mapping[str, bytes]) -> dict[str, str]:
    """Write the large values in short transactions, before any step refers to them."""
    digests: dict[str, str] = {}
    waiting = list(stored.items())
    while waiting:
        with session.writing() as state:
            room = 20_000_000
            while waiting and room > 0:
                name, data = waiting.pop()
                digests[name] = parts.write_blob(state.db, data)
                room -= len(data)
    return digests


def _commit(state: State, inputs: Inputs, result: _Result, training: Training | None) -> Changes:
    resolution, clustering, before = result.resolution, result.clustering, state.clustering.entity
    report = _report(state, inputs, result)
    clashes = clash_notes(inputs.records, resolution.profiles, inputs.settings, clustering.entity)
    verb = "Trained on gold and resolved" if training else "Resolved"
    step = state.step("train" if training else "resolve", f"{verb}: {report.sentence}")
    for name, digest in result.digests.items():
        if not parts.has_blob(state.db, digest):  # Another run has swept it away.
            parts.write_blob(state.db, result.stored[name])
        parts.link(state.db, name, step.number, digest)
    model = training.model.to_json().encode() if training else None
    if training is not None:
        step.put(Key.MODEL, model)
        step.put(Key.TRAINED_ROWS, parts.pack(row=training.positions))
        step.put(Key.BASELINES, None)
    step.assign(clustering)
    if not report.first_run:
        step.retire(before, clustering.entity)
    step.put_json(Key.CHANGES, report.to_dict())
    step.put(Key.REVALUED, parts.pack(entity=result.revalued))
    step.put_json(
        Key.RUN,
        {
            "records": inputs.roster.end,
            "read_at_step": inputs.head,
            "inputs": inputs_digest(state.at(inputs.head), model),
            "had_decisions": bool(len(inputs.constraints.same) + len(inputs.constraints.different)),
            "evidence": [profile.name for profile in resolution.profiles if profile.evidence],
            "suggest_one_per_source": bool(resolution.suggest_one_per_source),
            "notes": [*resolution.notes, *clashes],
        },
    )
    parts.sweep(state.db)
    return change_reports.labelled(State(state.session, state.db), report)


def _report(state: State, inputs: Inputs, result: _Result) -> Changes:
    from resolver.feedback.lessons import lessons

    after = result.clustering.entity
    since = state.run.json()["read_at_step"] if state.run else 0
    decisions = [it for it in state.ledger.decisions if it.step <= inputs.head]
    earlier = learned.model(state).correction
    return replace(
        change_reports.between("resolve", state.clustering.entity, after),
        first_run=overruling.is_untouched(state),
        values_changed=len(result.revalued),
        new_decisions=len({it.step for it in decisions if it.step > since}),
        lessons=lessons(earlier, result.resolution.model.correction),
        converged=_converged(state, [it for it in decisions if it.answered], after),
    )


def _converged(state: State, answers: Sequence[Decision], after: Ints) -> bool:
    """Whether a further round of answers, with this run, moved next to no records."""
    if state.run is None or len(answers) < 2 * _ROUND:
        return False
    if answers[-_ROUND].step <= state.run.json()["read_at_step"]:
        return False
    then = state.at(state.run.step)
    rows = state.roster.rows_of(then.roster.positions)
    moved = then.clustering.entity[rows >= 0] != after[rows[rows >= 0]]
    return bool(moved.sum() <= _FEW_RECORDS * len(moved))
