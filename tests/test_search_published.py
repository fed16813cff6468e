"""The search against published values and well-known findings."""

import numpy as np
import pytest

from engine import find_interactions, fit_loglinear, read_patterns

from .searching import EXAMPLES, found_sets, search, sets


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
    assert found_sets(found) == sets("Gender Dept", "Admit Dept", "Admit Gender Dept")
    # Department A alone favoured women: with no three-way term the deviance is 20.2 on 5 df.
    triple = found.table.iloc[2]
    assert (triple.g, triple.df) == (pytest.approx(20.2, abs=0.01), 5)
    assert triple.levels == "Admit=Admitted, Gender=Female, Dept=A"
    explanation = found.explain("Gender", "Admit")
    assert explanation.reason == "explained by Dept; but their link depends on Dept"
    assert list(1 / explanation.steps.odds_ratio[:2]) == pytest.approx([1.84, 0.905], abs=0.005)
    assert not len(find_interactions(patterns, adjust="dept"))


def test_titanic_opens_on_sex_with_survival():
    table = search(EXAMPLES / "titanic.csv").table
    assert table["items"][0] == ("sex", "survived")
    # Every child who died was in third class.
    children = table.set_index("levels").loc["class=3rd, age=child"]
    assert children.theta == np.inf
    assert children.note.endswith("θ is for the rows without survived")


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


def test_the_coronary_risk_factors_have_their_textbook_links():
    pairs = ("mental phys", "smoke phys", "smoke protein", "smoke systol", "systol protein")
    assert found_sets(search(EXAMPLES / "coronary.csv")) >= sets(*pairs)
