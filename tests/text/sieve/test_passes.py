import pytest

from resolver.aliases import Alias, Dictionary
from resolver.errors import InputError
from resolver.text.detection import find_mentions, given_mentions
from resolver.text.mining import MinedDictionary, Signatures, Thresholds
from resolver.text.sieve import PASSES, Sieve
from resolver.text.wordnet import WordNet
from tests.text.needs import needs_wordnet
from tests.text.trees import document, sentence


def left(phrase, head=-1, **details):
    """A sentence "<phrase> left", for a phrase of `word/tag[/dep[/type]]` under one head."""
    words = phrase.split()
    head %= len(words)
    parts = []
    for position, word in enumerate(words):
        text, tag, *rest = word.split("/")
        dep = "nsubj" if position == head else rest[0] if rest else "det"
        parent = len(words) if position == head else head
        parts.append("/".join([text, tag, str(parent), dep, *rest[1:]]))
    return sentence(" ".join([*parts, "left=leave/VBD/-1/ROOT"]), **details)


def name(words, kind):
    return left(" ".join(f"{word}/NNP/compound/{kind}" for word in words.split()))


def chains(*sentences, sieve=None, spans=None):
    """The chains of two or more mentions, as their words."""
    parsed = document(*sentences)
    mentions = given_mentions(parsed, spans) if spans else find_mentions(parsed)
    groups = (sieve or Sieve()).resolve(parsed, mentions, bool(spans)).groups()
    return [[mentions[at].text for at in group] for group in groups if len(group) > 1]


def dictionary(level, *pairs, count=100, npmi=0.0, signatures=None):
    aliases = Dictionary(Alias(*pair, count, npmi, f"dict{level}") for pair in pairs)
    return MinedDictionary(aliases, Signatures(signatures or {}))


def only(wanted, **parts):
    return Sieve(frozenset(one.name for one in PASSES) - {wanted}, **parts)


PLAN_THAT_FAILED = (
    "The/DT/1/det plan/NN/4/nsubj that/WDT/3/nsubj failed=fail/VBD/1/relcl left/VBD/-1/ROOT"
)
BOAT_THAT_IS_RED = (
    "A/DT/1/det boat/NN/5/nsubj that/WDT/3/nsubj was=be/VBD/1/relcl red/JJ/3/acomp left/VBD/-1/ROOT"
)
SAID = (
    "“/``/2/punct I/PRP/2/nsubj won=win/VBD/6/ccomp ,/,/6/punct ”/''/6/punct "
    "Ann/NNP/6/nsubj/PERSON said=say/VBD/-1/ROOT"
)
THE_BOAT, A_BOAT = left("The/DT boat/NN"), left("A/DT boat/NN")
RED_BOAT = left("The/DT red/JJ/amod boat/NN")
ANN, SHE, HE, IT = name("Ann", "PERSON"), left("She/PRP"), left("He/PRP"), left("It/PRP")
ACME, GIANT = name("Acme", "ORG"), left("The/DT search/NN/compound giant/NN")
COMPANY = left("The/DT company/NN")

CASES = {
    "discourse": ([SAID], ["I", "Ann"]),
    "exact-string": ([THE_BOAT, THE_BOAT], ["The boat", "The boat"]),
    "relaxed-string": (
        [left("The/DT plan/NN"), PLAN_THAT_FAILED],
        ["The plan", "The plan that failed"],
    ),
    "precise-constructs": (
        [name("Harbour Works Board", "ORG"), name("HWB", "ORG")],
        ["Harbour Works Board", "HWB"],
    ),
    "strict-head": ([left("A/DT red/JJ/amod boat/NN"), THE_BOAT], ["A red boat", "The boat"]),
    "head-and-words": ([BOAT_THAT_IS_RED, RED_BOAT], ["A boat that was red", "The red boat"]),
    "head-and-modifiers": (
        [left("A/DT plan/NN"), PLAN_THAT_FAILED],
        ["A plan", "The plan that failed"],
    ),
    "proper-head": ([name("Lee", "PERSON"), name("Ann Lee", "PERSON")], ["Lee", "Ann Lee"]),
    "relaxed-head": ([name("Acme Steel", "ORG"), ACME], ["Acme Steel", "Acme"]),
    "kind-of-name": ([ACME, COMPANY], ["Acme", "The company"]),
    "pronoun": ([ANN, SHE], ["Ann", "She"]),
}
# By design, a later head pass links whatever these link; they exist to go first.
COVERED_BY = {
    "exact-string": {"relaxed-string", "strict-head", "head-and-words", "head-and-modifiers"},
    "relaxed-string": {"head-and-modifiers"},
    "strict-head": {"head-and-words", "head-and-modifiers"},
}


@pytest.mark.parametrize("wanted", CASES)
def test_each_pass_makes_a_link_that_is_not_made_without_it(wanted):
    sentences, expected = CASES[wanted]
    off = frozenset(COVERED_BY.get(wanted, ()))
    assert chains(*sentences, sieve=Sieve(off)) == [expected]
    assert chains(*sentences, sieve=Sieve(off | {wanted})) == []


@pytest.mark.parametrize("wanted", CASES)
def test_a_link_names_its_pass(wanted):
    parsed = document(*CASES[wanted][0])
    assert [link.name for link in Sieve().resolve(parsed, find_mentions(parsed)).links] == [wanted]


def test_an_unknown_pass_is_refused_with_the_list():
    with pytest.raises(InputError, match=r"no pass named 'heads'.*strict-head"):
        Sieve(frozenset({"heads"}))


@pytest.mark.parametrize(
    "sentences",
    [
        pytest.param([THE_BOAT, A_BOAT], id="indefinite"),
        pytest.param([left("The/DT blue/JJ/amod boat/NN"), RED_BOAT], id="other modifier"),
        pytest.param([name("Ann Lee", "PERSON"), name("Bob Lee", "PERSON")], id="one family"),
        pytest.param([name("South Korea", "GPE"), name("Korea", "GPE")], id="namesake place"),
        pytest.param([name("Acme Steel Works", "ORG"), name("Steel", "ORG")], id="mid-name"),
        pytest.param(
            [left(f"{title}/NNP/compound Lee/NNP/-/PERSON") for title in ("Mr.", "Mrs.")],
            id="titles of two genders",
        ),
        pytest.param([ANN, HE], id="gender"),
        pytest.param([left("The/DT boats/NNS"), IT], id="number"),
        pytest.param([name("Acme Steel", "ORG"), HE], id="animacy"),
        pytest.param([ANN, *["Stop/VB/-1/ROOT"] * 3, SHE], id="four sentences back"),
        pytest.param(["Ann/NNP/1/nsubj/PERSON saw/VBD/-1/ROOT her/PRP/1/dobj"], id="own subject"),
        pytest.param([left("I/PRP", speaker="A"), left("I/PRP", speaker="B")], id="two speakers"),
        pytest.param([name("France", "GPE"), left("The/DT city/NN")], id="country, not city"),
        pytest.param([COMPANY, ACME], id="name after description"),
    ],
)
def test_stays_apart(sentences):
    assert chains(*sentences) == []


def test_a_shared_family_name_does_not_bridge_two_people():
    people = [name(words, "PERSON") for words in ("Ann Lee", "Lee", "Bob Lee")]
    assert chains(*people) == [["Ann Lee", "Lee"]]


def test_a_nickname_is_the_same_first_name():
    people = [name(words, "PERSON") for words in ("William Lee", "Bill Lee")]
    assert chains(*people) == [["William Lee", "Bill Lee"]]


def test_a_speaker_who_is_quoted_first_still_finds_her_full_name():
    assert chains(name("Ann Lee", "PERSON"), SAID) == [["Ann Lee", "I", "Ann"]]


def test_the_narrator_is_not_the_one_quoted():
    assert chains(left("I/PRP"), SAID, left("I/PRP")) == [["I", "I"], ["I", "Ann"]]


def test_you_is_the_addressee():
    asked = left("You/PRP", speaker="A", addressee="B")
    assert chains(asked, left("I/PRP", speaker="B")) == [["You", "I"]]


def test_a_transcript_names_its_speakers():
    turn = "{}/NNP/3/dep/PERSON :/:/3/punct I/PRP/3/nsubj left/VBD/-1/ROOT"
    found = chains(*map(turn.format, ("Ann", "Bob", "Ann")))
    assert found == [["Ann", "I", "Ann", "I"], ["Bob", "I"]]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (
            "Ann/NNP/5/nsubj/PERSON ,/,/0/punct a/DT/3/det pilot/NN/0/appos ,/,/0/punct "
            "left/VBD/-1/ROOT",
            ["Ann", "a pilot"],
        ),
        (
            "Ann/NNP/1/nsubj/PERSON is=be/VBZ/-1/ROOT a/DT/3/det pilot/NN/1/attr",
            ["Ann", "a pilot"],
        ),
        (
            "Ann/NNP/3/nsubj/PERSON who/WP/2/nsubj won/VBD/0/relcl left/VBD/-1/ROOT",
            ["Ann", "who"],
        ),
    ],
    ids=["apposition", "copula", "relative pronoun"],
)
def test_constructs(words, expected):
    assert chains(words, sieve=only("precise-constructs")) == [expected]


def test_a_role_before_a_name():
    words = "Actress/NN/1/compound Ann/NNP/2/nsubj/PERSON left/VBD/-1/ROOT"
    assert chains(words, spans=[(0, 0, 1), (0, 1, 2)]) == [["Actress", "Ann"]]


def test_a_demonym_and_another_name_of_a_country():
    french = "French/JJ/1/amod/NORP boats/NNS/2/nsubj left/VBD/-1/ROOT"
    assert chains(name("France", "GPE"), french, spans=[(0, 0, 1), (1, 0, 1)]) == [
        ["France", "French"]
    ]
    assert chains(name("Britain", "GPE"), name("U.K.", "GPE")) == [["Britain", "U.K."]]


def test_a_title_stands_for_its_holder():
    mayor = left("Mayor/NNP/compound Ann/NNP/compound/PERSON Lee/NNP/-/PERSON")
    assert chains(mayor, left("The/DT mayor/NN")) == [["Mayor Ann Lee", "The mayor"]]


def test_a_denial_is_no_link():
    words = "Ann/NNP/1/nsubj/PERSON is=be/VBZ/-1/ROOT not/RB/1/neg a/DT/4/det pilot/NN/1/attr"
    assert chains(words) == []


def test_a_pronoun_prefers_the_subject():
    met = "Ann/NNP/1/nsubj/PERSON met/VBD/-1/ROOT Mary/NNP/1/dobj/PERSON"
    assert chains(met, SHE) == [["Ann", "She"]]


@needs_wordnet
@pytest.mark.parametrize(
    ("wanted", "first", "second"),
    [("wordnet-synonym", "sofa", "couch"), ("wordnet-hypernym", "canoe", "boat")],
)
def test_wordnet_passes(wanted, first, second):
    sentences = left(f"A/DT {first}/NN"), left(f"The/DT {second}/NN")
    wordnet = WordNet.open()
    assert chains(*sentences, sieve=Sieve(wordnet=wordnet)) == [[f"A {first}", f"The {second}"]]
    assert chains(*sentences, sieve=Sieve(frozenset({wanted}), wordnet)) == []


LONG = (
    "The/DT/4/det old/JJ/4/amod big/JJ/4/amod search/NN/4/compound firm/NN/7/nsubj "
    "of/IN/4/prep note/NN/5/pobj left/VBD/-1/ROOT"
)


@pytest.mark.parametrize(
    ("level", "key"),
    [(4, "old big search firm of note"), (3, "big search firm"), (2, "search firm"), (1, "firm")],
)
def test_each_dictionary_pass_joins_a_company_to_its_description(level, key):
    mined = dictionary(level, ("acme", key))
    expected = [["Acme", "The old big search firm of note"]]
    assert chains(ACME, LONG, sieve=Sieve(dictionary=mined)) == expected
    assert chains(ACME, LONG, sieve=Sieve(frozenset({f"dict-{level}"}), dictionary=mined)) == []


@pytest.mark.parametrize(
    ("level", "count", "npmi", "linked"),
    [
        *[(1, 76, 0, True), (1, 75, 0.18, False), (1, 9, 0.19, True), (1, 8, 0.9, False)],
        *[(2, 16, 0, True), (2, 15, 0.18, False), (2, 3, 0.19, True), (2, 2, 0.9, False)],
    ],
)
def test_the_thresholds_are_the_papers(level, count, npmi, linked):
    mined = dictionary(level, ("acme", "firm"), count=count, npmi=npmi)
    found = chains(ACME, left("The/DT firm/NN"), sieve=only(f"dict-{level}", dictionary=mined))
    assert bool(found) is linked


def test_thresholds_can_be_lowered():
    mined, low = dictionary(1, ("acme", "company"), count=2), Thresholds(frequent=(1, 1, 1, 1))
    assert chains(ACME, COMPANY, sieve=only("dict-1", dictionary=mined, thresholds=low))


@pytest.mark.parametrize(
    "sentences",
    [
        pytest.param([COMPANY, ACME], id="name second"),
        pytest.param([left("Firms=firm/NNS"), left("The/DT companies=company/NNS")], id="plural"),
        pytest.param([ACME, left("The/DT woman/NN")], id="animacy"),
        pytest.param([ACME, left("A/DT company/NN")], id="indefinite"),
    ],
)
def test_the_dictionary_keeps_its_constraints(sentences):
    mined = dictionary(1, ("acme", "company"), ("firm", "company"), ("acme", "woman"))
    assert chains(*sentences, sieve=only("dict-1", dictionary=mined)) == []


def test_context_picks_between_two_companies():
    sentences = (
        "Pomo/NNP/1/nsubj/ORG trails/VBZ/-1/ROOT Brill/NNP/1/dobj/ORG",
        "The/DT/1/det company/NN/2/nsubj showed/VBD/-1/ROOT Panes/NNP/2/dobj/PRODUCT",
    )
    signatures = {"Panes": (("Brill", 9.0),), "Pomo": (("Pod", 9.0),)}
    mined = dictionary(1, ("pomo", "company"), ("brill", "company"), signatures=signatures)
    assert chains(*sentences, sieve=Sieve(dictionary=mined)) == [["Brill", "The company"]]
    blind = Sieve(frozenset({"context-fit"}), dictionary=mined)
    assert chains(*sentences, sieve=blind) == [["Pomo", "The company"]]
