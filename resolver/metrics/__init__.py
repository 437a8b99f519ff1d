"""Score one clustering against another."""

from resolver.metrics.evaluation import evaluate, pairwise, score, score_chains
from resolver.metrics.scores import METRICS, Blanc, Scores, Tally

__all__ = [
    "METRICS",
    "Blanc",
    "Scores",
    "Tally",
    "evaluate",
    "pairwise",
    "score",
    "score_chains",
]
