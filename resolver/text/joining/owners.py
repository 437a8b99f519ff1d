"""Which name each mention belongs to, in a chain that holds the names of several things."""

from collections import Counter

import numpy as np
import pandas as pd

from resolver.core.arrays import Ints
from resolver.text.joining.usage import Usage


def name_owners(usage: Usage, chains: Ints, antecedents: Ints, types: list[str]) -> Ints:
    """For each mention, the full name that it goes with; -1 in a chain that names one thing.

    A mention that could go with several, such as a pronoun, follows its antecedent if it can, and
    otherwise the nearest mention before it.
    """
    owners = np.full(len(chains), -1)
    named = pd.DataFrame({"chain": chains, "name": usage.of_mention}).query("name >= 0")
    distinct = named.groupby("chain")["name"].nunique()
    rows_of = pd.Series(chains).groupby(chains).indices
    for chain in distinct.index[distinct > 1]:
        rows = np.asarray(rows_of[chain]).tolist()
        choices = _full_names(
            usage, Counter(it for it in usage.of_mention[rows].tolist() if it >= 0)
        )
        full = [name for name, own in choices.items() if own == [name]]
        latest = dict.fromkeys(full, -1)
        for row in rows if len(full) > 1 else ():
            of_type = [it for it in full if usage.types[it] == types[row]]
            allowed = choices.get(int(usage.of_mention[row])) or of_type or full
            followed = int(owners[antecedents[row]]) if antecedents[row] >= 0 else -1
            owner = followed if followed in allowed else max(allowed, key=latest.__getitem__)
            owners[row], latest[owner] = owner, row
    return owners


def _full_names(usage: Usage, counts: Counter[int]) -> dict[int, list[int]]:
    """For each name of a chain, those that it may be a form of; itself if there is none."""
    choices: dict[int, list[int]] = {}
    full: list[int] = []
    for name in sorted(counts, key=lambda it: (-usage.keys[it].count(" "), -counts[it], it)):
        choices[name] = [it for it in full if usage.fits(name, it)] or [name]
        if choices[name] == [name]:
            full.append(name)
    return choices
