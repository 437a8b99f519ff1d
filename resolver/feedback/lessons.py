"""What answers taught the pair scorer, in words."""

import numpy as np

from resolver.core.wording import quoted
from resolver.matching.scoring.scorer import COLUMN_TERMS, WHOLE_TERMS, Correction

LEAST_LOG_ODDS = 0.3
MOST = 5

# The typical value of each of `COLUMN_TERMS` for two cells that are equal, or wholly different.
_EQUAL = {"agreement": 1.0, "equal": 0.5, "near": 0.5, "found anywhere": 0.5}
_DIFFERENT = {**dict.fromkeys(_EQUAL, -0.5), "conflict": -1.0}
# For terms of the whole pair: what it means when the weight rises, and when it falls.
_WHOLE = {
    "bias": ("Doubtful pairs now merge more readily.", "Doubtful pairs now merge less readily."),
    "numbers": (
        "A number that only one record has now counts for more.",
        "A number that only one record has now counts for less.",
    ),
    "missing": (
        "A rare word that only one record has now counts for more.",
        "A rare word that only one record has now counts for less.",
    ),
    "cosine": (
        "The likeness of whole records now counts for more.",
        "The likeness of whole records now counts for less.",
    ),
}


def lessons(before: Correction, after: Correction) -> tuple[str, ...]:
    """The largest changes from one correction to the next, each as a sentence."""
    names = sorted({*before.columns, *after.columns})
    found: list[tuple[float, str]] = []
    for name, change in zip(names, after.matrix(names) - before.matrix(names), strict=True):
        weights = dict(zip(COLUMN_TERMS, change, strict=True))
        equal, different = (
            sum(weights.get(term, 0.0) * value for term, value in cell.items())
            for cell in (_EQUAL, _DIFFERENT)
        )
        effects = [
            (-different, f"A different {quoted(name)}"),
            (equal, f"The same {quoted(name)}"),
            (weights.get("numbers in conflict", 0.0), f"A different number in {quoted(name)}"),
        ]
        effect, subject = max(effects, key=lambda it: abs(it[0]))
        found.append((abs(effect), f"{subject} now counts for {'more' if effect > 0 else 'less'}."))
    for term, change in zip(WHOLE_TERMS, np.subtract(after.whole, before.whole), strict=True):
        if term in _WHOLE:
            found.append((abs(change), _WHOLE[term][int(change < 0)]))
    largest = sorted(found, key=lambda it: -it[0])[:MOST]
    return tuple(sentence for size, sentence in largest if size >= LEAST_LOG_ODDS)
