import gzip
import io
import json
import zipfile
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolver.errors import InputError
from resolver.text.document import Document, Sentence, Token
from resolver.text.parsing import paragraphs
from resolver.text.reading.conll import read_conll, write_conll
from resolver.text.reading.files import distinct_labels, read_documents, read_or_skip
from resolver.text.reading.language import language_warnings
from resolver.text.reading.tables import Columns
from resolver.text.sources import Source, spaced
from tests.text.documents import docx, pdf, web_page

CONLL = """#begin document (news/a); part 001
a 1 0 Ann NNP * - - - Bo_Lee * (1|(2)
a 1 1 's POS * - - - Bo_Lee * -
a 1 2 dog NN * - - - Bo_Lee * 1)

a 1 0 It PRP * - - - - * (1)
#end document
"""
CONLLU = """# newdoc id = talk
# speaker = Bo
# addressee = Cy
1-2|Ann's|_|_|_|_|_|_|_|_
1|Ann|_|_|_|_|3|nmod:poss|_|Entity=(e1-animal-new(e2-person-new)
2|'s|_|_|_|_|1|case|_|_
3|dog|_|_|_|_|0|root|_|Entity=e1)
3.1|is|_|_|_|_|_|_|_|Entity=(e3-event)

# newpar
1|It|_|_|_|_|0|root|_|Entity=(e1-animal-giv)
""".replace("|", "\t")
CHAINS = [[(0, 0, 3), (1, 0, 1)], [(0, 0, 1)]]


def read(name, text, encoding="utf-8"):
    return read_documents((name, text.encode(encoding)))


@pytest.mark.parametrize("name", ["a.conll", "a.v4_gold_conll", "a.key", "a.txt"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_conll_2012(name, newline):
    [source] = read(name, CONLL.replace("\n", newline))
    assert (source.label, source.chains) == ("news/a part 001", CHAINS)
    assert [(one.text(), one.speaker) for one in source.document.sentences] == [
        ("Ann's dog", "Bo Lee"),
        ("It", ""),
    ]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_conllu(newline):
    [source] = read("A.CONLLU", CONLLU.replace("\n", newline))
    first, second = source.document.sentences
    assert (source.name, source.chains) == ("talk", CHAINS)
    assert [one.type for one in source.annotations] == ["animal", "person", "animal"]
    assert (first.text(), first.speaker, first.addressee) == ("Ann's dog", "Bo", "Cy")
    assert second.paragraph == 1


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


def test_spans_say_nothing_of_chains():
    assert read("a.conll", CONLL)[0].spans == [(0, 0, 1), (0, 0, 3), (1, 0, 1)]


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


def test_words_are_spaced_as_written():
    words = ["He", "said", ",", '"', "I", "do", "n't", "(", "yet", ")", ".", '"', "Fine"]
    assert Sentence(tuple(spaced(words))).text() == 'He said, "I don\'t (yet)." Fine'


@given(st.dictionaries(st.tuples(st.integers(0, 5), st.integers(1, 3)), st.integers(0, 99)))
def test_written_chains_read_back(chain_of):
    chains = {}
    for (start, length), chain in chain_of.items():
        own, end = chains.setdefault(chain % 3, set()), start + length
        # Brackets cannot say which of two crossing mentions of one chain ends first.
        if not any(a < start < b - 1 < end - 1 or start < a < end - 1 < b - 1 for _, a, b in own):
            own.add((0, start, end))
    document = Document("a b", (Sentence(tuple(map(Token, ["#", "two words", *"cdefgh"]))),))
    [source] = read_conll(write_conll(document, map(list, chains.values())), "a.conll")
    assert set(map(frozenset, source.chains)) == set(map(frozenset, chains.values()))
    assert (source.name, source.document.word_count) == ("a b", 8)


@pytest.mark.parametrize("closing", ["1)", "person-1)"])
def test_conllu_obeys_the_order_of_its_entity_header(closing):
    words = [("Ann", "(person-1"), ("Lee", closing), ("met", ""), ("Bo", "(person-2)")]
    rows = "".join(
        f"{n}\t{word}" + "\t_" * 7 + f"\tEntity={it}\n" for n, (word, it) in enumerate(words, 1)
    )
    text = f"# global.Entity = etype-GRP\n# newdoc id = a\n{rows}\n# newdoc id = b\n{rows}"
    for source in read("a.conllu", text):
        assert source.annotations == (((0, 0, 2), "1", "person"), ((0, 3, 4), "2", "person"))


def test_conll_2012_brackets_are_brackets():
    rows = "".join(f"a 0 0 {word} -\n" for word in ("Acme", "-LRB-", "AC", "-RRB-", "/."))
    [source] = read("a.conll", f"#begin document (a)\n{rows}#end document")
    assert source.document.sentences[0].text() == "Acme (AC)."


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


def test_a_pdf_gives_whole_paragraphs_across_lines_and_pages():
    first = [
        "A Fire",
        "",
        "Marta Okafor said that the ware-",
        "house had burned, and that",
        "",
        "1",
    ]
    [source] = read_documents(("a.pdf", pdf([first, ["nobody was hurt.", "", "Crews left."]])))
    assert paragraphs(source.text) == [
        "A Fire",
        "Marta Okafor said that the warehouse had burned, and that nobody was hurt.",
        "Crews left.",
    ]


def drawn(*pieces):
    return " ".join(f"BT /F1 11 Tf {x} {y} Td ({text}) Tj ET" for x, y, text in pieces)


def test_justified_columns_keep_their_order_without_the_running_header():
    first = drawn(
        (72, 760, "Harbour Weekly, issue 7"),
        *((72, 700, "The fire"), (150, 700, "began"), (215, 700, "in the")),
        (72, 686, "old warehouse that belongs to Marta"),
        (320, 700, "Okafor, who had left the town on"),
        (320, 686, "the day before with her brother"),
        (72, 30, "Confidential, page 1"),
    )
    second = drawn(
        (72, 760, "Harbour Weekly, issue 7"),
        (72, 700, "and her son."),
        (72, 686, "Crews left."),
        (72, 30, "Confidential, page 2"),
    )
    watermark = " BT /F1 60 Tf 0.7 0.7 -0.7 0.7 200 300 Tm (DRAFT) Tj ET"
    [source] = read_documents(("a.pdf", pdf([first + watermark, second])))
    assert paragraphs(source.text) == [
        "The fire began in the old warehouse that belongs to Marta Okafor, who had left the town "
        "on the day before with her brother and her son.",
        "Crews left.",
    ]


def test_a_page_printed_by_a_browser_loses_its_date_and_address():
    small = "BT /F1 8 Tf 24 770 Td (3/9/26, 3:24 AM) Tj 0 -754 Td (news.example/fire) Tj ET "
    body = drawn((72, 700, "Crews came at"), (72, 686, "dawn and left at"), (72, 672, "noon."))
    [source] = read_documents(("a.pdf", pdf([small + body])))
    assert source.text == "Crews came at dawn and left at noon."


def test_a_heading_of_two_lines_is_one_paragraph():
    heading = "BT /F1 24 Tf 28 TL 72 720 Td (Fire Closes Port) Tj T* (Halden) Tj ET "
    body = drawn((72, 660, "Crews came at"), (72, 646, "dawn and left at"), (72, 632, "noon."))
    [source] = read_documents(("a.pdf", pdf([heading + body])))
    assert paragraphs(source.text) == [
        "Fire Closes Port Halden",
        "Crews came at dawn and left at noon.",
    ]


def test_each_cell_of_a_pdfs_table_is_a_paragraph():
    table = drawn(
        *((72, 700, "Ann Lee"), (150, 700, "Acme Steel"), (300, 700, "Leeds")),
        *((72, 686, "Marta"), (72, 673, "Okafor"), (150, 686, "Halden Port"), (300, 686, "York")),
        *((72, 658, "Daniel Weisser"), (150, 658, "retired"), (300, 658, "Port")),
        (300, 645, "Halden"),
        (72, 630, "Crews left."),
    )
    [source] = read_documents(("a.pdf", pdf([table])))
    assert paragraphs(source.text) == [
        *("Ann Lee", "Acme Steel", "Leeds", "Marta Okafor", "Halden Port", "York"),
        *("Daniel Weisser", "retired", "Port Halden", "Crews left."),
    ]


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        (["They met Ana Ruiz-", "vega there."], "They met Ana Ruiz-vega there."),
        (["Han Su-", "jin saw the ware-", "house, a warehouse."], "Han Su-jin saw the warehouse,"),
        (["Marta Oka-", "for left. Okafor ran."], "Marta Okafor left."),
        (["Ivo Lind-", "qvist saw the ware-", "house, a warehouse."], "Ivo Lindqvist saw"),
    ],
)
def test_a_name_broken_at_a_lines_end_keeps_only_its_own_hyphen(lines, text):
    assert read_documents(("a.pdf", pdf([lines])))[0].text.startswith(text)


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_pdf_is_read_whichever_way_its_pages_are_turned(rotation):
    sideways = "BT /F1 11 Tf 14 TL 0 1 -1 0 99 99 Tm (Marta Okafor left the) Tj T* (town.) Tj ET"
    stamp = " BT /F1 11 Tf 0 1 -1 0 30 300 Tm (Copy 7) Tj ET"
    pages = [drawn((72, 700, "Crews came at dawn.")) + stamp, sideways]
    [source] = read_documents(("a.pdf", pdf(pages, rotation)))
    assert "Crews came at dawn." in source.text
    assert "Marta Okafor left the town." in source.text
    assert ("Copy 7" in source.text) == (rotation == 90), "a stamp is left out unless it is level"


def test_a_scanned_page_among_others_is_named():
    picture = "q 500 0 0 700 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"
    notes = []
    read_documents(("a.pdf", pdf([["Ann left."], picture, []])), note=notes.append)
    assert notes == ["a.pdf: skipped page 2, with a picture and no text layer."]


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


def test_a_line_break_in_a_word_file_parts_its_words():
    [source] = read_documents(("a.docx", docx(["Ann Lee\nLeeds is\nnear <York>."])))
    assert paragraphs(source.text) == ["Ann Lee", "Leeds is near <York>."]


def test_a_word_file_gives_its_paragraphs():
    [source] = read_documents(("A.DOCX", docx(["Notes,", "and Zoë & Bo left."])))
    assert paragraphs(source.text) == ["Notes,", "and Zoë & Bo left."]


ARTICLE = [
    "Zoë Okafor opened a shop in Leeds on Friday, her second in the city. " * 3,
    "It sells bread. " * 9,
]


def test_a_web_page_gives_its_article_alone():
    page = web_page(ARTICLE)
    archive = EmailMessage()
    archive.add_related(page.decode(), subtype="html", cte="quoted-printable")
    for file in (("a.html", page), ("a.mhtml", archive.as_bytes())):
        assert paragraphs(read_documents(file)[0].text) == [it.strip() for it in ARTICLE]


CAFE = "José Núñez said “we’ll rebuild” on Monday. The fire destroyed his shop in Leeds."


@pytest.mark.parametrize(
    ("head", "encoding"),
    [
        ("", "utf-8"),
        ("<html>", "utf-16"),
        ('<html><meta charset="iso-8859-1">', "cp1252"),
        ('<html><meta charset="iso-8859-1">', "utf-8"),
        ('<html><meta charset="nonsense">', "cp1252"),
        ('<?xml version="1.0" encoding="macintosh"?><html>', "mac-roman"),
    ],
)
def test_a_web_page_keeps_its_letters_however_it_was_saved(head, encoding):
    [source] = read_documents(("a.html", f"{head}<p>{CAFE}</p>".encode(encoding)))
    assert source.text == CAFE


def test_a_web_archive_names_its_encoding_in_a_header():
    archive = EmailMessage()
    archive.add_related(f"<html><p>{CAFE}</p></html>", subtype="html", charset="macintosh")
    assert read_documents(("a.mht", archive.as_bytes()))[0].text == CAFE


def test_the_items_and_cells_of_a_web_page_are_paragraphs():
    extra = (
        b"<ul><li>Ann Lee spoke</li></ul><table><tr><th>Who</th><th>Change</th></tr>"
        b"<tr><td>Bo Wu</td><td>-5</td></tr></table></article>"
    )
    [source] = read_documents(("a.html", web_page(ARTICLE).replace(b"</article>", extra)))
    assert paragraphs(source.text)[2:] == ["Ann Lee spoke", "Who", "Change", "Bo Wu", "-5"]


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


@pytest.mark.parametrize(
    ("first", "count"), [(CAFE, 2), ("text", 1), (CAFE + " What would you tell him?", 1)]
)
def test_a_lone_column_of_text_needs_no_header(first, count):
    found = read_documents(("a.csv", f'"{first}"\n"Ann left."\n'.encode()))
    assert [it.text for it in found] == [first, "Ann left."][-count:]


def test_a_table_gives_a_document_for_each_row():
    table = (
        "t.csv",
        b"Title;Author;Body\nFire;Bo Lee;Ann left the town.\nNone;Cy;\n;Di;Bo came back.\n",
    )
    notes = []
    found = read_documents(table, note=notes.append)
    assert found == [Source("Fire", "Ann left the town."), Source("t-3", "Bo came back.")]
    assert notes == [
        "t.csv: read 3 rows of column 'Body', named by column 'Title'.",
        "t.csv: skipped 'None', with no text.",
    ]
    assert read_documents(table, Columns("author", "body"))[0] == Source(
        "Ann left the town.", "Bo Lee"
    )
    with pytest.raises(InputError, match="no column 'story'"):
        read_documents(table, Columns("story"))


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
