"""The formula guard: in CSV, a cell that a spreadsheet would run gets a leading apostrophe.

The patterns are for RE2, which Arrow uses: `\\d` is an ASCII digit and `$` the very end.
"""

import pyarrow as pa
import pyarrow.compute as pc

FORMULA_START = r"^(?:[\t\r]|[\s\pZ\pC]*[=+\-@＝＋－＠])"

_NUMBER = r"[+-] ?\p{Sc}?[.,]?\d[\d.,' \x{a0}\x{202f}]*(?:[eE][+-]?\d+)? ?[%\p{Sc}]?"
_PHONE = r"\+(?:[ \x{a0}()./\p{Pd}]*\d){6,}\)?(?:,? ?(?i:x|ext\.?|#) ?\d+)?"
_HARMLESS = rf"^ *(?:{_NUMBER}|{_PHONE}(?: ?[,;/] ?{_PHONE})*|-+|\+) *$"


def guard_formulas(cells: pa.Array) -> pa.Array:
    """The cells, with an apostrophe before each formula.

    >>> guard_formulas(pa.array(["=1+1", "-2.5", "+44 7700 900042"])).to_pylist()
    ["'=1+1", '-2.5', '+44 7700 900042']
    """
    starts = pc.match_substring_regex(cells, FORMULA_START)
    formula = pc.and_not(starts, pc.match_substring_regex(cells, _HARMLESS))
    return pc.if_else(formula, pc.utf8_replace_slice(cells, 0, 0, "'"), cells)
