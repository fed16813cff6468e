"""The data decides how a table is read, in any language; where it cannot, the reader asks."""

import io
from itertools import product

import numpy as np
import pandas as pd
import pytest

from engine import InputError, Upload, read_patterns, read_plan

from .helpers import as_counter, read_text
from .tables import GOODS, answers, read, survey, till


def side_by_side(k, x):
    return x.set_axis([k, k.groupby(k).cumcount()]).unstack()


ORDINARY_COLUMNS = {
    "n": lambda rng, n: rng.integers(1, 6, n),
    "subject": lambda rng, n: rng.choice(["law", "art", "maths"], n),
    "store_id": lambda rng, n: rng.integers(1, 5, n),
    "product": lambda rng, n: rng.choice(GOODS, n),
    "age": lambda rng, n: np.sort(rng.integers(18, 100, n)),
    "weight": lambda rng, n: rng.normal(72, 13, n).round(1),
    "income": lambda rng, n: rng.lognormal(10, 1, n).round(),
    "year": lambda rng, n: np.sort(rng.integers(1980, 2020, n)),
    "visits": lambda rng, n: rng.negative_binomial(1, 0.25, n),
    "balance": lambda rng, n: rng.integers(-9, 10, n),
    "town": lambda rng, n: np.sort(rng.choice(list("ABCDEFGH"), n)),
    "children": lambda rng, n: rng.choice(["0", "1", "2", "3 or more"], n),
}


@pytest.mark.parametrize("n", [40, 300, 3000])
@pytest.mark.parametrize("seed", range(12))
def test_an_ordinary_survey_is_a_table_with_all_its_rows_and_columns(seed, n):
    rng = np.random.default_rng(seed)
    names = [list(ORDINARY_COLUMNS)[seed], *rng.choice(list(ORDINARY_COLUMNS), seed % 4)]
    frame = survey(n, seed, **{name: ORDINARY_COLUMNS[name] for name in names})
    patterns = read(frame[rng.permutation(frame.columns)])
    assert (patterns.n_rows, set(patterns.variables)) == (n, set(frame))


def test_blanks_below_a_label_of_a_count_table_repeat_it():
    counts = survey().groupby(["car", "pet", "gym"]).size().rename("n").reset_index()
    for labels in (["car", "pet"], ["car"]):
        counts.loc[counts.duplicated(labels), labels[-1]] = ""
    assert as_counter(read(counts)) == as_counter(read(survey()))


@pytest.mark.parametrize(
    ("cells", "role", "kind"),
    [
        (lambda rng, n: [f"{x}%" for x in rng.integers(100, size=n)], "variable", "bins"),
        (
            lambda rng, n: [f"{x:.2f} €".replace(".", ",") for x in 99 * rng.random(n)],
            "variable",
            "bins",
        ),
        (
            lambda rng, n: [f"{x:.2f}" if x > 0.2 else "<0.2" for x in rng.random(n)],
            "variable",
            "bins",
        ),
        (lambda rng, n: rng.choice(["<1", "1", "2", "2+"], n), "variable", "ordered"),
        (lambda rng, n: rng.choice(["+", "−"], n), "variable", "yes/no"),
        (lambda rng, n: rng.choice(["WAHR", "FALSCH"], n), "variable", "yes/no"),
        (lambda rng, n: rng.choice(["x", ""], n), "variable", "ticks"),
        (lambda rng, n: rng.choice(["a, b", "b", "b, c", "a"], n), "variable", "list"),
        (
            lambda rng, n: rng.choice(["Paris, France", "Lyon, France", "Monaco"], n),
            "variable",
            "categories",
        ),
        (lambda rng, n: [f"{d} Mar {y}" for d, y in rng.integers(10, 19, (n, 2))], "unused", ""),
        (lambda rng, n: [f"fine, thanks {i}" * (i % 3 == 0) for i in range(n)], "unused", ""),
        (lambda rng, n: rng.permutation(n) + 1000, "id", ""),
    ],
)
def test_a_columns_role_and_type(cells, role, kind):
    frame = survey(z=cells)
    plan = read_plan(io.StringIO(frame.to_csv(index=False)))
    assert tuple(plan.table.iloc[-1][["column", "role", "type"]]) == ("z", role, kind)
    assert read(frame).n_rows == 300


def test_bounds_are_ordered_and_bins_say_which_end_they_hold():
    frame = survey(
        a=lambda rng, n: rng.choice(["2+", "2", "<1", "1"], n), b=np.arange(300) % 3 + 0.5
    )
    *_, a, b = read(frame).items
    assert (a.levels, b.levels) == (("<1", "1", "2", "2+"), ("≤0.5", ">0.5 and ≤1.5", ">1.5"))


def test_checkboxes_are_items_beside_the_other_answers():
    frame = survey(buys=["tea;jam", "jam", "", "tea"] * 75)
    patterns = read(frame)
    assert (patterns.n_rows, *patterns.frequencies[["tea", "jam"]]) == (300, 150, 150)
    assert "eats: tea" in read(frame.assign(eats=frame.buys)).variables


@pytest.mark.parametrize("code", [-9, -999, 99])
def test_a_code_for_missing_in_several_columns(code):
    frame = pd.DataFrame(np.random.default_rng(0).integers(1, 6, (200, 3)), columns=[*"abc"])
    frame.iloc[:10, 0] = frame.iloc[5:20, 1] = code
    patterns = read(frame)
    assert (patterns.n_rows, patterns.n_incomplete) == (180, 20)
    assert f"{code} in a, b" in " ".join(patterns.describe())
    assert read(frame, missing_values=[]).n_rows == 200


def test_a_high_code_in_one_column_is_asked_about():
    _, (missing, value) = answers(survey(q=[1, 2, 3, 4, 5, 99] * 50))
    assert (missing.n_rows, value.n_rows) == (250, 300)


def test_a_stray_word_is_asked_about():
    _, (missing, categories) = answers(survey(q=["refused", *[1, 2, 3] * 99, 1, 2]))
    assert (missing.n_rows, categories.n_rows, categories.n_items) == (299, 300, 6)


def test_many_blanks_among_amounts_are_asked_about_and_few_are_missing():
    k, x, _ = till()
    amounts = pd.crosstab(k, x).mul(np.arange(120) % 3 + 1, axis=0).replace(0, np.nan)
    assert answers(amounts)[1][0].frequencies.to_dict() == x.value_counts().to_dict()
    scales = pd.DataFrame(np.random.default_rng(0).integers(1, 6, (200, 3)), columns=[*"abc"])
    assert read(scales.mask(np.eye(200, 3, dtype=bool))).n_incomplete == 3


def test_totals_in_any_language():
    k, x, baskets = till()
    pivot = pd.crosstab(k, x, margins=True, margins_name="Gesamtergebnis").replace(0, np.nan)
    assert as_counter(read_text(pivot.to_csv())) == baskets


def test_further_header_rows():
    lines = survey().to_csv(index=False).splitlines()
    text = "\n".join([lines[0], "Ein Auto?,Ein Tier?,Sport?", "F1,F2,F3", *lines[1:]])
    assert as_counter(read_text(text)) == as_counter(read(survey()))


def test_roles_and_types_override_the_plan():
    frame = survey(q=[0, 2, 5] * 100, r=np.arange(300))
    patterns = read(frame, roles={"CAR": "unused", "r": "variable"}, types={"q": "yes/no"})
    assert (patterns.variables, patterns.frequencies["q"]) == (["pet", "gym", "q", "r"], 200)
    with pytest.raises(InputError, match="cannot be the source"):
        read(frame, roles={"q": "source"})


@pytest.mark.parametrize("separator", "\t,")
def test_quotes_inside_a_cell_and_long_cells(separator):
    rows = [['"Big" fries', "cola"], ["cola"], ["cola", '"' + "x" * 200_000 + '"'], ["tea"]]
    patterns = read_patterns(Upload("d.txt", "\n".join(map(separator.join, rows)).encode()))
    assert patterns.variables == ['"Big" fries', "cola", "tea", "x" * 200_000]


@pytest.mark.parametrize("stem", ["Producto ", "Diagnose_", "診断"])
def test_a_header_that_numbers_the_places_of_a_basket_in_any_language(stem):
    k, x, baskets = till()
    wide = side_by_side(k, x).rename(columns=lambda j: f"{stem}{j + 1}")
    assert as_counter(read(wide)) == baskets
    assert as_counter(read(wide.set_axis(wide.index % 7).reset_index(names="Kunde"))) == baskets


def test_a_repeated_heading_that_pandas_numbered_keeps_its_first_column():
    k, x, baskets = till()
    wide = side_by_side(k, x)
    assert (
        as_counter(read(wide.set_axis(["Item", "Item.1", "Item.2", "Item.3"], axis=1))) == baskets
    )


def test_numbered_questions_with_shared_answers_stay_a_table():
    ranks = np.random.default_rng(0).permuted(np.tile(GOODS, (90, 1)), axis=1)[:, :3]
    assert read(pd.DataFrame(ranks, columns=["Q1", "Q2", "Q3"])).variables == ["Q1", "Q2", "Q3"]


def test_checkboxes_that_hold_their_own_words_under_a_second_header_row():
    frame = survey(q=["Email", ""] * 150, r=["", "", "Phone"] * 100)
    lines = frame.to_csv(index=False, header=False)
    patterns = read_text(f"car,pet,gym,Channels,\nResponse,Response,Response,Email,Phone\n{lines}")
    assert (patterns.n_rows, *patterns.frequencies[["Email", "Phone"]]) == (300, 150, 100)


@pytest.mark.parametrize("mark", ["\n", " "])
def test_lists_in_lines_or_between_spaces_beside_other_answers(mark):
    k, x, _ = till(300)
    patterns = read(survey(buys=x.groupby(k).agg(mark.join)))
    assert patterns.frequencies[GOODS].to_dict() == x.value_counts().to_dict()


def test_baskets_after_a_label_and_a_colon():
    k, x, baskets = till()
    lines = (f"Grave {n + 1}: {', '.join(goods)}\n" for n, goods in x.groupby(k))
    assert as_counter(read_text("".join(lines))) == baskets


def test_a_databases_row_count_is_no_basket_and_a_last_name_without_ticks_is_a_row():
    k, x, baskets = till()
    dump = pd.DataFrame({"order_id": k, "item": x}).to_csv(index=False, sep="|")
    assert as_counter(read_text(f"{dump}({len(k)} rows)\n")) == baskets
    ticks = "name,tea,jam\nAnn Lee,x,\nBo Ray,,x\nCy Orr,x,x\nDi Fox,x,\nEd Poe,,\n"
    assert read_text(ticks).n_rows == read_text(ticks + "Source: a survey,,\n").n_rows == 5


def test_job_titles_are_not_split_at_their_spaces():
    parts = product(
        ["", "Senior ", "Junior "], ["Data ", "Sales ", "Web "], ["Lead", "Clerk", "Aide"]
    )
    frame = survey(540, job=[*map("".join, parts)] * 20)
    assert read(frame).variables == ["car", "pet", "gym", "job"]


@pytest.mark.parametrize(
    ("text", "n_rows", "n_items"),
    [
        ("E11: sugar,I10: heart\nI10: heart\nJ45: lung,E11: sugar\nE11: sugar\n", 4, 3),
        ("BRCA1,BRCA2,ATM\nTP53,EGFR,MYC\nTP53\nEGFR,KRAS,TP53\nKRAS,MYC\n", 5, 7),
        ('order_id,products\n1,milk\n1,"big\nbox"\n2,milk\n2,tea\n3,tea\n3,jam\n', 3, 4),
        ("land,lang,ok\nIceland,Icelandic,yes\n" + "US,English,yes\nMX,Spanish,yes\n" * 15, 31, 5),
    ],
)
def test_items_that_resemble_labels_headings_or_lists(text, n_rows, n_items):
    patterns = read_text(text)
    assert (patterns.n_rows, patterns.n_items) == (n_rows, n_items)


def test_numbers_with_leading_zeros_are_ids():
    frame = survey(MRN=lambda rng, n: [f"{x:08}" for x in rng.choice(2 * 10**7, n, replace=False)])
    assert read(frame).variables == ["car", "pet", "gym"]


def test_years_head_a_table_of_other_numbers():
    rates = np.random.default_rng(0).uniform(1, 7, (40, 6)).round(2)
    frame = pd.DataFrame(rates, [f"land {k}" for k in range(40)], range(1960, 1966))
    patterns = read(frame.reset_index(names="country"))
    assert (patterns.n_rows, patterns.variables) == (40, [*map(str, range(1960, 1966))])
