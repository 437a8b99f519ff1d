import numpy as np
from sklearn.linear_model import LogisticRegression

from resolver.core.logistic import fit_logistic


def test_equals_scikit_learn_without_an_offset():
    random = np.random.default_rng(0)
    features = random.normal(size=(200, 3))
    truth = features @ [2, -1, 0] + random.logistic(size=200) > 0
    expected = (
        LogisticRegression(C=0.5, fit_intercept=False, tol=1e-9).fit(features, truth).coef_[0]
    )
    np.testing.assert_allclose(fit_logistic(features, truth, penalty=2), expected, atol=1e-3)


def test_an_offset_that_explains_the_truth_needs_no_weights():
    fitted = fit_logistic(np.ones((2, 1)), np.array([0.75, 0.75]), offset=np.log([3, 3]))
    np.testing.assert_allclose(fitted, [0], atol=1e-6)
