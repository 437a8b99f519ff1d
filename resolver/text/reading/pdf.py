"""The paragraphs of a PDF's text layer, without running headers and page numbers."""

import io
import logging
import re
from collections import defaultdict
from itertools import pairwise
from statistics import median

from pdfminer.pdfinterp import PDFResourceManager
from pdfminer.pdfpage import PDFPage

from resolver.text import lexicon
from resolver.text.reading.pdf_lines import Line, read_page

MARGIN = 0.15
"""The share of a page's height, at its top and at its foot, in which a running header may lie."""
EDGE = 0.05
"""The share in which small print is a header on any page, like the date that a browser prints."""
NEARBY = 20
"""How many lines before and after a line tell the width of its column."""
PARAGRAPH_GAP = 1.25
"""Lines that are this many times further apart than usual belong to two paragraphs."""
HEADING_SIZE, HEADING_STEP = 1.15, 1.5
"""A heading is so many times the usual size, and its lines are within so many times its size."""

_PAGE_NUMBER = re.compile(r"(?i)[-–\s]*(page )?\d{1,4}( ?(of|/) ?\d{1,4})?[-–\s]*")
_BROKEN_WORD = re.compile(r"\b(\w+)[-‐\xad]\n(?!(?:and|or|to) )(\w+)")
_SYLLABLE = "[^\\Waeiou]{0,2}[aeiouy]+(?:ng|[nkmlp])?"
_NAME_IN_SYLLABLES = re.compile(
    rf"(?i)\b[^\Waeiou]*[aeiouy]+[^\Waeiou]*\s{_SYLLABLE}[-‐]\n{_SYLLABLE}$"
)
"""As Korean and Chinese names are written: a family name, then two syllables with a hyphen."""


def read_pdf(content: bytes) -> tuple[str, list[int]]:
    """The text, a paragraph a line, and the numbers of the pages that hold only a picture."""
    logging.getLogger("pdfminer").setLevel(logging.ERROR)
    resources = PDFResourceManager()
    pages, scans = [], []
    for number, page in enumerate(PDFPage.get_pages(io.BytesIO(content)), start=1):
        lines, has_picture = read_page(page, number, resources)
        pages.append(lines)
        if has_picture and not lines:
            scans.append(number)
    return _unwrapped(_paragraphs(_without_headers(pages))), scans


def _without_headers(pages: list[list[Line]]) -> list[Line]:
    """Drop each page's top and bottom rows if they are a page number, recur on other pages, or are
    small print at the very edge."""

    def key(line: Line) -> tuple[str, int]:
        return re.sub(r"\d+", "0", line.text), round(line.height / 5)

    outer: set[Line] = set()
    for page in filter(None, pages):
        edges = min(it.height for it in page), max(it.height for it in page)
        outer |= {it for it in page if min(abs(it.height - at) for at in edges) < it.size / 2}
    found_on: dict[tuple[str, int], set[int]] = defaultdict(set)
    for line in outer:
        found_on[key(line)].add(line.page)
    usual_size = median([it.size for page in pages for it in page] or [0])

    def is_header(line: Line) -> bool:
        recurs = line.from_edge <= MARGIN and len(found_on[key(line)]) > 1
        small = line.from_edge <= EDGE and line.size < 0.9 * usual_size
        return (recurs or small) and _stands_apart(line, pages[line.page - 1])

    dropped = {it for it in outer if _PAGE_NUMBER.fullmatch(it.text) or is_header(it)}
    return [line for page in pages for line in page if line not in dropped]


def _stands_apart(line: Line, page: list[Line]) -> bool:
    gaps = (abs(it.height - line.height) for it in page)
    return min((it for it in gaps if it >= line.size / 2), default=0) > 1.5 * line.size


def _paragraphs(lines: list[Line]) -> list[list[str]]:
    """A paragraph goes on wherever its line was full, into the next column or page too.

    Each cell of a table is a paragraph.
    """
    steps = [it.height - below.height for it, below in pairwise(lines)]
    usual = median([it for it in steps if it > 0] or [0])
    usual_size = median([it.size for it in lines] or [0])
    wrapped = [
        below.text[0].islower() and it.text[-1] not in "!?:" for it, below in pairwise(lines)
    ]

    def goes_on(at: int) -> bool:
        line, following = lines[at : at + 2]
        if line.cell or following.cell:
            return (line.page, line.cell) == (following.page, following.cell)
        if abs(line.size - following.size) > line.size / 10:
            return False
        if wrapped[at]:
            return True
        if line.size > HEADING_SIZE * usual_size and 0 < steps[at] < HEADING_STEP * line.size:
            return True
        if line.page == following.page and steps[at] > PARAGRAPH_GAP * usual:
            return False
        # Before a capital, the nearby lines that plainly wrap show where the column ends.
        edges = [
            lines[it].right
            for it in range(max(at - NEARBY, 0), min(at + NEARBY, len(wrapped)))
            if wrapped[it] and abs(lines[it].left - line.left) < 4 * line.size
        ]
        letter = 1.2 * (line.right - line.left) / len(line.text)
        needed = letter * (len(following.text.split()[0]) + 2)
        return bool(edges) and line.right + needed > median(edges)

    found = [[it.text] for it in lines[:1]]
    for at, following in enumerate(lines[1:]):
        if not goes_on(at):
            found.append([])
        found[-1].append(following.text)
    return found


def _unwrapped(paragraphs: list[list[str]]) -> str:
    """A word that is broken at a line's end keeps its hyphen only if it seems to be its own.

    The rest of the document tells first. A name that it has only once keeps its hyphen, unless the
    document plainly breaks other words.
    """
    texts = ["\n".join(lines) for lines in paragraphs]
    unbroken = _BROKEN_WORD.sub(" ", " ".join(texts)).lower()
    written = {*re.findall(r"\w+", unbroken), *re.findall(r"\b(?=(\w+-\w+))", unbroken)}

    def is_word(word: str) -> bool:
        return word in written or bool(lexicon.categories(word)) or lexicon.is_first_name(word)

    breaks_words = any(
        is_word((start + end).lower()) for it in texts for start, end in _BROKEN_WORD.findall(it)
    )

    def mended(broken: re.Match[str]) -> str:
        start, end = broken.groups()
        whole = (start + end).lower()
        if f"{start}-{end}".lower() in written or start.isdigit():
            own = True
        elif not end[0].islower():
            own = not (start.isupper() and whole in written)
        elif start[0].isupper() and "\xad" not in broken[0] and not is_word(whole):
            lead = broken.string[max(broken.start() - 12, 0) : broken.end()]
            name = _NAME_IN_SYLLABLES.search(lead)
            own = (
                not breaks_words or start.lower() in written or bool(name and name[0][0].isupper())
            )
        else:
            own = False
        return f"{start}-{end}" if own else start + end

    return "\n".join(_BROKEN_WORD.sub(mended, it).replace("\n", " ") for it in texts)
