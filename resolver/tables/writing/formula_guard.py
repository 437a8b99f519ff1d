"""The formula guard: in CSV, a cell that a spreadsheet would run gets a leading apostrophe.

The patterns are for RE2, which Arrow uses: `\\d` is an ASCII digit and `$` the very end.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from resolver.tables.texts import flags, replaced, utf8

_FORMULA_START = r"^(?:[\t\r]|[\s\pZ\pC]*[=+\-@＝＋－＠])"
# No formula starts with one of these bytes: most of ASCII, and the first bytes in UTF-8 of
# U+00C0 to U+05FF and U+4000 to U+CFFF, which hold no space, control character or sign.
_SAFE_START = np.zeros(256, bool)
_SAFE_START[0x21:0x7F] = _SAFE_START[0xC3:0xD8] = _SAFE_START[0xE4:0xED] = True
_SAFE_START[list(b"=+-@")] = False

# A harmless cell is a list of numbers or phones, each perhaps with a unit or a label. It has no
# place for a sum, a cell's address or a function's arguments.
_CURRENCY = r"(?:[A-Z]{0,2}\p{Sc} ?|[A-Z]{3} )?"
_DIGITS = r"[.,]?\d[\d.,' \x{a0}\x{202f}]*(?:[eE][+-]?\d+)?"
_NUMBER = rf"[+-]? ?{_CURRENCY}{_DIGITS}"
_PHONE = r"(?:[ \x{a0}()./\p{Pd}]*\d){6,}\)?(?:,? ?(?i:x|ext\.?|#) ?\d+)?"
_WORD = r"[\pL\p{Sc}%°][\pL\pM%°²³.'/-]*"
_WORDS = rf"{_WORD}(?:[ \x{{a0}}]+{_WORD})*"
_LABEL = rf"(?:[ \x{{a0}}]*{_WORDS})?(?: \({_WORDS}\))?"
_BETWEEN = r" *(?:[,;/\n]|\r\n|:::| to | or ) *"
_FIRST, _NEXT = rf"(?:{_NUMBER}|\+{_PHONE}){_LABEL}", rf"(?:{_NUMBER}|\+?{_PHONE}){_LABEL}"
_HARMLESS = rf"^ *(?:{_FIRST}(?:{_BETWEEN}{_NEXT})*|-+|\+) *$"


def guard_formulas(cells: pa.Array) -> pa.Array:
    """The cells, with an apostrophe before each formula.

    >>> guard_formulas(pa.array(["=1+1", "-2.5", "+44 7700 900042"], "large_string")).to_pylist()
    ["'=1+1", '-2.5', '+44 7700 900042']
    """
    buffer, starts = utf8(cells)
    data = np.frombuffer(buffer, np.uint8)
    if not len(data):
        return cells
    formula = ~_SAFE_START.take(data.take(starts[:-1], mode="clip")) & (starts[1:] > starts[:-1])
    for pattern, wanted in ((_FORMULA_START, True), (_HARMLESS, False)):
        if not formula.any():
            return cells
        formula[formula] = flags(pc.match_substring_regex(cells.filter(formula), pattern)) == wanted
    return replaced(cells, formula, pc.utf8_replace_slice(cells.filter(formula), 0, 0, "'"))
