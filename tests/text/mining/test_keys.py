import pytest

from resolver.text.mining.keys import keys
from tests.text.trees import sentence

DEVICES = sentence(
    "the/DT/4/det cheap/JJ/4/amod new/JJ/4/amod pocket/NN/4/compound devices=device/NNS/-1/ROOT "
    "for/IN/4/prep the/DT/7/det schools=school/NNS/5/pobj that/WDT/9/nsubj ship/VBP/4/relcl"
)


def test_the_four_levels():
    assert keys(DEVICES, 0, 10, 4) == {
        1: "device",
        2: "pocket device",
        3: "new pocket device",
        4: "cheap new pocket device for school",
    }


def test_the_third_level_can_keep_every_premodifier():
    assert keys(DEVICES, 0, 10, 4, premodifiers=None)[3] == "cheap new pocket device"


def test_words_outside_the_span_are_no_part_of_a_key():
    assert keys(DEVICES, 3, 5, 4)[4] == "pocket device"


@pytest.mark.parametrize(
    ("tree", "head", "key"),
    [
        (
            "Tim/NNP/1/compound/PERSON Cook/NNP/3/poss/PERSON 's/POS/1/case departure/NN/-1/ROOT",
            3,
            "<person> 's departure",
        ),
        ("Tim/NNP/1/compound/PERSON Cook/NNP/-1/ROOT/PERSON 's/POS/1/case", 1, "tim cook"),
        ("the/DT/2/det Cupertino/NNP/2/compound/GPE slate/NN/-1/ROOT", 2, "<location> slate"),
        ("its/PRP$/1/poss plan/NN/-1/ROOT announced/VBN/1/acl today/NN/2/npadvmod", 1, "plan"),
    ],
)
def test_generalization(tree, head, key):
    mention = sentence(tree)
    assert keys(mention, 0, len(mention), head)[4] == key
