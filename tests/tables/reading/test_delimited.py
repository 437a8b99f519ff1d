import csv

import pytest

from resolver.errors import InputError
from resolver.tables.reading import ReadOptions, read_table, read_text

ROWS = [
    ["ref", "name", "joined", "town"],
    ["m1", "Renée Dupré", "2019-04-02", "Nîmes"],
    ["m2", "Okafor, Chidi", "2020-11-30", "Leeds"],
    ["m3", 'Sam "Red" Hill', "2021-02-30", ""],
    ["m4", "Jürgen Weiß", "2018-07-19", "Köln"],
    ["m5", "Ann Lee", "2022-01-05", "Hull"],
]
WORDS = [["name", "town", "trade"], ["Ann", "Hull", "smith"], ["Bo", "Bath", "cook"]]


def saved(rows=ROWS, separator=",", end="\n", joint=None):
    def field(cell):
        special = {separator, '"', "\n"} & set(cell)
        return '"' + cell.replace('"', '""') + '"' if special else cell

    return "".join((joint or separator).join(map(field, row)) + end for row in rows)


def read(text, encoding="utf-8", **options):
    return read_table(("members.csv", text.encode(encoding)), ReadOptions(**options))


def cells(table):
    return [list(table.frame.columns), *table.frame.to_numpy().tolist()]


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_separators_and_line_ends(separator, end):
    table = read(saved(separator=separator, end=end))
    assert cells(table) == ROWS
    assert table.assumed.separator == separator


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings(encoding):
    assert cells(read(saved(), encoding)) == ROWS


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", ["Łukasz Wróbel", "Małgorzata Dąbrowska", "Paweł Zieliński", "Michał Woźniak"]),
        ("cp1251", ["Иван Петров", "Мария Соколова", "Алексей Новиков", "Ольга Морозова"]),
        ("cp932", ["山田 太郎", "さとう はなこ", "鈴木 一郎", "タナカ ケンジ"]),
        ("big5", ["陳大文", "林美玲", "黃志明", "張淑芬"]),
        ("cp850", ["Jürgen Müller", "Jörg Schäfer", "Günther Köhler", "Käthe Weiß"]),
        ("cp852", ["Łukasz Wróbel", "Małgorzata Dąbrowska", "Paweł Zieliński", "Michał Woźniak"]),
        ("cp866", ["Иван Петров", "Мария Соколова", "Алексей Новиков", "Ольга Морозова"]),
    ],
)
def test_other_code_pages(encoding, names):
    rows = [["name"], *([name] for name in names)]
    assert cells(read(saved(rows), encoding)) == rows


@pytest.mark.parametrize("cell", ["£12.50", "O’Brien", "LEGO®", "178°", "Zoë", "Pokémon", "2½"])
def test_one_sign_or_accent_in_an_english_table_is_read_as_windows_writes_it(cell):
    text = "ref,name\n" + "m1,Ann Lee of Hull\nm2,The Mill House\n" * 10 + f"m3,{cell}\n"
    assert read(text, "cp1252").frame["name"].iloc[-1] == cell


def test_a_byte_of_another_encoding_far_into_a_file_is_named_by_its_line():
    data = ("ref,name\nm0,Zoë\n" + "m1,Ann Lee of Hull\n" * 150_000).encode() + b"m2,Ren\xe9e\n"
    with pytest.raises(InputError, match="line 150003: this is not utf-8"):
        read_table(("a.csv", data))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_comes_late_in_a_long_file(encoding):
    text = "ref,name\n" + "m1,Ann Lee of Hull\n" * 150_000 + "m2,Zoë\n"
    assert read(text, encoding).frame["name"].iloc[-1] == "Zoë"


def test_a_guessed_code_page_is_shown_by_an_example():
    (note,) = read(saved(), "cp1252").notes
    assert "cp1252" in note
    assert "Renée Dupré" in note


def test_an_encoding_can_be_asked_for():
    table = read_table(("a.csv", saved().encode("cp850")), ReadOptions(encoding="CP850"))
    assert (cells(table), table.notes) == (ROWS, ())


SAME_TABLE = {
    "title": "Members\n" + saved(),
    "title and gap": "Members of the club\n\n" + saved(),
    "padded title": "Members,,,\n,,,\n" + saved(),
    "indented title": ",Members,,\n" + saved(),
    "title with a comma": "Members, March 2024\n" + saved(),
    "title with a comma over semicolons": "Members, March 2024\n" + saved(separator=";"),
    "export details": "Report:,Members\nExported:,2024-03-01\nBy:,admin\n\n" + saved(),
    "padded export details": "Report,Members,,\nExported,2024-03-01,,\n" + saved(),
    "comments": "# made by a script, on Monday\n# do not edit\n" + saved(),
    "group names": "Person,,Membership,\n" + saved(),
    "empty rows first": "\n\n,,,\n" + saved(),
    "sep line": "sep=;\r\n" + saved(separator=";"),
    "quoted sep line": '\ufeff"sep=|"\n' + saved(separator="|"),
    "sep line with another character": "sep=^\n" + saved(separator="^"),
    "trailing separators": saved(end=",\n"),
    "trailing separators below the header": saved(ROWS[:1]) + saved(ROWS[1:], end=",,\n"),
    "trailing separator in the header": saved(ROWS[:1], end=",\n") + saved(ROWS[1:]),
    "every column of the sheet": saved(end="," * 16_380 + "\n"),
    "empty first column": saved([["", *row] for row in ROWS]),
    "blank cells left off": saved().replace(",\n", "\n"),
    "space after each separator": saved(joint=", "),
    "title over spaced separators": "Members\n" + saved(joint=", "),
    "spaces around names": " ref ,name\xa0,joined,town \n" + saved(ROWS[1:]),
    "empty rows between": saved(ROWS[:3]) + "\n,,,\n  \n" + saved(ROWS[3:]),
    "gap under the header": saved(ROWS[:1]) + "\n" + saved(ROWS[1:]),
    "two exports joined": saved(ROWS[:3]) + "\ufeff" + saved(ROWS[:1] + ROWS[3:]),
    "row count below": saved() + "(5 rows)\n",
    "source below": saved() + ",,,\nSource: the register,,,\n",
    "totals below": saved() + "Total,,5,\n",
    "units under the header": saved(ROWS[:1]) + ",,(date),\n" + saved(ROWS[1:]),
    "no space before quotation marks": saved(joint=", ").replace(', "O', ',"O'),
    "code fence": "```csv\n" + saved() + "```\n",
    "no last line end": saved().rstrip("\n"),
    "DOS end mark": saved() + "\x1a",
}


@pytest.mark.parametrize("text", SAME_TABLE.values(), ids=SAME_TABLE)
def test_ways_of_saving_one_table(text):
    assert cells(read(text)) == ROWS


@pytest.mark.parametrize(
    "above",
    ["Trades\n", "Trades,,\n", "Trades\n\n", "Exported,2024-03-01\n", "Who,,What\n,,\n"],
)
def test_titles_over_a_table_of_words(above):
    assert cells(read(above + saved(WORDS))) == WORDS


@pytest.mark.parametrize("above", ["", "Gold\n", "Gold,\n", "Exported,2024-03-01\nBy,admin\n\n"])
def test_titles_over_two_columns(above):
    rows = [["record_id", "entity_id"], *([f"r{n}", f"e{n // 2}"] for n in range(6))]
    assert cells(read(above + saved(rows))) == rows


@pytest.mark.parametrize(
    ("text", "names", "count"),
    [
        (",name\n0,Ann\n1,Bo\n", ["column 1", "name"], 2),
        ("name,\nAnn,7\nBo,8\n", ["name", "column 2"], 2),
        ("ref,name,,,\n1,Ann,a,b,c\n2,Bo,d,e,f\n", ["ref", "name", *"345"], 2),
        ("name,town,,\nAnn,Hull,a,b\nBo,Bath,c,d\n", ["name", "town", *"34"], 2),
        ("name,born,\nAnn,unknown,x\nBo,1960,y\nCy,1970,z\n", ["name", "born", "3"], 3),
        ("Sales\nshop,2019,2020\nHull,5,6\nBath,7,8\n", ["shop", "2019", "2020"], 2),
        ("BMI,name\n21,Ann\n", ["BMI", "name"], 1),
        ('id,"x;y"\n', ["id", "x;y"], 0),
        ("# ref,name\n1,Ann\n2,Bo\n", ["# ref", "name"], 2),
        ("a,A,a,a (2)\n1,2,3,4\n", ["a", "A", "a (3)", "a (2)"], 1),
        ("Members\nref,name\n", ["ref", "name"], 0),
    ],
)
def test_unusual_headers_cost_no_record(text, names, count):
    frame = read(text).frame
    assert list(frame.columns) == [f"column {n}" if n in "345" else n for n in names]
    assert len(frame) == count


@pytest.mark.parametrize(
    "values",
    [
        ["Lee, Ann", "Hill, Sam", "Dupré, Renée"],
        ["Acme, Inc.", "Zenith", "Orbit Ltd"],
        ["Rose Cottage, York", "1 High St, Hull", "2 Low Rd, Bath", "3 Mill Ln, Ely"],
        ["1,5", "2,25", "3,75"],
        ["a;b", "c", "d|e"],
    ],
)
def test_one_column_whose_values_hold_separators(values):
    assert cells(read("\n".join(["value", *values]))) == [["value"], *([v] for v in values)]


@pytest.mark.parametrize("value", ["1,5", "Lee, Ann", "a." * 9000 + "!,x"], ids=range(3))
def test_semicolons_around_values_that_all_hold_a_comma(value):
    rows = [["ref", "price, net"], ["a", value], ["b", value]]
    assert cells(read(saved(rows, ";"))) == rows


def test_title_over_one_column():
    assert cells(read("Our suppliers\n\ncompany\nAcme\nZenith\n")) == [
        ["company"],
        ["Acme"],
        ["Zenith"],
    ]


def test_cells_stay_as_typed():
    typed = ["007", "1E5", "NA", "null", "12345678901234567890", "1999-02-31", " x ", "=1+1", "1.0"]
    rows = [["ref", "code"], *([str(n), value] for n, value in enumerate(typed))]
    assert cells(read(saved(rows))) == rows


def test_line_breaks_in_cells_keep_the_line_numbers():
    table = read('ref,address,town\n1,"Flat 2\r\n\r\nHigh St",Hull\n2,x,Bath\n')
    assert table.frame["address"].tolist() == ["Flat 2\r\n\r\nHigh St", "x"]
    assert (table.lines.tolist(), table.notes) == ([2, 5], ())


def test_every_skipped_or_mended_row_is_told():
    table = read("Members\nref,name,town\n1,Ann\n\n2,Bo,Ely,\nref,name,town\n3,Cy,Ayr\nEnd of list")
    assert table.frame["ref"].tolist() == ["1", "2", "3"]
    lines = sorted(note.split(":")[0] for note in table.notes)
    assert lines == [f"members.csv, line {number}" for number in (1, 3, 4, 5, 6, 8)]


def test_a_last_record_with_one_cell_is_no_footer():
    assert read("name,town\nAnn,Hull\nBo Page,\n").frame["name"].tolist() == ["Ann", "Bo Page"]
    assert read("name,town\nAnn,Hull\nJimmy Page\n").frame["name"].tolist() == ["Ann", "Jimmy Page"]


def test_a_firm_called_total_is_no_footer():
    assert read("name,code\nShell,1011\nTotal,9240\n").frame["name"].tolist() == ["Shell", "Total"]


def test_a_missing_header_is_pointed_out_and_can_be_set():
    assert "set the header row to 0" in read(saved(ROWS[1:])).notes[0]
    table = read(saved(ROWS[1:]), header_row=0)
    assert cells(table) == [[f"column {n}" for n in (1, 2, 3, 4)], *ROWS[1:]]


def test_the_header_row_and_separator_can_be_set():
    table = read("a,b,c\nd,e,f\n" + saved(WORDS, " "), header_row=3, separator="space")
    assert cells(table) == WORDS
    assert table.summary() == (
        "members.csv: 2 records, 3 columns, encoding ascii, separator space, header on line 3"
    )


@pytest.mark.parametrize("text", SAME_TABLE.values(), ids=SAME_TABLE)
def test_what_was_assumed_reads_the_same_when_asked_for(text):
    file = ("members.csv", text.encode())
    assert cells(read_table(file, read_table(file).assumed)) == ROWS


@pytest.mark.parametrize("name", ['"Bo', '"Bo" Diddley', 'Bo 6"'])
def test_a_stray_quotation_mark_is_text(name):
    table = read(f'ref,name,town\n1,Ann,Hull\n2,{name},Ely\n3,Cy,Ayr\n4,"Di, Jo",Rye\n')
    assert table.frame["name"].tolist() == ["Ann", name, "Cy", "Di, Jo"]
    assert table.lines.tolist() == [2, 3, 4, 5]


def test_two_stray_marks_do_not_swallow_the_rows_between():
    text = 'ref,name,town\n1,Ann,Hull\n2,"Bo,Ely\n3,Cy,Ayr\n4,Di",Rye\n'
    with pytest.raises(InputError, match="joins lines 3 to 5"):
        read(text)
    assert len(read(text, quotes=False).frame) == 4
    assert len(read(text, quotes=True).frame) == 2


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (b"", {}, "a.csv is empty"),
        (b"\n,,\n \n", {}, "a.csv is empty"),
        (b"a,b\n1,2\n3,4,5\n", {}, "a.csv, line 3 has 3 cells, but the header has 2"),
        (b'a,b\n1,2\n3,"cut sh', {}, "a.csv, line 3: a quotation mark"),
        (b'a,b\n1,"x, y\n2,z\n', {}, "a.csv, line 2: a quotation mark"),
        (b'a,b\n1,"x\nsaid "no" twice"\n2,z\n', {}, "a.csv, line 2: a quotation mark"),
        (b"a,b\n1,2\n3,\xe9\n", {"encoding": "utf-8"}, "a.csv, line 3: this is not utf-8 text"),
        (b"a,b\n", {"encoding": "klingon"}, "not an encoding"),
        (b"a,b\n", {"encoding": "base64"}, "not an encoding"),
        (b"a,b\n", {"separator": "ab"}, "one character"),
        (b"a,b\n\n1,2\n", {"header_row": 2}, "line 2 is empty"),
        (b"a,b\n1,2\n", {"header_row": 10**30}, "is empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(200)), {}, "an image"),
        (b"\x89XYZ\r\n\x1a\n" + bytes(range(200)), {}, "If the file is text"),
        (b"\x28\xb5\x2f\xfd", {}, "compressed"),
        (b"<html><table><tr><td>1", {}, "web page"),
        (b'[\n{"a": 1, "b": 2}', {}, "JSON"),
    ],
)
def test_broken_files_get_the_place_and_the_cause(data, options, message):
    with pytest.raises(InputError, match=message):
        read_table(("a.csv", data), ReadOptions(**options))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    ("end", "cause"),
    [
        ("m6,Di", "line 7: the last row is short"),
        ("m", "line 7: the last row is short"),
        ('m6,Di,2020-01-01,"Flat 2\n', "line 7: the last row has an open quotation mark"),
        ("m6,Di\n", None),
        ("m6,Di,2020-01-01,Ely", None),
        ("m6,Di\n(6 rows)", None),
        ('m6,"Di,2020-01-01,Ely\nm7,Jo,2020-01-01,Rye\n', None),
    ],
)
def test_a_file_that_stops_inside_its_last_record_is_marked_as_cut(encoding, end, cause):
    cut = read(saved() + end, encoding).cut
    assert cause in cut if cause else cut is None


def test_a_long_cell_is_read_although_the_csv_module_has_a_lower_limit():
    csv.field_size_limit(131_072)
    assert len(read("a,b\n1," + "x" * 500_000 + "\n").frame["b"][0]) == 500_000


def test_read_text():
    assert read_text(("a.txt", "Zoë left.\r\n".encode("utf-16"))) == "Zoë left.\r\n"
