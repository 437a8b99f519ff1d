"""Random curating and changes of the table, after which forgetting must leave no trace."""

import datetime
import itertools
import re
import tempfile
from contextlib import suppress

import pandas as pd
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from resolver.constraints import Conflict
from resolver.project import Home
from tests.project.tables import contents

picks = st.integers(0, 99)
COLUMNS = ["name", "born", "phone", "email"]
_SYLLABLES = ["zor", "vek", "quil", "mab", "tush", "fyn", "gax", "plo", "wuj", "dreb", "hik"]


def person(number):
    """For each column, the ways to write a value that nobody else has; the table uses the first."""
    first, last, box = (
        "".join(_SYLLABLES[(number * step + shift + number // 11**at) % 11] for at in range(3))
        + ending
        for step, shift, ending in ((2, 0, "ia"), (3, 4, "son"), (5, 7, "ex"))
    )
    first, last = first.title(), last.title()
    born = datetime.date(1930 + number, 1 + number % 12, 13 + number % 16)
    line = f"{(number + 1) * 104_729 % 900_000 + 100_000}"
    return {
        "name": [f"{first} {last}", f"{last.upper()}, {first}", f"{first[0]}. {last}"],
        "born": [f"{born}", f"{born:%d/%m/%Y}", f"{born:%d %B %Y}"],
        "phone": [f"01632 {line[:3]} {line[3:]}", f"+44 (0)1632-{line}", f"+441632{line}"],
        "email": [f"{box}@example.org", f"{box.upper()}@EXAMPLE.ORG", f"<{box}@example.org>"],
    }


def signs(column, spellings):
    """What would betray a value in a file: any spelling, a word of it, or its digits."""
    found = {it.lower() for it in spellings}
    if column == "phone":
        return found | {re.sub(r"\D", "", spellings[0])[1:]}
    if column == "born":
        return found | {spellings[0].replace("-", " ")}
    return found | set(spellings[0].lower().removesuffix("@example.org").split())


class Forgetting(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.home, self.numbers, self.spellings = Home(self.folder.name), itertools.count(), {}
        people = [self.new_cells() for _ in range(6)]
        rows = [{"id": f"r{at}", **cells} for at, cells in enumerate([*people, *people[:2]])]
        self.project = self.home.create("People", pd.DataFrame(rows), id="id")
        self.first = self.table()

    def new_cells(self):
        written = person(next(self.numbers))
        self.spellings |= {(column, it[0]): it for column, it in written.items()}
        return {column: it[0] for column, it in written.items()}

    def table(self):
        return self.project.head(99).set_index("id")

    def record(self, pick):
        table = self.table()
        return table.iloc[pick % len(table)]

    def entity(self, pick):
        return self.project.entity_of(self.record(pick).name)

    def written(self, pick, column, way):
        return self.spellings.get((column, self.record(pick)[column]), [""] * 3)[way]

    @initialize(pick=picks)
    def start(self, pick):
        self.project.resolve()
        self.project.confirm([self.entity(it) for it in (pick, pick + 3)])

    @rule(pick=picks, ways=st.dictionaries(st.sampled_from(COLUMNS), st.integers(0, 2), min_size=1))
    def pin(self, pick, ways):
        """The value of a record, on its own entity and on another."""
        for (column, way), other in itertools.product(ways.items(), (0, 1)):
            self.project.pin(self.entity(pick + other), column, self.written(pick, column, way))

    @rule(pick=picks, about=picks, column=st.sampled_from(COLUMNS), way=st.integers(0, 2))
    def note(self, pick, about, column, way):
        self.project.flag(self.entity(pick), f"ask whether {self.written(about, column, way)} fits")

    @rule(pick=picks, other=picks)
    def merge_and_confirm(self, pick, other):
        with suppress(Conflict):
            self.project.confirm(self.project.merge([self.entity(pick), self.entity(other)]))

    @rule(chosen=st.lists(picks, min_size=1, max_size=3), blank=st.booleans())
    def change(self, chosen, blank):
        table = self.table()
        for pick in chosen[: len(table) // 2]:
            table.iloc[pick % len(table)] = "" if blank else list(self.new_cells().values())
        self.project.refresh(table.reset_index())

    @precondition(lambda self: len(self.table()) > 4)
    @rule(chosen=st.lists(picks, min_size=1, max_size=2), by_refresh=st.booleans())
    def remove(self, chosen, by_refresh):
        ids = [self.record(pick).name for pick in chosen]
        if by_refresh:
            self.project.refresh(self.table().drop(ids).reset_index(), max_removed=1)
        else:
            self.project.remove(ids)

    @rule(pick=picks)
    def bring_back(self, pick):
        self.project.refresh(self.first.iloc[[pick % 8]].reset_index(), keep_missing=True)

    @rule(action=st.sampled_from(["undo", "resolve"]))
    def act(self, action):
        getattr(self.project, action)()

    @rule()
    def export(self):
        self.project.export("entities", self.home.folder / "exports" / self.project.key / "a.csv")

    @rule()
    def forget(self):
        table, before = self.table(), self.project.entities().set_index("entity_id")
        preview = self.project.preview_forget()
        assert self.project.forget() == preview
        after = self.project.entities().set_index("entity_id")
        assert set(before.compare(after).stack(level=0).dropna().index) <= set(preview.values)

        files = [it for it in self.home.folder.rglob("*") if it.is_file()]
        stored = b" ".join(
            [contents(self.project.path), *(it.read_bytes().lower() for it in files)]
        )
        stored += self.project.export_bytes("entities").lower()
        for (column, value), spellings in self.spellings.items():
            found = [it for it in signs(column, spellings) if it.encode() in stored]
            assert bool(found) == (value in table[column].values), (value, found)

    def teardown(self):
        with self.folder:
            self.forget()


TestForgetting = Forgetting.TestCase
TestForgetting.settings = settings(max_examples=8, stateful_step_count=14)
