"""How far a few answers bear each other out, and so how much they may teach.

An answer always binds, but it may be an exception: a change of name that only the curator knows
of, or a slip of the finger. Each answer is therefore predicted from all the others. The lesson is
scaled to what predicts them best, which for one answer alone is nothing. An answer that the others
contradict counts for less.
"""

from itertools import product

import numpy as np
from scipy.special import expit, softmax

from resolver.core.arrays import Bools, Floats

# The share of answers that are expected to be exceptions.
EXCEPTIONS = 0.1
# The factors that are tried on the spreads of the weights: for the level, and for all others.
SCALES = (0.0, 0.4, 1.0, 2.0)
# What a factor of 1 must gain to be as likely as learning nothing, as a log-likelihood.
NEEDED_GAIN = 1.0
# Newton's method overshoots from far away, so no step moves an answer's log-odds by more than this.
STEPS, LONGEST_STEP = 14, 1.5


def supported_change(terms: Floats, spreads: Floats, same: Bools, odds: Floats) -> Floats:
    """The weights of `terms` to add to these log-odds. The first term is the level, a constant."""
    scaled = (terms * spreads).astype(float)
    # The answers span few directions, so the fit is made along those alone.
    directions = np.linalg.svd(scaled[:, 1:], full_matrices=False)[2].T
    reduced = np.hstack([scaled[:, :1], scaled[:, 1:] @ directions])
    changes, gains = [], []
    for level, rest in product(SCALES, repeat=2):
        scale = np.append(level, np.full(directions.shape[1], rest))
        weights, likelihood = _fit(reduced * scale, same, odds)
        changes.append(weights * scale)
        gains.append(likelihood - NEEDED_GAIN * (np.sqrt(level) + np.sqrt(rest)))
    # A lesson that predicts no better than none is no lesson.
    chances = softmax(np.where(np.array(gains) >= gains[0], gains, -np.inf))
    change = chances @ np.array(changes)
    return np.asarray(np.append(change[0], directions @ change[1:]) * spreads)


def _fit(terms: Floats, same: Bools, odds: Floats) -> tuple[Floats, float]:
    """Weights under a standard normal prior, and the log-likelihood of each answer left out."""
    weights, trust, sign = np.zeros(terms.shape[1]), np.ones(len(same)), np.where(same, 1, -1)
    for step in range(STEPS):
        fitted = odds + terms @ weights
        chance = expit(fitted)
        slope, curvature = trust * (same - chance), trust * chance * (1 - chance)
        covariance = np.linalg.inv(np.eye(len(weights)) + (terms.T * curvature) @ terms)
        newton = covariance @ (terms.T @ slope - weights)
        moved = terms @ newton
        weights += newton * LONGEST_STEP / max(np.abs(moved).max(), LONGEST_STEP)
        if step >= STEPS // 2:
            leverage = np.einsum("at,at->a", terms @ covariance, terms)
            own = (slope - curvature * moved) * leverage / (1 - curvature * leverage)
            left_out = fitted + moved - own
            ordinary = (1 - EXCEPTIONS) * expit(sign * left_out)
            likelihood = ordinary + EXCEPTIONS / 2
            # Part of the trust stays, or the first of several like answers could never be heard.
            trust = 0.25 + 0.75 * ordinary / likelihood
    return weights, float(np.log(likelihood).sum())
