"""Tidy tables, in which duplicates differ by slips and look-alikes by real differences.

A slip is a rare typing error or a blank. A difference is a serial number, a word that others use
too, or another value in a column in which duplicates always agree.
"""

import re
from collections import Counter
from random import Random

import numpy as np
import pandas as pd
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from resolver.core.arrays import Bools
from resolver.core.kinds import Kind
from resolver.samples.corruptions import typo
from resolver.tables.profile import profile
from training.labelled import Labelled, one_each

Row = dict[str, str]
_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X")
_LABELS = (
    "",
    "",
    "",
    "No. ",
    "Part ",
    "Unit ",
    "Phase ",
    "Series ",
    "Block ",
    "Vol. ",
    "Room ",
    "#",
)
_QUALIFIERS = [
    "New",
    "Old",
    "Upper",
    "Lower",
    "South",
    "West",
    "Little",
    "Great",
    "Central",
    "Plus",
    "Mini",
    "Max",
    "Lite",
    "Junior",
]
_AMOUNT = re.compile(r"[0-9]+\.[0-9]{2}")
_NAMING = (Kind.TEXT, Kind.ORGANISATION, Kind.ADDRESS)


def tidy(source: Labelled, dice: Random) -> Labelled:
    """One record of each of a table's entities, with new duplicates and look-alikes."""
    cells = one_each(source)
    cells = cells.loc[:, (cells != "").mean() >= 0.6].drop_duplicates()
    if len(cells) < 10 or cells.empty:
        return source
    kinds = {
        it.name: it.kind for it in profile(Labelled(cells, source.gold).records) if it.evidence
    }
    varied = [it for it in kinds if cells[it].nunique() >= 0.6 * len(cells)]
    naming = [it for it in varied if kinds[it] in _NAMING][:1]
    cells = cells[(cells[naming] != "").all(axis=1)].drop_duplicates(naming or None)
    cells = cells[_are_unlike(cells[naming[0]])] if naming else cells
    keys = [it for it in varied if kinds[it] in (Kind.CODE, Kind.NUMBER) and dice.random() < 0.75]
    if naming and kinds[naming[0]] is Kind.ADDRESS:
        # With one name and phone, another house number would be a move and no look-alike.
        cells = cells.drop(columns=[it for it in kinds if kinds[it] is Kind.EMAIL])
        keys += [it for it in kinds if kinds[it] is Kind.PHONE]
    if naming and dice.random() < 0.25:
        width = dice.choice([6, 8, 10])
        keys.append(dice.choice(["number", "code", "ref"]))
        cells[keys[-1]] = [f"{dice.randrange(10**width):0{width}}" for _ in range(len(cells))]
    if naming and dice.random() < 0.35:
        keys.append("price")
        cells["price"] = [f"{int(dice.lognormvariate(5, 1))}.99" for _ in range(len(cells))]
    entities: list[Row] = cells.to_dict("records")  # type: ignore[assignment]
    if naming:
        words = Counter(word for row in entities for word in row[naming[0]].split())
        common = [it for it, count in words.items() if count > 2 and it.isalpha() and len(it) > 3]
        share, families = dice.choice([0.03, 0.08, 0.15, 0.4]), []
        for row in entities:
            alike = dice.random() < share
            families += _family(row, naming[0], keys, common, dice) if alike else [row]
        if len(kinds) > 2 and dice.random() < 0.45:
            streets = [it for it in varied if kinds[it] is Kind.ADDRESS and it != naming[0]]
            families += _namesakes(entities, [naming[0], *streets[: dice.choice([0, 1, 1])]], dice)
        if dice.random() < 0.3:
            families = _with_rivals(families, naming[0], dice)
        for key in (it for it in keys if _AMOUNT.fullmatch(families[0].get(it, ""))):
            refunded = dice.sample(families, int(len(families) * dice.choice([0, 0.1, 0.2])))
            families += [row | {key: f"-{row[key]}"} for row in refunded if row[key]]
        entities = list({tuple(row.values()): row for row in families}.values())
    wordy = [it for it in entities[0] if kinds.get(it) in (*_NAMING, Kind.NAME)][
        : dice.choice([1, 1, 3])
    ]
    share, rows = dice.choice([0, 0.05, 0.2, 0.2, 0.3, 0.6]), []
    blanks = [it for it in entities[0] if it not in wordy and dice.random() < 0.4]
    for number, row in enumerate(entities):
        again = dice.choice([1, 1, 1, 2]) * (dice.random() < share)
        rows += [
            (number, it)
            for it in (row, *(_slipped(row, wordy, blanks, dice) for _ in range(again)))
        ]
    return Labelled(pd.DataFrame([it for _, it in rows]), np.array([it for it, _ in rows]))


def _namesakes(entities: list[Row], shared: list[str], dice: Random) -> list[Row]:
    """Entities that have another's values in the `shared` columns, such as a name and a street."""
    models = dice.sample(entities, max(int(len(entities) * dice.choice([0.05, 0.15])), 2))
    return [
        {it: row[it] if it in shared else dice.choice(entities)[it] for it in row}
        for row in models
        for _ in range(dice.choice([1, 1, 2]))
    ]


def _are_unlike(values: "pd.Series[str]") -> Bools:
    """Which values are more than a slip away from all before them. The source has slips too."""
    letters = values.str.lower().str.replace(r"\W", "", regex=True).tolist()
    return np.asarray(~np.tril(cdist(letters, letters, scorer=OSA.distance) <= 1, -1).any(axis=1))


def _slipped(row: Row, wordy: list[str], blanks: list[str], dice: Random) -> Row:
    row = row | {name: "" for name in blanks if dice.random() < 0.3}
    if wordy and dice.random() < 0.75:
        name = dice.choice(wordy)
        row[name] = _mistyped(row[name], dice)
    return row


def _mistyped(text: str, dice: Random) -> str:
    """A typing error in a word, never in a numeral."""
    words = text.split(" ")
    places = [
        at for at, it in enumerate(words) if it.isalpha() and len(it) > 2 and it not in _ROMAN
    ]
    if places:
        at = dice.choices(places, [len(words[it]) for it in places])[0]
        cut = dice.randrange(1, len(words[at]))
        dropped = words[at][:cut] + words[at][cut + 1 :]
        words[at] = dropped if dice.random() < 0.4 else typo(words[at], dice)
    return " ".join(words)


def _family(row: Row, name: str, keys: list[str], common: list[str], dice: Random) -> list[Row]:
    """Entities that differ from each other in little more than a word."""
    words, count = row[name].split(), dice.choice([2, 2, 2, 3, 4])
    codes = [at for at, it in enumerate(words) if re.search("[0-9]", it)]
    shared = [at for at, it in enumerate(words) if it in common]
    way = dice.choice(["serial", "serial", "suffix", "longer", "other word"])
    at = dice.choice([0, len(words), len(words), max(len(words) - 1, 1)])
    if way == "suffix" and codes and keys:
        at = dice.choice(codes)
        fillers = [words[at] + it for it in ["", *dice.sample(["s", "x", "T", "DN", "e", "XL"], 3)]]
        del words[at]
    elif way == "longer" and keys:
        extra = [*dice.sample(_QUALIFIERS, 2), *dice.sample(common, min(len(common), 2))]
        fillers = ["", *dice.sample(extra, len(extra))]
    elif way == "other word" and shared and len(common) > 4 and (keys or len(row) == 1):
        at = dice.choice(shared)
        fillers = list(dict.fromkeys([words.pop(at), *dice.sample(common, 3)]))
    else:
        label = dice.choice(_LABELS)
        fillers = [label + it for it in _serials(count, dice)]
    family: list[Row] = []
    for filler in fillers[:count]:
        own = {key: _another(row[key], dice) for key in keys if family}
        if way == "other word":
            own |= {it: row[it].replace(fillers[0], filler) for it in row if it not in keys}
        family.append(
            row | own | {name: " ".join(filter(None, [*words[:at], filler, *words[at:]]))}
        )
    return family


def _with_rivals(entities: list[Row], name: str, dice: Random) -> list[Row]:
    """Give each entity a maker, in its name too, and a price. Some are sold by two makers."""
    words = [word for row in entities for word in row[name].split() if word.isalpha()]
    if len(words) < 20:
        return entities
    makers = list(
        {" ".join(dice.sample(words, dice.choice([1, 1, 2]))).title(): 0 for _ in range(8)}
    )
    share, made = dice.choice([0.1, 0.2, 0.4]), []
    for row in entities:
        for maker in dice.sample(makers, 1 + (dice.random() < share)):
            price = f"{dice.lognormvariate(2, 0.7):.2f}"
            made.append(row | {name: f"{maker} {row[name]}", "maker": maker, "cost": price})
    if dice.random() < 0.6:
        made = [{it: row[it] for it in (name, "maker", "cost")} for row in made]
    return made


def _serials(count: int, dice: Random) -> list[str]:
    first, step = dice.choice([0, 0, 0, 1, 2]), dice.choice([1, 1, 1, 2])
    numbers = [first + step * it for it in range(count)]
    match dice.randrange(9):
        case 0 | 1:
            return [_ROMAN[it] for it in numbers]
        case 2:
            return [str(it) for it in dice.sample(range(1995, 2026), count)]
        case 3 | 5 | 6:
            floor = dice.choice(["", "", "", str(dice.randrange(1, 20))])
            return [floor + "ABCDEFGHJK"[it] for it in numbers]
        case 4:
            return [str(it) for it in dice.sample(range(1, dice.choice([30, 900])), count)]
    return [str(it + 1) for it in numbers]


def _another(value: str, dice: Random) -> str:
    """A value of the same form: the next in a series, or any."""
    digits = [at for at, it in enumerate(value) if it in "0123456789"]
    changed, chars = digits[-dice.choice([1, 3, 4, 20]) :], list(value)
    if re.fullmatch(r"\D*[0-9]+[.,][0-9]{2}\D*", value):
        changed = digits[: dice.choice([1, 2, 20])]
    for at in changed:
        chars[at] = str((int(chars[at]) + dice.randrange(1, 9)) % 10)
    return "".join(chars)


def ledger(source: Labelled, dice: Random) -> Labelled:
    """One column in which each name is used many times, and now and then mistyped."""
    cells = one_each(source)
    wordy = [it for it in cells if cells[it].str.contains("[A-Za-z]{4}").mean() > 0.8]
    wordy = [it for it in wordy if cells[it].nunique() >= 15 and cells[it].str.len().mean() < 50]
    if not wordy:
        return source
    values = cells[dice.choice(wordy[:3])].str.strip()
    if dice.random() < 0.4:
        values = values.str.extract("([A-Za-z]{5,})")[0].dropna().str.title()
    names = [it for it in values[_are_unlike(values)] if it][: dice.choice([6, 15, 60, 400])]
    share, qualifiers = dice.choice([0.03, 0.1, 0.3]), dice.sample(_QUALIFIERS, 4)
    for name in list(names):
        if dice.random() < share:
            ways = [f"{it} {name}" for it in qualifiers] + [
                f"{name} {it}" for it in _serials(2, dice)
            ]
            names += dice.sample(ways, dice.choice([1, 2]))
    most, slope = dice.choice([15, 60, 200, 1500]), dice.choice([0.3, 0.7, 1.1])
    error, short = dice.choice([0.01, 0.03, 0.1]), dice.choice([0, 0.02, 0.1])
    names, near, rows = list(dict.fromkeys(names)), dice.choice([0.03, 0.15]), []
    for rank, name in enumerate(dice.sample(names, len(names))):
        uses, (first, _, rest) = int(most / (rank + 1) ** slope) + 1, name.partition(" ")
        slips = [_mistyped(name, dice) for _ in range(1 + int(error * uses / 2))]
        shorter = [f"{first[0]}. {rest}", f"{first[:2]} {rest}", name[: len(first) + 5]]
        shorter = shorter if first in qualifiers else [name, name[: max(len(name) - 4, 9)]]
        spellings = dice.choices([[name], slips, shorter], [1, error, short], k=uses)
        rows += [(2 * rank, dice.choice(it)) for it in spellings]
        # Another name that is a letter away, and about as frequent.
        if uses >= 12 and dice.random() < near and (other := _mistyped(name, dice)) not in slips:
            rows += [(2 * rank + 1, other)] * max(int(uses * dice.uniform(0.3, 1)), 8)
    return Labelled(
        pd.DataFrame({"name": [it for _, it in rows]}),
        pd.factorize(np.array([it for it, _ in rows]))[0],
    )
