"""The search against published values and plain fits, and on data as users bring it."""

import io
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.optimize import brentq, minimize
from scipy.special import expit, logsumexp
from scipy.stats import chi2_contingency

from cli import main
from engine import InputError, find_interactions, fit_loglinear, read_patterns
from engine.compiled import always_compiled
from engine.information.simulate import simulate_interactions
from engine.search import regression
from engine.search.interactions import Search
from engine.search.regression import Regression
from engine.search.sample import Sample
from engine.search.variables import Kind

from .conftest import ROOT
from .helpers import counted_rows, read_text

EXAMPLES = ROOT / "assets" / "examples"


def search(frame, **options):
    return find_interactions(read_patterns(frame), **options)


def found_sets(found):
    return set(map(frozenset, found.table["items"]))


def sets(*texts):
    return {frozenset(text.split()) for text in texts}


def coins(rng, rows, n, rate=0.3):
    return pd.DataFrame(rng.random((rows, n)) < rate).add_prefix("x")


def test_alcohol_cigarettes_and_marijuana_have_their_published_odds_ratios():
    """Agresti, Categorical Data Analysis: conditional and marginal odds ratios, and deviances."""
    table = search(EXAMPLES / "substances.csv").table.set_index("levels")
    table = table.loc[["alcohol, cigarettes", "alcohol, marijuana", "cigarettes, marijuana"]]
    assert list(table.odds_ratio) == pytest.approx([7.8, 19.8, 17.3], abs=0.06)
    assert list(table.plain_odds_ratio) == pytest.approx([17.7, 61.9, 25.1], abs=0.06)
    assert list(table.g) == pytest.approx([187.4, 91.6, 497.0], abs=0.06)
    assert (table.odds_low.iloc[0], table.odds_high.iloc[0]) == pytest.approx((5.5, 11.0), abs=0.06)
    assert table.note.iloc[0] == "stronger in the plain table"


def test_the_expected_count_is_that_of_the_model_without_the_term():
    patterns = read_patterns(EXAMPLES / "substances.csv")
    row = find_interactions(patterns).table.iloc[0]
    cells = fit_loglinear(patterns, "alcohol*(cigarettes + marijuana)").cells()
    both = cells[(cells.cigarettes == "yes") & (cells.marijuana == "yes")]
    assert (row["count"], row.expected) == pytest.approx(
        (both.observed.sum(), both.fitted.sum()), 1e-4
    )


def test_berkeley_is_explained_by_the_department():
    patterns = read_patterns(EXAMPLES / "admissions.csv")
    found = find_interactions(patterns)
    assert found_sets(found) == sets("Gender Dept", "Admit Dept")
    explanation = found.explain("Gender", "Admit")
    assert explanation.reason == "explained by Dept"
    assert list(1 / explanation.steps.odds_ratio[:2]) == pytest.approx([1.84, 0.905], abs=0.005)
    assert not len(find_interactions(patterns, adjust="dept"))


def test_titanic_opens_on_sex_with_survival():
    table = search(EXAMPLES / "titanic.csv").table
    assert table["items"][0] == ("sex", "survived")
    # Every child who died was in third class.
    children = table.set_index("levels").loc["class=3rd, age=child"]
    assert children.theta == np.inf
    assert children.note.endswith("θ is for the rows without survived")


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


def till_in_shops(seed):
    """Items that are independent within each of six shops, but for milk with bread."""
    rng = np.random.default_rng(seed)
    shop, names = rng.integers(6, size=8_000), ["milk", "bread", *(f"item {k}" for k in range(20))]
    held = rng.random((8_000, 22)) < expit(rng.normal(-2, 0.8, (6, 22))[shop])
    held[rng.random(8_000) < 0.04, :2] = True
    basket, item = np.nonzero(held)
    long = pd.DataFrame({"receipt_id": basket, "item": np.array(names)[item], "shop": shop[basket]})
    return long, pd.DataFrame(held, columns=names).assign(shop=[f"shop {k}" for k in shop])[
        held.any(axis=1)
    ]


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


def test_what_could_not_be_tested_is_said():
    assert "No row is empty" in " ".join(search_text("a\nb\nc\na b\nb c\n" * 40).limits)
    assert "fewer than 5 rows: z" in " ".join(search_text("a b\n\na\nb\n" * 20 + "a z\n").limits)
    rng = np.random.default_rng(0)
    picks = "".join(
        " ".join(rng.choice([*"abcdefghij"], 3, replace=False)) + "\n" for _ in range(500)
    )
    found = search_text(picks)
    assert not len(found)
    assert "Every row has 3 items" in " ".join(found.limits)


def search_text(text):
    return find_interactions(read_text(text, "baskets.txt"))


def test_a_stopped_search_says_where_and_goes_on_to_the_same_end():
    patterns = read_patterns(till_in_shops(0)[0])
    whole, parts = find_interactions(patterns), Search(patterns)
    steps = iter(range(30))
    with pytest.raises(StopIteration):
        parts.run(progress=lambda _: next(steps))
    early = parts.result()
    assert "Stopped early" in early.stopped
    assert early.table.equals(find_interactions(patterns, effort=early.effort).table)
    parts.run()
    assert not whole.stopped
    assert list(parts.result().table.g) == list(whole.table.g)


def test_work_follows_the_items_present_and_not_rows_times_items():
    def work(rows):
        rng, items = np.random.default_rng(0), rows // 20
        held = (
            np.ones(4 * rows),
            (np.repeat(np.arange(rows), 4), rng.integers(items, size=4 * rows)),
        )
        run = Search(read_patterns(sparse.csr_array(held, (rows, items)) > 0))
        run.run()
        assert not run.result().stopped
        return run.selection.sample.work

    assert work(32_000) < 10 * work(4_000)  # rows × items grows 64-fold


@settings(max_examples=40)
@given(st.integers(0, 10**6), st.integers(2, 80), st.integers(1, 7))
def test_any_small_table_gives_findings_or_a_clear_error(seed, rows, width):
    rng = np.random.default_rng(seed)
    makers = [
        lambda: rng.random(rows) < rng.random(),
        lambda: rng.integers(0, rng.integers(1, 30), rows),
        lambda: rng.choice([*"uvwxyz"][: rng.integers(1, 7)], rows),
        lambda: rng.normal(size=rows),
    ]
    frame = pd.DataFrame({f"c{k}": makers[rng.integers(4)]() for k in range(width)})
    frame = frame.assign(copy=frame.c0).mask(rng.random((rows, width + 1)) < rng.choice([0, 0.3]))
    try:
        patterns = read_patterns(
            frame,
            layout="table",
            id_columns=[],
            count_column="",
            missing=rng.choice([None, "level"]),
        )
    except InputError:
        return
    with always_compiled():
        found = find_interactions(patterns)
        if len(found.columns) > 1:
            assert found.explain(*list(found.columns)[:2]).reason
    assert (found.table.p_adjusted <= 0.05).all()
    assert (found.table.low <= found.table.high).all()
    assert (found.table["count"] <= found.table.rows).all()


@pytest.mark.parametrize(
    "options",
    [
        {"alpha": 0},
        {"alpha": "5%"},
        {"max_order": 4},
        {"adjust": "nothing"},
        {"size": "yes"},
        {"effort": -1},
    ],
    ids=str,
)
def test_bad_settings_are_refused(options):
    with pytest.raises(InputError):
        search(EXAMPLES / "titanic.csv", **options)


def test_the_command_writes_findings_and_explains_a_pair(capsys):
    assert main(["interactions", str(EXAMPLES / "admissions.csv")]) == 0
    out, err = capsys.readouterr()
    assert list(pd.read_csv(io.StringIO(out))["items"]) == ["Gender + Dept", "Admit + Dept"]
    assert "Searched 3 pairs and 1 triple" in err
    assert (
        main(["interactions", str(EXAMPLES / "admissions.csv"), "--explain", "Admit", "Gender"])
        == 0
    )
    assert "explained by Dept" in capsys.readouterr().err


def test_well_known_findings_in_public_files(shared):
    def top(name):
        return find_interactions(read_patterns(shared / "patterns" / name))

    assert top("LUAD_n12.csv").table["items"][0] == ("KRAS", "EGFR")
    groceries = top("groceries.csv")
    theta = dict(zip(groceries.table["items"], groceries.table.theta, strict=True))
    named = [("UHT-milk", "whole milk"), ("bottled beer", "liquor"), ("flour", "sugar")]
    assert [theta[pair] for pair in named] == pytest.approx([-1.6, 2.2, 1.9], abs=0.15)
    assert groceries.explain("whole milk", "yogurt").reason == "explained by basket size"
    questions = [
        items for items in top("bfi.csv").table["items"] if all(len(name) == 2 for name in items)
    ]
    within_a_trait = [first[0] == second[0] for first, second in questions[:10]]
    assert all(within_a_trait[:5])
    assert sum(within_a_trait) >= 9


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


def test_the_coronary_risk_factors_have_their_textbook_links():
    pairs = ("mental phys", "smoke phys", "smoke protein", "smoke systol", "systol protein")
    assert found_sets(search(EXAMPLES / "coronary.csv")) >= sets(*pairs)


def test_a_search_stopped_at_once_does_not_say_that_there_is_nothing():
    found = search(EXAMPLES / "coronary.csv", effort=1e-9)
    assert found.verdict == "Nothing has been found so far."
    assert found.searched.startswith("Searched in part")
