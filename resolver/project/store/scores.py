"""The latest run's scored pairs, and its matcher, which scores further pairs."""

from functools import lru_cache, partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from resolver.core.arrays import Ints
from resolver.core.links import Links
from resolver.project.store import database, history, parts
from resolver.project.store.keys import Key
from resolver.project.store.parts import Part
from resolver.project.store.roster import Roster
from resolver.project.store.state import State

if TYPE_CHECKING:
    from resolver.pipeline import Matcher
    from resolver.pipeline.word_index import WordIndex
    from resolver.text.joining import Matcher as MentionMatcher

    Explainer = Matcher | MentionMatcher


def links_touching(state: State, rows: Ints) -> Links:
    """The scored pairs with an end among these rows, the most probable first."""
    wanted = np.zeros(state.layout.count, dtype=bool)
    wanted[rows] = True
    found = Links.join(
        [links.take(wanted[links.left] | wanted[links.right]) for links in scored(state)]
    )
    return found.take(np.argsort(-found.probability, kind="stable"))


def links_within(state: State, rows: Ints) -> Links:
    """The scored pairs with both ends among these rows, the most probable first."""
    links = links_touching(state, rows)
    return links.take(np.isin(links.left, rows) & np.isin(links.right, rows))


def scored(state: State) -> list[Links]:
    """The scored pairs of the latest run and of each addition since."""
    stored = state.since_run(Key.LINKS)
    # Only the run's own are large enough to be worth keeping in memory.
    return [_of_run(part, part.step, state.roster) for part in stored[:1]] + [
        state.roster.links(Links(**part.arrays()), part.step) for part in stored[1:]
    ]


def pairs(state: State, part: Part) -> Links:
    """The stored pairs whose records are still as they were. They have no probabilities."""
    found = part.arrays()
    return state.roster.links(
        Links(found["left"], found["right"], np.ones(len(found["left"]))), part.step
    )


@lru_cache(maxsize=2)
def _of_run(part: Part, step: int, roster: Roster) -> Links:
    return roster.links(Links(**parts.kept_arrays(part)), step)


def matcher(state: State) -> "Explainer | None":
    """None before the first run, and for a run of a release whose cache this one cannot read."""
    if state.run is None:
        return None
    # Forgetting rewrites the matcher of an earlier step.
    token = history.token_of(state.db, max(state.run.step, history.floor(state.db)))
    return _shared(state.session.file, state.run.step, token, state.content.engine)


def current_matcher(state: State) -> "Matcher | None":
    """A table's matcher, with an index of the records as they are. Valid in this transaction."""
    from resolver.pipeline import Matcher

    found = matcher(state)
    return Matcher(found.fitted, lambda: word_index(state)) if isinstance(found, Matcher) else None


def word_index(state: State) -> "WordIndex":
    """The run's index, and what each later step has added to it."""
    from resolver.pipeline.word_index import WordIndex

    def get(name: str) -> bytes | None:
        part = parts.latest(state.db, Key.MATCHER + name, state.head)
        return _page(part) if part and state.run and part.step >= state.run.step else None

    return WordIndex(get, *_since_indexing(state))


@lru_cache(maxsize=512)
def _page(part: Part) -> bytes:
    """A page of the index, of about 32 kB. Nearly every look-up reads those of common words."""
    return part.read()


@lru_cache(maxsize=2)
def _since_indexing(state: State) -> tuple[Ints, np.ndarray]:
    """The present row of each row of the run, and the later index entries by their present rows."""
    from resolver.pipeline import word_index

    run, roster = state.required(Key.RUN).step, state.roster
    later = [
        word_index.renumbered(part.read(), partial(roster.unchanged_rows, step=part.step))
        for part in state.series(Key.INDEX_ADDED, run)
    ]
    added = np.sort(np.concatenate([np.empty(0, np.uint64), *later]))
    return roster.unchanged_rows(state.at(run).roster.positions, run), added


@lru_cache(maxsize=2)
def _shared(path: Path, step: int, token: str | None, engine: str) -> "Explainer | None":
    def get(name: str) -> bytes | None:
        # A matcher may read lazily, long after the transaction that asked for it.
        with database.transaction(path) as db:
            part = parts.latest(db, Key.MATCHER + name, step)
            return part.read() if part and part.step == step else None

    found: Explainer | None = import_module(engine).Matcher.load(get)
    return found
