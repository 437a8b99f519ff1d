import pytest

from resolver.core.kinds import Kind
from resolver.tables.normalising import slips
from resolver.tables.normalising.slips import Slips


@pytest.mark.parametrize(
    ("kind", "rare", "frequent", "ratio"),
    [
        (Kind.TEXT, "peacedale", "peace dale", slips.FORMAL),
        (Kind.TEXT, "lodnon", "london", slips.PLAIN),
        (Kind.TEXT, "iceland", "ireland", slips.DOUBTFUL),
        (Kind.TEXT, "gambia", "zambia", slips.UNLIKELY),
        (Kind.TEXT, "n shields", "north shields", slips.INITIAL),
        (Kind.TEXT, "south shields", "north shields", None),
        (Kind.TEXT, "york", "new york", None),
        (Kind.TEXT, "depot 12", "depot 13", None),
        (Kind.ORGANISATION, "acme tools", "acme tools ltd", slips.FORMAL),
        (Kind.ORGANISATION, "acme tools limitde", "acme tools ltd", slips.FORMAL),
        (Kind.ORGANISATION, "acme tools inc", "acme tools ltd", None),
        (Kind.ORGANISATION, "abc tools", "abd tools", slips.UNLIKELY),
        (Kind.ORGANISATION, "tidewell frei", "tidewell freight lines", slips.INITIAL),
        (Kind.ORGANISATION, "fern nad moss ltd", "fern and moss ltd", slips.PLAIN),
        (Kind.ORGANISATION, "fern west moss", "fern and moss", None),
        (Kind.NAME, "ann miller", "ann muller", slips.DOUBTFUL),
    ],
)
def test_how_much_rarer_a_slip_must_be(kind, rare, frequent, ratio):
    assert Slips.of(kind, [rare, frequent]).ratio(rare, frequent) == ratio


@pytest.mark.parametrize(
    ("kind", "one", "other", "rivals"),
    [
        (Kind.TEXT, "york", "new york", True),
        (Kind.TEXT, "iceland", "ireland", True),
        (Kind.ORGANISATION, "acme tools", "acme tools holdings", False),
        (Kind.ORGANISATION, "ibm", "international business machines", False),
        (Kind.NAME, "bob smith", "robert smith", False),
    ],
)
def test_rivals(kind, one, other, rivals):
    assert Slips.of(kind, [one, other]).are_rivals(one, other) is rivals


@pytest.mark.parametrize(
    ("kind", "code", "others", "ratio"),
    [
        (Kind.TEXT, "tx", ["waco", "plano"], slips.DOUBTFUL),
        (Kind.TEXT, "tx", [], None),
        (Kind.TEXT, "ii", ["waco", "plano"], None),
        (Kind.ORGANISATION, "uk", ["waco", "plano"], None),
    ],
)
def test_a_region_after_several_places_makes_no_new_place(kind, code, others, ratio):
    spellings = ["austin", *(f"{it} {code}" for it in ("austin", *others))]
    assert Slips.of(kind, spellings).ratio(f"austin {code}", "austin") == ratio
