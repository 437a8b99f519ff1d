"""Random curating, checked against a plain list of the pairs that were decided."""

import itertools
import tempfile
from functools import partial
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from benchmarks.store import clear_caches
from resolver import Conflict
from resolver.project import Project
from tests.project.tables import ROWS, contents, entity_ids, everything, frame

picks = st.integers(0, 99)


def chains(pairs):
    """For each record, those that a chain of "same" pairs joins it to."""
    joined = {record: {record} for pair in pairs for record in pair[:2]}
    for left, right, same in pairs:
        if same:
            union = joined[left] | joined[right]
            joined.update(dict.fromkeys(union, union))
    return joined


def contradictory(pairs):
    joined = chains(pairs)
    return any(not same and right in joined[left] for left, right, same in pairs)


def among(records, pairs):
    """The pairs once only these records are left. The first that was the same stands in."""
    heirs = {
        record: record if record in records else next((it for it in records if it in same), None)
        for record, same in chains(pairs).items()
    }
    kept = {(heirs[left], heirs[right], same) for left, right, same in pairs}
    return {it for it in kept if None not in it and it[0] != it[1]}


def together(records):
    return {(left, right, True) for left, right in itertools.combinations(records, 2)}


class Curating(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.project = Project.create(Path(self.folder.name, "p.curator"), frame(), id="id")
        self.entities = entity_ids(self.project)
        self.past = [(everything(self.project), set(), {row[0]: row for row in ROWS})]
        self.future = []
        self.removed = set()
        self.numbers = itertools.count()

    def teardown(self):
        self.folder.cleanup()

    @initialize(resolved=st.sampled_from([True, True, False]))
    def start(self, resolved):
        if resolved:
            self.resolve()

    @property
    def decided(self):
        return self.past[-1][1]

    @property
    def table(self):
        return self.past[-1][2]

    def new_row(self, pick, id=None):
        """A known person, with a street that no other record has."""
        number, (_, name, street, *rest) = next(self.numbers), ROWS[pick % len(ROWS)]
        return id or f"n{number}", name, f"{street}, flat {number}z", *rest

    def record(self, pick):
        return sorted(self.entities)[pick % len(self.entities)]

    def beside(self, *records):
        entities = {self.entities[record] for record in records}
        return {record for record, entity in self.entities.items() if entity in entities}

    def stepped(self, decided=None, table=None):
        decided, table = self.decided if decided is None else decided, table or self.table
        self.removed.update(it for id in self.table.keys() - table for it in self.table[id][1:])
        self.past.append((everything(self.project), among(table, decided), table))
        self.future.clear()

    def confirmed_rows(self):
        return set(self.project.export_bytes("entities", confirmed_only=True).splitlines())

    def decide(self, method, arguments, pairs, named, replace):
        revision, act = self.project.revision, partial(getattr(self.project, method), *arguments)
        preview = getattr(self.project, f"preview_{method}")(*arguments)
        confirmed = self.project.summary().confirmed
        try:
            act(replace=False)
            assert not contradictory(self.decided | pairs)
            assert not preview.conflicts
            kept = self.decided
        except Conflict as conflict:
            assert conflict.decisions == preview.conflicts
            pinned = {self.project.entity(self.entities[it]).pins.get("street") for it in named}
            assert contradictory(self.decided | pairs) or len(pinned - {None}) > 1
            assert self.project.revision == revision
            if not replace:
                return
            act(replace=True)
            now = entity_ids(self.project)
            kept = {(a, b, same) for a, b, same in self.decided if (now[a] == now[b]) == same}
        now = entity_ids(self.project)
        assert all(now[id] == self.entities[id] for id in now.keys() - self.beside(*named))
        left = self.project.entities().set_index("entity_id")
        left = left.loc[sorted({now[id] for id in self.beside(*named)})]
        shown = preview.entities.frame().drop(columns="entity_id")
        assert sorted(left.values.tolist()) == sorted(shown.values.tolist())
        assert self.project.summary().confirmed >= confirmed - len(preview.unconfirms)
        self.stepped(kept | pairs)

    @rule(chosen=st.lists(picks, min_size=1, max_size=2), replace=st.booleans())
    def split(self, chosen, replace):
        leaving = sorted({self.record(pick) for pick in chosen})
        apart = {(a, b, False) for a in leaving for b in self.beside(*leaving) - {*leaving}}
        pairs = together(leaving) | apart
        self.decide("split", [leaving], pairs, leaving, replace)

    @rule(left=picks, right=picks, replace=st.booleans())
    def merge(self, left, right, replace):
        named = [self.record(left), self.record(right)]
        ids, pairs = [self.entities[record] for record in named], together(self.beside(*named))
        self.decide("merge", [ids], pairs, named, replace)

    @rule(left=picks, right=picks, replace=st.booleans())
    def move(self, left, right, replace):
        moving, host = self.record(left), self.record(right)
        joined, target = self.beside(host) | {moving}, self.entities[host]
        apart = {(a, b, False) for a in joined for b in self.beside(moving) - joined}
        pairs, named = together(joined) | apart, [moving, host]
        self.decide("move", [[moving], target], pairs, named, replace)

    @rule(left=picks, gap=st.integers(1, 4), same=st.booleans(), replace=st.booleans())
    def answer(self, left, gap, same, replace):
        pair = self.record(left), self.record(left + gap)
        self.decide("answer", [*pair, same], {(*pair, same)}, pair, replace)

    @rule(pick=picks)
    def confirm(self, pick):
        self.project.confirm(self.entities[self.record(pick)])
        self.stepped(self.decided | together(self.beside(self.record(pick))))

    @rule(pick=picks)
    def pin(self, pick):
        self.project.pin(self.entities[self.record(pick)], "city", "Atlantis")
        self.stepped()

    @rule(pick=picks)
    def pin_a_value_of_a_record(self, pick):
        record = self.record(pick)
        self.project.pin(self.entities[record], "street", self.table[record][2])
        self.stepped()

    @rule(pick=picks)
    def add(self, pick):
        row = self.new_row(pick)
        self.project.add(frame([row]))
        assert entity_ids(self.project).items() >= self.entities.items()
        self.stepped(table=self.table | {row[0]: row})

    def marked(self):
        """The confirmed values and the pins of each entity that has any."""
        found = map(self.project.entity, set(entity_ids(self.project).values()))
        return {
            it.id: (it.canonical if it.confirmed else None, it.pins)
            for it in found
            if it.confirmed or it.pins
        }

    def changed_to(self, table, change):
        marked = self.marked()
        change()
        now, untouched = entity_ids(self.project), table.items() & self.table.items()
        assert all(now[id] == self.entities[id] for id, _ in untouched)
        for entity in marked.keys() & {self.entities.get(id) for id in table}:
            (values, pins), shown = marked[entity], self.project.entity(entity)
            assert shown.pins == pins
            assert values is None or (shown.confirmed and shown.canonical == values)
        self.stepped(table=table)

    @precondition(lambda self: len(self.table) > 7)
    @rule(
        gone=st.lists(picks, max_size=2), changed=picks, into=picks, new=st.lists(picks, max_size=1)
    )
    def refresh(self, gone, changed, into, new):
        rows = [self.new_row(into, self.record(changed)), *map(self.new_row, new)]
        table = self.table | {row[0]: row for row in rows}
        table = {id: row for id, row in table.items() if id not in map(self.record, gone)}
        edition = frame([*table.values()][::-1])
        self.changed_to(table, partial(self.project.refresh, edition, max_removed=1))

    @precondition(lambda self: len(self.table) > 7)
    @rule(chosen=st.lists(picks, min_size=1, max_size=2))
    def remove(self, chosen):
        gone = [self.record(pick) for pick in chosen]
        table = {id: row for id, row in self.table.items() if id not in gone}
        self.changed_to(table, partial(self.project.remove, gone))

    @rule(chosen=st.lists(picks, min_size=2, max_size=5), cut=st.integers(0, 2), data=st.data())
    def lose_and_get_back(self, chosen, cut, data):
        """Records go in two steps, and come back in two others, in any order."""
        gone = list(dict.fromkeys(map(self.record, chosen)))
        back, table, decided = data.draw(st.permutations(gone)), self.table, self.decided
        before = self.entities, self.marked(), self.project.to_review()
        for ids in filter(None, (gone[:cut], gone[cut:])):
            self.project.remove(ids)
            self.stepped(table={id: row for id, row in self.table.items() if id not in ids})
        for ids in filter(None, (back[:cut], back[cut:])):
            self.project.refresh(frame([table[it] for it in ids]), keep_missing=True)
            later = self.table | {it: table[it] for it in ids}
            self.stepped(among(later, decided), later)
        now = entity_ids(self.project), self.marked(), self.project.to_review()
        assert now == before
        for left, right, same in decided:
            assert self.project.preview_answer(left, right, not same).conflicts

    @precondition(lambda self: self.project.to_review())
    @rule(take=st.booleans())
    def review(self, take):
        entity = self.project.to_review()[0]
        assert self.project.review(entity) is not None
        self.project.end_review(entity, take_new_values=take)
        assert entity not in self.project.to_review()
        self.stepped()

    @rule()
    def forget(self):
        before = self.project.entities().set_index("entity_id")
        erased = self.project.forget()
        after = self.project.entities().set_index("entity_id")
        assert set(before.compare(after).stack(level=0).dropna().index) <= set(erased.values)
        assert (entity_ids(self.project), self.project.undo()) == (self.entities, None)
        kept, stored = repr(self.table).lower(), contents(self.project.path)
        lone = [it.lower() for it in self.removed if it.lower() not in kept]
        assert [it for it in lone if it.encode() in stored] == []
        self.stepped()
        self.past, self.removed = self.past[-1:], set()

    @rule()
    def resolve(self):
        pinned = "Atlantis" in self.past[-1][0][3]
        approved = self.confirmed_rows()
        self.project.resolve()
        self.stepped()
        assert ("Atlantis" in self.past[-1][0][3]) == pinned
        assert approved <= self.confirmed_rows()

    @rule(name=st.sampled_from(["name", "street"]), rule=st.sampled_from(["longest", "vote", None]))
    def choose_rule(self, name, rule):
        if self.project.settings.column(name).rule == rule:
            return
        approved, before = self.confirmed_rows(), self.project.entities()
        preview = self.project.preview_column(name, rule=rule)
        self.project.configure_column(name, rule=rule)
        self.stepped()
        after = self.project.entities()
        changed = after[after[name] != before[name]][["entity_id", name]]
        assert changed.values.tolist() == preview.examples[["entity_id", "after"]].values.tolist()
        assert approved == self.confirmed_rows()

    @precondition(lambda self: self.past[-1][0][0].resolved)
    @rule(threshold=st.sampled_from([0.01, 0.2, 0.9, 0.9999]))
    def apply_threshold(self, threshold):
        preview = self.project.preview_threshold(threshold)
        if threshold != self.project.settings.threshold:
            self.project.set_threshold(threshold)
            self.stepped()
        self.resolve()
        for count in ("entities_after", "merged", "split", "regrouped"):
            assert getattr(self.project.changes(), count) == getattr(preview, count)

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
        clear_caches()
        self.project = Project.open(self.project.path)
        assert everything(self.project) == self.past[-1][0]

    @invariant()
    def no_record_is_lost_and_no_decision_broken(self):
        clusters = self.project.clusters()
        assert list(clusters["record_id"]) == list(self.table)
        assert list(map(tuple, self.project.head(99).values)) == list(self.table.values())
        self.entities = dict(clusters[["record_id", "entity_id"]].to_numpy())
        for left, right, same in self.decided:
            assert (self.entities[left] == self.entities[right]) == same


TestCurating = Curating.TestCase
TestCurating.settings = settings(max_examples=6, stateful_step_count=20, deadline=None)
