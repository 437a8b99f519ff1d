import numpy as np

from resolver.core.links import Links
from resolver.feedback.check import Result, draw
from resolver.feedback.check.spelling import nearest_by_spelling


def result(labels, texts=None, confidence=None, links=(), documents=None):
    labels, pairs = np.array(labels), np.array(links, dtype=int).reshape(-1, 2)
    return Result(
        labels,
        np.ones(len(labels)) if confidence is None else confidence,
        Links(*pairs.T, np.full(len(pairs), 0.4)),
        texts or [""] * len(labels),
        np.full(len(labels), -1),
        documents,
    )


def drawn(found, count=1000):
    return draw(found, count, np.random.default_rng(0))


def test_merged_and_lone_records_look_alike():
    labels = np.array([0] * 9 + [1, 1, *range(2, 30)])
    items = drawn(result(labels))
    assert sorted(it.row for it in items) == list(range(len(labels)))
    for item in items:
        assert len(set(labels[list(item.others)])) == len(item.others) == 6
        own = [it for it in item.others if labels[it] == labels[item.row]]
        assert own == ([item.mate] if item.row < 11 else [])
        assert item.row not in item.others
    assert len({it.others.index(it.mate) for it in items if it.size > 1}) > 3


def test_the_others_come_from_links_spelling_and_the_same_document():
    texts = ["Tchaikovsky", *["x"] * 198, "Tschaikovsky"]
    documents = np.append([0, 0], np.ones(198, int))
    items = drawn(result(range(200), texts, links=[(77, 0)], documents=documents))
    assert {1, 77, 199} <= set(next(it for it in items if it.row == 0).others)


def test_spelling_is_compared_across_scripts_and_outside_the_entity():
    texts = ["Petrov Ivan", "petrov ivan", "Smith Ivan", "Петров Иван", "", "Lee"]
    labels, free = np.array([0, 0, 1, 2, 3, 4]), np.full(6, -1)
    found = nearest_by_spelling(texts, np.array([0, 4]), labels, free, 5)
    assert [it.tolist() for it in found] == [[3, 2], []]


def test_doubtful_and_rare_merged_records_are_drawn_more_often():
    labels = np.append(np.arange(100) // 2, np.arange(50, 4950))
    confidence = np.where(np.arange(5000) >= 4900, 0.5, 0.999)
    rows = np.array([it.row for it in drawn(result(labels, confidence=confidence), 100)])
    assert (rows < 100).sum() > 30
    assert (rows >= 4900).sum() > 4
