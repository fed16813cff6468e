"""What the pages about random partitions show, against the paper and exact laws."""

import json
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from engine import ArrayModel, consistency_experiment, sample_partition
from engine.partitions.pitfalls import pinwheel_lower_bound
from engine.partitions.restaurant import Stick
from views.sticks import one_run
from views.sums import sum_run

from .pages import opened, text_of, visitor_of


@pytest.mark.parametrize("seed", range(5))
def test_customers_share_a_table_exactly_when_they_share_a_piece(seed):
    run = one_run(Stick.from_seed(seed, 80, 3.0), 3.0, seed, "infinite", None)
    tables, stick = np.array(run["tables"]), run["stick"]
    pieces = np.searchsorted(stick["edges"], stick["spots"]) - 1
    assert (np.equal.outer(tables, tables) == np.equal.outer(pieces, pieces)).all()
    assert run["tables"] == sample_partition(80, 3.0, "sticks", seed).tolist()
    assert stick["broken"] == [0, *(np.maximum.accumulate(pieces) + 1)]


def test_a_cut_off_stick_is_the_samplers():
    for seed in range(10):
        labels = Stick.from_seed(seed, 30, 3.0).cut_off(4).labels
        assert (labels == sample_partition(30, 3.0, "sticks", seed, pieces=4)).all()


def test_the_shares_that_break_off_are_beta_one_beta():
    shares = np.concatenate([Stick.from_seed(s, 1, 5.0, 1 - 1e-9).shares[:8] for s in range(100)])
    assert stats.kstest(shares, stats.beta(1, 5).cdf).pvalue > 0.01
    assert stats.kstest(shares, stats.beta(1, 4).cdf).pvalue < 0.01


def test_equation_3_1_is_shown_as_a_sum_of_three_tilings():
    record = visitor_of(opened("tilings", {"view": "sum"})).record
    run = json.loads(dict(record.parts)["player"])["run"]
    assert [term["value"] for term in run["terms"]] == ["1/4", "7/48", "5/48"]
    assert (run["total"], run["sign"], run["direct"]) == ("1/2", "=", "1/2")


@pytest.mark.parametrize("rows", [[0, 2], [1, 0, 2], [2, 0]])
def test_every_term_of_a_sum_turns_into_its_result(rows):
    found = consistency_experiment(ArrayModel("process"), (3, 3), rows, [0, 1, 2], 0)
    run = sum_run(found, found.witness)
    changed, direct = found.probabilities_of(found.witness)
    assert found.sources_of(found.witness).probabilities.sum() == changed > direct
    for term in run["terms"][:4]:
        assert np.array(term["labels"])[rows].tolist() == run["target"]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({}, "Each row is a customer"),
        ({"rows": "1 3"}, "this model is not projective"),
        ({"rows": "2 1 3"}, "this model is not exchangeable"),
        ({"view": "reach", "model": "mondrian"}, "A pinwheel is impossible"),
        ({"view": "reach", "model": "tiling"}, "possible, but too rare to see"),
        ({"view": "reach", "model": "tiling", "p": "0"}, "A pinwheel is impossible"),
    ],
    ids=str,
)
def test_pitfalls_opens_on_the_restaurant_and_names_what_fails(settings, words):
    assert words in text_of(opened("pitfalls", settings))


@pytest.mark.parametrize(
    "model",
    [
        ArrayModel("tiling", 3.0),
        ArrayModel("tiling", p=0.0),
        ArrayModel("tiling", p=1.0),
        ArrayModel("mondrian", budget=0.0),
        ArrayModel("mondrian", budget=3.0),
    ],
)
def test_what_is_called_possible_is_what_a_small_array_shows(model):
    seen = model.law(2, 3, np.random.default_rng(0)).partitions
    assert np.array_equal(model.support(2, 3).partitions, seen)


def test_one_way_to_a_pinwheel():
    in_order = Fraction(1, 12) * Fraction(1, 6) * Fraction(1, 2)  # E[s₁s₂s₃] at β = 1
    assert pinwheel_lower_bound(1.0, 0.5) == pytest.approx(in_order**2 * Fraction(625, 331776))


@pytest.mark.parametrize(
    ("page", "settings", "number"),
    [
        ("restaurant", {"n": "3", "beta": "1"}, "= 1.83"),
        ("restaurant", {"view": "breaking", "beta": "3"}, "= 0.25"),
        ("mixture", {"source": "drawn"}, "K = 2"),
        ("tilings", {}, "0.25 + 0.1458 + 0.1042 = 0.5"),
        ("arrays", {"beta": "1"}, "= 0.667"),
        ("pitfalls", {"model": "process"}, "= 0.2972"),
        ("pitfalls", {"view": "pieces"}, "= 0.7361"),
        ("pitfalls", {"view": "reach", "model": "irm"}, r"\frac{25}{751}"),
    ],
    ids=str,
)
def test_each_explanation_is_worked_with_the_pages_numbers(page, settings, number, monkeypatch):
    explained = []
    monkeypatch.setattr("ui.explainer.offer", lambda explain: explained.append(explain()))
    text_of(opened(page, settings))
    assert number in " ".join(step.formula for step in explained[-1].example)
