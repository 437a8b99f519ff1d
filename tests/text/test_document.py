from tests.text.trees import sentence

TREE = sentence(
    "Ann/NNP/1/compound/PERSON Lee/NNP/3/poss/PERSON 's/POS/1/case dog/NN/4/nsubj "
    "barked/VBD/-1/ROOT ././4/punct"
)


def test_text_keeps_its_spacing():
    assert TREE.text() == "Ann Lee's dog barked."
    assert TREE.text(1, 3) == "Lee's"


def test_the_tree_can_be_walked():
    assert TREE.children(4) == [3, 5]
    assert TREE.children(4, "nsubj") == [3]
    assert TREE.subtree(3) == [0, 1, 2, 3]


def test_a_name_covers_each_of_its_words():
    assert [TREE.entity_type(position) for position in range(3)] == ["PERSON", "PERSON", ""]
