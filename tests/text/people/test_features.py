import numpy as np
import pytest

from resolver.clustering.proposals import Edges, Proposals
from resolver.clustering.system import System
from resolver.core.links import Links
from resolver.settings import Costs
from resolver.text.detection import find_mentions
from resolver.text.people.antecedents import Antecedents
from resolver.text.people.cluster_features import cluster_features
from resolver.text.people.pair_features import candidates
from resolver.text.people.scoring import canonical_features
from resolver.text.people.table import People
from tests.text.trees import document

TEXT = document(
    "Mary/NNP/1/compound/PERSON Tate/NNP/5/nsubj/PERSON ,/,/1/punct the/DT/4/det "
    "senator/NN/1/appos left/VBD/-1/ROOT",
    "She/PRP/1/nsubj waved/VBD/-1/ROOT",
    "Tate/NNP/1/nsubj/PERSON smiled/VBD/-1/ROOT",
    "He/PRP/1/nsubj stayed/VBD/-1/ROOT",
)
PEOPLE = People(TEXT, find_mentions(TEXT))
LINKS = Links(np.array([0, 0, 0, 3]), np.array([1, 2, 3, 4]), np.array([0.9, 0.8, 0.7, 0.1]))


def proposal(left, right):
    labels = np.arange(5)
    labels[left], labels[right] = left[0], right[0]
    edges = Edges.of(LINKS).contracted(labels)
    return Proposals.of(labels, edges.take((edges.left == left[0]) & (edges.right == right[0])))


@pytest.mark.parametrize(
    ("left", "right", "name", "value"),
    [
        ([0], [1], "apposition: exists", 1),
        ([0], [2], "apposition: exists", 0),
        ([0, 1], [2], "same gender, name then pronoun: for all", 1),
        ([0, 1], [2], "same number, in one sentence: relevant", 0),
        ([0, 1], [3], "same last, both names: for all", 1),
        ([0, 2], [3, 4], "same gender: exists", 0),
        ([0, 1], [2], "earlier opens its sentence: average", 0.5),
        ([0, 2], [3, 4], "sentences apart: min", 1),
        ([0, 2], [3, 4], "sentences apart: max", 3),
        ([0, 2], [3, 4], "share with pronouns", 0.5),
        ([0], [1], "holds pronouns", 0),
        ([0, 2], [3, 4], "opener's antecedent is across", 0.7),
    ],
)
def test_cluster_features(left, right, name, value):
    features = cluster_features(PEOPLE, Antecedents(LINKS, np.zeros(5)), proposal(left, right))
    assert features[name] == pytest.approx([value])


def of_entities(system, left, right):
    return canonical_features(PEOPLE, proposal(left, right), system, Costs(), set())


def test_only_the_joint_system_builds_an_entity_from_several_mentions():
    merge = [0, 1, 2], [3, 4]
    joint, first = (of_entities(one, *merge) for one in (System.JOINT, System.FIRST_MENTION))
    assert (joint["entity has title"], first["entity has title"]) == (1, 0)
    assert joint["entities' gender: different"] == 1
    assert first["entities' gender: on one side"] == 1
    assert joint["entities' last: identical"] == 1
    assert joint["mentions that mismatch the entity's gender: share"] == pytest.approx(1 / 5)
    assert of_entities(System.MENTION_ONLY, *merge) == {}


def test_lexical_features_hold_matched_and_intervening_words():
    found = candidates(PEOPLE)

    def names(earlier, later):
        [row] = np.flatnonzero((found.earlier == earlier) & (found.later == later))
        return {found.names[column] for column in found.features[[row]].indices}

    assert {"word matches: tate", "word differs: mary"} <= names(0, 3)
    assert "word between: left" in names(0, 2)
    assert not any(name.startswith("word between") for name in names(0, 3))
