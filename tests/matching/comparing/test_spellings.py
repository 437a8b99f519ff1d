import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import LCSseq

from resolver.core.kinds import Kind
from resolver.matching.comparing.values import pack
from tests.matching.comparing.test_alignment import comparer, measures


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("shostakovich", "schostakowitsch"),
        ("rachmaninoff", "rachmaninov"),
        ("mustafa", "moustapha"),
        ("khaled", "khld"),
        ("maxim", "maksim"),
        ("gwangju", "kwangchu"),
    ],
)
def test_romanisations_of_one_name_sound_alike(left, right):
    one, other = pack([left, right]).word_sound
    assert one == other > 0


@pytest.mark.parametrize(
    ("left", "right", "conflict"),
    [
        ("Γιώργος Παππάς", "Giorgos Pappas", False),
        ("Дмитрий Шостакович", "Dmitri Schostakowitsch", False),
        ("محمود سليم", "Mahmoud Salim", False),
        ("김민준", "Gim Minjun", False),
        ("王伟", "Wang Wei", False),
        ("王伟", "王威", True),
        ("Γιώργος Παππάς", "Eleni Pappas", True),
        ("John Reid", "Jane Reid", True),
    ],
)
def test_scripts_are_compared_in_latin_letters_and_one_script_as_it_is(left, right, conflict):
    assert (measures(left, right, Kind.TEXT)["conflict"] > 0) == conflict


@pytest.mark.parametrize(
    ("short", "long", "whole"),
    [
        ("Ann. Trop. Med.", "Annals of Tropical Medicine", True),
        ("Natl. Bldg. Soc.", "The National Building Society", True),
        ("Trop. Ann. Med.", "Annals of Tropical Medicine", False),
        ("Ann. Med.", "Annals of Tropical Medicine", False),
        ("Phys. Lett. 1", "Physics Letters 12", False),
    ],
)
def test_an_abbreviation_shortens_every_long_word_in_order(short, long, whole):
    assert measures(short, long)["abbreviates"] == measures(long, short)["abbreviates"] == whole


@given(st.text("abc", min_size=1, max_size=63), st.text("abc", min_size=1, max_size=63))
def test_letters_in_order_agree_with_rapidfuzz(left, right):
    expected = (LCSseq.similarity(left, right) / max(len(left), len(right))) ** 2
    assert measures(left, right)["letters of the longer in order"] == pytest.approx(expected, 1e-5)


def test_cells_of_several_values_are_compared_by_their_closest():
    ours = "ines@example.org; i.roth@mill.example"
    assert measures(ours, "roth@post.example | i.roth@mill.example", Kind.EMAIL)["equal"]
    assert measures(ours, "i.roht@mill.example", Kind.EMAIL)["one edit"]
    assert not measures(ours, "jo@example.org; ke@mill.example", Kind.EMAIL)["equal"]


def test_a_record_has_a_row_for_each_of_its_spellings():
    table = comparer({"a": ["Эхо Ltd; Echo Ltd", "Oak Ltd", ""]}, Kind.ORGANISATION).table
    owner, rows = table.spelled_out()
    found = set(zip(owner.tolist(), np.append(table.texts, "")[rows.codes[:, 0]], strict=True))
    assert found == {(0, "эхо ltd"), (0, "ekho ltd"), (0, "echo ltd"), (1, "oak ltd"), (2, "")}


def test_a_sign_is_no_typing_error():
    refund, typo = (measures("45.10", it, Kind.NUMBER) for it in ("-45.10", "45.70"))
    assert (refund["one edit"], refund["conflict"], typo["one edit"]) == (0, 1, 1)
