import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from resolver.tables.normalising.folding import fold
from resolver.tables.normalising.scripts import romanised, sound_key, sound_keys
from resolver.tables.texts import TYPE

NAMES = [
    ["Чайковский", "Tchaikovsky", "Chaikovskii", "Tschaikowski", "Tschajkowskij"],
    ["محمد", "Muhammad", "Mohammed", "Мухаммед"],
    ["منصور", "Mansour", "Мансур"],
    ["Горбачёв", "Gorbachev", "Gorbatschow"],
    ["Хрущёв", "Khrushchev", "Hruschov"],
    ["قذافي", "Qaddafi", "Gadhafi", "Kadafi"],
    ["جمال", "Jamal", "Gamal", "Djamel", "Джамал"],
    ["Φίλιππος", "Philippos", "Filipos"],
    ["שלמה", "Shlomo", "Schlomo"],
    ["Александр", "Alexander", "Oleksandr"],
    ["Юсуф", "Youssef", "يوسف"],
]


def roman(texts):
    return romanised(pa.array([fold(it) for it in texts], TYPE)).to_pylist()


@pytest.mark.parametrize("spellings", NAMES, ids=lambda it: it[1])
def test_spellings_of_a_name_share_a_key(spellings):
    assert len(set(map(sound_key, roman(spellings)))) == 1


def test_other_names_have_other_keys():
    assert len({sound_key(roman(it)[0]) for it in NAMES}) == len(NAMES)


def test_romanising_keeps_words_and_members():
    forms = pa.array(["서울 12 | αθηνα", "", "ъ b"], TYPE)
    assert romanised(forms).to_pylist() == ["seoul 12 | athina", "", "a b"]


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.text("acdehijkmnopstuwxyz1", max_size=8), max_size=40))
def test_the_keys_of_an_array_are_those_of_its_words(words):
    assert sound_keys(pa.array(words, TYPE)).to_pylist() == list(map(sound_key, words))
