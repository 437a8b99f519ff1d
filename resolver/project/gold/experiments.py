"""Long jobs for the comparison with gold: the baselines, and training on part of the gold."""

from dataclasses import replace

import numpy as np

from resolver.constraints import Constraints
from resolver.core.progress import Progress, silent
from resolver.errors import InputError
from resolver.project.gold import ground_truth
from resolver.project.runs import jobs, resolving
from resolver.project.runs.inputs import Inputs, within
from resolver.project.store import parts
from resolver.project.store.keys import Key
from resolver.project.store.state import Session
from resolver.project.views.change_reports import Changes


def compare_baselines(
    session: Session,
    *,
    progress: Progress = silent,
    expected: int | None = None,
    job: int | None = None,
) -> None:
    """Resolve with each system, from the same start and with no decisions. No entity changes.

    After training on gold, each system is trained on the same records.
    """
    from resolver.model import Model, System
    from resolver.pipeline import train

    while True:
        with session.reading() as state:
            state.expect(expected)
            inputs = replace(Inputs.read(state), constraints=Constraints())
            seen = ground_truth.trained(state) if state.has_gold else np.zeros(0, dtype=bool)
            taught = np.where(seen, ground_truth.read(state).labels, -1) if seen.any() else None
        expected, start = None, inputs.model or Model.default()
        labels = {}
        for place, system in enumerate(System):
            report = within(progress, place / len(System), (place + 1) / len(System))
            model = start.with_system(system)
            if taught is not None and system is not start.system:
                first_half, report = within(report, 0, 0.5), within(report, 0.5, 1)
                model = train(
                    inputs.records, taught, inputs.settings, system=system, progress=first_half
                )
            found = replace(inputs, model=model).run(report).labels
            labels[system.value] = inputs.roster.spread(found).astype(np.int32)
        with session.writing() as state:
            if inputs.still_hold(state):
                jobs.finish(state, job)
                step = state.step("baselines", "Ran the joint model and its baselines")
                step.put(Key.BASELINES, parts.pack(**labels))
                return


def train_on_gold(
    session: Session,
    *,
    share: float,
    progress: Progress = silent,
    expected: int | None = None,
    job: int | None = None,
) -> Changes:
    """Fit a model on a share of the gold entities and resolve with it; the rest is held out."""
    from resolver.pipeline import train

    check_share(share)
    with session.reading() as state:
        state.expect(expected)
        truth, inputs = ground_truth.read(state), Inputs.read(state)
    drawn = np.random.default_rng(0).permutation(len(truth.names))
    seen = np.isin(truth.labels, drawn[: max(round(share * len(drawn)), 1)])
    labels = np.where(seen, truth.labels, -1)
    model = train(inputs.records, labels, inputs.settings, progress=within(progress, 0, 0.5))
    training = resolving.Training(model, inputs.roster.positions[seen])
    return resolving.resolve(session, progress=within(progress, 0.5, 1), job=job, training=training)


def check_share(share: float) -> None:
    if not 0 < share <= 1:
        raise InputError(f"The share of gold to train on lies above 0 and up to 1, not {share}.")
