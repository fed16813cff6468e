"""Matrices and edge lists as other tools write them."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import InputError, Upload, read_matrix
from engine.data.matrix import NO_REVERSE
from engine.data.reading import ReadWarning
from engine.drawing.files import open_drawing
from engine.io.options import FORMS

NAN = np.nan
WEIGHTED = [[0, 4, 5], [0, 0, 3], [0, 0, 0]]
PLAIN = [[0, 1, 1], [0, 0, 1], [0, 0, 0]]
MUTUAL = [[0, 1, 1], [1, 0, 1], [1, 1, 0]]
RATINGS = [[5, 3], [NAN, 4], [2, NAN]]


def read(text, **options):
    return read_matrix(Upload("m.txt", text.encode()), **options)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("0 1 {}\n0 2 {}\n1 2 {}\n", PLAIN),
        ("0 1 {'weight': 4}\n0 2 {'weight': 5}\n1 2 {'weight': 3}\n", WEIGHTED),
        ("a,b,{'weight': 4}\na,c,{'weight': 5}\nb,c,{'weight': 3}\n", WEIGHTED),
        (
            "0 1 {'k': 'r', 'weight': 4}\n0 2 {'weight': 5.0, 'k': 2}\n1 2 {'weight': 3, 'k': 1}\n",
            WEIGHTED,
        ),
        ("Source,Target,Type\n0,1,Undirected\n0,2,Undirected\n1,2,Undirected\n", MUTUAL),
        (
            "Source,Target,Type,Id,Weight\n0,1,Undirected,0,4\n0,2,Directed,1,5\n",
            [[0, 4, 5], [4, 0, 0], [0, 0, 0]],
        ),
        ("source_id,target_id\n0,1\n0,2\n1,2\n", PLAIN),
        ("node1,node2\nx,y\nx,z\ny,z\n", PLAIN),
        ("node1,node2\nnode1,node3\nnode2,node3\n", PLAIN),
        ("n1,n2,weight\nn1,n2,4\nn1,n3,5\nn2,n3,3\n", WEIGHTED),
        (",source,target,weight\n0,0,1,4\n1,0,2,5\n2,1,2,3\n", WEIGHTED),
        ("% sym unweighted\n% 3 3 3\n1 2\n1 3\n2 3\n", MUTUAL),
        ("% bip posweighted\n1 1 5\n1 2 3\n2 2 4\n3 1 2\n", RATINGS),
        ("student,question,score\n1,1,5\n1,2,3\n2,2,4\n3,1,2\n", RATINGS),
        ("userId,movieId,rating,timestamp\n1,1,5,90\n1,2,3,91\n2,2,4,92\n3,1,2,93\n", RATINGS),
        ("rating,movieId,userId\n5,1,1\n3,2,1\n4,2,2\n2,1,3\n", RATINGS),
        ("ANN,BOB\nAnn,Cyd\nBob,Cyd\nCyd,Ann\n", [[0, 1, 1], [0, 0, 1], [1, 0, 0]]),
        ("Ann Bob 4\nBob Cy 3\nBob Di 5\n", [[0, 4, 0, 0], [0, 0, 3, 5], [0] * 4, [0] * 4]),
        ("Ann,Bob\nBob,Cy\nBob,Di\n", [[0, 1, 0, 0], [0, 0, 1, 1], [0] * 4, [0] * 4]),
    ],
)
def test_edges(text, values):
    np.testing.assert_equal(read(text).values, values)


def test_the_form_settles_the_mode():
    np.testing.assert_equal(read("1,1,5\n1,2,3\n2,2,4\n3,1,2\n", form="two-mode").values, RATINGS)
    assert read("boss,aide\n1,2\n1,3\n2,3\n", form="directed").values.tolist() == PLAIN


@pytest.mark.parametrize(
    ("text", "rows", "columns", "values"),
    [
        (
            "land,2001,2002,2005\na,5,2,1\nb,7,1,5\n",
            "a b",
            "2001 2002 2005",
            [[5, 2, 1], [7, 1, 5]],
        ),
        ("year,a,b,c\n2001,5,2,1\n2002,7,1,5\n", "2001 2002", "a b c", [[5, 2, 1], [7, 1, 5]]),
        (";a;b\nr;1,5;0,2\nq;0,1;2,5\ns;1;4\n", "r q s", "a b", [[1.5, 0.2], [0.1, 2.5], [1, 4]]),
        ("name,a,b,c\nr,x,,X\nq,,NA,x\n", "r q", "a b c", [[1, 0, 1], [0, NAN, 1]]),
        (",u,v,w\nr,5,2,1\nq,7,1,5\n", "r q", "u v w", [[5, 2, 1], [7, 1, 5]]),
        ("%,a,b,c\nr,5,2,1\nq,7,1,5\n", "r q", "a b c", [[5, 2, 1], [7, 1, 5]]),
        (
            ",gene1,gene2,gene3\nr,5,2,1\nq,7,1,5\n",
            "r q",
            "gene1 gene2 gene3",
            [[5, 2, 1], [7, 1, 5]],
        ),
    ],
)
def test_tables(text, rows, columns, values):
    matrix = read(text)
    assert (list(matrix.rows), list(matrix.columns)) == (rows.split(), columns.split())
    np.testing.assert_equal(matrix.values, values)


def test_a_stored_index_is_not_data():
    frame = pd.DataFrame(PLAIN, [7, 3, 5], list("abc"))
    matrix = read_matrix(Upload("m.parquet", frame.to_parquet()))
    assert (list(matrix.rows), matrix.values.tolist()) == (["7", "3", "5"], PLAIN)
    edges = pd.DataFrame({"source": [0, 0, 1], "target": [1, 2, 2]}, [7, 3, 5])
    assert read_matrix(Upload("m.parquet", edges.to_parquet())).values.tolist() == PLAIN


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("%%MatrixMarket matrix coordinate integer general\n2 2 9\n2 1 4\n", "could not be read"),
        ("7,9,7\n4,3,4\n8,6,9\n4,5,3\n9,2,7\n2,7,1\n7,9,2\n", "form='matrix'"),
        ("from,to,cost,miles\na,b,1,2\nb,c,3,4\n", "roles={'miles': 'value'}"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        ",source,target\n0,x,y\n1,x,z\n",
        ",first,second\n0,x,y\n1,x,z\n",
        "from to\n1 x y\n2 x z\n",
        "node1,node2\nx,y\nx,z\n",
        "id,parent_id,child_id\n1,y,x\n2,z,x\n",
        "x y {'weight': 4}\nx z {'weight': 2}\n",
    ],
)
def test_drawings(text):
    assert set(open_drawing(Upload("e.csv", text.encode())).edges) == {("x", "y"), ("x", "z")}


def test_numbered_elements_are_not_a_header():
    assert len(open_drawing(Upload("e.csv", b"node1,node2\nnode3,node4\n")).edges) == 2


def test_a_cross_table_loses_its_margins_and_a_frame_keeps_its_index():
    table = pd.crosstab(pd.Series(list("xxyyz")), pd.Series(list("abbcd")), margins=True)
    matrix = read_matrix(Upload("m.csv", table.to_csv().encode()))
    assert matrix.values.tolist() == [[1, 1, 0, 0], [0, 1, 1, 0], [0, 0, 0, 1]]
    assert list(read_matrix(table).rows) == ["x", "y", "z", "All"]


@pytest.mark.parametrize(
    "cells",
    [
        ("1,796.5", "−3.25", "12,000", "7"),
        ("1.796,5", "-3,25", "12.000", "7"),
        ("1 796,5", "−3,25", "12 000", "7"),
        ("$1,796.50", "($3.25)", "$12,000", "$7"),
        ("1.796,5", "3,25-", "12.000", "7"),
    ],
)
def test_numbers_with_marks_for_thousands(cells):
    matrix = read("name;a;b\nx;{};{}\ny;{};{}\n".format(*cells))
    assert matrix.values.tolist() == [[1796.5, -3.25], [12000, 7]]


def test_numbers_that_are_all_in_brackets_are_not_negative():
    assert read("name;a;b\nx;(1);(2)\ny;(2);(3)\n").values.min() >= 0


@pytest.mark.parametrize(
    "text",
    [
        "weight,source,target\n4,ann,bob\n5,ann,cyd\n3,bob,cyd\n",
        "target,weight,source\nbob,4,ann\ncyd,5,ann\ncyd,3,bob\n",
        "source,target,weight\nann,bob,4\nann,cyd,5\nBob.,CYD,3\n",
    ],
)
def test_edges_in_any_order_of_columns_and_letter_case(text):
    assert read(text).values.tolist() == WEIGHTED


def test_nodes_that_differ_in_case_alone_can_be_kept_apart():
    assert len(read("source,target\nann,bob\nAnn,bob\n", match_case=True).rows) == 3


def test_labels_and_remarks_beside_the_numbers():
    matrix = read("a,b,who,c,d,remarks\n1,0,ann,2,0,ok\n0,3,bob,1,0,\n1,1,cyd,0,4,ok\n")
    assert matrix.frame.loc["bob"].to_dict() == {"a": 0, "b": 3, "c": 1, "d": 0}
    assert any(isinstance(note, ReadWarning) and "remarks" in note for note in matrix.notes)


def test_snap_says_whether_its_edges_have_a_direction():
    opening = "# Undirected graph: test.txt\n# Nodes: 3 Edges: 3\n# FromNodeId\tToNodeId\n"
    assert read(opening + "0\t1\n0\t2\n1\t2\n").values.tolist() == MUTUAL
    directed = opening.replace("Undirected", "Directed")
    assert read(directed + "0\t1\n0\t2\n1\t2\n").values.tolist() == PLAIN


def test_lower_and_upper_among_other_numbers_are_no_edges():
    matrix = read("name,mean,lower,upper\nann,5,4,6\nbob,7,6,9\ncyd,3,1,5\n")
    assert matrix.values.tolist() == [[5, 4, 6], [7, 6, 9], [3, 1, 5]]


CELLS = "|0|1|2|7|−2|1,5|1.200,5|1e999|ann|Ann.|bob|source|target|weight|NA|x|%|{}|<|Total"
grids = st.lists(st.lists(st.sampled_from(CELLS.split("|")), max_size=4), max_size=7)


@settings(max_examples=300)
@given(grids, st.sampled_from(";\t "), st.sampled_from([None, *FORMS]))
def test_any_cells_give_a_matrix_and_a_drawing_or_refusals(rows, separator, form):
    upload = Upload("m.txt", "\n".join(map(separator.join, rows)).encode())
    with suppress(InputError):
        matrix = read_matrix(upload, form)
        assert matrix.values.shape == (len(matrix.rows), len(matrix.columns))
    with suppress(InputError):
        drawing = open_drawing(upload)
        assert drawing == drawing.checked()


@pytest.mark.parametrize("form", [None, "edges"])
def test_edges_that_state_no_direction_say_that_none_has_its_reverse(form):
    assert NO_REVERSE in read("Ann Bob 4\nBob Cy 3\nBob Di 5\n", form=form).notes


def test_arrows_and_double_colons():
    arrows = read("ann -> bob\nann -> cyd\nbob -> cyd\n")
    assert (arrows.values.tolist(), NO_REVERSE in arrows.notes) == (PLAIN, False)
    ratings = "1::11::5\n1::12::3\n2::12::4\n3::11::2\n"
    np.testing.assert_equal(read(ratings, form="edges").values, RATINGS)


def test_column_numbers_above_fractions_and_a_closing_line_are_not_data():
    cells = pd.DataFrame(np.random.default_rng(0).normal(size=(9, 4)).round(2))
    assert (read(cells.to_csv(index=False)).values == cells.to_numpy()).all()
    text = cells.add_prefix("s").add_prefix("g", axis=0).to_csv() + "!table_end\n"
    assert (read(text).values == cells.to_numpy()).all()


def test_a_column_that_never_varies_is_not_the_edges_values():
    flows = "year,from,to,tonnes\n2021,a,b,4\n2021,a,c,5\n2021,b,c,3\n"
    assert read(flows).values.tolist() == WEIGHTED


def test_named_ends_keep_their_direction_and_the_first_pair_of_them_counts():
    large = read("target,source\n3000000002,3000000001\n3000000003,3000000002\n").frame
    assert (large.loc["3000000001", "3000000002"], large.loc["3000000002", "3000000001"]) == (1, 0)
    edges = pd.DataFrame({"source": [*"aab"], "target": [*"bcc"], "weight": [4, 5, 3]})
    stored = Upload("e.parquet", edges.set_index("target").to_parquet())
    assert read_matrix(stored).values.tolist() == WEIGHTED
    years = "sender,receiver,weight,from,to\na,b,4,2001,2002\na,c,5,2002,2003\nb,c,3,2001,2004\n"
    assert read(years).values.tolist() == WEIGHTED


def test_title_rows_are_skipped_once_when_a_matrix_is_turned():
    turned = read("t\nu\n1,2\n3,5\n", skip_rows=2, item_axis=0)
    assert turned.values.tolist() == [[1, 3], [2, 5]]
