"""Each layout, as people and their programs save it."""

import csv
import io
import random
from collections import Counter

import numpy as np
import pandas as pd
import pytest
import scipy.io
from scipy import sparse

from engine import Upload, read_patterns

from .helpers import as_counter, read_text

ENGLISH = ["whole milk", "rye bread", "eggs", "green tea", "jam"]
JAPANESE = ["牛乳", "パン", "卵", "お茶", "米"]


@pytest.mark.parametrize(
    ("name", "rows", "items", "distinct"),
    [
        ("T10I4D100K.data", 100_000, 870, 89_135),
        ("bint_fishmovie32_100.mat", 283_041, 160, 147_790),
        ("retina.dat", 283_041, 160, 147_790),
        ("groceries.csv", 9_835, 169, 7_011),
        ("Market_Basket_Optimisation.csv", 7_501, 119, 5_154),
        ("basket_analysis.csv", 999, 16, 920),
        ("house-votes-84.data", 435 - 203, 17, None),
        ("Titanic.csv", 2_201, 6, 32 - 8),
        ("Reinis.csv", 1_841, 6, 64 - 1),
        ("Substance.dat", 2_276, 3, 8),
        ("mushroom.dat", 8_124, 119, 8_124),
        ("Cosmetics.xlsx", 1_000, 14, 384),
    ],
)
def test_public_files(shared, name, rows, items, distinct):
    patterns = read_patterns(shared / "patterns" / name)
    assert (patterns.n_rows, patterns.n_items) == (rows, items)
    assert distinct in (None, patterns.n_distinct)
    assert patterns.n_incomplete == (203 if "votes" in name else 0)
    if name.startswith("T10"):
        assert [(patterns.counts >= k).sum() for k in (10, 2)] == [363, 2_031]
        assert patterns.n_empty == 0
    if rows == 283_041:
        assert (patterns.n_empty, (patterns.counts >= 2).sum()) == (59_463, 7_272)


def sample(names, n):
    first = [[0, 1], [0, 2, 3, 4], [1], [1, 2, 4]]
    rng = random.Random(0)
    more = [rng.sample(range(5), rng.randint(1, 4)) for _ in range(n - 4)]
    return [[names[i] for i in basket] for basket in first + more]


def tally(baskets):
    return Counter(frozenset(map(str, basket)) for basket in baskets)


def lines(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def as_r(frame, separator=","):
    """As write.csv saves it; with spaces, as write.table does."""
    frame = frame.set_axis([str(r + 1) for r in range(len(frame))])
    text = frame.to_csv(quoting=csv.QUOTE_NONNUMERIC, sep=separator)
    return text if separator == "," else text.removeprefix('"" ')


def padded(baskets):
    return pd.DataFrame([basket + [None] * (4 - len(basket)) for basket in baskets])


def listing(cells):
    return pd.DataFrame({"id": range(1, len(cells) + 1), "items": cells})


def long(baskets):
    rows = [(101 + k, item) for k, basket in enumerate(baskets) for item in basket]
    return pd.DataFrame(rows, columns=["order_id", "item"])


def table(baskets, yes=1, no=0):
    names = sorted({item for basket in baskets for item in basket})
    return pd.DataFrame({n: [yes if n in basket else no for basket in baskets] for n in names})


TEXTS = {
    "baskets": lines,
    "baskets by tabs": lambda b: lines(b, "\t"),
    "baskets with ids": lambda b: lines([f"T{k}", *basket] for k, basket in enumerate(b)),
    "baskets in a code fence": lambda b: f"```csv\n{lines(b)}```\n",
    "baskets padded": lambda b: padded(b).to_csv(index=False, header=False),
    "baskets from pandas": lambda b: padded(b).to_csv(),
    "baskets from pandas, no index": lambda b: padded(b).to_csv(index=False),
    "baskets from R": lambda b: as_r(padded(b).add_prefix("V")).replace(',""', ",NA"),
    "baskets after their sizes": lambda b: (
        padded(b).add_prefix("Item ").set_axis(map(len, b)).to_csv(index_label="Item(s)")
    ),
    "list by commas": lambda b: listing([", ".join(x) for x in b]).to_csv(index=False),
    "list by semicolons": lambda b: listing([";".join(x) for x in b]).to_csv(index=False),
    "list from Python": lambda b: listing(b)[["items"]].to_csv(index=False),
    "list from arules": lambda b: as_r(listing([f"{{{','.join(x)}}}" for x in b])[["items"]]),
    "list alone": lambda b: lines([f'"{",".join(x)}"'] for x in b),
    "list counted": lambda b: listing([";".join(x) for x in b])["items"].value_counts().to_csv(),
    "long": lambda b: long(b).to_csv(index=False),
    "long from pandas, shuffled": lambda b: long(b).sample(frac=1, random_state=0).to_csv(),
    "long from R": lambda b: as_r(long(b)),
    "long without a header": lambda b: long(b).to_csv(index=False, header=False),
    "long with quantities": lambda b: long(b).assign(quantity=2).to_csv(index=False),
    "table of 0/1": lambda b: table(b).to_csv(index=False),
    "table from pandas": lambda b: table(b, True, False).to_csv(),
    "table of floats": lambda b: table(b, 1.0, 0.0).to_csv(sep="\t", index=False),
    "table from write.csv": lambda b: as_r(table(b, "TRUE", "FALSE")),
    "table from write.table": lambda b: as_r(table(b), " "),
    "table from Excel": lambda b: (
        "\ufeff" + table(b, "yes", "no").to_csv(index=False, sep=";", lineterminator="\r\n")
    ),
    "table in Japanese": lambda b: table(b, "はい", "いいえ").to_csv(index=False),
    "table of ticks": lambda b: table(b, "x", "").to_csv(index=False),
    "table under a title": lambda b: "Sales in May\n\n" + table(b).to_csv(index=False),
    "table of circles and crosses": lambda b: table(b, "○", "×").to_csv(index=False),
    "table counted": lambda b: table(b).value_counts().to_csv(),
}


@pytest.mark.parametrize("form", TEXTS)
@pytest.mark.parametrize(("names", "n"), [(ENGLISH, 4), (ENGLISH, 400), (JAPANESE, 30)])
def test_text(form, names, n):
    baskets = sample(names, n)
    patterns = read_text(TEXTS[form](baskets))
    assert as_counter(patterns) == tally(baskets)
    assert patterns.reading.layout == form.split()[0]


@pytest.mark.parametrize("n", [4, 400])
def test_numbered_items(n):
    baskets = [sorted(basket) for basket in sample([3, 7, 12, 40, 41], n)]
    for text in (lines(baskets, " "), lines(baskets), padded(baskets).to_csv()):
        assert as_counter(read_text(text)) == tally(baskets)


def test_baskets_padded_on_the_left():
    baskets = sample(ENGLISH, 30)
    text = padded(baskets).iloc[:, ::-1].to_csv(index=False, header=False)
    assert as_counter(read_text(text)) == tally(baskets)


def test_long_format_keeps_product_names_whole():
    baskets = sample(["Milk, whole", "Milk, skim", "tea", "green tea", "Tea, black"], 30)
    patterns = read_text(long(baskets).to_csv(index=False))
    assert (patterns.reading.layout, patterns.n_rows, patterns.n_items) == ("long", 30, 5)


def saved(suffix, save):
    file = io.BytesIO()
    save(file)
    return Upload(f"data{suffix}", file.getvalue())


@pytest.mark.parametrize("n", [4, 60])
@pytest.mark.parametrize("shape", [table, lambda b: table(b, True, False), long, padded])
def test_workbook_parquet_and_frame(shape, n):
    baskets = sample(JAPANESE, n)
    frame = shape(baskets)
    for source in (saved(".xlsx", frame.to_excel), saved(".parquet", frame.to_parquet), frame):
        assert as_counter(read_patterns(source)) == tally(baskets)


def test_real_lists():
    baskets = [*sample(ENGLISH, 10), []]
    for source in (saved(".parquet", listing(baskets).to_parquet), listing([*map(set, baskets)])):
        assert as_counter(read_patterns(source)) == tally(baskets)


def test_frames_of_sparse_and_interval_columns():
    frame = pd.DataFrame({"a": pd.arrays.SparseArray([1, 0, 1]), "b": pd.cut([1, 1, 3], [0, 2, 4])})
    assert as_counter(read_patterns(frame)) == tally([["a"], [], ["a", '"b=(2, 4]"']])


ARRAYS = {
    "npy": lambda x: saved(".npy", lambda file: np.save(file, x)),
    "npy of truths": lambda x: saved(".npy", lambda file: np.save(file, x > 0)),
    "npy of floats": lambda x: saved(".npy", lambda file: np.save(file, x.astype(">f4"))),
    "savetxt": lambda x: saved(".txt", lambda file: np.savetxt(file, x)),
    "mat": lambda x: mat({"rate": 50.0, "spikes": x.astype(float)}),
    "mat, sparse": lambda x: mat({"spikes": sparse.csc_array(x.astype(float))}),
    "mat, sparse logical": lambda x: mat({"spikes": sparse.csc_array(x > 0)}),
    "array": np.asarray,
    "sparse array": sparse.coo_array,
}


def mat(variables):
    return saved(".mat", lambda file: scipy.io.savemat(file, variables, do_compression=True))


@pytest.mark.parametrize("n", [4, 400])
@pytest.mark.parametrize("form", ARRAYS)
def test_arrays(form, n):
    baskets = [*sample([1, 2, 3, 4, 5], n), []]
    assert as_counter(read_patterns(ARRAYS[form](table(baskets).to_numpy()))) == tally(baskets)


def test_a_recording_has_its_neurons_on_the_short_axis():
    baskets = sample([1, 2, 3, 4, 5], 120)
    rows = table(baskets).to_numpy()
    for array in (rows.T, rows.reshape(10, 12, 5).swapaxes(1, 2)):
        assert as_counter(read_patterns(mat({"spikes": array}))) == tally(baskets)


def test_a_large_sparse_matrix_stays_sparse():
    patterns = read_patterns(mat({"x": sparse.eye_array(20_000, dtype=bool, format="csc")}))
    assert (patterns.n_rows, patterns.n_items) == (20_000, 20_000)


def test_stored_zeros_are_absent_items():
    matrix = sparse.csr_array(([1, 0, 1], [0, 1, 1], [0, 2, 3]))
    assert as_counter(read_patterns(matrix)) == tally([[1], [2]])
    assert matrix.nnz == 3


@pytest.mark.parametrize("times", [1, 50])
def test_categories_and_counts(times):
    rows = [("red", "F"), ("dark green", "M"), ("red", "F"), ("blue", "F")] * times
    frame = pd.DataFrame(rows, columns=["colour", "sex"])
    expected = tally([[], ["colour=dark green", "sex=M"], [], ["colour=blue"]] * times)
    for text in (
        frame.to_csv(index=False),
        as_r(frame),
        frame.value_counts().to_csv(),
        frame.groupby(["colour", "sex"]).size().to_csv(),
        as_r(frame.value_counts().rename("Freq").reset_index()),
    ):
        assert as_counter(read_text(text)) == expected


@pytest.mark.parametrize("times", [1, 50])
def test_integer_vectors(times):
    frame = pd.DataFrame([(0, 2, 2), (3, 0, 0), (0, 2, 2), (1, 1, 0)] * times, columns=list("abc"))
    expected = tally([["b=2", "c=2"], ["a=3"], ["b=2", "c=2"], ["a=1", "b=1"]] * times)
    for text in (frame.to_csv(index=False), frame.to_csv(), as_r(frame, " ")):
        assert as_counter(read_text(text)) == expected


WORDS = [
    ("cp932", "牛乳,パン\n" * 60 + "牛乳\n" * 20 + "\n" * 90 + "卵\n" * 6),
    ("cp932", "りんご,バナナ\n納豆\n豆腐,お茶\n" * 20),
    ("cp1252", "aa,bb\nbb\n" * 50_000 + "café,pâté\n"),
    ("cp1252", "Käse,Brötchen\nKäse\nMilch,Brot\n" * 30),
    ("cp1252", "jamón,piña\nleche,azúcar\npan\n" * 30),
    ("cp1252", "pão,açúcar\nleite,maçã\npão\n" * 30),
    ("cp1252", "smör,ägg\nmjölk,bröd\nost\n" * 30),
    ("cp1250", "mléko,chléb\nčaj,máslo,řízek\n" * 30),
    ("cp1251", "чай,сок\nмолоко,хлеб\nчай\n" * 30),
    ("gb18030", "牛奶,面包\n鸡蛋\n" * 30),
    ("cp1252", "café,pâté\ncafé\npâté,café\n"),
    ("cp1252", "€3,Müsli\nMüsli\n€3\n" * 500),
    ("utf-8", "≤5,우유,σ\n≤5\n✅,σ\n"),
]


@pytest.mark.parametrize(("native", "text"), WORDS, ids=range(len(WORDS)))
def test_encodings(native, text):
    expected = tally(filter(None, line.split(",")) for line in text.splitlines())
    for encoding in (native, "utf-8", "utf-8-sig", "utf-16"):
        assert as_counter(read_patterns(Upload("data.csv", text.encode(encoding)))) == expected
