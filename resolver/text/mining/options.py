"""What a user can choose about mining."""

from dataclasses import dataclass
from pathlib import Path

from resolver.errors import InputError


@dataclass(frozen=True)
class MiningOptions:
    """The first two defaults are the paper's; docs/dictionary.md explains each option."""

    least_articles: int = 5
    verbs: int = 10
    lead_words: int | None = None
    split: str | None = "train"
    checks: bool = True
    synonyms: bool = True
    wordnet: Path | None = None

    def __post_init__(self) -> None:
        if self.least_articles < 2:
            raise InputError("Pairs come from two articles, so a story needs at least 2 of them.")
        if self.verbs < 1:
            raise InputError("The number of verbs per story must be at least 1.")
        if self.lead_words is not None and self.lead_words < 1:
            raise InputError("The number of words to read of each article must be at least 1.")
