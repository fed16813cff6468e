"""The search on simulated data: nothing in noise, and what was planted. Each check of the level
stands beside a search that lacks one safeguard, and must fail it."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from engine import find_interactions, read_patterns
from engine.search.loadings import Loadings
from engine.search.significance import Correction


def baskets(seed, rows, spread=0.0, unequal=0.0, till=False):
    """Twenty items that are independent given how big a shop is."""
    rng = np.random.default_rng(seed)
    loading = np.linspace(1 - unequal, 1 + unequal, 20)
    held = rng.random((rows, 20)) < expit(
        rng.uniform(-4, -1.2, 20) + spread * np.outer(rng.normal(size=rows), loading)
    )
    return pd.DataFrame(held[held.any(axis=1) | (not till)]).add_prefix("item ")


def questionnaire(seed, rows=300):
    rng = np.random.default_rng(seed)
    answers = {f"scale {k}": rng.binomial(6, 0.3, rows) + 1 for k in range(5)}
    answers |= {
        f"region {k}": rng.choice([*"abcdef"], rows, p=[0.5, 0.2, 0.15, 0.1, 0.03, 0.02])
        for k in range(4)
    }
    answers |= {f"tick {k}": rng.choice(["no", "yes"], rows, p=[0.85, 0.15]) for k in range(5)}
    frame = pd.DataFrame(answers).assign(income=rng.lognormal(size=rows))
    return frame.mask(rng.random(frame.shape) < 0.08)


def n_with_findings(frames, **options):
    return sum(len(find_interactions(read_patterns(frame), **options)) > 0 for frame in frames)


MOST_OF_60 = 7  # at a true rate of 5%, more has a chance of 0.01


@pytest.mark.parametrize(
    "setting",
    [
        {"rows": 100},
        {"rows": 300, "spread": 1.0, "till": True},
        {"rows": 4_000, "till": True},
        {"rows": 4_000, "spread": 0.7},
        {"rows": 20_000, "spread": 0.8, "unequal": 0.8, "till": True},
    ],
    ids=str,
)
def test_nothing_is_found_in_independent_items(setting):
    assert n_with_findings(baskets(seed, **setting) for seed in range(60)) <= MOST_OF_60


def test_nothing_is_found_in_independent_answers():
    assert n_with_findings(map(questionnaire, range(60))) <= MOST_OF_60


def test_that_fails_without_size():
    assert (
        n_with_findings((baskets(seed, 4_000, 0.7) for seed in range(10)), size=False) > MOST_OF_60
    )


def test_that_fails_without_the_loadings(monkeypatch):
    monkeypatch.setattr(Loadings, "theta", lambda *_: 0.0)
    assert n_with_findings(baskets(seed, 20_000, 0.8, 0.8, True) for seed in range(20)) > MOST_OF_60


def test_that_fails_without_the_correction(monkeypatch):
    monkeypatch.setattr(Correction, "factor", lambda *_: 1)
    assert n_with_findings(map(questionnaire, range(20))) > MOST_OF_60


def found_in(frame):
    table = find_interactions(read_patterns(frame)).table
    return {frozenset(row.items): row for row in table.itertuples()}


def test_planted_baskets(cases):
    pairs, others, covered = [], 0, []
    for seed in range(5):
        frame, truth = cases.planted_baskets(seed)
        found = found_in(frame)
        pairs.append(sum(len(term) == 2 for term in truth.keys() & found.keys()))
        assert all(term in found for term in truth if len(term) == 3)
        others += len(found.keys() - truth.keys())
        covered += [
            found[term].low <= truth[term] <= found[term].high
            for term in truth.keys() & found.keys()
        ]
    assert min(pairs) >= 27
    assert others <= 2
    assert 0.91 <= np.mean(covered) <= 0.99


def test_the_triple_of_a_small_till(cases):
    assert (
        sum(frozenset(["i0", "i1", "i2"]) in found_in(cases.small_till(seed)) for seed in range(40))
        >= 38
    )


def test_the_linked_answers_of_a_survey(cases):
    assert (
        sum(truth <= found_in(frame).keys() for frame, truth in map(cases.survey, range(20))) >= 19
    )
