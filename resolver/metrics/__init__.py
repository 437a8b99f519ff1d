"""Score one clustering against another."""

from resolver.metrics.evaluation import evaluate, pairwise, score, score_chains
from resolver.metrics.scores import METRICS, Scores

__all__ = [
    "METRICS",
    "Scores",
    "evaluate",
    "pairwise",
    "score",
    "score_chains",
]
