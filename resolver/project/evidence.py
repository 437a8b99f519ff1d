"""What the latest run left behind to judge records by: scored pairs, and its matcher."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from resolver.arrays import Ints
from resolver.joint.links import Links
from resolver.project.state import State
from resolver.project.store import database, parts

if TYPE_CHECKING:
    from resolver.pipeline import Matcher

MATCHER = "matcher/"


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
    stored = state.since_run("links")
    # Only the run's own are large enough to be worth keeping in memory.
    return [Links(**parts.kept_arrays(part)) for part in stored[:1]] + [
        Links(**part.arrays()) for part in stored[1:]
    ]


def matcher(state: State) -> "Matcher | None":
    """None before the first run, and for a run of a release whose cache this one cannot read."""
    if state.run is None:
        return None
    digests = parts.family(state.db, MATCHER, state.run.step, state.head)
    return _matcher(state.session.path, frozenset(digests.items()))


def fresh_matcher(state: State) -> "Matcher | None":
    """A matcher that no other caller shares, for work that changes it."""
    if state.run is None:
        return None
    return _load(state.session.path, parts.family(state.db, MATCHER, state.run.step, state.head))


@lru_cache(maxsize=2)
def _matcher(path: Path, digests: frozenset[tuple[str, str]]) -> "Matcher | None":
    return _load(path, dict(digests))


def _load(path: Path, digests: dict[str, str]) -> "Matcher | None":
    from resolver.pipeline import Matcher

    def get(name: str) -> bytes | None:
        # The matcher reads lazily and outlives the transaction that made it.
        if name not in digests:
            return None
        with database.connected(path) as db:
            return parts.read_blob(db, digests[name])

    return Matcher.load(get)
