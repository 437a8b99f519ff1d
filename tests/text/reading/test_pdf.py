import pytest

from resolver.text.parsing import paragraphs
from resolver.text.reading.files import read_documents
from tests.text.documents import pdf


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
