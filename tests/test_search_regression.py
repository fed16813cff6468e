"""The search's regressions and intervals against plain fits."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import brentq, minimize
from scipy.special import expit, logsumexp
from scipy.stats import chi2_contingency

from engine import find_interactions, read_patterns
from engine.compiled import always_compiled
from engine.search import regression
from engine.search.regression import Regression
from engine.search.sample import Sample
from engine.search.variables import Kind

from .helpers import counted_rows
from .searching import coins


@settings(max_examples=12)
@given(st.integers(0, 999), st.sampled_from(["flag", "scale", "kind"]))
def test_a_regression_is_the_maximum_of_the_plain_likelihood(seed, target):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "flag": rng.random(150) < 0.4,
            "scale": rng.integers(1, 5, 150),
            "kind": rng.choice([*"abc"], 150),
        }
    )
    features = {
        "flag": frame[["flag"]].to_numpy(float),
        "scale": frame[["scale"]].to_numpy(float),
        "kind": pd.get_dummies(frame.kind).to_numpy(float)[:, 1:],
    }
    first, second = (features[name] for name in features if name != target)
    x = np.column_stack([first, second, (first[:, :, None] * second[:, None]).reshape(150, -1)])
    values, level = np.unique(features[target], axis=0, return_inverse=True)

    def loss(beta):
        slopes = beta[len(values) :].reshape(x.shape[1], -1)
        logits = beta[: len(values)] + x @ slopes @ values.T
        return (logsumexp(logits, axis=1) - logits[np.arange(150), level.ravel()]).sum()

    truth = minimize(loss, np.zeros(len(values) + x.shape[1] * values.shape[1])).fun
    sample = Sample(read_patterns(frame))
    v = [variable.name for variable in sample.variables].index(target)
    terms = [term for term in [(0, 1), (0, 2), (1, 2), (0, 1, 2)] if v in term]
    with always_compiled():
        fit = Regression(sample, sample.one_stratum, v, terms).fit({})
    assert -fit.maximum.value == pytest.approx(truth, abs=0.02)


def test_the_shortcut_for_large_regressions_gives_the_exact_g(monkeypatch):
    rng = np.random.default_rng(0)
    frame = coins(rng, 40_000, 40, 0.1)
    for k in range(1, 25):
        frame[f"x{k}"] = rng.random(40_000) < np.where(frame.x0, 0.16, 0.1)
    sample = Sample(read_patterns(frame))
    hub = [variable.name for variable in sample.variables].index("x0")
    terms = [tuple(sorted((hub, v))) for v in range(30) if v != hub]
    with always_compiled():
        model = Regression(sample, sample.strata(Kind.ITEM, True), hub, terms)
        fit = model.fit({})
        assert len(fit.among) > regression.MANY_CELLS
        quick = [fit.g(model.held(fit, term)) for term in terms]
        monkeypatch.setattr(regression, "MANY_CELLS", 10**9)
        assert quick == pytest.approx(
            [fit.g(model.held(fit, t)) for t in terms], rel=0.005, abs=0.02
        )


def test_a_pair_that_never_meets_has_a_one_sided_interval():
    counts = np.array([[500, 300], [200, 0]])
    row = find_interactions(counted_rows(list(product((0, 1), (0, 1))), counts.ravel())).table.iloc[
        0
    ]

    def g_at(theta):
        def loss(a):
            return -(
                300 * np.log(expit(a)) + 500 * np.log(expit(-a)) + 200 * np.log(expit(-a - theta))
            )

        return 2 * (minimize(loss, 0.0).fun + 300 * np.log(3 / 8) + 500 * np.log(5 / 8))

    assert (row.theta, row.low, row.odds_ratio, row["count"]) == (-np.inf, -np.inf, 0, 0)
    assert row.high == pytest.approx(brentq(lambda theta: g_at(theta) - 3.8415, -9, 0), abs=0.02)
    assert (row.g, row.expected) == pytest.approx(
        (chi2_contingency(counts, False, "log-likelihood").statistic, 60), rel=1e-3
    )
