"""Marks for tests that need something that a user may not have installed."""

import pytest

from resolver.text import parsing, wordnet

needs_model = pytest.mark.skipif(bool(parsing.missing()), reason=parsing.missing() or "")
needs_wordnet = pytest.mark.skipif(
    not wordnet.available(), reason="WordNet is missing. Run `apt install wordnet-base`."
)
