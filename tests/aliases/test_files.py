from pathlib import Path

import pytest

from resolver.aliases import Alias, Dictionary
from resolver.errors import InputError

FORMATS = Path(__file__).parents[1] / "formats"
AWKWARD = Dictionary(
    [
        Alias("=SUM(A1)", "'tis", 3, -0.25, "=odd"),
        Alias("Zoë, jr", 'the "other"', 12, 1 / 3, "name"),
        Alias("007", "NA"),
    ]
)


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
@pytest.mark.parametrize("aliases", [AWKWARD, Dictionary()])
def test_what_is_written_reads_back(tmp_path, suffix, aliases):
    aliases.write(tmp_path / f"aliases.{suffix}")
    assert Dictionary.read(tmp_path / f"aliases.{suffix}") == aliases


def test_no_written_wording_is_a_formula(tmp_path):
    AWKWARD.write(tmp_path / "aliases.csv")
    assert "\n'=SUM(A1),''tis,3,-0.25,'=odd,1" in (tmp_path / "aliases.csv").read_text("utf-8")


def test_version_1_opens():
    assert list(Dictionary.read(FORMATS / "aliases-1.csv")) == [
        Alias("NHS", "National Historic Site", 7, 0.9, "park"),
        Alias("+1", "USA", 2, 0.5, ""),
    ]


@pytest.mark.parametrize(
    "content",
    [
        b"Bob,Robert\nSt,Street\n",
        b"alias,canonical\nBob,Robert\nSt,Street\n",
        b"Short form;Long form\r\nBob; Robert\r\n\r\nSt;Street\r\n",
        b"Bob\tRobert\nSt\tStreet\nlonely\t\n",
        b"My aliases\n\nfrom,to\nBob,Robert\nSt,Street\n",
        "Bob,Robert\nSt,Street".encode("utf-16"),
    ],
)
def test_a_users_two_columns_read_with_or_without_a_header(content):
    assert list(Dictionary.read(content)) == [Alias("Bob", "Robert"), Alias("St", "Street")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"Bob\nRobert\n", "needs two columns"),
        (b"left,right,count\nBob,Robert,many\n", 'count must be a number of 0 or more, not "many"'),
        (b"left,right,npmi\nBob,Robert,7\n", "npmi must be a number from -1 to 1"),
        (b"left,right,version\nBob,Robert,2\n", "later release"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(content, message):
    with pytest.raises(InputError, match=message):
        Dictionary.read(content, "mine.csv")
