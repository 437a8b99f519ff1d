"""Why two records, or two entities, were judged the same or different."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from resolver.core.arrays import Floats, Ints, scramble
from resolver.core.wording import quoted
from resolver.matching.comparing.comparisons import BLANK, PARTLY_ALIKE, SERIAL
from resolver.matching.comparing.encoding import Encoded, compared_as
from resolver.matching.comparing.values import spaced_out
from resolver.matching.scoring.scorer import PairScorer
from resolver.tables.normalising.forms import members, normalise
from resolver.tables.normalising.scripts import romanised
from resolver.tables.profile import ColumnProfile
from resolver.tables.records import Records
from resolver.tables.texts import TYPE

ORDERINGS = 6
MOST_SHARES, MOST_NAMED = 40, 3
# By level of agreement: how to say it of one column, and of several.
VERBS = (
    ("agrees", "agree"),
    ("is nearly the same", "are nearly the same"),
    ("is nearly the same", "are nearly the same"),
    ("differs in a number or a short word", "differ in a number or a short word"),
    ("is similar", "are similar"),
    ("differs", "differ"),
    ("differs", "differ"),
)


@dataclass(frozen=True)
class Explanation:
    probability: float
    shares: Mapping[str, float]
    """What each column adds to the log-odds: above zero for "same", below for "different"."""
    sentence: str


def column_shares(scorer: PairScorer, pair: Ints) -> Floats:
    """What each column of two rows of values adds, on average over a few fixed orderings.

    These are Shapley values, but for the first column shown: with nothing shown there is no
    score to start from. A column that one side lacks stays in view, and has no share.
    """
    shares = np.zeros(pair.shape[1])
    both = np.flatnonzero((pair >= 0).all(axis=0))
    both = np.sort(both[np.argsort(-scorer.rates.importance[both], kind="stable")[:MOST_SHARES]])
    width = len(both)
    if width < 2:
        shares[both] = scorer.odds(np.array([0]), np.array([1]), pair)
        return shares
    places = np.argsort(scramble(np.arange(ORDERINGS * width)).reshape(ORDERINGS, width), axis=1)
    places = np.vstack([places, width - 1 - places])
    shown = np.ones((len(places) * width, pair.shape[1]), dtype=bool)
    shown[:, both] = (places[:, None, :] <= np.arange(width)[:, None]).reshape(-1, width)
    codes, rows = np.vstack([np.where(shown, side, -1) for side in pair]), np.arange(len(shown))
    odds = scorer.odds(rows, rows + len(rows), codes).reshape(len(places), width)
    added = np.take_along_axis(np.diff(odds, axis=1, prepend=np.nan), places, axis=1)
    shares[both] = np.nanmean(added, axis=0)
    return shares


def explain(scorer: PairScorer, pair: Ints, probability: float) -> Explanation:
    """Explain the probability that was found for two rows of values."""
    shares = column_shares(scorer, pair)
    compared = scorer.comparer.compare(np.array([0]), np.array([1]), pair)
    level = dict(zip(compared.column.tolist(), compared.level.tolist(), strict=True))
    telling = [it for it in np.argsort(-np.abs(shares)).tolist() if level.get(it, BLANK) < BLANK]
    against = [it for it in telling if level[it] >= PARTLY_ALIKE or level[it] == SERIAL]
    alike = _clause(scorer.names, level, [it for it in telling if it not in against])
    unlike = _clause(scorer.names, level, against)
    by_name = dict(zip(scorer.names, np.round(shares, 3).tolist(), strict=True))
    return Explanation(probability, by_name, _sentence(probability, alike, unlike))


def matched_names(
    table: Encoded, pair: Ints, sides: Sequence[Records], profiles: Sequence[ColumnProfile]
) -> str:
    """A sentence for each column in which a cell has several values, on the two that are alike."""
    if table.spellings is None:
        return ""
    chosen = table.spellings.closest(table.values, pair[:1], pair[1:])[:, 0]
    several = (np.diff(table.spellings.first)[pair] > 1).any(axis=0) & (pair >= 0).all(axis=0)
    said = []
    for column in np.flatnonzero(several):
        parts = [
            it for it in profiles if it.evidence and compared_as(it) == table.profiles[column].name
        ]
        one, other = (
            _as_typed(table.texts[it], own, parts)
            for it, own in zip(chosen[:, column], sides, strict=True)
        )
        said.append(f" The closest values are {one} and {other}.")
    return "".join(said)


def _as_typed(form: str, records: Records, profiles: Sequence[ColumnProfile]) -> str:
    """The value that has this comparing form, with its column."""
    for profile in (it for it in profiles if it.name in records.cells):
        typed = [it for cell in records.cells[profile.name] for it in members(cell, profile)]
        forms = spaced_out(pa.array(normalise(typed, profile), TYPE))
        for value, *own in zip(typed, forms.to_pylist(), romanised(forms).to_pylist(), strict=True):
            if form in own:
                return f"{quoted(value.strip())} ({profile.name})"
    return quoted(form)


def _clause(names: list[str], level: Mapping[int, int], columns: list[int]) -> str:
    grouped: dict[tuple[str, str], list[str]] = {}
    for column in sorted(columns[:MOST_NAMED], key=level.__getitem__):
        grouped.setdefault(VERBS[level[column]], []).append(names[column])
    return _listed([f"{_listed(own)} {verbs[len(own) > 1]}" for verbs, own in grouped.items()])


def _listed(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def _sentence(probability: float, alike: str, unlike: str) -> str:
    if not alike and not unlike:
        return "There is little to compare: no column is filled on both sides."
    same = probability >= 0.5
    sure = max(probability, 1 - probability)
    degree = "Very likely" if sure >= 0.95 else "Probably" if sure >= 0.7 else "Possibly"
    verdict = f"{degree} {'the same' if same else 'different'}"
    reason, against = (alike, unlike) if same else (unlike, alike)
    if not reason:
        other = "their words agree across columns" if same else "that is too little in this table"
        return f"{verdict}: {against}, but {other}."
    return f"{verdict}: {reason}{f', although {against}' if against else ''}."
