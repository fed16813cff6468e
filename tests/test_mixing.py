import re

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy import stats

from engine import (
    Distribution,
    InputError,
    Poset,
    divergence_steps,
    element_gains,
    entropy_steps,
    kl,
    knock_down,
    mix,
    two_samples,
)
from engine.information import projection
from engine.information.algorithms import CLOSE, bisection_steps, cycling_steps, newton_remaining
from engine.information.chain import by_element, by_level
from engine.information.geometry import Potentials, potential_curves, score_products
from engine.information.samples import TwoSamples

from .helpers import DIAMOND, counted_rows, posets

diamond = Poset.from_covers(DIAMOND)
P = Distribution(diamond, {"bottom": 0.1, "a": 0.4, "b": 0.2, "top": 0.3})
Q = Distribution(diamond, {"bottom": 0.01, "a": 0.1, "b": 0.8, "top": 0.09})


def exact(expected):
    return pytest.approx(np.asarray(expected), abs=1e-9)


@st.composite
def cases(draw, zeros=False):
    """P, Q and a set I, with probabilities down to 1e-12."""
    poset = draw(posets(11))
    exponents = st.lists(st.floats(-12, 0), min_size=len(poset), max_size=len(poset))
    p, q = (10.0 ** np.array(draw(exponents)) for _ in range(2))
    if zeros:
        p[np.argsort(p)[: draw(st.integers(1, len(p) - 1))]] = 0
    return (
        Distribution(poset, p),
        Distribution(poset, q),
        [x for x in poset.labels[1:] if draw(st.booleans())],
    )


def assert_is_the_mix(r, p, q, chosen):
    off = ~p.poset.labels.isin(chosen)
    assert r.theta[~off].to_numpy() == exact(q.theta[~off])
    assert r.eta[off].to_numpy() == exact(p.eta[off])
    assert kl(p, r) + kl(r, q) == exact(kl(p, q))


def test_the_checked_diamond():
    r = mix(P, Q, ["a", "b"])
    assert r.values == exact([1 / 130, 1 / 13, 8 / 13, 0.3])
    assert [kl(P, Q), kl(P, r), kl(r, Q)] == pytest.approx([0.8687, 0.6912, 0.1775], abs=5e-5)


@given(cases())
def test_round_trips_and_orthogonality(case):
    p, q, _ = case
    assert p.poset.zeta.T @ p.theta.to_numpy() == exact(np.log(p.values))
    assert p.poset.mobius @ p.eta.to_numpy() == exact(p.values)
    assert score_products(p)[0].to_numpy() == exact(np.eye(len(p.poset) - 1))
    assert kl(p, q) == exact(stats.entropy(p.values, q.values))


@given(cases())
def test_pythagoras_from_both_ends(case):
    p, q, chosen = case
    assert_is_the_mix(mix(p, q, chosen), p, q, chosen)
    assert_is_the_mix(mix(q, p, chosen), q, p, chosen)


@given(cases(zeros=True))
@example((Distribution(diamond, [0, 0, 1, 1]), Q, ["a"]))
def test_zeros_give_an_answer_or_a_reason(case):
    p, q, chosen = case
    r = mix(p, q, chosen)
    assert_is_the_mix(r, p, q, chosen)
    for d in (p, r):
        assert set(d.notes) == set(d.theta.index[~np.isfinite(d.theta)])
    assert element_gains(p)[1:].notna().all()
    if p.notes.keys() & set(chosen):
        with pytest.raises(InputError, match=r"because p\(.*\) = 0"):
            mix(q, p, chosen)


@given(cases(), st.randoms(use_true_random=False))
def test_a_chains_steps_add_up(case, random):
    p, q, _ = case
    order = random.sample(list(p.poset.labels[1:]), len(p.poset) - 1)
    chain = [mix(p, q, order[:k]) for k in range(len(order) + 1)]
    assert sum(map(kl, chain, chain[1:])) == exact(kl(p, q))
    for groups in (by_level(p.poset), by_element(p), {"some": order[:2]}):
        assert entropy_steps(p, groups).divergence.sum() == exact(
            np.log(len(p.poset)) - stats.entropy(p.values)
        )


def test_the_order_of_steps_matters_and_single_gains_do_not_add_up():
    first, last = (
        entropy_steps(P, {x: [x] for x in order}).set_index("step").divergence
        for order in (["top", "a", "b"], ["a", "b", "top"])
    )
    assert abs(first["top"] - last["top"]) > 0.01
    assert last["top"] == exact(element_gains(P)["top"])
    assert abs(element_gains(P).sum() - kl(P, Distribution.uniform(diamond))) > 0.01


@pytest.mark.parametrize("share", [0.02, 0.5, 0.95])
@pytest.mark.parametrize("shape", [(2,) * 10, (30, 30)])
def test_large_posets_in_each_solver_space(shape, share):
    cells = list(np.ndindex(shape))
    poset = Poset.from_covers(
        ((*c[:i], c[i] - 1, *c[i + 1 :]), c) for c in cells for i in range(len(c)) if c[i]
    )
    rng = np.random.default_rng(0)
    p, q = (Distribution(poset, rng.gamma(1, size=len(poset))) for _ in range(2))
    chosen = [label for label in poset.labels[1:] if rng.random() < share]
    assert_is_the_mix(mix(p, q, chosen), p, q, chosen)


def test_a_solver_that_stops_short_says_so(monkeypatch):
    monkeypatch.setattr(projection, "MAX_STEPS", 1)
    with pytest.raises(InputError, match="did not converge"):
        mix(P, Q, ["a", "top"])


def test_editing_one_coordinate_keeps_the_others_of_its_kind():
    assert P.with_theta("a", 0.5).theta[1:].to_numpy() == exact([0.5, *P.theta[2:]])
    assert P.with_eta("top", 0.45).eta.to_numpy() == exact([1, 0.7, 0.5, 0.45])
    assert P.with_p("a", 0.7).values == exact([0.05, 0.7, 0.1, 0.15])
    with pytest.raises(InputError, match=r"from 0\.2 to 0\.5"):
        P.with_eta("top", 0.6)
    assert P.with_eta("top", 0.5).p["b"] == 0


@given(cases())
def test_the_bounds_that_a_refusal_states_are_accepted(case):
    p = case[0]
    for label in p.poset.labels[1:]:
        with pytest.raises(InputError) as refusal:
            p.with_eta(label, 2)
        for bound in re.search(r"from (\S+) to (\S+)\.$", str(refusal.value)).groups():
            assert float(bound) >= 0
            assert p.with_eta(label, float(bound)).eta[label] == pytest.approx(float(bound), 1e-5)
    with pytest.raises(InputError, match="can only be") as refusal:
        p.with_theta(p.poset.bottom, 1)
    only = re.search(r"be (\S+):", str(refusal.value))[1]
    assert p.with_theta(p.poset.bottom, float(only)) is p
    assert p.with_eta(p.poset.bottom, 1) is p


@pytest.mark.parametrize(
    "weights", [{"a": 1}, [1, 2], [1, -1, 1, 1], [0] * 4, ["x"] * 4, [1, np.nan, 1, 1]]
)
def test_bad_weights_are_refused(weights):
    with pytest.raises(InputError):
        Distribution(diamond, weights)


@pytest.mark.parametrize("chosen", [["bottom"], ["c"]])
def test_bad_sets_are_refused(chosen):
    with pytest.raises(InputError, match=chosen[0]):
        mix(P, Q, chosen)


def test_the_papers_algorithms_reach_the_same_point_more_slowly():
    assert bisection_steps(P, Q, "top")[-1].r.values == pytest.approx(
        mix(P, Q, ["top"]).values, abs=1e-6
    )
    remaining = [step.remaining for step in cycling_steps(P, Q, ["a", "b"])]
    assert (np.diff(remaining) < 0).all()  # Lemma 1
    assert remaining[-1] <= CLOSE
    newton = newton_remaining(P, Q, ["a", "b"])
    assert newton[-1] < 1e-14 < 1e-3 < remaining[len(newton)]


@given(cases())
def test_a_chain_to_any_q_adds_up(case):
    p, q, chosen = case
    for groups in (by_level(p.poset), {"I": chosen}):
        steps = divergence_steps(p, q, groups)
        assert steps.divergence.sum() == pytest.approx(kl(p, q), abs=1e-7)
        assert steps.left.iloc[-1] == exact(0)


@given(cases())
def test_the_divergence_is_the_gap_between_each_potential_and_its_tangent(case):
    p, q, _ = case
    for other in (p, q):  # with P itself, this is Legendre's identity
        psi, phi, product = Potentials.of(p, other)
        assert psi + phi - product == exact(kl(p, other))
    curves = potential_curves(p, q)
    gaps = [(curves[name] - curves[f"{name}_tangent"]).to_numpy() for name in ("psi", "phi")]
    assert [gaps[0][0], gaps[0][-1], gaps[1][0], gaps[1][-1]] == exact([0, kl(p, q), kl(p, q), 0])
    assert np.min(gaps) > -1e-9


def test_two_samples_on_everything_is_the_textbook_g_test():
    rows = [(a, b, g) for g in (1, 0) for b in (0, 1) for a in (0, 1)]
    counts = np.array([[30, 12, 20, 9], [50, 40, 10, 25]])
    samples = two_samples(counted_rows(rows, counts.ravel()), "v2", min_count=1)
    assert list(samples.first) == list(counts[0])
    textbook = stats.chi2_contingency(counts, lambda_="log-likelihood")
    assert samples.test(samples.poset.labels[1:]).p_value(samples.n) == pytest.approx(
        textbook.pvalue
    )


def test_two_sample_and_joint_p_values_are_calibrated_and_taking_q_as_known_is_not():
    rng, chosen = np.random.default_rng(0), ["a", "top"]
    other = P.with_theta("b", 0).values  # differs from P, but not on I
    null = knock_down(P, chosen).mixed.values
    two, naive, joint = [], [], []
    for _ in range(400):
        samples = TwoSamples(diamond, rng.multinomial(600, P.values), rng.multinomial(400, other))
        two.append(samples.test(chosen).p_value(samples.n))
        p, q = samples.distributions()
        naive.append(stats.chi2.sf(2 * 600 * kl(p, mix(p, q, chosen)), 2))
        joint.append(
            knock_down(Distribution(diamond, rng.multinomial(800, null)), chosen).p_value(800)
        )
    assert stats.kstest(two, "uniform").pvalue > 0.01
    assert stats.kstest(joint, "uniform").pvalue > 0.01
    assert stats.kstest(naive, "uniform").pvalue < 1e-6
