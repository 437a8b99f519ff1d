import pytest

from resolver.text.detection import given_mentions
from resolver.text.people import voices
from resolver.text.people.attributes import Attributes, extract
from tests.text.trees import document, sentence

ONE = {"number": "singular"}


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        (
            "U.S./NNP/1/compound/GPE President/NNP/3/compound John/NNP/3/compound/PERSON "
            "Tate/NNP/-1/ROOT/PERSON",
            {"first": "John", "last": "Tate", "title": "President", "gender": "male"}
            | {"nationality": "United States", **ONE},
        ),
        (
            "Mary/NNP/3/compound/PERSON K./NNP/3/compound/PERSON van/NNP/3/compound/PERSON "
            "Dorn/NNP/-1/ROOT/PERSON",
            {"first": "Mary", "middle": "K.", "last": "van Dorn", "gender": "female", **ONE},
        ),
        (
            "Mrs./NNP/1/compound James/NNP/-1/ROOT/PERSON",
            {"last": "James", "title": "Mrs.", "gender": "female", **ONE},
        ),
        ("Mary/NNP/-1/ROOT/PERSON", {"first": "Mary", "gender": "female", **ONE}),
        (
            "the/DT/2/det French/JJ/2/amod/NORP senator/NN/-1/ROOT",
            {"title": "senator", "nationality": "France", **ONE},
        ),
        (
            "the/DT/2/det French/JJ/2/amod/NORP senator/NN/4/poss 's/POS/2/case wife/NN/-1/ROOT",
            {"gender": "female", **ONE},
        ),
        ("they/PRP/-1/ROOT", {"number": "plural"}),
    ],
)
def test_attributes(tree, expected):
    parsed = sentence(tree)
    [mention] = given_mentions(document(parsed), [(0, 0, len(parsed))])
    assert extract(parsed, mention) == Attributes(parsed.text(), **expected)


def test_without_an_addressee_a_speaker_answers_the_one_before():
    turns = document(*(sentence("Yes/UH/-1/ROOT", speaker=who) for who in "ABBA"))
    assert list(voices.listeners(turns)) == ["", "A", "A", "B"]


def test_a_speakers_name_is_split_into_words():
    assert voices.name_words("AnnLee") == voices.name_words("ann_lee") == {"ann", "lee"}
