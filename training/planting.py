"""Duplicates planted in real tables, as copying, abbreviating and romanising make them."""

from dataclasses import replace
from random import Random

import numpy as np
import pandas as pd

from resolver.core.kinds import Kind
from resolver.samples.corruptions import digit, drop_word, respell, typo
from resolver.settings import Settings
from resolver.tables.profile import profile
from training.labelled import Labelled, one_each

MOST_NOISY_ROWS = 1200


def mistyped(value: str, dice: Random) -> str:
    """A value with one wrong letter or, where it has few letters, one wrong digit."""
    return (typo if sum(map(str.isalpha, value)) >= 3 else digit)(value, dice)


def with_planted(table: Labelled, share: float, dice: Random, changes: int = 1) -> Labelled:
    """This share of the rows again, each with up to so many cells mistyped or blank."""
    count = len(table)
    again = dice.sample(range(count), max(round(share * count), 1))
    return _changed(table.take(np.append(np.arange(count), again)), count, changes, dice)


def in_two_sources(table: Labelled, share: float, dice: Random) -> Labelled:
    """Rows that are all different, dealt out to two sources. This share of them are in both."""
    both = with_planted(table, share, dice, changes=3)
    sources = np.array(dice.choices("ab", k=len(table)), object)[both.gold]
    sources[len(table) :] = np.where(sources[len(table) :] == "a", "b", "a")
    settings = dice.choice([Settings(one_per_source=True), Settings(reference="a")])
    return replace(both, sources=sources, settings=settings)


def with_recurrences(table: Labelled, dice: Random) -> Labelled:
    """Some rows again as other entities, alike in all but their date or else one category."""
    cells, count = table.cells, len(table)
    kinds = {it.name: it.kind for it in profile(table.records, Settings(each_row=True))}
    fitting = [
        [it for it in cells.columns if kinds[it] is kind and cells[it].nunique() > 8]
        for kind in (Kind.DATE, Kind.CATEGORY)
    ]
    names = fitting[0] or fitting[1][:1]
    if not names:
        return table
    again = cells.iloc[
        dice.choices(range(count // dice.choice([3, 20])), k=count // dice.choice([3, 8]))
    ].copy()
    again[names] = cells[names].to_numpy()[dice.choices(range(count), k=len(again))]
    cells = pd.concat([cells, again]).drop_duplicates(ignore_index=True)
    return Labelled(cells, np.arange(len(cells)))


def with_regulars(table: Labelled, dice: Random) -> Labelled:
    """A few entities with very many rows, such as a shop's most frequent customers."""
    count, rows = len(table), dice.choice([60, 200, 500])
    regulars = dice.sample(range(count), min(dice.choice([1, 1, 2, 6]), count))
    grown = table.take(np.append(np.arange(count), dice.choices(regulars, k=rows)))
    return _changed(grown, count + dice.choice([0, rows // 2]), dice.choice([1, 2, 3]), dice)


def _changed(table: Labelled, first: int, changes: int, dice: Random) -> Labelled:
    rows = table.cells.to_numpy(object).copy()
    for row in rows[first:]:
        filled = np.flatnonzero(row != "").tolist()
        for at in dice.sample(filled, min(dice.randint(1, changes), len(filled))):
            worded = any(map(str.isalpha, row[at]))
            blank = np.count_nonzero(row != "") > 2 and dice.random() < (0.3 if worded else 0.8)
            row[at] = "" if blank else mistyped(row[at], dice)
    return replace(table, cells=pd.DataFrame(rows, columns=table.cells.columns, dtype="str"))


def with_noisy_copies(source: Labelled, dice: Random) -> Labelled:
    """Each entity again, a few or many times, with each column unreliable in a way of its own.

    Without such tables, the model would hold every outright disagreement against a match, and
    never learn to read a table's agreement rates.
    """
    cells = one_each(source)
    cells = cells.loc[:, (cells != "").mean() >= 0.3].drop_duplicates()
    if cells.shape[1] > 3 and dice.random() < 0.4:
        digits = dice.choice([7, 8, 9])
        cells["ref no"] = [str(dice.randrange(10 ** (digits - 1), 10**digits)) for _ in cells.index]
    rows, width = cells.to_numpy(object).tolist(), cells.shape[1]
    if len(rows) < 10 or not width:
        return source
    room = min(max(width - 2, 0) / 5, 1)
    wrong = [room * dice.choice([0, 0.03, 0.1, 0.2]) for _ in range(width)]
    blank = [room * dice.choice([0, 0.03, 0.1, 0.4]) for _ in range(width)]
    typos, misread = dice.choice([0.05, 0.15, 0.3]), dice.choice([0, 0, 0, 0.1, 0.3])
    linking = dice.random() < (0.7 if misread else 0.2)
    share, usual = dice.choice([0.15, 0.5, 1]), 1 if linking else dice.choice([1, 2, 5, 15])
    letters = "".join(
        filter(str.isalnum, "".join(dice.choice(rows)[it % width] for it in range(300)))
    )

    def noisy(at: int, value: str) -> str:
        if dice.random() < blank[at]:
            return ""
        if dice.random() < wrong[at]:
            return str(dice.choice(rows)[at])
        if misread and not value[-1:].isdigit():
            value = drop_word(value, dice) if dice.random() < 2 * misread else value
            rate = misread * dice.random()
            value = "".join(dice.choice(letters) if dice.random() < rate else it for it in value)
        return (
            dice.choice([mistyped, mistyped, drop_word])(value, dice)
            if dice.random() < typos
            else value
        )

    made: list[tuple[int, str, list[str]]] = []
    for number, row in enumerate(rows):
        copies = 1 if linking else min(int(dice.lognormvariate(0, 0.8) * usual) + 1, 200)
        if dice.random() >= share:
            made.append((number, dice.choice("ab"), row))
            continue
        made.append((number, "a", row))
        made += [(number, "b", [noisy(*it) for it in enumerate(row)]) for _ in range(copies)]
        if len(made) > MOST_NOISY_ROWS:
            break
    gold, sources, texts = zip(*made, strict=True)
    frame = pd.DataFrame(texts, columns=cells.columns, dtype="str")
    return Labelled(
        frame, np.array(gold), np.array(sources, object), Settings(one_per_source=linking)
    )


def rewritten(table: Labelled, dice: Random) -> Labelled:
    """A list of the table's names, and most of them again, abbreviated or spelled by ear."""
    cells = one_each(table)
    values = cells[cells.nunique().idxmax()]
    names = values[values.str.len().between(6, 90)].drop_duplicates().tolist()
    rewrite = dice.choice([_abbreviated, _abbreviated, _by_ear])
    share = dice.choice([0.2, 0.5])
    asked = [at for at in range(len(names)) if dice.random() < share]
    listed = [at for at in range(len(names)) if dice.random() < 0.8]
    texts = [names[it] for it in listed] + [rewrite(names[it], dice) for it in asked]
    sources = np.repeat(np.array(["list", "other"], object), [len(listed), len(asked)])
    gold = pd.factorize(np.array(listed + asked))[0]
    return Labelled(pd.DataFrame({"name": texts}), gold, sources, Settings(reference="list"))


def _abbreviated(name: str, dice: Random) -> str:
    words = [it for it in name.split() if not (it.islower() and len(it) <= 3)] or [name]
    cuts = [dice.choice([1, 3, 4, 4, 5, 6, 99, 99]) if len(words) > 1 else 99 for _ in words]
    return " ".join(
        f"{it[:cut]}." if it.isalpha() and len(it) > cut + 1 else it
        for it, cut in zip(words, cuts, strict=True)
    )


def _by_ear(name: str, dice: Random) -> str:
    share = dice.choice([0.2, 0.5])
    vowels = (dice.choice(["a", "e", "i", "y", "ou", "o", ""]) for _ in name)
    heard = "".join(
        new if old in "aeiou" and dice.random() < share else old
        for old, new in zip(name, vowels, strict=True)
    )
    heard = respell(heard, dice)
    return drop_word(heard, dice) if dice.random() < 0.1 else heard
