"""Users' text on a page. It reaches Markdown only through `plain`, and HTML only through `tag`."""

import html
import re
from collections.abc import Iterable
from typing import NamedTuple

from rapidfuzz.distance import Indel

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Links, emoji and arrows are found after backslashes are gone, so an invisible character
# breaks those patterns up.
_FOUND_LATE = re.compile(r":(?=[\w+/-])|@|(?<=www)(?=\.)|[<>~-](?=[-=>])", re.IGNORECASE)
_WORD = re.compile(r"[^\s.,;:()\"]+")
_WORD_JOINER = "\u2060"
_LONGEST_COMPARED = 400


def plain(value: object) -> str:
    r"""Markdown that shows the value as typed, on one line.

    >>> print(plain("**bold** ![](x)"))
    \*\*bold\*\* \!\[\]\(x\)
    """
    text = _FOUND_LATE.sub(rf"\g<0>{_WORD_JOINER}", " ".join(str(value).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", text)


def shorten(text: str, most: int = 80) -> str:
    """The text, cut with an ellipsis if it is too long."""
    return text if len(text) <= most else text[: most - 1] + "…"


class Html(str):
    """Markup that `tag` built, and that is therefore not escaped again."""


class Span(NamedTuple):
    """Part of a text, with its CSS class, its tooltip and a raised number after it."""

    start: int
    end: int
    kind: str = ""
    title: str = ""
    number: str = ""


def tag(name: str, *children: object, kind: str = "", title: str = "") -> Html:
    """An element with the CSS class `kind`. Every child but `Html` is text."""
    pairs = (("class", kind), ("title", title))
    attributes = "".join(f' {key}="{html.escape(value)}"' for key, value in pairs if value)
    return Html(f"<{name}{attributes}>{join(children)}</{name}>")


def join(children: Iterable[object]) -> Html:
    """Several children, one after the other."""
    return Html("".join(it if isinstance(it, Html) else html.escape(str(it)) for it in children))


def difference(value: str, other: str) -> Html:
    """The value, with the words marked that the other lacks. Case and punctuation do not count."""
    value = shorten(value, _LONGEST_COMPARED)
    words, others = (list(_WORD.finditer(it)) for it in (value, shorten(other, _LONGEST_COMPARED)))
    steps = Indel.opcodes(*([word[0].casefold() for word in it] for it in (words, others)))
    lacking = (words[step.src_start : step.src_end] for step in steps if step.tag != "equal")
    return highlight(value, [Span(run[0].start(), run[-1].end()) for run in lacking if run])


def looks_different(value: str, other: str) -> bool:
    """Whether a filled cell differs by more than case and spacing."""
    return bool(value.strip()) and value.casefold().split() != other.casefold().split()


def highlight(sentence: str, spans: Iterable[Span]) -> Html:
    """A sentence with its spans marked. Spans may nest."""
    waiting = sorted(spans, key=lambda span: (span[0], -span[1]), reverse=True)

    def between(start: int, end: int) -> Html:
        pieces: list[str] = []
        while waiting and waiting[-1][0] < end:
            first, last, kind, title, number = waiting.pop()
            last = min(last, end)  # A span that crosses the end of its parent is cut there.
            pieces += [
                sentence[start:first],
                tag("mark", between(first, last), kind=kind, title=title),
                tag("sup", number) if number else "",
            ]
            start = last
        return join([*pieces, sentence[start:end]])

    return between(0, len(sentence))
