"""Mine, store and look up different words for one thing, from articles about the same event."""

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
