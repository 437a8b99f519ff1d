"""Look words up in WordNet 3's database files. Senses are listed from the commonest down.

NLTK's reader needs the file `lexnames`, which Debian's `wordnet-base` does not have.
"""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from resolver.errors import ResolverError

DEFAULT_FOLDER = Path("/usr/share/wordnet")
FOLDER_VARIABLE = "WNSEARCHDIR"

PartOfSpeech = Literal["n", "v"]
_FILES: dict[PartOfSpeech, str] = {"n": "noun", "v": "verb"}
# Lexicographer files 3 to 28, in the order of lexnames(5WN).
_NOUN_CATEGORIES = dict(
    enumerate(
        """Tops act animal artifact attribute body cognition communication event feeling food group
        location motive object person phenomenon plant possession process quantity relation shape
        state substance time""".split(),  # noqa: SIM905
        start=3,
    )
)
_EVENTS = {"noun.act", "noun.event", "noun.process", "noun.communication", "noun.cognition"}


class WordNetMissing(ResolverError):
    """The database is not where it was looked for; the message says how to get it."""


class _Pointer(NamedTuple):
    symbol: str
    offset: int
    pos: str
    source: int
    target: int


@dataclass(frozen=True)
class _Synset:
    category: str
    words: tuple[str, ...]
    pointers: tuple[_Pointer, ...]


def _folder(folder: str | Path | None) -> Path:
    chosen = Path(folder or os.environ.get(FOLDER_VARIABLE) or DEFAULT_FOLDER)
    return chosen / "dict" if (chosen / "dict").is_dir() else chosen


def available(folder: str | Path | None = None) -> bool:
    """Whether `WordNet.open` would find the database."""
    names = [f"{kind}.{name}" for kind in ("index", "data") for name in _FILES.values()]
    return all((_folder(folder) / name).is_file() for name in names)


def missing() -> str | None:
    """What is lost without WordNet, and how to get it; None if it is installed."""
    if available():
        return None
    return (
        "WordNet is not installed, so fewer pronouns are linked, few descriptions are typed as "
        "people, and synonyms are unknown. The published accuracy was measured with it. Run "
        f"`apt install wordnet-base`, or set {FOLDER_VARIABLE} to the folder that holds data.noun."
    )


class WordNet:
    """Nouns and verbs, by lower-case lemma, with spaces between the words of a phrase."""

    def __init__(self, folder: Path) -> None:
        self._data = {pos: (folder / f"data.{name}").read_bytes() for pos, name in _FILES.items()}
        self._index = {pos: _read_index(folder / f"index.{name}") for pos, name in _FILES.items()}
        self._synsets: dict[tuple[str, int], _Synset] = {}

    @staticmethod
    def open(folder: str | Path | None = None) -> "WordNet":
        """The database in this folder, in $WNSEARCHDIR, or where Debian puts it. Loaded once."""
        if not available(folder):
            raise WordNetMissing(
                f"WordNet is not in {_folder(folder)}. Install it (on Debian or Ubuntu: "
                f"`apt install wordnet-base`), or set {FOLDER_VARIABLE} to the folder that holds "
                "data.noun."
            )
        return _open(_folder(folder))

    def synonyms(self, lemma: str, pos: PartOfSpeech = "n", senses: int | None = None) -> set[str]:
        """Other words for any sense of a word, or for its first few."""
        found = {word for synset in self._senses(lemma, pos)[:senses] for word in synset.words}
        return found - {lemma.lower()}

    def hypernyms(self, lemma: str, depth: int = 1, senses: int | None = None) -> set[str]:
        """The nouns that lie up to `depth` steps above a noun, or above a name."""
        found: set[str] = set()
        level = set(self._senses(lemma, "n")[:senses])
        while level and depth > 0:
            level = {
                self._synset("n", pointer.offset)
                for synset in level
                for pointer in synset.pointers
                if pointer.symbol in ("@", "@i")
            }
            found.update(word for synset in level for word in synset.words)
            depth -= 1
        return found

    def is_a(self, lemma: str, ancestor: str) -> bool:
        """Whether a noun, in its commonest sense, is a kind of `ancestor`."""
        return lemma.lower() == ancestor or ancestor in self.hypernyms(lemma, 20, senses=1)

    def categories(self, lemma: str) -> list[str]:
        """The category of each sense of a noun, such as "noun.person" or "noun.group"."""
        senses = self._senses(lemma, "n")
        # Skip senses that are names: "mill" is not a person because of the philosopher Mill.
        common = [one for one in senses if all(symbol != "@i" for symbol, *_ in one.pointers)]
        return [synset.category for synset in common or senses]

    def nominalizations(self, verb: str) -> set[str]:
        """The nouns derived from a verb that name its action: "acquisition", not "acquirer"."""
        found = set()
        for synset in self._senses(verb, "v"):
            for symbol, offset, pos, source, target in synset.pointers:
                if symbol == "+" and pos == "n" and synset.words[source - 1] == verb.lower():
                    noun = self._synset("n", offset)
                    if noun.category in _EVENTS:
                        found.add(noun.words[target - 1])
        return found

    def _senses(self, lemma: str, pos: PartOfSpeech) -> list[_Synset]:
        fields = self._index[pos].get(lemma.lower(), "").split()
        offsets = fields[-int(fields[1]) :] if fields else []
        return [self._synset(pos, int(offset)) for offset in offsets]

    def _synset(self, pos: PartOfSpeech, offset: int) -> _Synset:
        if (pos, offset) not in self._synsets:
            data = self._data[pos]
            line = data[offset : data.index(b"|", offset)].decode()
            self._synsets[pos, offset] = _read_synset(line.split())
        return self._synsets[pos, offset]


@cache
def _open(folder: Path) -> WordNet:
    return WordNet(folder)


def _read_index(path: Path) -> dict[str, str]:
    entries = (line.partition(" ") for line in path.read_text(encoding="utf-8").splitlines())
    return {lemma.replace("_", " "): rest for lemma, _, rest in entries if lemma}


def _read_synset(fields: list[str]) -> _Synset:
    """Read a line of a data file, as wndb(5WN) lays it out."""
    after_words = 4 + 2 * int(fields[3], 16)
    words = tuple(word.lower().replace("_", " ") for word in fields[4:after_words:2])
    pointers = []
    for number in range(int(fields[after_words])):
        symbol, offset, pos, ends = fields[after_words + 1 + 4 * number :][:4]
        pointers.append(_Pointer(symbol, int(offset), pos, int(ends[:2], 16), int(ends[2:], 16)))
    category = _NOUN_CATEGORIES.get(int(fields[1]))
    return _Synset(f"noun.{category}" if category else "verb", words, tuple(pointers))
