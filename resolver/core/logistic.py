"""Logistic regression that can start from, and stay near, log-odds it is given."""

import numpy as np
from scipy.special import expit

from resolver.core.arrays import Bools, Floats


def fit_logistic(
    features: Floats,
    truth: Floats | Bools,
    *,
    penalty: float | Floats = 1.0,
    weights: Floats | None = None,
    offset: Floats | None = None,
) -> Floats:
    """The coefficients `w` for which `offset + features @ w` best gives the log-odds of `truth`.

    `penalty` is the precision of a normal prior at zero, for all coefficients or for each. Add
    a column of ones for an intercept. scikit-learn's estimator takes neither an offset, nor
    fractional truth, nor a penalty for each coefficient.
    """
    from scipy.optimize import minimize  # Slow to import, and a small run fits nothing.

    target = truth.astype(np.float64)
    weight = np.ones(len(target)) if weights is None else weights
    base = np.zeros(len(target)) if offset is None else offset
    # Scaling by the curvature at the start lets L-BFGS converge in far fewer steps.
    scale = 1 / np.sqrt(0.1 * (weight.astype(features.dtype) @ np.square(features)) + penalty)

    def loss(scaled: Floats) -> tuple[float, Floats]:
        coefficients = scaled * scale
        odds = base + features @ coefficients.astype(features.dtype)
        misfit = weight @ (np.logaddexp(0, odds) - target * odds)
        slope = (weight * (expit(odds) - target)).astype(features.dtype) @ features
        prior = penalty * coefficients
        return float(misfit + prior @ coefficients / 2), (slope + prior) * scale

    start = np.zeros(features.shape[1])
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 400})
    return np.asarray(best.x * scale)
