import json
from pathlib import Path

import pytest

from resolver.errors import InputError
from resolver.settings import Costs
from resolver.text import people
from resolver.text.detection import find_mentions
from resolver.text.people import PeopleModel
from resolver.text.people.training import labelled, learn_costs
from resolver.text.sources import Annotation, Source
from tests.text.trees import document

STORED = Path(__file__).parents[2] / "formats" / "people-model-1.json"
TEXT = document(
    "Mary/NNP/1/compound/PERSON Tate/NNP/2/nsubj/PERSON met/VBD/-1/ROOT "
    "Anna/NNP/4/compound/PERSON Reed/NNP/2/dobj/PERSON",
    "She/PRP/1/nsubj waved/VBD/-1/ROOT",
)
MENTIONS = find_mentions(TEXT)


def source(chains, types=("person",) * 3):
    marks = zip((mention.span for mention in MENTIONS), chains, types, strict=True)
    return Source("test", document=TEXT, annotations=tuple(map(Annotation._make, marks)))


@pytest.mark.parametrize(("chains", "groups"), [("aba", [[0, 2], [1]]), ("abb", [[0], [1, 2]])])
def test_a_model_learns_what_its_chains_teach(tmp_path, chains, groups):
    model = people.train([source(chains)] * 12, [TEXT] * 12)
    model.save(tmp_path / "model.json")
    assert PeopleModel.load(tmp_path / "model.json") == model
    assert people.resolve(TEXT, MENTIONS, model).groups() == groups


def test_one_small_document_is_enough_to_train_on():
    model = people.train([source("aba")], [TEXT])
    assert people.resolve(TEXT, MENTIONS, model).groups() == [[0, 2], [1]]


def test_the_files_types_choose_the_people_and_else_the_words_do():
    assert len(labelled(source("aba", ("person", "place", "PER")), TEXT).gold) == 2
    assert len(labelled(source("aba", ("",) * 3), TEXT).gold) == 3


def test_costs_are_learned_that_make_the_first_mention_the_centroid():
    text = document(
        "Mary/NNP/1/compound/PERSON Tate/NNP/-1/ROOT/PERSON", *["Tate/NNP/-1/ROOT/PERSON"] * 2
    )
    marks = tuple(Annotation(mention.span, "a", "person") for mention in find_mentions(text))
    costs = learn_costs([labelled(Source("test", annotations=marks), text)])
    assert costs.insert > 2 * costs.delete


def test_chains_of_one_mention_teach_nothing():
    with pytest.raises(InputError, match="nothing to learn from"):
        people.train([source("abc")], [TEXT])


def test_version_1_opens_and_resolves():
    model = PeopleModel.load(STORED)
    assert model.costs == Costs(4, 1, 1, 0)
    assert people.resolve(TEXT, MENTIONS, model).groups() == [[0, 2], [1]]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "later release"),
        ({"format": "other"}, "not a model of people"),
        ({"antecedent_weights": {"bias": "high"}}, "damaged at antecedent_weights"),
        ({"system": "mention-only"}, "no weights for"),
    ],
)
def test_a_bad_model_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        PeopleModel.from_json(json.dumps(json.loads(STORED.read_text()) | change))
