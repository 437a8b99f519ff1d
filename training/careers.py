"""Tables with a row for each thing that a person did. One public set alone is of this kind."""

from random import Random

import numpy as np
import pandas as pd

from resolver.samples import citations, companies, people
from resolver.samples.corruptions import typo
from training.labelled import Labelled, one_each


def careers(seed: int) -> Labelled:
    """One row for each thing that a person did, with who they were at the time.

    The likest rows share their event too, which says nothing about how unlike two rows of one
    person may be. Colleagues share an employer, a town and some events.
    """
    dice = Random(seed)
    count, usual = dice.choice([(25, 20), (60, 12), (150, 5), (250, 3)])
    folk = one_each(Labelled.of_sample(people(4 * count, seed)))
    folk = folk[(folk[["first_name", "last_name", "city"]] != "").all(axis=1)]
    firms = companies(2 * count, seed).records["name"].tolist()[: count // dice.choice([1, 3, 8])]
    words = " ".join(citations(300, seed).records["title"]).lower().split()
    towns, surnames = folk[["city", "state"]].to_numpy().tolist(), folk["last_name"].tolist()
    seats = {firm: dice.sample(towns, 3) for firm in firms}
    done: dict[str, list[dict[str, str]]] = {firm: [] for firm in firms}
    again, joint, slips = (dice.choice([0, most / 3, most]) for most in (0.4, 0.15, 0.1))
    names = folk[["first_name", "last_name"]].drop_duplicates().to_numpy().tolist()[:count]
    rows = []
    for number, (given, family) in enumerate(names):
        if dice.random() < 0.15:
            other = dice.choice(names)
            given, family = dice.choice([given, given, other[0]]), other[1]
        spellings = [given] * 3 + [f"{given} {dice.choice('ABDEJLMRS')}."] * dice.choice([0, 1, 6])
        posts = [dice.choice(firms) for _ in range(dice.choice([1, 1, 2, 3]))]
        homes = [(firm, dice.choice(seats[firm])) for firm in posts * dice.choice([1, 2])]
        topic, team = dice.sample(words, 25), dice.sample(surnames, 8)
        own: list[dict[str, str]] = []
        for _ in range(min(int(dice.lognormvariate(0, 1.2) * usual) + 1, 400)):
            firm, (town, state) = dice.choice(homes)
            event = _event(topic + dice.sample(words, 25), team, dice)
            if own and dice.random() < again:
                event |= {it: own[-1][it] for it in ("title", "with", "class")}
            elif done[firm] and dice.random() < joint:
                event = dice.choice(done[firm])
            own.append(event)
            who = {"given": dice.choice(spellings), "family": family, "employer": firm}
            who = {key: typo(it, dice) if dice.random() < slips else it for key, it in who.items()}
            who["employer"] *= dice.random() > 2 * slips
            rows.append((number, who | {"town": town, "state": state} | event))
        done[posts[0]] += own
    frame = pd.DataFrame([it for _, it in rows])
    if dice.random() < 0.3:
        frame.insert(0, "name", frame.pop("given") + " " + frame.pop("family"))
    unused = dice.sample(["employer", "town", "state"], dice.choice([0, 0, 1]))
    unused += dice.sample(["title", "date", "with", "class", "amount"], dice.randint(0, 3))
    return Labelled(frame.drop(columns=unused), np.array([it for it, _ in rows]))


def _event(words: list[str], team: list[str], dice: Random) -> dict[str, str]:
    return {
        "title": " ".join(dice.sample(words, dice.randint(3, 10))).capitalize(),
        "date": str(np.datetime64("2005-01-01") + dice.randrange(6000)),
        "with": "; ".join(dice.sample(team, dice.randint(0, 4))),
        "class": f"{dice.choice(words[:4])[:2].upper()}{dice.randint(1, 3)}0",
        "amount": f"{dice.lognormvariate(5, 1):.2f}",
    }
