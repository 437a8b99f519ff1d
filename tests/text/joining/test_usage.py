import pytest

from resolver.aliases import Alias, Dictionary
from resolver.constraints import Constraints
from resolver.text import joining
from resolver.text.entities import resolve_mentions
from resolver.text.joining.entity_features import SIGNS
from resolver.text.joining.likeness import Overlap, overlap
from resolver.text.joining.model import JoinModel
from resolver.text.joining.usage import Usage
from tests.text.needs import needs_wordnet
from tests.text.prose import marked

TAKING_TURNS = "The [Yard o1] voted.|The [Navy Yard o1] objected, and [it o1] sued.|[Yard o1] won."
SHORTENED = "[Acme Steel o1] grew.|[Acme o1] hired.|[Acme o1] won."


def groups(*documents, **options):
    records = marked(*documents)
    labels = joining.run(records, **options).labels
    return sorted(sorted(set(own)) for _, own in records.cells["mention"].groupby(labels))


@pytest.mark.parametrize(
    ("name", "other", "expected"),
    [
        ("fbi", "federal bureau of investigation", Overlap.SAME),
        ("doj", "department of justice", Overlap.SAME),
        ("justice department", "department of justice", Overlap.SAME),
        ("calif", "california", Overlap.SAME),
        ("acme", "acme steel", Overlap.PART),
        ("panes 7", "panes 70", Overlap.NONE),
        ("acme steel", "acme foods", Overlap.NONE),
    ],
)
def test_how_two_names_overlap(name, other, expected):
    assert overlap(name, other, False) is overlap(other, name, False) is expected


@pytest.mark.parametrize(
    ("documents", "expected"),
    [
        ([TAKING_TURNS] * 2, [["Navy Yard", "it"], ["Yard"]]),
        (["The [Navy Yard o1] and the [Yard o1] agreed."], [["Navy Yard"], ["Yard"]]),
        (
            ["The [Assembly o1] met.|The [Assembly Ethics Panel o1] did not."],
            [["Assembly"], ["Assembly Ethics Panel"]],
        ),
        (
            ["[Ann Lee p1], [Kent l1], spoke.|Then [she p1] left."],
            [["Ann Lee", "she"], ["Kent"]],
        ),
        ([SHORTENED] * 3 + ["[Acme o1] fell."] * 3, [["Acme", "Acme Steel"]]),
        (["[Lee p1] won.|[Ann Lee p1] said [Lee p1] ran.|[Ann Lee p1]."] * 3, [["Ann Lee", "Lee"]]),
        (["The [Senate o1] met.|The [U.S. Senate o1] rose."] * 3, [["Senate", "U.S. Senate"]]),
        (["The [F.B.I. o1] came.", "Ask the [FBI o1]."], [["F.B.I.", "FBI"]]),
    ],
)
def test_the_use_of_names_decides_what_is_one_thing(documents, expected):
    assert groups(*documents) == expected


@needs_wordnet
def test_a_town_is_not_the_paper_that_is_named_after_it():
    found = groups("The [Boston Courier o1] wrote.|[Boston l1] read.")
    assert found == [["Boston"], ["Boston Courier"]]


def test_a_family_name_alone_goes_to_its_usual_bearer_only():
    lone = ["[Okafor p1] baked bread.", "Rain delayed [Okafor p1]."]
    marta, tom = (
        "[Marta Okafor p1] sailed.|[Okafor p1] won.",
        "[Tom Okafor p1] hid.|[Okafor p1] ran.",
    )
    assert groups(marta, *lone) == [["Marta Okafor", "Okafor"]]
    for documents, bearers in (((marta, *lone), ["marta okafor"]), ((marta, tom, *lone), [])):
        usage = Usage(marked(*documents).cells, Dictionary())
        assert [usage.keys[it] for _, it in usage.usual_bearers()] == bearers


def test_an_alias_or_a_decision_overrules_a_cut():
    whole = [["Navy Yard", "Yard", "it"]]
    assert groups(*[TAKING_TURNS] * 2, aliases=Dictionary([Alias("yard", "navy yard")])) == whole
    records = marked(*[TAKING_TURNS] * 2)
    labels = joining.run(records, constraints=Constraints(same=[[0, 1]])).labels
    assert labels[0] == labels[1] == labels[2]


def test_a_cut_says_why():
    row = resolve_mentions(marked(*[TAKING_TURNS] * 2)).records.iloc[1]
    assert (row["link"], row["evidence"]) == (
        "cut",
        "Parted from “Yard” in sentence 3: the documents use “Navy Yard” and “Yard” side by side.",
    )


def test_the_shipped_weights_have_their_signs():
    weights = JoinModel.shipped().entities
    assert weights.keys() == SIGNS.keys()
    assert all(weights[name] * sign >= 0 for name, sign in SIGNS.items())
