"""The search on data as users bring it."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from engine import read_patterns
from engine.information.simulate import simulate_interactions

from .searching import coins, found_sets, search, sets, till_in_shops


def test_copies_of_a_column_are_found_and_hide_no_other_link():
    rng = np.random.default_rng(0)
    frame = coins(rng, 1_000, 6).assign(a=rng.random(1_000) < 0.5)
    assert found_sets(search(frame.assign(b=frame.a))) == sets("a b")
    found = search(frame.assign(b=frame.a, c=frame.a ^ (rng.random(1_000) < 0.2)))
    assert found_sets(found) in (sets("a b", "a c"), sets("a b", "b c"))
    assert "may be the real partner" in found.table.note[1]


def test_a_triple_with_no_pair_inside_it_is_found():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.choice(["left", "right"], (2_000, 9))).add_prefix("x")
    agree = (frame.x0 == frame.x1) ^ (rng.random(2_000) < 0.35)
    frame["x2"] = np.where(agree, "up", "down")
    assert found_sets(search(frame)) == sets("x0 x1 x2")
    assert not len(search(frame, max_order=2))


@pytest.mark.parametrize("level", ["a", "b"])
@pytest.mark.parametrize("items", ["c y", "c x0 y"])
def test_a_link_in_one_level_of_a_category_is_found_even_if_that_is_the_commonest(level, items):
    shares, hits = np.linspace(1.3, 1, 8) / 9.2, 0
    for seed in range(20):
        rng = np.random.default_rng(seed)
        frame = coins(rng, 3_000, 4, 0.4).assign(c=rng.choice(list("abcdefgh"), 3_000, p=shares))
        effect = 1.5 * (frame.x0 - 0.4) if "x0" in items else 0.7
        frame["y"] = rng.random(3_000) < expit(-0.3 + effect * (frame.c == level))
        hits += sets(items) <= found_sets(search(frame))
    assert hits >= 18


def test_a_reversal_by_a_third_item_is_pointed_out():
    theta = {("a",): -2, ("b",): -2, ("c",): -3, ("a", "c"): 3, ("b", "c"): 3, ("a", "b"): -0.6}
    found = search(simulate_interactions([*"abc"], theta, 20_000, np.random.default_rng(0)))
    row = found.table.iloc[-1]
    assert (row["items"], row.note) == (("a", "b"), "reversed in the plain table")
    assert row.low < -0.6 < row.high


def test_a_missing_answer_costs_only_the_tests_that_need_it():
    """Where the common cause b is missing, a and c do go together."""
    rng = np.random.default_rng(0)
    b = rng.random(20_000) < 0.4
    frame = coins(rng, 20_000, 20).assign(
        b=b, **{k: rng.random(20_000) < 0.15 + 0.65 * b for k in "ac"}
    )
    frame = frame.astype(float).mask(rng.random(frame.shape) < 0.15)
    found = search(frame)
    assert read_patterns(frame).n_rows < 600
    assert found_sets(found) == sets("a b", "b c")
    assert found.table.rows.min() >= frame[[*"abc"]].notna().all(axis=1).sum()
    assert found.explain("a", "c").reason == "explained by b"


def test_adjusting_for_the_shop_removes_what_shops_explain_in_either_layout():
    long, wide = till_in_shops(0)
    assert len(search(long)) > 5
    found = [search(frame, adjust="shop") for frame in (long, wide)]
    assert found_sets(found[0]) == found_sets(found[1]) == sets("milk bread")
    assert found[0].table.g[0] == pytest.approx(found[1].table.g[0], rel=1e-3)
    assert "and shop" in found[0].searched
    assert found[0].explain(*search(long).table["items"][1]).reason == "explained by shop"


def test_dummy_columns_are_searched_as_the_categories_that_they_stand_for():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        rng.choice(["red", "green", "blue"], (900, 3)), columns=["hat", "coat", "bag"]
    )
    frame["coat"] = frame.coat.where(rng.random(900) < 0.6, frame.hat)
    found, plain = search(pd.get_dummies(frame)), search(frame)
    assert list(found.table["items"]) == list(plain.table["items"]) == [("hat", "coat")]
    assert found.table.g[0] == pytest.approx(plain.table.g[0], rel=1e-4)


def test_the_order_of_rows_and_columns_changes_no_finding():
    frame = till_in_shops(1)[1]
    first, second = (search(f, adjust="shop").table for f in (frame, frame.iloc[::-1, ::-1]))
    assert list(map(set, first["items"])) == list(map(set, second["items"]))
    assert list(first.g) == pytest.approx(list(second.g), rel=1e-3)


def test_questions_asked_only_of_some_are_searched_and_hide_nothing():
    rng = np.random.default_rng(0)
    smoker, daily = rng.random((2, 2_000)) < [[0.4], [0.5]]
    asked = pd.DataFrame({"daily": daily, "tried": daily ^ (rng.random(2_000) < 0.25)})
    cough = rng.random(2_000) < 0.1 + 0.25 * smoker + 0.3 * (smoker & daily)
    frame = (
        coins(rng, 2_000, 2).assign(smoker=smoker, cough=cough).join(asked[smoker].astype(float))
    )
    assert found_sets(search(frame)) == sets("daily tried", "smoker cough", "daily cough")


def with_two_effects(rng, cause, rate):
    effects = {name: rng.random(len(cause)) < rate for name in "ab"}
    return coins(rng, len(cause), 3).assign(cause=cause, **effects)


@pytest.mark.parametrize("seed", range(3))
def test_a_common_cause_of_any_shape_leaves_no_false_pair(seed):
    rng = np.random.default_rng(seed)
    shop, group, age = rng.integers([[0], [1], [18]], [[60], [6], [90]], (3, 3_000))
    z = rng.normal(size=3_000)
    frames = [
        with_two_effects(rng, [f"shop {k}" for k in shop], np.where(shop % 2, 0.1, 0.7)),
        with_two_effects(rng, group, np.array([0, 0.1, 0.5, 0.8, 0.5, 0.1])[group]),
        with_two_effects(rng, age, expit((age - 65) / 6)),
        pd.DataFrame({"cause": z, **{name: z + rng.normal(size=3_000) for name in "ab"}}),
    ]
    for frame in frames:
        assert found_sets(search(frame)) == sets("cause a", "cause b")


def test_the_level_that_stands_out_among_many_is_named():
    rng = np.random.default_rng(0)
    shop = rng.integers(60, size=3_000)
    frame = pd.DataFrame(
        {"shop": [f"s{k}" for k in shop], "a": rng.random(3_000) < 0.05 + 0.9 * (shop == 41)}
    )
    assert list(search(frame).table.levels) == ["shop=s41, a"]


def test_answers_in_words_are_the_scale_that_they_name():
    rng = np.random.default_rng(0)
    steps = np.digitize(
        rng.normal(size=(300, 4)) + rng.normal(size=(300, 1)) * [1, 1, 0, 0], [-1.2, -0.4, 0.4, 1.2]
    )
    words = np.array(["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"])
    told, numbered = (
        search(pd.DataFrame(cells, columns=[*"abcd"])).table for cells in (words[steps], steps + 1)
    )
    assert list(told["items"]) == [("a", "b")]
    assert (told.theta[0], told.g[0]) == pytest.approx((numbered.theta[0], numbered.g[0]), rel=1e-3)


def test_quantities_that_are_mostly_zero_have_the_odds_ratio_of_their_presence():
    rng = np.random.default_rng(0)
    held = coins(rng, 2_000, 3, 0.2)
    held.loc[:150, ["x0", "x1"]] = True
    assert search(held * rng.geometric(0.4, held.shape)).table.theta[0] == pytest.approx(
        search(held).table.theta[0]
    )
