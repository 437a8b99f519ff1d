import pytest

from resolver.feedback.lessons import lessons
from resolver.matching.scoring.scorer import COLUMN_TERMS, WHOLE_TERMS, Correction


def doi(**weights):
    named = {name.replace("_", " "): weight for name, weight in weights.items()}
    return Correction(columns={"DOI": tuple(named.get(term, 0.0) for term in COLUMN_TERMS)})


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (Correction(), doi(conflict=0.8), ["A different 'DOI' now counts for more."]),
        (doi(conflict=0.8), Correction(), ["A different 'DOI' now counts for less."]),
        (Correction(), doi(agreement=0.5), ["The same 'DOI' now counts for more."]),
        (doi(), doi(numbers_in_conflict=1), ["A different number in 'DOI' now counts for more."]),
        (doi(conflict=0.8), doi(conflict=0.9), []),
        (
            Correction(),
            Correction(tuple(-1.0 * (term == "bias") for term in WHOLE_TERMS)),
            ["Doubtful pairs now merge less readily."],
        ),
    ],
)
def test_a_change_of_weights_in_words(before, after, expected):
    assert list(lessons(before, after)) == expected
