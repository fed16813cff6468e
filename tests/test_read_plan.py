"""The data decides how a table is read, in any language; where it cannot, the reader asks."""

import io
from collections import Counter
from itertools import product

import numpy as np
import pandas as pd
import pytest

from engine import AmbiguousFileError, InputError, Upload, read_patterns, read_plan

from .helpers import as_counter, read_text

GOODS = ["Brot", "Milch", "Eier", "Bier", "Saft", "Reis", "Salz", "Tee"]


def read(frame, **options):
    return read_text(frame.to_csv(index=False), **options)


def answers(frame):
    """The question's text, and the patterns that each of its answers gives."""
    with pytest.raises(AmbiguousFileError) as asked:
        read(frame)
    choices = [
        {k: 1000 if v is ... else v for k, v in a.options.items()} for a in asked.value.answers
    ]
    return str(asked.value), [read(frame, **options) for options in choices]


def survey(n=300, seed=0, /, **more):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({name: rng.choice(["yes", "no"], n) for name in ("car", "pet", "gym")})
    return frame.assign(**{k: v(rng, n) if callable(v) else v for k, v in more.items()})


def till(n=120, seed=0):
    rng = np.random.default_rng(seed)
    baskets = [rng.choice(GOODS, rng.integers(1, 5), replace=False).tolist() for _ in range(n)]
    rows = pd.DataFrame(
        [(k, good) for k, b in enumerate(baskets) for good in b], columns=["k", "x"]
    )
    return rows.k, rows.x, Counter(map(frozenset, baskets))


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


def test_blanks_below_a_label_of_a_count_table_repeat_it():
    counts = survey().groupby(["car", "pet", "gym"]).size().rename("n").reset_index()
    for labels in (["car", "pet"], ["car"]):
        counts.loc[counts.duplicated(labels), labels[-1]] = ""
    assert as_counter(read(counts)) == as_counter(read(survey()))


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


def test_a_blank_label_of_a_cross_table_repeats_only_if_that_makes_a_new_combination():
    text = "sex,age,yes,no\nm,young,10,20\n{},old,30,40\nf,young,70,80\n{},old,1,2\n"
    full = as_counter(read_text(text.format("m", "f"), layout="cross"))
    assert as_counter(read_text(text.format("", ""), layout="cross")) == full
    assert read_text(text.format("m", "f") + ",,7,8\n", layout="cross").n_incomplete == 15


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


def test_consecutive_numbers_beside_their_counts_are_asked_about():
    _, (counted, rows) = answers(
        pd.DataFrame({"children": range(5), "families": [40, 31, 52, 9, 3]})
    )
    assert (counted.n_rows, counted.frequencies["children"], rows.n_rows) == (135, 95, 5)


def test_two_columns_of_names_that_are_sorted_by_the_second_are_asked_about_both_ways():
    k, x, baskets = till()
    names = k.map(lambda n: f"{'ABCDEFGHIJKL'[n // 10]}. {'MNOPQRSTUV'[n % 10]}ee")
    frame = pd.DataFrame({"who": names, "what": x}).sort_values("what")
    assert baskets in map(as_counter, answers(frame)[1])


def test_a_factorial_experiment_with_numbered_runs_is_not_taken_for_counts():
    runs = pd.DataFrame(product(range(1, 6), range(1, 21)), columns=["expt", "run"])
    speeds = np.random.default_rng(0).normal(85, 8, 100).round() * 10
    assert answers(runs.assign(speed=speeds))[1][1].n_rows == 100


def test_numbers_with_leading_zeros_are_ids():
    frame = survey(MRN=lambda rng, n: [f"{x:08}" for x in rng.choice(2 * 10**7, n, replace=False)])
    assert read(frame).variables == ["car", "pet", "gym"]


def test_an_answer_takes_back_a_role_that_raised_the_question():
    frame = survey(q=np.arange(300) % 7 + 0.5)
    with pytest.raises(AmbiguousFileError) as asked:
        read(frame, roles={"q": "count"})
    assert read(frame, **{"roles": {"q": "count"}} | asked.value.answers[1].options).n_rows == 300


def test_counts_of_numbers_under_an_index_without_a_name():
    patterns = read_text(pd.Series([0, 2, 2, 1, 2, 0, 3]).value_counts().to_csv())
    assert (patterns.n_rows, patterns.n_empty) == (7, 2)
