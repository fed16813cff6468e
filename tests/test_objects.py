"""Python's own objects go in, wrong arguments are refused, and results show themselves."""

import io

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import engine
from engine import (
    Distribution,
    InputError,
    Poset,
    decompose,
    fit_blocks,
    read_matrix,
    read_patterns,
)
from engine.io.formats.numbers import lone_number

from .conftest import ROOT
from .helpers import DIAMOND, as_counter

BASKETS = [["milk", "bread, sliced"], ["milk"], [], ["bread, sliced", "milk"], ["eggs"]]
COUNTS = {
    frozenset(["milk", '"bread, sliced"']): 2,
    frozenset(["milk"]): 1,
    frozenset(): 1,
    frozenset(["eggs"]): 1,
}
TITANIC = ROOT / "assets" / "examples" / "titanic.csv"


@pytest.mark.parametrize(
    "convert",
    [
        list,
        iter,
        pd.Series,
        lambda rows: [set(row) for row in rows],
        lambda rows: tuple(map(tuple, rows)),
        lambda rows: pd.Series(map(frozenset, rows)).value_counts(),
        lambda rows: pd.Series(map(tuple, rows), index=[*"vwxyz"], name="items"),
    ],
)
def test_baskets_in_any_container(convert):
    assert as_counter(read_patterns(convert(BASKETS))) == COUNTS


def test_rows_of_one_length_are_baskets_or_a_table_as_their_cells_show():
    assert read_patterns([[1, 7], [7, 9], [9, 1]]).reading.layout == "baskets"
    assert read_patterns([[0, 1], [1, 1], [1, 0]]).reading.layout == "table"
    assert read_patterns([[1, 7], [7, 9], [9, 1]], layout="table").n_items == 2


def people():
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "n": rng.integers(3, size=90),
            "town": rng.choice(["x1", "x2", "x3"], 90),
            "pet": rng.random(90) < 0.4,
        }
    )


@pytest.mark.parametrize(
    "convert",
    [
        pd.DataFrame.value_counts,
        lambda frame: frame.groupby(list(frame)).size(),
        lambda frame: frame.to_dict("records"),
        lambda frame: frame.to_dict("list"),
        lambda frame: io.StringIO(frame.to_csv(index=False)),
        lambda frame: io.BytesIO(frame.to_csv(index=False).encode()),
    ],
)
def test_a_table_in_any_container(convert):
    frame = people().rename(columns={"n": "rooms"})
    assert as_counter(read_patterns(convert(frame))) == as_counter(read_patterns(frame))


def test_counts_are_not_confused_with_a_column_named_like_one():
    assert read_patterns(people().value_counts()).n_rows == 90
    assert read_patterns(people().town.value_counts()).n_rows == 90
    with pytest.raises(InputError, match="normalize"):
        read_patterns(people().value_counts(normalize=True))


def test_an_open_workbook_is_known_by_its_name(tmp_path):
    people().to_excel(tmp_path / "people.xlsx", index=False)
    with (tmp_path / "people.xlsx").open("rb") as file:
        assert read_patterns(file, count_column="").n_rows == 90


def test_an_ordered_categorical_keeps_its_order():
    size = pd.Categorical([*"MMMSLS"], [*"SML"], ordered=True)
    frame = pd.DataFrame({"size": size, "age": pd.cut([5, 15, 25, 5, 15, 25], [0, 10, 20, 30])})
    first, second = read_patterns(frame).items
    assert (first.levels, first.ordered, second.levels[0]) == (("S", "M", "L"), True, "(0, 10]")
    assert not read_patterns(frame, categorical=["size"]).items[0].ordered


def test_networkx_graphs_are_matrices_and_posets():
    graph = nx.les_miserables_graph()
    assert (
        read_matrix(graph).frame.loc["Valjean", "Cosette"] == graph["Valjean"]["Cosette"]["weight"]
    )
    assert "Medici" in set(fit_blocks(nx.florentine_families_graph(), sweeps=4).assignments.label)
    assert Poset.from_covers(nx.DiGraph(DIAMOND)).covers == Poset.from_covers(DIAMOND).covers
    with pytest.raises(InputError, match="DiGraph"):
        Poset.from_covers(nx.Graph(DIAMOND))


def test_decompose_needs_no_threshold_and_gives_tuples():
    table = decompose(BASKETS).table
    assert dict(zip(table["pattern"], table["items"], strict=True)) == {
        "⊥": (),
        "{eggs}": ("eggs",),
        "{milk}": ("milk",),
        '{"bread, sliced", milk}': ("bread, sliced", "milk"),
    }


@pytest.mark.parametrize(
    "options",
    [
        {"bins": 3},
        {"bins": {"age": "3"}},
        {"bins": {"age": ["young"]}},
        {"ordered": ["class"]},
        {"ordered": {"class": "abc"}},
        {"categorical": True},
        {"id_columns": 3},
        {"count_column": ["count"]},
        {"skip_rows": "2"},
        {"header": "yes"},
        {"separator": 9},
        {"encoding": 8},
        {"item_axis": "rows"},
        {"columns": 99},
        {"top": "3"},
    ],
    ids=str,
)
def test_a_wrong_argument_is_named(options):
    with pytest.raises(InputError, match=next(iter(options)).removesuffix("s")):
        read_patterns(TITANIC, **options)


@pytest.mark.parametrize("data", [[], ["milk", "eggs"], 7, None, {"a": [1], "b": [1, 2]}])
def test_what_is_no_data_is_refused(data):
    with pytest.raises(InputError):
        read_patterns(data)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0,125", 0.125),
        ("1,5", 1.5),
        ("1,200", 1200),
        ("1.200,5", 1200.5),
        ("1 200", 1200),
        ("−2.5", -2.5),
        ("1.200", 1.2),
    ],
)
def test_a_typed_number(text, value):
    assert lone_number(text) == value


def test_every_result_shows_a_summary_and_a_table_with_names_as_text():
    name = "<b>x</b>"
    frame = pd.DataFrame(
        {name: [0, 0, 1, 1] * 20, "y": [0, 1, 1, 1, 0, 0, 1, 0] * 10, "z": [0, 1] * 40}
    )
    frame["y"] = frame[name] | (np.arange(80) % 5 == 0)
    patterns, poset = read_patterns(frame), Poset.from_covers([("⊥", name)])
    p, found = Distribution(poset, [1, 2]), engine.find_interactions(patterns)
    results = [
        *(
            patterns,
            decompose(patterns),
            found,
            found.explain(name, "z"),
            read_matrix(frame, "matrix"),
        ),
        *(poset, p, engine.knock_down(p, [name]), engine.fit_loglinear(patterns, ".**2")),
        engine.two_samples(patterns, "z", 1),
    ]
    for result in results:
        shown = result._repr_html_()
        assert shown.startswith("<p>")
        assert "<table" in shown
        assert "&lt;b&gt;x" in shown
        assert name not in shown
