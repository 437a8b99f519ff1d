import gzip
import io
import json
import zipfile

import pytest

from resolver.errors import InputError
from resolver.text.reading.files import distinct_labels, read_documents, read_or_skip
from resolver.text.reading.language import language_warnings
from resolver.text.reading.tables import Columns
from resolver.text.sources import Source
from tests.text.documents import ARTICLE, CONLL, pdf, web_page


def read(name, text, encoding="utf-8"):
    return read_documents((name, text.encode(encoding)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_plain_text(encoding):
    assert read("notes.TXT", "Zoë left.", encoding) == [Source("notes", "Zoë left.")]


ENTRIES = [{"Doc": "a", "Text": "Ann left."}, {"text": "Bo left."}]


@pytest.mark.parametrize(
    "text", ["\n\n".join(map(json.dumps, ENTRIES)), json.dumps(ENTRIES, indent=2)]
)
def test_json_as_lines_or_an_array(text):
    assert read("d.jsonl", text) == [Source("a", "Ann left."), Source("d-2", "Bo left.")]


def test_gzip():
    assert read_documents(("a.txt.gz", gzip.compress(b"Ann left."))) == [Source("a", "Ann left.")]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", " \n", "a.txt"),
        ("a.pdf", "%PDF", "a.pdf is damaged"),
        ("a.docx", "text", "a.docx is damaged"),
        ("a.doc", "text", "Save it as .docx"),
        ("a.txt.gz", "plain", "is damaged or cut short"),
        ("a.jsonl", '{"text": "x"}\n{"text":', "line 2: not JSON"),
        ("a.jsonl", '{"text": "x"}\n\n{"body": "x"}', 'line 3: a document needs "text"'),
        ("a.jsonl", '{"sentences": [["x"]], "mentions": [{"sentence": 1}]}', "mention 1 needs"),
        ("a.conll", "a 0 0 Ann -", "line 1: CoNLL-2012 words must follow"),
        ("a.conll", CONLL.replace("* 1)", "* -"), "line 2: a mention of chain 1 begins"),
        ("a.conll", CONLL.replace("(1|(2)", "-"), "line 4: a mention of chain 1 ends"),
        ("a.conll", CONLL.replace("(1|(2)", "B-PER"), "line 2: expected"),
        ("a.conllu", "1 Ann _", "line 1: a CoNLL-U line has ten columns"),
    ],
)
def test_bad_input_names_the_place_and_cause(name, text, message):
    with pytest.raises(InputError, match=message):
        read(name, text)


def test_documents_of_one_name_get_distinct_labels():
    sources = [Source(name) for name in ("a", "a (2)", "a", "a")]
    assert distinct_labels(sources) == ["a", "a (2)", "a (3)", "a (4)"]


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def test_a_zip_gives_its_documents_and_a_note_for_each_that_has_no_text():
    files = {
        "in/a.txt": "Ann left.",
        "b.txt": "",
        "c.pdf": pdf([[]]),
        "d.css": "p",
        "__MACOSX/._a.txt": "x",
    }
    notes = []
    assert read_documents(("all.zip", zipped(files)), note=notes.append) == [
        Source("a", "Ann left.")
    ]
    assert notes == [
        "Skipped: all.zip/b.txt is empty.",
        "Skipped: all.zip/c.pdf has no text layer. If it is a scan, run OCR on it first.",
        "all.zip: skipped 'd.css', as no document by its name.",
    ]


def test_a_zipped_folder_is_read_without_what_programs_leave_in_it():
    files = {
        "a.html": web_page(ARTICLE),
        "a_files/advert.html": web_page(ARTICLE),
        "b.txt": "Ann left.",
        "b_files/c.txt": "Bo left.",
        "settings.json": '{"zoom": 2}',
        "~$d.docx": "lock",
    }
    notes = []
    found = read_documents(("all.zip", zipped(files)), note=notes.append)
    assert [it.name for it in found] == ["a", "b", "c"]
    assert [it.partition(",")[0] for it in notes] == ["Skipped: all.zip/settings.json"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"\xef\xbb\xbf\r\n", "a.csv is empty."),
        ("a.xlsx", b"PK\x03\x04", "a.xlsx"),
        ("a.zip", zipped({}), "a.zip is a zip archive with no document"),
        ("a.zip", zipped({"scan.png": "x"}), "a.zip is a zip archive with no document"),
        ("a.zip", b"PK", "a.zip is damaged"),
    ],
    ids=["blank table", "cut workbook", "empty zip", "zip of scans", "cut zip"],
)
def test_a_table_or_zip_that_gives_no_text_is_skipped(name, content, cause):
    notes = []
    assert read_or_skip((name, content), Columns(), notes.append) == []
    [note] = notes
    assert note.startswith(f"Skipped: {cause}")


def test_a_pdf_is_read_whatever_its_name():
    assert read_documents(("download", pdf([["Ann left."]]))) == [Source("download", "Ann left.")]


def test_json_fields_are_chosen_as_columns_are():
    file = ("a.json", b'[{"Url": "x", "id": 1, "Body": "Ann left."}, {"text": "Bo left."}]')
    found = read_documents(file, Columns("body", "URL"))
    assert found == [Source("x", "Ann left."), Source("a-2", "Bo left.")]


def test_other_languages_get_one_warning():
    texts = {
        "de": "Angela Merkel besuchte am Montag Paris. Sie traf dort den Präsidenten.",
        "en": "Angela Merkel visited Paris on Monday. She met the president there.",
        "short": "Bo Lee.",
        "headline": "Hackers exploit critical bug; Acme promises patch",
        "dateline": "Last Updated : Jul 09 , 2014 8 : 15 PM ET",
    }
    [warning] = language_warnings(Source(*it) for it in texts.items())
    assert warning.startswith("Not English, it seems: 'de' (de).")
