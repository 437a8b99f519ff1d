"""Mine, store and look up different words for one thing, from articles about the same event.

1. `verbs` ranks each story's verbs by tf-idf, and adds WordNet's synonyms and nominalizations. The
   paper took those from NomBank.
2. `arguments` finds their subjects and objects, and `pairs` pairs the fillers of one role.
3. `filters` and `checks` remove pairs.
4. `keys` generalizes each pair to four levels, where it is counted and scored by normalised
   pointwise mutual information. A mention's probability is its share of that level's pairs.
5. `signatures` lists the names that go with each name, by which the sieve vetoes a link.
"""

from pathlib import Path

from resolver.resources import app_folder
from resolver.text.mining.dictionary import MinedDictionary, Thresholds
from resolver.text.mining.keys import LEVELS
from resolver.text.mining.miner import mine, mine_parsed
from resolver.text.mining.options import MiningOptions
from resolver.text.mining.signatures import Signatures, signature_name, signature_names

__all__ = [
    "LEVELS",
    "MinedDictionary",
    "MiningOptions",
    "Signatures",
    "Thresholds",
    "mine",
    "mine_parsed",
    "sample_stories",
    "signature_name",
    "signature_names",
]


def sample_stories() -> list[Path]:
    """A few invented stories to try mining on."""
    return [app_folder() / "sample_data" / "stories.jsonl"]
