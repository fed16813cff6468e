"""When a row stands for several observations: counts, shares, weights and cross tables."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from engine import AmbiguousFileError

from .helpers import as_counter, read_text
from .tables import answers, read, survey


@pytest.mark.parametrize("name", ["count", "Anzahl", "ilość", "人数"])
def test_counts_stand_beside_combinations_that_are_listed_once(name):
    counts = survey().value_counts().rename(name).reset_index().sample(frac=1, random_state=0)
    assert as_counter(read(counts)) == as_counter(read(survey()))


def test_a_name_alone_makes_no_counts():
    frame = survey(count=lambda rng, n: rng.integers(1, 9, n))
    question, (yes, no) = answers(frame)
    assert (yes.n_rows, no.n_rows) == (frame["count"].sum(), 300)
    assert f"Yes, {yes.n_rows:,} observations: count_column='count'" in question


def test_wide_rows_differ_anyway_so_they_are_no_evidence_of_counts():
    frame = pd.DataFrame(np.random.default_rng(0).integers(1, 6, (200, 20))).add_prefix("q")
    assert read(frame.rename(columns={"q19": "N"})).n_rows == 200
    assert answers(frame.rename(columns={"q19": "Frequency"}))[1][1].n_rows == 200


@pytest.mark.parametrize("scale", [1, 100])
def test_shares_need_the_number_of_observations(scale):
    frame = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "π": [0.105, 0.395, 0.2, 0.3]})
    _, (shared_out, _) = answers(frame.assign(π=frame["π"] * scale))
    assert sorted(shared_out.counts) == [105, 200, 300, 395]


@pytest.mark.parametrize(("name", "mean"), [("súly", 1), ("pweight", 2500), ("weight", 1.1)])
def test_survey_weights_are_never_items_or_counts_unasked(name, mean):
    weights = np.random.default_rng(0).lognormal(0, 0.5, 300)
    _, (unweighted, measured) = answers(survey(**{name: weights / weights.mean() * mean}))
    assert (unweighted.n_rows, unweighted.variables) == (300, ["car", "pet", "gym"])
    assert name in measured.variables


def test_a_cross_table_with_its_margins():
    people = survey(
        900, pet=lambda rng, n: rng.choice(["cat", "dog", "fish"], n, p=[0.5, 0.3, 0.2])
    )
    people["town"] = np.random.default_rng(1).choice(["Ulm", "Kiel", "Jena", "Bonn"], 900)
    table = pd.crosstab(people.town, people.pet, margins=True, margins_name="Summe").reset_index()
    _, (cross, rows) = answers(table)
    assert as_counter(cross) == as_counter(
        read(people[["town", "pet"]].set_axis(["town", "column"], axis=1))
    )
    assert rows.n_rows == 4


@pytest.mark.parametrize("name", ["n", "Number of patients", "COUNT(*)"])
def test_percentages_beside_counts_are_no_variables(name):
    counts = survey().value_counts().rename(name).reset_index()
    shares = counts[name] / 3
    frame = counts.assign(Prozent=shares.map("{:.1f}%".format), kumuliert=shares.cumsum().round(1))
    assert as_counter(read(frame)) == as_counter(read(survey()))


def test_numbers_beside_all_combinations_of_codes_are_asked_about():
    codes = pd.DataFrame(np.random.default_rng(0).integers(1, 4, (400, 2)), columns=["a", "b"])
    _, (counted, rows) = answers(codes.groupby(["a", "b"]).size().rename("wie oft").reset_index())
    assert (counted.n_rows, rows.n_rows) == (400, 9)
    assert read(codes.groupby(["a", "b"]).size().rename("_freq").reset_index()).n_rows == 400


def test_a_blank_label_of_a_cross_table_repeats_only_if_that_makes_a_new_combination():
    text = "sex,age,yes,no\nm,young,10,20\n{},old,30,40\nf,young,70,80\n{},old,1,2\n"
    full = as_counter(read_text(text.format("m", "f"), layout="cross"))
    assert as_counter(read_text(text.format("", ""), layout="cross")) == full
    assert read_text(text.format("m", "f") + ",,7,8\n", layout="cross").n_incomplete == 15


def test_consecutive_numbers_beside_their_counts_are_asked_about():
    _, (counted, rows) = answers(
        pd.DataFrame({"children": range(5), "families": [40, 31, 52, 9, 3]})
    )
    assert (counted.n_rows, counted.frequencies["children"], rows.n_rows) == (135, 95, 5)


def test_a_factorial_experiment_with_numbered_runs_is_not_taken_for_counts():
    runs = pd.DataFrame(product(range(1, 6), range(1, 21)), columns=["expt", "run"])
    speeds = np.random.default_rng(0).normal(85, 8, 100).round() * 10
    assert answers(runs.assign(speed=speeds))[1][1].n_rows == 100


def test_an_answer_takes_back_a_role_that_raised_the_question():
    frame = survey(q=np.arange(300) % 7 + 0.5)
    with pytest.raises(AmbiguousFileError) as asked:
        read(frame, roles={"q": "count"})
    assert read(frame, **{"roles": {"q": "count"}} | asked.value.answers[1].options).n_rows == 300


def test_counts_of_numbers_under_an_index_without_a_name():
    patterns = read_text(pd.Series([0, 2, 2, 1, 2, 0, 3]).value_counts().to_csv())
    assert (patterns.n_rows, patterns.n_empty) == (7, 2)
