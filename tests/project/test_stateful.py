"""Random curating, checked against a plain list of the pairs that were decided."""

import itertools
import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from resolver.project import Conflict, Project
from tests.project.tables import ROWS, entity_ids, everything, frame

picks = st.integers(0, 99)


def contradictory(pairs):
    """Whether a "different" pair is joined by a chain of "same" pairs."""
    joined = {record: {record} for pair in pairs for record in pair[:2]}
    for left, right, same in pairs:
        if same:
            union = joined[left] | joined[right]
            joined.update(dict.fromkeys(union, union))
    return any(not same and right in joined[left] for left, right, same in pairs)


def together(records):
    return {(left, right, True) for left, right in itertools.combinations(records, 2)}


class Curating(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.project = Project.create(Path(self.folder.name, "p.curator"), frame(), id="id")
        self.entities = entity_ids(self.project)
        self.past = [(everything(self.project), set(), set(self.entities))]
        self.future = []

    def teardown(self):
        self.folder.cleanup()

    @property
    def decided(self):
        return self.past[-1][1]

    def record(self, pick):
        return sorted(self.entities)[pick % len(self.entities)]

    def beside(self, *records):
        entities = {self.entities[record] for record in records}
        return {record for record, entity in self.entities.items() if entity in entities}

    def stepped(self, decided=None, added=()):
        decided = self.decided if decided is None else decided
        self.past.append((everything(self.project), decided, {*self.past[-1][2], *added}))
        self.future.clear()

    def decide(self, act, pairs, named, replace):
        revision = self.project.revision
        try:
            act(replace=False)
            assert not contradictory(self.decided | pairs)
            kept = self.decided
        except Conflict:
            assert contradictory(self.decided | pairs)
            assert self.project.revision == revision
            if not replace:
                return
            act(replace=True)
            now = entity_ids(self.project)
            kept = {(a, b, same) for a, b, same in self.decided if (now[a] == now[b]) == same}
        now = entity_ids(self.project)
        assert all(now[id] == self.entities[id] for id in now.keys() - self.beside(*named))
        self.stepped(kept | pairs)

    @rule(chosen=st.lists(picks, min_size=1, max_size=2), replace=st.booleans())
    def split(self, chosen, replace):
        leaving = sorted({self.record(pick) for pick in chosen})
        apart = {(a, b, False) for a in leaving for b in self.beside(*leaving) - {*leaving}}
        pairs = together(leaving) | apart
        self.decide(lambda **how: self.project.split(leaving, **how), pairs, leaving, replace)

    @rule(left=picks, right=picks, replace=st.booleans())
    def merge(self, left, right, replace):
        named = [self.record(left), self.record(right)]
        ids, pairs = [self.entities[record] for record in named], together(self.beside(*named))
        self.decide(lambda **how: self.project.merge(ids, **how), pairs, named, replace)

    @rule(left=picks, right=picks, replace=st.booleans())
    def move(self, left, right, replace):
        moving, host = self.record(left), self.record(right)
        joined, target = self.beside(host) | {moving}, self.entities[host]
        apart = {(a, b, False) for a in joined for b in self.beside(moving) - joined}
        pairs, named = together(joined) | apart, [moving, host]
        self.decide(lambda **how: self.project.move([moving], target, **how), pairs, named, replace)

    @rule(left=picks, gap=st.integers(1, 4), same=st.booleans(), replace=st.booleans())
    def answer(self, left, gap, same, replace):
        pair = self.record(left), self.record(left + gap)
        self.decide(
            lambda **how: self.project.answer(*pair, same, **how), {(*pair, same)}, pair, replace
        )

    @rule(pick=picks)
    def confirm(self, pick):
        self.project.confirm(self.entities[self.record(pick)])
        self.stepped(self.decided | together(self.beside(self.record(pick))))

    @rule(pick=picks)
    def pin(self, pick):
        self.project.pin(self.entities[self.record(pick)], "city", "Atlantis")
        self.stepped()

    @rule(pick=picks)
    def add(self, pick):
        id = f"n{len(self.entities)}"
        self.project.add(frame([(id, *ROWS[pick % len(ROWS)][1:])]))
        assert entity_ids(self.project).items() >= self.entities.items()
        self.stepped(added=[id])

    @rule()
    def resolve(self):
        pinned = "Atlantis" in self.past[-1][0][3]
        self.project.resolve()
        self.stepped()
        assert ("Atlantis" in self.past[-1][0][3]) == pinned

    @precondition(lambda self: len(self.past) > 1)
    @rule()
    def undo(self):
        self.project.undo()
        self.future.append(self.past.pop())
        assert everything(self.project) == self.past[-1][0]

    @precondition(lambda self: self.future)
    @rule()
    def redo(self):
        self.project.redo()
        self.past.append(self.future.pop())
        assert everything(self.project) == self.past[-1][0]

    @rule()
    def reopen(self):
        self.project = Project.open(self.project.path)
        assert everything(self.project) == self.past[-1][0]

    @invariant()
    def no_record_is_lost_and_no_decision_broken(self):
        clusters = self.project.clusters()
        assert sorted(clusters["record_id"]) == sorted(self.past[-1][2])
        self.entities = dict(clusters[["record_id", "entity_id"]].to_numpy())
        for left, right, same in self.decided:
            assert (self.entities[left] == self.entities[right]) == same


TestCurating = Curating.TestCase
TestCurating.settings = settings(max_examples=6, stateful_step_count=20, deadline=None)
