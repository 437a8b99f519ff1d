import pytest

from resolver.text.mining.arguments import arguments
from resolver.text.mining.verbs import Pivots, pivots, representative_verbs, verb_at
from resolver.text.wordnet import WordNet
from tests.text.needs import needs_wordnet
from tests.text.trees import document, sentence

EVENTS = Pivots({"sell": "sell", "scatter": "scatter"}, {"sale": "sell"})
BOTH = {"Acme": "subject", "land": "object"}


@pytest.mark.parametrize(
    ("tree", "roles"),
    [
        ("Acme/NNP/1/nsubj sold=sell/VBD/-1/ROOT land/NN/1/dobj", BOTH),
        (
            "land/NN/2/nsubjpass was/VBD/2/auxpass sold=sell/VBN/-1/ROOT "
            "by/IN/2/agent Acme/NNP/3/pobj",
            BOTH,
        ),
        ("land/NN/-1/ROOT sold=sell/VBN/0/acl by/IN/1/agent Acme/NNP/2/pobj", BOTH),
        ("Acme/NNP/1/nsubj plans/VBZ/-1/ROOT to/TO/3/aux sell/VB/1/xcomp land/NN/3/dobj", BOTH),
        ("Acme/NNP/-1/ROOT which/WDT/2/nsubj sold=sell/VBD/0/relcl land/NN/2/dobj", BOTH),
        ("Acme/NNP/2/poss 's/POS/0/case sale/NN/-1/ROOT of/IN/2/prep land/NN/3/pobj", BOTH),
        ("crowds/NNS/1/nsubj scattered=scatter/VBD/-1/ROOT", {"crowds": "object"}),
        ("police/NNS/1/nsubj scattered=scatter/VBD/-1/ROOT them/PRP/1/dobj", {"police": "subject"}),
        ("Acme/NNP/1/nsubj bought=buy/VBD/-1/ROOT land/NN/1/dobj", {}),
    ],
)
def test_roles(tree, roles):
    assert {one.word.text: one.role for one in arguments(0, sentence(tree), EVENTS)} == roles


@pytest.mark.parametrize(
    ("tree", "verb"),
    [
        ("gave=give/VBD/-1/ROOT up/RP/0/prt", "give up"),
        ("gave=give/VBD/-1/ROOT", ""),
        ("seems=seem/VBZ/-1/ROOT", ""),
        ("said=say/VBD/-1/ROOT", ""),
        ("Crawls=crawl/VBZ/-1/ROOT", "crawl"),
    ],
)
def test_verbs_that_can_name_an_event(tree, verb):
    assert verb_at(sentence(tree), 0) == verb


def test_verbs_are_ranked_by_tf_idf():
    article = document(*(f"{verb}/VB/-1/ROOT" for verb in ("use", "use", "crawl", "index")))
    lone = document(*["rant/VB/-1/ROOT"] * 9)
    spread = {"use": 95, "crawl": 2, "index": 10, "rant": 1}
    ranked = representative_verbs([article, article, lone], spread, 100, 3)
    assert ranked == ["crawl", "index", "use"]


@needs_wordnet
def test_synonyms_and_nominalizations_name_the_same_event():
    found = pivots(["buy", "destroy", "purchase"], WordNet.open())
    assert (found.verbs["purchase"], found.nouns["destruction"]) == ("buy", "destroy")
