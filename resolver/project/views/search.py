"""Find entities by words or by an id."""

import re

import numpy as np

from resolver.core.arrays import Bools, Ints
from resolver.project.store import rows
from resolver.project.store.search_index import fold_text, rows_matching, rows_with
from resolver.project.store.state import State
from resolver.tables.normalising.phones import phone_form

_DIGITS = 7
_FEW = 0.2
_BETWEEN_DIGITS = "[ ()./\u2010-\u2015-]{0,3}"
_PHONE = re.compile(rf"(?<!\S)\(?\+?(?:[0-9]{_BETWEEN_DIGITS}){{{_DIGITS - 1},}}[0-9](?!\S)")


def entities_found(state: State, query: str) -> Ints:
    """The entities with this id, or with every word in some record, pin or note of theirs.

    A phone is found whatever its punctuation, calling code and trunk prefix.
    """
    clustering, marks = state.clustering, state.marks
    typed = {
        number: fold_text(
            " ".join(
                [marks.note(number), *(it.value for it in marks.pins.get(number, {}).values())]
            )
        )
        for number in {*marks.pins, *marks.flags}
    }

    def having(rows: Ints, pattern: str) -> Bools:
        found = np.zeros(len(clustering.sizes), bool)
        found[clustering.entity[rows]] = True
        found[[number for number, text in typed.items() if re.search(pattern, text)]] = True
        return found

    def with_words(text: str) -> Bools:
        found = clustering.sizes > 0
        # An entity's label has a comma after the name, and may end in an ellipsis.
        words = {it.strip(",.;") or it for it in text.split()}
        # The longest word is likely the rarest, and leaves few records to search for the others.
        for word in sorted(words, key=lambda it: (-len(it), it)):
            few = clustering.sizes[found].sum() < len(clustering.entity) * _FEW
            among = clustering.members(np.flatnonzero(found)) if few else None
            found &= having(rows_with(state, word, among), re.escape(word))
        return found

    folded = fold_text(query)
    found = with_words(_PHONE.sub(" ", folded))
    for phone in _PHONE.findall(folded):
        national = phone_form(phone)
        pattern = _BETWEEN_DIGITS.join(national if len(national) >= _DIGITS else _digits(phone))
        found &= with_words(phone) | having(rows_matching(state, pattern), pattern)
    found[entities_named(state, query)] = True
    return np.flatnonzero(found)


def _digits(text: str) -> str:
    return "".join(filter(str.isdigit, text))


def entities_named(state: State, query: str) -> list[int]:
    """The entity whose id this is, and the entity of the record whose id this is."""
    (row,) = rows.find(state.db, state.roster, [query.strip()])
    numbers = [state.find_entity(query), state.clustering.entity_of(row) if row >= 0 else None]
    return [number for number in numbers if number is not None]
