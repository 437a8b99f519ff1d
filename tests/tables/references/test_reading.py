import re

import pytest

from resolver.errors import InputError
from resolver.settings import Settings
from resolver.tables.profile import profile
from resolver.tables.reading import ReadOptions, read_records, read_table
from resolver.tables.references.columns import COLUMNS
from resolver.tables.references.latex import to_text

RIS = """\
TY  - JOUR
T1  - Voles at the edge of a field
A1  - Núñez, Ana
A1  - van der Berg, Bo
JO  - J Field Ecol
JF  - Journal of Field Ecology
Y1  - 2016/09//
VL  - 23
IS  - 4
SP  - 206
EP  - 217
L3  - 10.1000/jfe.2016_41
N2  - Half (50%) of voles
live at the edge.
KW  - voles
KW  - margins, grassy
ER  -
"""
PUBMED = """\

PMID- 123
IS  - 1234-5678 (Linking)
VI  - 23
IP  - 4
DP  - 2016 Sep 15
TI  - Voles at the edge
      of a field
PG  - 206-217
LID - S1234 [pii]
LID - 10.1000/jfe.2016_41 [doi]
AB  - Half (50%) of voles live at the edge.
FAU - Núñez, Ana
AU  - Núñez A
FAU - van der Berg, Bo
AU  - van der Berg B
TA  - J Field Ecol
JT  - Journal of Field Ecology
OT  - voles
OT  - margins, grassy
"""
WEB_OF_SCIENCE = """\
FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Núñez, A
   van der Berg, B
AF Núñez, Ana
   van der Berg, Bo
TI Voles at the edge
   of a field
SO Journal of Field Ecology
DE voles; margins, grassy
AB Half (50%) of voles live at the edge.
PY 2016
VL 23
IS 4
BP 206
EP 217
DI 10.1000/jfe.2016_41
ER

EF
"""
BIBTEX = r"""% Encoding: UTF-8
@string{jfe = "Field Ecology"}
@Article{nunez16,
  Author = {Ana N{\'u}\~{n}ez and Bo van der Berg},
  title = "Voles at the \emph{edge}
           of a {field}",
  % note = {left out},
  journal = "Journal of " # JFE, year = 2016, volume = {23}, number = {4},
  pages = {206--217},
  doi = {https://doi.org/10.1000/jfe.2016\_41},
  keywords = {voles;  margins, grassy},
  abstract = {Half (50%) of voles live at the edge.},
}
"""
EXPORTS = {"RIS": RIS, "PubMed": PUBMED, "Web of Science": WEB_OF_SCIENCE, "BibTeX": BIBTEX}
PAPER = {
    "type": "JOUR",
    "title": "Voles at the edge of a field",
    "authors": "Núñez, Ana; van der Berg, Bo",
    "year": "2016",
    "journal": "Journal of Field Ecology",
    "volume": "23",
    "issue": "4",
    "pages": "206-217",
    "doi": "10.1000/jfe.2016_41",
    "abstract": "Half (50%) of voles live at the edge.",
    "tag:keywords": "voles; margins, grassy",
}


def read(text, **options):
    return read_table(("export.txt", text.encode()), ReadOptions(**options))


@pytest.mark.parametrize("format", EXPORTS)
@pytest.mark.parametrize(
    ("encoding", "end"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")],
)
def test_every_format_gives_the_same_fields(format, encoding, end):
    data = (EXPORTS[format] * 2).replace("\n", end).encode(encoding)
    table = read_table(("export.txt", data))
    assert table.format == format and not table.notes
    assert tuple(table.frame.columns[:10]) == COLUMNS
    assert table.frame[list(PAPER)].to_dict("records") == [PAPER, PAPER]
    assert "tag:note" not in table.frame


def test_files_of_different_formats_share_their_columns():
    files = [(f"{format}.txt", text.encode()) for format, text in EXPORTS.items()]
    records = read_records(files)
    assert list(records.sources) == list(EXPORTS)
    assert records.cells[list(PAPER)].to_dict("records") == [PAPER] * 4


def test_other_and_repeated_tags_are_kept():
    row = read("TY  - BOOK\nTI  - A\nAB  - One\nAB  - Two\nZZ  - x\nZZ  - y\nER  -\n").frame.iloc[0]
    assert (row["abstract"], row["tag:ris-zz"]) == ("One\nTwo", "x\ny")
    row = read("@book{a, title={A}, funding text={x}, funding text={y}}").frame.iloc[0]
    assert (row["tag:citekey"], row["tag:funding_text"]) == ("a", "x\ny")


def test_text_around_references_is_named_in_a_note():
    table = read(f"Provider: A library\n\n1.\n{RIS}\nLink to the full text\n2.\n{RIS}")
    assert table.lines.tolist() == [4, 24]
    assert table.notes == ("export.txt, lines 1 and 22: in no reference, so skipped.",)


@pytest.mark.parametrize("text", [RIS, PUBMED])
def test_tags_as_a_word_processor_leaves_them(text):
    assert read(text.replace("  - ", "\xa0\xa0\u2013\xa0")).frame.equals(read(text).frame)


def test_ris_with_one_space_before_its_hyphens():
    assert read(RIS.replace("  - ", " - ")).frame.equals(read(RIS).frame)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (RIS + RIS[:60], "line 18: this reference has no ER line"),
        (RIS.replace("ER  -\n", "") + RIS, "line 1: this reference has no ER line"),
        (RIS + RIS.replace("TY  - JOUR\n", ""), "line 18: the tag T1 is in no reference"),
        (WEB_OF_SCIENCE[:-10], "line 3: this reference has no ER line"),
        (BIBTEX + "@book{b, title = {Open,\n}\n" + BIBTEX, "line 14: this BibTeX entry has a"),
        ("@book{b,\n title = {A}\n year = {2001}}", "line 1: a comma is missing after the field"),
    ],
)
def test_a_damaged_reference_is_an_error_with_its_line(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_table_with_references_in_its_cells_is_a_table():
    entry = "\n@book{a,\n title = {A}}\n"
    table = read(f'id,entry\n1,"{entry}"\n2,"{entry}"\n')
    assert table.frame["entry"].tolist() == [entry, entry]


def test_only_the_separator_none_overrules_the_format():
    assert len(read(RIS, separator="none").frame) == 16
    assert len(read(RIS, separator="semicolon").frame) == 1


def test_biblatex_names_and_cross_references():
    table = read(
        "@inproceedings{a, title={A}, crossref={P}, author={{Food and Drug} and Lee, Jr., Al}}\n"
        "@proceedings{p, title={Proceedings of X}, date={2019-05-01}}\n"
        "@online{c, title={C}, journaltitle={Blog}, url={https://example.org/~a_b}}"
    )
    assert table.frame[["type", "authors", "year", "journal", "tag:url"]].values.tolist() == [
        ["CONF", "Food and Drug; Lee, Al, Jr.", "2019", "Proceedings of X", ""],
        ["GEN", "", "2019", "", ""],
        ["ELEC", "", "", "Blog", "https://example.org/~a_b"],
    ]


def test_a_given_name_may_start_with_an_accent():
    entry = r"@book{a, author = {{\'E}mile Zola and {\O}ystein Ore and Ann {de Vries}}}"
    assert read(entry).frame["authors"][0] == "Zola, Émile; Ore, Øystein; de Vries, Ann"


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (
            r"Fran\c{c}ois Erd\H{o}s, {\O}re, Stra\ss e, Garc\'{\i}a",
            "François Erdős, Øre, Straße, García",
        ),
        (r"{\em In vivo} at 5\,\% \& more", "In vivo at 5 % & more"),
        (r"from $5 to $10, or ~50% of R&D", r"from $5 to $10, or ~50% of R&D"),
        (r"J.~Smith on \unknown things", r"J. Smith on \unknown things"),
    ],
)
def test_latex_becomes_text(latex, text):
    assert to_text(latex) == text


def test_each_real_export_gives_as_many_records_as_its_name_says(shared):
    files = [it for it in (shared / "data" / "references").rglob("*") if it.is_file()]
    assert len(files) >= 11
    for file in files:
        frame = read_table(file).frame
        assert len(frame) == int(re.findall(r"\d+", file.stem)[-1]), file
        assert (frame[["type", "title", "year"]] != "").all(axis=None), file


def test_other_tags_are_evidence_only_if_asked():
    records = read_records([("a.ris", RIS.encode())])
    asked = Settings().with_column("tag:keywords", evidence=True)
    for settings, tags in ((None, set()), (asked, {"tag:keywords"})):
        assert {it.name for it in profile(records, settings) if it.evidence} == {*COLUMNS, *tags}
