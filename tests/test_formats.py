"""One data set, written in every layout and format, gives the same data."""

import bz2
import gzip
import io
import json
import lzma
import tempfile
import zipfile
from collections import Counter
from pathlib import Path

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import scipy.io
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import AmbiguousFileError, InputError, Upload, read_matrix, read_patterns
from engine.data import limits
from engine.errors import TooLargeError
from engine.io.read import as_matrix

from .helpers import as_counter

ITEMS = ["bread", "eggs", "jam", "milk", "tea"]


def saved(save, **options):
    file = io.BytesIO()
    save(file, **options)
    return file.getvalue()


def zipped(**files):
    def save(file):
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name.replace("_", "."), content)

    return saved(save)


def spss(frame, **options):
    with tempfile.TemporaryDirectory() as folder:
        pyreadstat.write_sav(frame, Path(folder, "data.sav"), **options)
        return Path(folder, "data.sav").read_bytes()


def csv(frame, **options):
    return frame.to_csv(index=False, **options).encode()


def table(baskets):
    return pd.DataFrame({item: [int(item in basket) for basket in baskets] for item in ITEMS})


def long(baskets):
    rows = [(101 + k, item) for k, basket in enumerate(baskets) for item in basket]
    return pd.DataFrame(rows, columns=["order_id", "item"])


LAYOUTS = {
    "table": table,
    "yes and no": lambda b: table(b).replace({1: "yes", 0: "no"}),
    "counts": lambda b: table(b).value_counts().reset_index(),
    "long": long,
    "long with a flag": lambda b: (
        table(b).rename_axis("id").melt(ignore_index=False, var_name="item").reset_index()
    ),
    "list": lambda b: pd.DataFrame({"id": range(len(b)), "items": map(";".join, b)}),
    "padded": lambda b: pd.DataFrame(
        [{f"item{j}": x for j, x in enumerate(row, 1)} for row in b]
    ).fillna(""),
}
QUICK_FORMATS = {
    ".csv": csv,
    ".tsv": lambda frame: frame.to_csv(sep="\t", index=False).encode("utf-16"),
    ".csv.gz": lambda frame: gzip.compress(csv(frame)),
    ".csv.bz2": lambda frame: bz2.compress(csv(frame, sep=";")),
    ".csv.xz": lambda frame: lzma.compress(csv(frame)),
    ".zip": lambda frame: zipped(readme_txt="A note.", data_csv=csv(frame)),
    ".json": lambda frame: frame.to_json(orient="records").encode(),
    ".columns.json": lambda frame: frame.to_json().encode(),
    ".split.json": lambda frame: frame.to_json(orient="split").encode(),
    ".jsonl": lambda frame: frame.to_json(orient="records", lines=True).encode(),
    ".parquet": lambda frame: frame.to_parquet(),
}
SLOW_FORMATS = {  # each is parsed in a process of its own
    ".xlsx": lambda frame: saved(frame.to_excel, index=False),
    ".ods": lambda frame: saved(frame.to_excel, index=False, engine="odf"),
    ".dta": lambda frame: saved(frame.to_stata, write_index=False),
    ".sav": spss,
}
# Every item occurs, and baskets differ in length, or some layouts could not show what they are.
FIRST = [["bread", "eggs", "jam"], ["milk"], ["tea", "bread"], ["milk"]]
baskets = st.lists(st.lists(st.sampled_from(ITEMS), min_size=1, unique=True), max_size=40).map(
    FIRST.__add__
)


def check(rows, layout, ending, write):
    patterns = read_patterns(Upload(f"data{ending}", write(LAYOUTS[layout](rows))))
    assert as_counter(patterns) == Counter(map(frozenset, rows)), (layout, ending)


@settings(max_examples=15, deadline=None)
@given(baskets)
def test_every_layout_in_every_format_gives_the_same_patterns(rows):
    for layout in LAYOUTS:
        for ending, write in QUICK_FORMATS.items():
            check(rows, layout, ending, write)
    for document in (rows, {"baskets": rows}, dict(enumerate(rows))):
        patterns = read_patterns(Upload("b.json", json.dumps(document).encode()))
        assert as_counter(patterns) == Counter(map(frozenset, rows))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("ending", SLOW_FORMATS)
def test_every_layout_in_the_formats_of_other_programs(ending, layout):
    check(FIRST * 3 + [["jam", "tea"]], layout, ending, SLOW_FORMATS[ending])


def test_value_labels_and_declared_missing_values_of_spss():
    frame = pd.DataFrame({"sex": [1, 2, 1, 1], "q": [1, 0, 7, 1]})
    content = spss(
        frame, variable_value_labels={"sex": {1: "man", 2: "woman"}}, missing_ranges={"q": [7]}
    )
    patterns = read_patterns(Upload("d.sav", content))
    assert ([item.name for item in patterns.items], patterns.n_rows) == (["sex=woman", "q"], 3)


def test_a_workbooks_merged_cells_hidden_sheets_and_errors():
    book = openpyxl.Workbook()
    book.active.sheet_state = "hidden"
    for _ in range(50):
        book.active.append(["old", "data"])
    book.active = sheet = book.create_sheet("Now")
    rows = [["Survey"], ["town", "a", "b"], ["Ulm", "x"], [None, "#N/A", "x"], [None, None, "x"]]
    for row in [*rows, ["Kiel", "x", "x"], ["Ulm", "x"]]:
        sheet.append(row)
    sheet.merge_cells("A1:C1")
    sheet.merge_cells("A3:A5")
    patterns = read_patterns(Upload("d.xlsx", saved(book.save)))
    rows = [["a"], ["a"], ["b"], ["town=Kiel", "a", "b"]]
    assert (as_counter(patterns), patterns.n_incomplete) == (Counter(map(frozenset, rows)), 1)


def test_nested_parquet_columns():
    frame = table(FIRST * 9).assign(
        about=[{"car": k % 2 == 0} for k in range(36)], log=[[{"t": k}] for k in range(36)]
    )
    assert read_patterns(Upload("d.parquet", frame.to_parquet())).variables == [*ITEMS, "about.car"]


@pytest.mark.parametrize(
    ("name", "pack"), [("d.gz", gzip.compress), ("d.zip", lambda c: zipped(d=c))]
)
def test_an_archive_is_held_to_the_limit_on_bytes(monkeypatch, name, pack):
    monkeypatch.setitem(limits.LIMITS, "bytes", 100_000)
    with pytest.raises(TooLargeError):
        read_patterns(Upload(name, pack(b"a,b\n" * 50_000)))


def edge_table(graph):
    return nx.to_pandas_edgelist(graph)[["source", "target", "weight"]]


def lines(rows):
    return "\n".join(rows).encode()


NETWORKS = {
    ".gml": lambda g: lines(nx.generate_gml(g)),
    ".graphml": lambda g: lines(nx.generate_graphml(g)),
    ".net": lambda g: lines(nx.generate_pajek(g)),
    ".edgelist": lambda g: lines(nx.generate_edgelist(g)),
    ".csv": lambda g: csv(edge_table(g)),
    ".sorted.parquet": lambda g: edge_table(g).sort_values("weight").to_parquet(),
    ".matrix.csv": lambda g: nx.to_pandas_adjacency(g).to_csv().encode(),
    ".messages.csv": lambda g: csv(
        pd.DataFrame(
            [e for *e, w in g.edges(data="weight") for _ in range(w)], columns=["von", "an"]
        )
    ),
    ".konect": lambda g: (
        b"% asym positive\n% 9 9\n"
        + lines(f"{a} {b}\t1 {10**9 + k}" for a, b, w in g.edges(data="weight") for k in range(w))
    ),
}


@pytest.mark.parametrize("ending", NETWORKS)
def test_a_network_in_every_format(ending):
    graph = nx.DiGraph()
    graph.add_weighted_edges_from(
        (a, b, w) for a, b, w in nx.les_miserables_graph().edges(data="weight")
    )
    frame = read_matrix(Upload(f"g{ending}", NETWORKS[ending](graph))).frame
    assert (frame.loc[list(graph), list(graph)] == nx.to_pandas_adjacency(graph)).all(axis=None)


def test_matrix_market_and_isolated_nodes():
    graph = nx.karate_club_graph()
    graph.add_node(34)
    cells = nx.to_scipy_sparse_array(graph)
    for upload in (
        Upload("g.mtx", saved(lambda file: scipy.io.mmwrite(file, cells, symmetry="symmetric"))),
        Upload("g.gml.gz", gzip.compress(lines(nx.generate_gml(graph)))),
    ):
        assert (read_matrix(upload).values == cells.toarray()).all()
    with pytest.raises(InputError, match="is a network"):
        read_patterns(upload)


def test_an_edge_list_frame_stays_one_when_sorted_and_when_fitted():
    graph = nx.karate_club_graph()
    edges = edge_table(graph).sort_values("weight")
    for matrix in (read_matrix(edges), as_matrix(edges), as_matrix(edges.reset_index(drop=True))):
        assert (matrix.shape, matrix.values.sum()) == ((34, 34), edges.weight.sum())
    assert as_matrix(pd.DataFrame(np.arange(90).reshape(30, 3) % 7)).shape == (30, 3)


def read(text, **options):
    return read_matrix(Upload("m.txt", text.encode()), **options)


def test_repeated_edges_are_counts_and_both_directions_are_one_edge():
    assert read("from,to\na,b\na,b\nb,a\n").values.tolist() == [[0, 2], [1, 0]]
    assert read("from,to\na,b\na,b\nb,a\n", repeated="once").values.tolist() == [[0, 1], [1, 0]]
    assert read("from,to\na,b\na,b\nb,a\n", form="undirected").values[0, 1] == 3
    assert read("from,to\na,b\nb,a\nb,c\n", form="undirected").values[1].tolist() == [1, 0, 1]
    assert read("from,to,weight\na,b,4\nb,a,4\n", form="undirected").values[0, 1] == 4


@pytest.mark.parametrize(
    ("name", "draw", "unlisted"),
    [
        ("count", lambda rng: rng.poisson(3, 600), 0),
        ("Besuche", lambda rng: rng.negative_binomial(1, 0.2, 600), 0),
        ("Urteil", lambda rng: rng.integers(0, 6, 600), np.nan),
        ("Besuche", lambda rng: rng.poisson(3, 600), None),
    ],
)
def test_an_unlisted_pair_is_0_among_counts_and_missing_among_ratings(name, draw, unlisted):
    cells = (
        pd.DataFrame(draw(np.random.default_rng(0)).reshape(30, 20))
        .add_prefix("bee")
        .add_prefix("herb", axis=0)
    )
    pairs = cells.rename_axis(index="Pflanze", columns="Biene").stack().rename(name)
    text = pairs[pairs > 0].to_csv()
    if unlisted is None:
        with pytest.raises(AmbiguousFileError, match="unlisted='zero'"):
            read(text)
    frame = read(text, **{"unlisted": "zero"} if unlisted is None else {}).frame
    np.testing.assert_equal(
        frame.loc[cells.index, cells.columns].to_numpy(), np.where(cells, cells, unlisted or 0)
    )


def test_numbered_rows_and_columns_are_not_data():
    rng = np.random.default_rng(0)
    cells = pd.DataFrame(rng.integers(2, size=(40, 12))).add_prefix("F")
    narrow = cells.set_axis(rng.permutation(40) + 300).rename_axis("Schüler")
    assert read(narrow.to_csv()).shape == (40, 12)
    wide = cells.set_axis(rng.integers(10**7, 10**8, 40)).rename_axis("Matrikel").to_csv()
    with pytest.raises(AmbiguousFileError, match="40 × 12: row_labels=True"):
        read(wide)
    coded = cells.set_axis(rng.permutation(900)[:12] + 100, axis=1).add_prefix("r", axis=0)
    assert read(coded.rename_axis("Ort").to_csv()).shape == (40, 12)


def test_match_case_holds_for_values():
    text = ",a,b\nr,Red,red\nq,blue,red\n"
    assert [len(read(text, match_case=case).levels) for case in (False, True)] == [2, 3]


def test_a_workbook_beside_another_file_in_an_archive():
    frame = table(FIRST)
    upload = Upload("d.zip", zipped(readme_txt="A note.", d_xlsx=SLOW_FORMATS[".xlsx"](frame)))
    assert read_matrix(upload).values.tolist() == frame.to_numpy().tolist()
