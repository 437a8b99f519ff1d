from resolver.settings import Costs
from tests.canonical.tables import Table


def test_an_explanation_lists_candidates_counts_and_distances():
    choice = Table([["abc", "abd", "abc", "n/a", "xbcd"]]).explain(Costs(1, 1, 1, 0))
    assert [
        (it.value, it.count, it.average_distance, it.record_id) for it in choice.candidates
    ] == [
        ("abc", 2, 0.75, "1"),
        ("abd", 1, 1.0, "2"),
        ("xbcd", 1, 1.5, "5"),
    ]
    assert choice.left_out == ("n/a",)
    assert choice.sentence == "'abc' has the least average edit cost to the entity's values (0.75)."


def test_an_explanation_names_the_tie_break():
    assert Table([["LEEDS", "Leeds"]]).explain().sentence == (
        "'Leeds' has the most votes (2 of 2), and wins a tie because it is more tidily written."
    )
