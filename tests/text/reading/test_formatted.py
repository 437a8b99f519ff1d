from email.message import EmailMessage

import pytest

from resolver.text.parsing import paragraphs
from resolver.text.reading.files import read_documents
from tests.text.documents import ARTICLE, CAFE, docx, web_page


def test_a_line_break_in_a_word_file_parts_its_words():
    [source] = read_documents(("a.docx", docx(["Ann Lee\nLeeds is\nnear <York>."])))
    assert paragraphs(source.text) == ["Ann Lee", "Leeds is near <York>."]


def test_a_word_file_gives_its_paragraphs():
    [source] = read_documents(("A.DOCX", docx(["Notes,", "and Zoë & Bo left."])))
    assert paragraphs(source.text) == ["Notes,", "and Zoë & Bo left."]


def test_a_web_page_gives_its_article_alone():
    page = web_page(ARTICLE)
    archive = EmailMessage()
    archive.add_related(page.decode(), subtype="html", cte="quoted-printable")
    for file in (("a.html", page), ("a.mhtml", archive.as_bytes())):
        assert paragraphs(read_documents(file)[0].text) == [it.strip() for it in ARTICLE]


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
