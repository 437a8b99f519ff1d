"""Registers of people, in which a name alone proves little.

In a large one, strangers share a common name by chance. In one with addresses, relatives share
all but a given name or a date of birth. Duplicates are few, and differ by a slip or two, or by the
whole address where someone has moved.
"""

import re
from random import Random

import numpy as np
import pandas as pd

from resolver.core.arrays import Ints
from resolver.samples import people
from resolver.samples.corruptions import digit, typo
from training.labelled import Labelled, one_each

Row = dict[str, str]
_HOME = ("street", "city", "postcode", "phone")
# What tells twins, spouses and a son of the same name apart.
_RELATIVES = (("given",), ("given",), ("given", "born"), *[("born",)] * 4)


def register(seed: int, count: int) -> Labelled:
    """About this many people, some of them twice."""
    dice = Random(seed)
    folk = one_each(Labelled.of_sample(people(min(4 * count, 1500), seed)))
    at_home = dice.sample(
        _HOME, dice.choice([0, 0, 0, 1]) if count > 1000 else dice.choice([2, 3, 4, 4])
    )
    homes = folk.loc[(folk[at_home] != "").all(axis=1), at_home].to_numpy().tolist()
    slope = dice.choice([0.5, 0.7, 0.9]) if count > 1000 else 0
    given, family = (_drawn(folk[it], count, slope, dice) for it in ("first_name", "last_name"))
    relatives, again = dice.choice([0.05, 0.12, 0.2]), dice.choice([0.03, 0.1, 0.15, 0.25])
    rows: list[tuple[int, Row]] = []
    bridges: list[tuple[int, Row]] = []
    for number in range(count):
        born = str(np.datetime64("1930-01-01") + dice.randrange(27_000))
        row = {"given": given[number], "family": family[number], "born": born}
        row |= dict(zip(at_home, homes[number % len(homes)], strict=True))
        if rows and len(at_home) > 1 and dice.random() < relatives:
            other = dice.choice(rows)[1]
            if other["given"][0] != row["given"][0]:
                own = dice.choice(_RELATIVES)
                row = other | {it: row[it] for it in own}
                if own == ("born",) and dice.random() < 0.5:
                    # A record that fits both is one of them, and must not join the two.
                    bridges.append((number, row | {"born": ""}))
        given[number], family[number] = row["given"], row["family"]
        rows.append((number, row))
    rows += [(number, _slipped(row, dice)) for number, row in rows if dice.random() < again]
    moving = dice.choice([0, 0.05, 0.1, 0.15]) * bool(at_home)
    for number, row in rows[:count]:
        for _ in range(dice.choice([1, 1, 2]) * (dice.random() < moving)):
            home = dict(zip(at_home, dice.choice(homes), strict=True))
            if "street" in home:
                home["street"] = _new_street(row["street"], home["street"], dice)
            rows.append((number, row | {it: home[it] for it in home if it != "phone"}))
    rows += bridges
    frame = pd.DataFrame([row for _, row in rows])
    if len(at_home) > 1 and dice.random() < 0.4:
        # Each person's own, and not always known.
        namesakes = pd.DataFrame({"given": given, "family": family})
        tags = [dice.randrange(99) if it else "" for it in namesakes.duplicated()]
        mail = [f"{given[it]}.{family[it]}{tags[it]}@example.org".lower() for it, _ in rows]
        frame["email"] = [it * (dice.random() < 0.9) for it in mail]
    gold = np.array([number for number, _ in rows])
    if len(at_home) > 1 and dice.random() < 0.3:
        frame = _with_personal_numbers(frame, gold, dice)
    return Labelled(_laid_out(frame, dice), gold)


def _with_personal_numbers(frame: pd.DataFrame, gold: Ints, dice: Random) -> pd.DataFrame:
    """Relatives have numbers of their own, so a person's other records may be more at fault."""
    width, wrong = dice.choice([7, 8, 9]), dice.choice([0, 0.2, 0.4])
    numbers = [str(dice.randrange(10 ** (width - 1), 10**width)) for _ in range(gold.max() + 1)]
    frame = frame.assign(**{"member no": [numbers[it] for it in gold]})
    for row in np.flatnonzero(pd.Series(gold).duplicated()).tolist():
        if dice.random() < wrong:
            name = dice.choice(["given", "family", "born"])
            frame.loc[row, name] = dice.choice(frame[name].tolist())
        elif dice.random() < 0.2:
            frame.loc[row, "member no"] = dice.choice(["", digit(numbers[gold[row]], dice)])
    return frame


def _new_street(old: str, other: str, dice: Random) -> str:
    """Towns share their street names, so now and then only the house number is new."""
    return other if dice.random() < 0.8 else re.sub("[0-9]+", str(dice.randrange(1, 300)), old)


def _drawn(names: "pd.Series[str]", count: int, slope: float, dice: Random) -> list[str]:
    """Names by Zipf's law."""
    pool = [it for it in names.str.title().value_counts().index if len(it) > 2][:400]
    return dice.choices(pool, [(rank + 3) ** -slope for rank in range(len(pool))], k=count)


def _slipped(row: Row, dice: Random) -> Row:
    row = dict(row)
    for name in dice.sample(list(row), dice.choice([1, 1, 1, 2])):
        if name in _HOME and dice.random() < 0.5:
            row[name] = ""
        else:
            row[name] = (digit if name in ("born", "postcode", "phone") else typo)(row[name], dice)
    return row


def _laid_out(frame: pd.DataFrame, dice: Random) -> pd.DataFrame:
    """The name in one column or two, and the date in one or three."""
    if dice.random() < 0.4:
        frame.insert(0, "name", frame.pop("given") + " " + frame.pop("family"))
    if dice.random() < 0.2:
        frame[["year", "month", "day"]] = frame.pop("born").str.split("-", expand=True).fillna("")
    return frame


def contacts(seed: int) -> Labelled:
    """People saved once for each of their addresses, with a phone or an email in common."""
    dice = Random(seed)
    cells = one_each(Labelled.of_sample(people(dice.choice([100, 150, 200, 600]), seed)))
    cells = cells[(cells != "").all(axis=1)].drop_duplicates("phone")
    place = ["street", "city", "state", "postcode"]
    spare, rows = cells[::3].to_dict("records"), cells.drop(cells.index[::3]).to_dict("records")
    moved, key, made = dice.choice([0.1, 0.25, 0.5]), dice.choice(["phone", "phone", "email"]), []
    for number, row in enumerate(rows):
        made.append((number, row))
        if dice.random() < 0.2:
            made.append((number, row | {"last_name": typo(row["last_name"], dice)}))
        elif spare and dice.random() < moved:
            other = spare.pop()
            other["street"] = _new_street(row["street"], other["street"], dice)
            made.append((number, row | {it: other[it] for it in place}))
    frame = pd.DataFrame([it for _, it in made])
    if dice.random() < 0.6:
        frame.insert(0, "name", frame.pop("first_name") + " " + frame.pop("last_name"))
    unused = ["gender", "state", "date_of_birth", "email" if key == "phone" else "phone"]
    frame = frame.drop(columns=[it for it in unused if dice.random() < 0.75])
    return Labelled(frame, np.array([it for it, _ in made]))
