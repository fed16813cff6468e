"""When rows make baskets, when they are a table, and when the reader asks."""

import numpy as np
import pandas as pd
import pytest

from engine import AmbiguousFileError

from .helpers import as_counter
from .tables import GOODS, answers, read, survey, till

TILLS = {
    "German": lambda k, x: {
        "Bon": k + 500,
        "Datum": "01.03.2024",
        "Ware": x,
        "Menge": k % 3 + x.str.len() % 2 + 1,
    },
    "codes and prices": lambda k, x: {
        "Paragon": "P" + k.astype(str),
        "Kod": x.map(GOODS.index) + 7000,
        "Towar": x,
        "Dział": x.str.len().map({3: "dry", 4: "fresh", 5: "dairy"}),
        "Cena": x.str.len() + 0.99,
    },
    "customers' orders": lambda k, x: {"Kunde": k // 3 + 100, "Beleg": k + 9000, "Ware": x},
    "shops that number from 1": lambda k, x: {
        "Filiale": (k // 40).map("ABC".__getitem__),
        "Bon": k % 40 + 1,
        "Ware": x,
    },
    "a time for each line": lambda k, x: {
        "order_id": k,
        "when": pd.date_range("2024-01-01", periods=len(k), freq="min"),
        "what": x,
    },
}


@pytest.mark.parametrize("kind", TILLS)
def test_a_till_export_under_any_names(kind):
    k, x, baskets = till()
    assert as_counter(read(pd.DataFrame(TILLS[kind](k, x)))) == baskets


def test_a_shuffled_till_is_known_by_its_lack_of_repeats():
    k, x, baskets = till()
    assert (
        as_counter(read(pd.DataFrame({"Bon": k + 1000, "Ware": x}).sample(frac=1, random_state=0)))
        == baskets
    )


@pytest.mark.parametrize("second", ["day", "shop"])
def test_a_second_column_that_parts_the_baskets_is_asked_about(second):
    k, x, baskets = till()
    other = (
        {"day": "2024-05-0" + (k % 4 + 1).astype(str)} if second == "day" else {"shop_id": k % 4}
    )
    frame = pd.DataFrame({"customer": k // 4, **other, "item": x}).sample(frac=1, random_state=0)
    question, (visits, customers) = answers(frame)
    assert (as_counter(visits), customers.n_rows) == (baskets, 30)
    assert "120 baskets" in question
    assert "30 baskets" in question


def test_members_who_come_back_in_a_file_sorted_by_date_are_asked_about():
    k, x, baskets = till()
    frame = pd.DataFrame({"member": k % 30, "day": "2024-05-0" + (k // 30 + 1).astype(str)})
    _, (visits, members) = answers(frame.assign(item=x))
    assert (as_counter(visits), members.n_rows) == (baskets, 30)


@pytest.mark.parametrize("values", [(1, 0), ("ja", "nein"), (3, 0)])
def test_long_format_with_every_pair_and_a_flag(values):
    k, x, baskets = till()
    flags = (
        pd.crosstab(k.rename("order"), x.rename("item")).stack().map({1: values[0], 0: values[1]})
    )
    assert as_counter(read(flags.rename("da").reset_index())) == baskets


def test_repeated_measures_are_no_baskets():
    frame = survey(patient_id=np.arange(300) // 3, visit=["before", "during", "after"] * 100)
    patterns = read(frame)
    assert (patterns.n_rows, set(patterns.variables)) == (300, {"car", "pet", "gym", "visit"})


def test_an_order_that_is_described_in_its_first_row_only():
    k, x, baskets = till()
    first = ~k.duplicated()
    report = pd.DataFrame({"Bon": ("B" + k.astype(str)).where(first), "Ware": x, "Menge": 1})
    assert as_counter(read(report)) == baskets
    paid = ("2024-05-0" + (k % 9 + 1).astype(str)).where(first)
    export = pd.DataFrame({"Name": "#" + (k + 1000).astype(str), "Paid at": paid, "Line": x})
    assert as_counter(read(export.assign(Status=np.where(first, "paid", "")))) == baskets


def test_a_till_export_that_is_sorted_by_its_goods():
    k, x, baskets = till()
    frame = pd.DataFrame({"paragon": "PAR/" + k.astype(str), "towar": x, "ilość": k % 3 + 1})
    assert as_counter(read(frame.sort_values("towar", kind="stable"))) == baskets


def test_shuffled_loans_by_borrowers_names_are_asked_about():
    k, x, baskets = till()
    names = k.map(lambda n: f"{'ABCDEFGHIJKL'[n // 10]}. {'MNOPQRSTUV'[n % 10]}ee")
    _, (loans, rows) = answers(
        pd.DataFrame({"who": names, "what": x}).sample(frac=1, random_state=0)
    )
    assert (as_counter(loans), rows.n_rows) == (baskets, len(k))


def test_answers_to_different_questions_are_not_merged_unasked():
    frame = survey(90, car=lambda rng, n: rng.choice(["old", "new", "none"], n))
    frame = frame.assign(pet=["cat", "dog"] * 45, gym=["often", "rarely", "never"] * 30)
    long = frame.rename_axis(index="respondent_id", columns="question").stack().rename("answer")
    assert "What is one observation?" in answers(long.reset_index())[0]


@pytest.mark.parametrize("seed", range(10))
def test_gaps_in_a_first_column_of_measurements_make_no_baskets(seed):
    rng = np.random.default_rng(seed)
    income = pd.Series(rng.choice(90_000, 100, replace=False) + 10_000).mask(rng.random(100) < 0.3)
    frame = pd.DataFrame({"income": income, "town": rng.choice(GOODS, 100)})
    assert read(frame.assign(age=rng.integers(18, 80, 100)), missing="level").n_rows == 100


def test_dated_rows_with_postcodes_are_a_table():
    rng = np.random.default_rng(0)
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.sort(rng.integers(60, size=300)), "D")
    frame = pd.DataFrame({"date": days, "zip": rng.integers(25, size=300) + 10_100})
    assert read(frame.assign(sex=rng.choice(["F", "M"], 300))).n_rows == 300


def is_right_or_asked(frame, layout, n_rows):
    try:
        readings = [read(frame)]
    except AmbiguousFileError:
        readings = answers(frame)[1]
    return any((p.reading.layout, p.n_rows) == (layout, n_rows) for p in readings)


@pytest.mark.parametrize("seed", range(24))
def test_a_shuffled_till_under_unknown_names_is_never_silently_something_else(seed):
    rng = np.random.default_rng(seed)
    n = [20, 60, 300][seed % 3]
    k, x, _ = till(n, seed)
    ids = [k + 1, 50_000 + 7 * k, "T" + k.astype(str)][seed // 3 % 3]
    more = {"customer": "C" + (k // 2).astype(str), "Tag": "2024-05-0" + (k % 9 + 1).astype(str)}
    frame = pd.DataFrame({"Beleg": ids, "Ware": x, "Preis": x.str.len() + 0.5})
    frame = frame.assign(**{name: column for name, column in more.items() if rng.random() < 0.5})
    assert is_right_or_asked(frame.sample(frac=1, random_state=seed), "long", n)


@pytest.mark.parametrize("seed", range(12))
def test_a_column_named_product_alone_makes_no_baskets(seed):
    rng = np.random.default_rng(seed)
    other = [
        rng.integers(18, 80, 200),
        rng.choice(["F", "M"], 200),
        rng.integers(40, size=200) + 1010,
    ]
    frame = pd.DataFrame({"z": other[seed % 3], "product": rng.choice(GOODS, 200)})
    assert is_right_or_asked(frame.sort_values("z") if seed % 2 else frame, "table", 200)


def test_a_till_that_lists_items_twice_needs_no_question():
    k, x, baskets = till()
    lines = pd.DataFrame({"Bon": k + 500, "Ware": x})
    assert as_counter(read(pd.concat([lines, lines[::7]]).sort_values("Bon"))) == baskets


def test_two_columns_of_names_that_are_sorted_by_the_second_are_asked_about_both_ways():
    k, x, baskets = till()
    names = k.map(lambda n: f"{'ABCDEFGHIJKL'[n // 10]}. {'MNOPQRSTUV'[n % 10]}ee")
    frame = pd.DataFrame({"who": names, "what": x}).sort_values("what")
    assert baskets in map(as_counter, answers(frame)[1])


def test_a_tie_among_sorted_measurements_makes_no_baskets():
    population = np.sort(np.random.default_rng(0).choice(80_000, 300, replace=False) + 400)
    population[7] = population[6]
    frame = pd.DataFrame({"cases": population // 900 + np.arange(300) % 5, "people": population})
    patterns = read(frame)
    assert (patterns.reading.layout, patterns.n_rows) == ("table", 300)
