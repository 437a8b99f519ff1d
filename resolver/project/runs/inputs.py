"""What a run is given, read at one step, and the engine that it is given to."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from importlib import import_module
from typing import TYPE_CHECKING

from resolver.aliases import Dictionary
from resolver.constraints import Constraints
from resolver.constraints.decisions import Decision, as_constraints
from resolver.core.progress import Progress
from resolver.project.store import history
from resolver.project.store.keys import Key
from resolver.project.store.matching import fingerprint, read_aliases, read_model
from resolver.project.store.roster import Roster
from resolver.project.store.state import State
from resolver.settings import Settings
from resolver.tables.profile import without_guessed_party
from resolver.tables.records import Records

if TYPE_CHECKING:
    from resolver.model import Model
    from resolver.pipeline import Resolution


@dataclass(frozen=True, eq=False)
class Inputs:
    """`model` is the user's or None for the default. Each run adapts it afresh, to all answers."""

    records: Records
    roster: Roster
    settings: Settings
    constraints: Constraints
    model: "Model | None"
    aliases: Dictionary | None
    engine: str
    head: int
    token: str | None
    fingerprint: str

    @classmethod
    def read(cls, state: State) -> "Inputs":
        return cls(
            records=state.records(),
            roster=state.roster,
            settings=without_guessed_party(state.settings),
            constraints=as_constraints(_judged_once(state.ledger.decisions)),
            model=read_model(state.part(Key.MODEL)),
            aliases=read_aliases(state.part(Key.ALIASES)),
            engine=state.content.engine,
            head=state.head,
            token=state.token,
            fingerprint=fingerprint(state),
        )

    def still_hold(self, state: State) -> bool:
        """Whether nothing but further decisions has happened since these were read."""
        return (
            state.head >= self.head
            and history.token_of(state.db, self.head) == self.token
            and state.required(Key.LAYOUT).step <= self.head
            and fingerprint(state) == self.fingerprint
        )

    def run(self, progress: Progress, scheduler: str | None = None) -> "Resolution":
        # The engine takes seconds to import, and browsing a project needs none of it.
        run: Callable[..., Resolution] = import_module(self.engine).run
        return run(
            self.records,
            self.settings,
            self.constraints,
            model=self.model,
            aliases=self.aliases,
            progress=progress,
            scheduler=scheduler,
        )


def within(progress: Progress, start: float, end: float) -> Progress:
    """Report a part of a job as the stretch of the whole from `start` to `end`."""
    return lambda stage, done: progress(stage, start + (end - start) * done)


def _judged_once(decisions: Iterable[Decision]) -> Iterator[Decision]:
    """The decisions, with only one pair to learn from for each step.

    A check's judgements keep all their pairs, since the curator looked at each.
    """
    taught: set[int] = set()
    for decision in decisions:
        if decision.drawn:
            yield decision
            continue
        yield replace(decision, judged=() if decision.step in taught else decision.judged[:1])
        if decision.judged:
            taught.add(decision.step)
