import io

import bibtexparser
import pandas as pd
import pybtex.database
import pytest
import rispy
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from resolver.errors import InputError
from resolver.tables.reading import read_table
from resolver.tables.references.columns import COLUMNS, items, may_be_references
from resolver.tables.writing.files import table_bytes, write_tables

# What the formats give a meaning to, among ordinary text.
PIECES = [
    *"aZ é中{}\\%&#_$^~@=,\"'-.:/()",
    " and ",
    "ER  - ",
    "@book{x,",
    r"\emph{",
    "tag:x: ",
    " | ",
    "--",
]
line = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map(lambda it: "".join(it).strip())
line = line.filter(bool)
lines = st.lists(line, max_size=2).map("\n".join)
several = st.lists(line, max_size=3).map("; ".join)
references = st.fixed_dictionaries(
    {
        **dict.fromkeys(COLUMNS, lines),
        "type": st.sampled_from(["JOUR", "BOOK", "CHAP", "CONF", "THES", "GEN", "NEWS", "DATA"]),
        "pages": st.from_regex(r"([Se]?[1-9]{1,3}(-[1-9]{1,3})?(, [1-9]-[1-9])?)?", fullmatch=True),
        **dict.fromkeys(["authors", "tag:keywords", "tag:editor"], several),
        **dict.fromkeys(["tag:url", "tag:ris-c7", "tag:wos-ut", "tag:art_number"], lines),
    }
)


def filled(frame):
    return [{k: v for k, v in row.items() if v} for row in frame.to_dict("records")]


def again(frame, format):
    return read_table(("written", table_bytes(frame, format))).frame


@pytest.mark.parametrize("format", ["ris", "bib"])
@settings(phases=[Phase.generate])  # Shrinking so many fields takes minutes.
@given(st.lists(references, min_size=1, max_size=3))
def test_writing_and_reading_again_changes_no_field(format, rows):
    frame = pd.DataFrame(rows).assign(**{"tag:citekey": [f"k{n}" for n in range(len(rows))]})
    assert filled(again(frame, format)) == filled(frame)


@pytest.mark.parametrize("format", ["ris", "bib"])
def test_nor_does_it_in_a_real_export(shared, format):
    for file in (shared / "data" / "references").rglob("*.*"):
        frame = read_table(file).frame
        assert filled(again(frame, format)[frame.columns]) == filled(frame), file


ENTITIES = pd.DataFrame(
    {
        "entity_id": ["e1", "e2"],
        "Title": ["R&D at 50%", "Two"],
        "author": ["Lee, Ann; World Health Organization", ""],
        "venue": ["Nature", ""],
        "pages": ["1-9", ""],
        "tag:keywords": ["a; b", ""],
        "tag:citekey": ["lee", "lee"],
    }
)


def test_rispy_reads_the_usual_tags():
    first, second = rispy.load(io.StringIO(table_bytes(ENTITIES, "ris").decode()))
    assert first == {
        "type_of_reference": "JOUR",
        "title": "R&D at 50%",
        "authors": ["Lee, Ann", "World Health Organization"],
        "secondary_title": "Nature",
        "start_page": "1",
        "end_page": "9",
        "keywords": ["a", "b"],
        "notes": ["tag:entity_id: e1 | tag:citekey: lee"],
    }
    assert second["type_of_reference"] == "GEN"


def test_bibtex_is_escaped_and_its_keys_are_unique():
    first, second = bibtexparser.parse_string(table_bytes(ENTITIES, "bib").decode()).entries
    assert (first.entry_type, first.key, second.key) == ("article", "lee", "lee-2")
    assert (first["title"], first["pages"]) == (r"R\&D at 50\%", "1--9")
    assert first["author"] == "Lee, Ann and {World Health Organization}"


CHAPTER = b"""\
PMID- 123
ISBN- 9783161484100
DP  - 2016
TI  - Voles
BTI - Field margins
AB  - BACKGROUND: Few are counted.
AB  - RESULTS: Half live at the edge.
CN  - Vole Study Group
FAU - King, Martin Luther, Jr.
AU  - King ML Jr
MH  - Animals
MH  - Arvicolinae
OT  - voles
PT  - Review
OWN - NLM
"""


def test_another_reader_finds_a_pubmed_record_in_the_fields_of_ris():
    frame = read_table(("a.nbib", CHAPTER)).frame
    (found,) = rispy.loads(table_bytes(frame, "ris").decode())
    assert found["authors"] == ["Vole Study Group", "King, Martin Luther, Jr."]
    assert found["abstract"].split() == frame["abstract"][0].split()
    assert found["keywords"] == ["voles", "Animals", "Arvicolinae"]
    assert (found["issn"], found["accession_number"]) == ("9783161484100", "123")
    assert len(found["notes"]) == 1
    assert filled(again(frame, "ris")) == filled(frame)


def test_another_reader_finds_names_numbers_and_any_column_in_bibtex():
    frame = again(read_table(("a.nbib", CHAPTER)).frame, "ris")
    frame = frame.assign(**{"2020 cites": "7", "Größe": "8", "年": "9", "月": "10"})
    (found,) = pybtex.database.parse_bytes(table_bytes(frame, "bib"), "bibtex").entries.values()
    group, king = found.persons["author"]
    assert group.last_names == ["{Vole Study Group}"]
    assert (king.first_names, king.last_names, king.lineage_names) == (
        ["Martin"],
        ["King"],
        ["Jr."],
    )
    assert (found.fields["isbn"], found.fields["field_2020_cites"]) == ("9783161484100", "7")
    assert "issn" not in found.fields
    assert [found.fields[it] for it in ("grosse", "nian", "yue")] == ["8", "9", "10"]
    assert again(frame, "bib")["authors"].equals(frame["authors"])


def test_other_readers_find_every_title_and_author_of_the_real_exports(shared):
    for file in (shared / "data" / "references").rglob("*.*"):
        frame = read_table(file).frame.head(20)
        counts = [len(items("authors", it)) for it in frame["authors"]]
        ris = rispy.loads(table_bytes(frame, "ris").decode())
        assert [it["title"] for it in ris] == frame["title"].tolist(), file
        assert [len(it.get("authors", [])) for it in ris] == counts, file
        bib = pybtex.database.parse_bytes(table_bytes(frame, "bib"), "bibtex").entries.values()
        assert [len(it.persons.get("author", [])) for it in bib] == counts, file


def test_a_contact_list_is_not_taken_for_references():
    assert not may_be_references(["Title", "First name", "Company", "Year"])
    assert may_be_references(ENTITIES.columns)


def test_bibtex_keeps_its_latex_until_the_value_is_changed():
    title = r"{Bayesian} $\alpha$-cuts"
    frame = read_table(("a.bib", f"@mastersthesis{{k, title={{{title}}}}}".encode())).frame
    written = table_bytes(again(frame, "ris"), "bib").decode()
    assert written.split() == f"@mastersthesis{{k, title = {{{title}}} }}".split()
    assert "{Other}" in table_bytes(frame.assign(title="Other"), "bib").decode()


def test_only_the_entities_are_written_as_references(tmp_path):
    paths = write_tables({"entities": ENTITIES, "clusters": ENTITIES}, tmp_path, "ris")
    assert [read_table(path).format for path in paths] == ["RIS", "text"]
    assert [path.name for path in paths] == ["entities.ris", "clusters.csv"]


def test_a_table_without_titles_is_refused():
    with pytest.raises(InputError, match="no column 'title'"):
        table_bytes(pd.DataFrame({"name": ["Ann"]}), "bib")


def test_json_lines_keep_numbers_and_one_record_to_a_line():
    frame = pd.DataFrame({"name": ["é\u2028\n", "=1"], "count": [1, 2], "p": [0.5, None]})
    assert table_bytes(frame, "jsonl", bom=True).decode().splitlines() == [
        '{"name": "é\\u2028\\n", "count": 1, "p": 0.5}',
        '{"name": "=1", "count": 2, "p": null}',
    ]
