"""Fit monotone trees with LightGBM. Only fitting needs it: the product reads them as numbers."""

from collections.abc import Mapping, Sequence
from typing import Any

import lightgbm
import numpy as np

from resolver.core.arrays import Floats
from resolver.matching.scoring.trees import Features, Trees
from training.examples import Labels

NEVER = 1e9


def fit_trees(
    features: Sequence[Features],
    labels: Labels,
    offset: Floats,
    signs: Mapping[str, int],
    *,
    count: int,
    depth: int,
    least_share: float,
) -> Trees:
    """Trees whose sum, added to `offset`, gives the log-odds of the truth.

    They read the features in `signs`, and can only rise with a feature of sign 1, or fall with one
    of sign -1. A leaf holds at least `least_share` of the examples' curvature.
    """
    rows = np.concatenate([np.array([it[name] for name in signs], np.float32).T for it in features])
    weight = labels.weight / labels.weight.mean()
    options = {
        "objective": "cross_entropy",
        "monotone_constraints": list(signs.values()),
        "monotone_constraints_method": "intermediate",
        "max_depth": depth,
        "num_leaves": 2**depth,
        "learning_rate": 0.12,
        "min_sum_hessian_in_leaf": least_share * len(rows),
        "lambda_l2": least_share * len(rows),
        "feature_fraction_bynode": 0.6,
        "max_bin": 63,
        "use_missing": False,
        "deterministic": True,
        "force_row_wise": True,
        "num_threads": 1,
        "verbosity": -1,
    }
    data = lightgbm.Dataset(rows, labels.truth, weight=weight, init_score=offset)
    fitted = lightgbm.train(options, data, count).dump_model()["tree_info"]
    full = [_full(it["tree_structure"], depth) for it in fitted]
    parts = dict(zip(("feature", "threshold", "leaves"), zip(*full, strict=True), strict=True))
    return Trees.from_dict(Trees.from_dict({"names": list(signs), **parts}).to_dict())


def _full(root: Mapping[str, Any], depth: int) -> tuple[list[int], list[float], list[float]]:
    """A tree's features, thresholds and leaves, level by level. An early leaf is repeated."""
    nodes, features, thresholds = [root], [], []
    for _ in range(depth):
        features += [it.get("split_feature", 0) for it in nodes]
        thresholds += [_outside_zero(it.get("threshold", NEVER)) for it in nodes]
        nodes = [it.get(side, it) for it in nodes for side in ("left_child", "right_child")]
    return features, thresholds, [it["leaf_value"] for it in nodes]


def _outside_zero(threshold: float) -> float:
    """LightGBM sets zero apart by tiny thresholds, which rounding would lose."""
    return -1e-4 if -1e-4 < threshold < 0 else threshold
