import pickle

import pytest

from resolver.partitions import choice, steps


class Here:
    """A pool without processes. Its items are copied, as they are on their way to another."""

    def sees(self, sizes):
        return True

    def map(self, work, shared, tasks):
        return (work(shared, *task) for task in tasks)

    def exchange(self, work, shared, tasks, places, tell):
        held = [[] for _ in range(places)]
        for sent in self.map(work, shared, tasks):
            for place, item in sent:
                held[place].append(pickle.loads(pickle.dumps(item)))
        return held


@pytest.fixture
def here():
    return Here()


@pytest.fixture
def small(monkeypatch):
    """Tables of 1,000 rows are large."""
    monkeypatch.setattr(choice, "LEAST_ROWS", 1000)
    monkeypatch.setattr(steps, "PARTITION_ROWS", 600)
