import pytest

from resolver.errors import InputError
from resolver.text.reading.files import read_documents
from resolver.text.reading.tables import Columns
from resolver.text.sources import Source
from tests.text.documents import CAFE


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
