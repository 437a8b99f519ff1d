import pytest

from resolver.errors import InputError
from resolver.tables.reading import ReadOptions, read_table

NOT_TABLES = [
    ("XML", "<people>\n<person>Ann</person>\n</people>\n"),
    ("XML", '<!-- saved -->\n<people>\n<person name="Ann"/>\n'),
    ("a vCard", "BEGIN:VCARD\nVERSION:3.0\nN:Lee;Ann;;;\nEND:VCARD\n"),
    ("an iCalendar", "BEGIN:VCALENDAR\nEND:VCALENDAR\n"),
    ("a log", "2024-01-31 09:30:00,123 INFO started\n2024-01-31 09:30:01,456 ERROR x\n  at y\n"),
    ("a log", "[2024-01-31T09:30:00Z] started\n[2024-01-31T09:30:01Z] stopped\n"),
    ("a log", "Jan  3 09:30:00 host sshd[1]: hello\nJan  3 09:30:02 host sshd[1]: bye\n"),
    ("a log", '192.0.2.1 - - [31/Jan/2024:09:30:00 +0000] "GET / HTTP/1.1" 200 5\n' * 2),
    ("a log", "INFO:root:started\nERROR:root:stopped\n"),
    ("an SQL script", "-- dump\n\nCREATE TABLE people (\n id int,\n name text\n);\n"),
    ("YAML", "people:\n- name: Ann\n  city: Leeds\n"),
    ("an LDIF", "dn: cn=Ann,dc=example\ncn: Ann\n"),
    ("PubMed's summary", "1: Lee A. One. J Foo. 2020;1:3. PMID: 12.\n\n2: Chan B. PMID: 13.\n"),
    ("an EndNote", "%0 Journal Article\n%A Lee, Ann\n"),
]


@pytest.mark.parametrize(("kind", "text"), NOT_TABLES)
def test_other_text_is_refused_by_name_unless_it_is_asked_for_by_line(kind, text):
    with pytest.raises(InputError, match=f"is .*{kind}.*, not a table"):
        read_table(("data.txt", text.encode()))
    table = read_table(("data.txt", text.encode()), ReadOptions(separator="none", header_row=0))
    assert table.frame.shape[1] == 1 and table.frame.iloc[0, 0] == text.splitlines()[0]


def test_an_ending_counts_only_against_a_single_column():
    with pytest.raises(InputError, match=r"app\.log is a log"):
        read_table(("app.log", b"started\nstopped\n"))
    assert read_table(("app.log", b"user,action\nann,login\n")).frame.shape == (1, 2)


@pytest.mark.parametrize(
    ("kind", "name", "start"),
    [
        ("an image", "data.csv", b"\x89PNG\r\n\x1a\n"),
        ("a PDF", "data.csv", b"%PDF-1.7\n"),
        ("Feather", "data.csv", b"ARROW1\0\0"),
        ("compressed", "data.csv", b"BZh91AY&SY"),
        ("an Access", "data.accdb", b"\0\1\0\0Standard ACE DB"),
        ("an SPSS", "data.sav", b"$FL2@(#)"),
    ],
)
def test_binary_formats_are_refused_by_name(kind, name, start):
    with pytest.raises(InputError, match=kind):
        read_table((name, start + bytes(100)))


@pytest.mark.parametrize(
    "lines",
    [
        ["name", "Ann Lee", "Bo Chan"],
        ["<none>", "<ann@example.org>", "<bo@example.org>"],
        ["[id],[name]", "1,Ann", "2,Bo"],
        ["2024-01-31 09:30:00", "2024-01-31 09:30:01", "2024-01-31 09:30:02"],
        ["1/31/2024 09:30:00 AM,Ann", "1/31/2024 09:30:01 AM,Bo", "1/31/2024 09:30:02 PM,Cy"],
        ["2024-01-31 09:30:00\tAnn", "2024-01-31 09:30:01\tBo", "2024-01-31 09:30:02\tCy"],
        ["when", "2024-01-31 09:30:00 at noon", "2024-01-31 09:30:01 at night"],
        ["handle", "@ann", "@bo"],
        ["Set name;", "a;", "b;"],
    ],
)
def test_lists_and_tables_that_resemble_them_are_read(lines):
    assert len(read_table(("data.txt", "\n".join(lines).encode())).frame) == 2
