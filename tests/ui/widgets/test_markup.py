from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolver.ui.widgets.markup import Span, difference, highlight, plain, tag


class Reader(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(markup)
        self.close()

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize(
    ("typed", "markdown"),
    [
        ("# 1. *a* _b_ `c` $d$", r"\# 1\. \*a\* \_b\_ \`c\` \$d\$"),
        ("one\n\n    two", "one two"),
        ("a\\*b", r"a\\\*b"),
        (":smile:", "\\:\u2060smile\\:"),
        ("www.example.org", "www\u2060\\.example\\.org"),
        ("a -> b", "a \\-\u2060\\> b"),
        ("Zoë 李", "Zoë 李"),
    ],
)
def test_markdown_is_escaped(typed, markdown):
    assert plain(typed) == markdown


@given(st.text(st.sampled_from("<>&\"'/ab =;#")))
def test_text_never_becomes_an_element_or_an_attribute(text):
    page = Reader(tag("p", text, title=f"x{text}"))
    assert page.tags == [("p", {"title": f"x{text}"})]
    assert page.text == text


@pytest.mark.parametrize(
    ("value", "other", "marked"),
    [
        ("Jon Smith", "John Smith", "<mark>Jon</mark> Smith"),
        ("JOHN SMITH", "John Smith", "JOHN SMITH"),
        ("<b> Smith", "Smith", "<mark>&lt;b&gt;</mark> Smith"),
        (
            "Dr. J. Wright, W 95th St.",
            "Wright W. 95th St",
            "<mark>Dr. J</mark>. Wright, W 95th St.",
        ),
    ],
)
def test_words_that_differ_are_marked(value, other, marked):
    assert difference(value, other) == marked


def test_a_mention_inside_another_is_nested():
    spans = [(0, 3, "c1", ""), (0, 10, "c0", "why")]
    assert highlight("her sister left <3", [Span(*it) for it in spans]) == (
        '<mark class="c0" title="why"><mark class="c1">her</mark> sister</mark> left &lt;3'
    )


@given(st.lists(st.tuples(st.integers(0, 11), st.integers(1, 12)), max_size=6))
def test_highlighting_keeps_the_sentence_whole(places):
    sentence = "a <b> & more"
    spans = [(start, start + length, "", "") for start, length in places]
    page = Reader(highlight(sentence, [Span(*it) for it in spans]))
    assert page.text == sentence
    assert len(page.tags) == len(spans)
