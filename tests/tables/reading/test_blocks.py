import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from resolver.errors import InputError
from resolver.tables.reading import ReadOptions, blocks, grid, read_table
from resolver.tables.reading.blocks import Block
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


def outcome(data, options, least_rows):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blocks, "LEAST_ROWS", least_rows)
        patch.setattr(grid, "LEAST_ROWS", least_rows)
        patch.setattr(blocks, "_BATCH_CHARACTERS", 3000)
        try:
            table = read_table(("a.csv", data), options)
        except InputError as error:
            return str(error)
    return table.frame.to_dict("list"), table.notes, table.lines.tolist()


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    seed=st.integers(),
    width=st.sampled_from([3, 3, 1]),
    quotes=st.sampled_from([None, True, False]),
    header_row=st.sampled_from([None, 0, 200]),
)
def test_blocks_change_nothing_that_is_read(seed, width, quotes, header_row):
    data, options = untidy_file(seed, width), ReadOptions("utf-8", None, header_row, None, quotes)
    assert outcome(data, options, least_rows=10) == outcome(data, options, least_rows=10**6)


def test_quoted_rows_make_blocks_around_a_row_of_two_lines():
    text = '1,"Lee, A"\n' * 500 + '2,"two\nlines"\n' + '3,"a ""b"""\n' * 500
    found = Splitter("a.csv", ",").rows_and_blocks([text], width=2)
    assert [(it.number, len(it)) for it in found if isinstance(it, Block)] == [
        (161, 340),
        (503, 500),
    ]


def test_a_bad_row_is_reported_before_a_bad_byte_far_below_it():
    data = b"a,b\n" + b"1,2\n" * 110_000 + b"1,2,3\n" + b"1,2\n" * 10_000 + b"\xff,2\n"
    with pytest.raises(InputError, match=r"line 110,?002 has 3 cells"):
        read_table(("a.csv", data), ReadOptions("utf-8"))
