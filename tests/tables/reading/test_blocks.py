import io
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from resolver.errors import InputError
from resolver.tables.reading import ReadOptions, delimited, read_table, splitting
from resolver.tables.reading.splitting import Splitter

CELLS = ["", " ", "Ann", "Zoë", "7", "NA", '""', '"Lee, A"', '"a ""b"""', "5' 3\"", "\\"]
ODD_CELLS = ['"two\nlines"', '"a\n1,2,3\nb"', '"open', '"a"b', "\ufeffx", "\x00", "a,b", "\x01"]
ODD_LINES = ["", '""', ",,", " ,\u3000,\x1a", "a,b,c", "\ufeffa,b,c", "short", "1,2,3,", "Total,7,"]


def untidy_file(seed, width):
    chance = random.Random(seed)
    lines = [",".join("abc"[:width])]
    for number in range(400):
        cells = [f"r{number}", *chance.choices(CELLS, k=width - 1)]
        if chance.random() < 0.005:
            cells[chance.randrange(width)] = chance.choice(ODD_CELLS)
        lines.append(chance.choice(ODD_LINES) if chance.random() < 0.01 else ",".join(cells))
    lines += chance.choice([[], [""], ["(400 rows)", ""], ["Total,7,", ",,", ""]])
    return chance.choice(["\n", "\r\n", "\r"]).join(lines).encode()


def outcome(data, options, piece):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(splitting, "_PIECE_CHARACTERS", piece)
        patch.setattr(delimited, "_SAMPLE_CHARACTERS", 600)
        if piece > len(data):
            patch.setattr(splitting, "regular_rows", lambda *_: None)
        try:
            table = read_table(("a.csv", data), options)
        except InputError as error:
            return str(error)
    return table.frame.to_dict("list"), table.notes, table.lines.tolist(), table.cut


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    seed=st.integers(),
    width=st.sampled_from([3, 3, 1]),
    quotes=st.sampled_from([None, True, False]),
    header_row=st.sampled_from([None, 0, 200]),
)
def test_blocks_change_nothing_that_is_read(seed, width, quotes, header_row):
    data, options = untidy_file(seed, width), ReadOptions("utf-8", None, header_row, None, quotes)
    assert outcome(data, options, piece=300) == outcome(data, options, piece=10**6)


def test_quoted_rows_and_rows_of_two_lines_make_a_block():
    text = '1,"Lee, A"\n2,"two\r\nlines"\n3,"a ""b"""\n'
    _, block = Splitter("a.csv", ",").rows(["id,name\n"], io.StringIO(text, newline=""))
    assert list(block.rows()) == [
        (2, ["1", "Lee, A"]),
        (3, ["2", "two\r\nlines"]),
        (5, ["3", 'a "b"']),
    ]
