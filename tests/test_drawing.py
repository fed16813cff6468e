import json
from contextlib import suppress

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError, Upload, element_gains
from engine.drawing.drawing import Drawing, RefusedEdgeError
from engine.drawing.files import (
    from_json,
    from_link,
    open_drawing,
    to_dot,
    to_json,
    to_link,
    to_tikz,
)
from engine.drawing.gallery import GALLERY, gallery_drawing

from .conftest import ROOT

diamond = gallery_drawing("diamond")
names = st.sampled_from(["⊥", "a", "b", "c", "d", "⊤"])
edits = st.one_of(
    st.tuples(st.sampled_from(["added", "tidied", "with_bottom"])),
    st.tuples(st.sampled_from(["connected", "disconnected", "renamed"]), names, names),
    st.tuples(st.just("removed"), names),
    st.tuples(st.just("moved"), names, st.floats(), st.floats()),
    st.tuples(st.just("with_weight"), names, st.floats()),
)


@given(st.lists(edits, max_size=25))
def test_any_edits_leave_a_hasse_diagram_that_saves_whole(steps):
    drawing = diamond
    for name, *arguments in steps:
        with suppress(InputError):
            drawing = getattr(drawing, name)(*arguments)
    graph = nx.DiGraph(drawing.edges)
    assert set(nx.transitive_reduction(graph).edges) == set(drawing.edges)
    assert all(drawing.by_name[a].y < drawing.by_name[b].y for a, b in drawing.edges)
    assert from_json(to_json(drawing)) == drawing == from_link(to_link(drawing))


@pytest.mark.parametrize(("edge", "reason"), [(("⊤", "⊥"), "cycle"), (("⊥", "⊤"), "follows from")])
def test_refused_edges_show_their_chain(edge, reason):
    with pytest.raises(RefusedEdgeError, match=reason) as refusal:
        diamond.connected(*edge)
    assert refusal.value.path == ["⊥", "a", "⊤"]


def test_edges_follow_the_order():
    assert set(diamond.connected("a", "b").edges) == {("⊥", "a"), ("a", "b"), ("b", "⊤")}
    assert diamond.removed("a").removed("b").edges == (("⊥", "⊤"),)
    assert diamond.removed("⊥").with_bottom().minimal == ["⊥"]


def test_the_gallery():
    assert all(len(gallery_drawing(name).minimal) == 1 for name in GALLERY if name != "blank")
    assert element_gains(gallery_drawing("example-2").distribution())["(2, 1)"] == pytest.approx(
        0.0531314515
    )


def test_a_file_of_version_1_opens_whole():
    drawing = from_json((ROOT / "tests" / "saved" / "drawing-version-1.json").read_bytes())
    assert drawing.weights() == [10, 40, 20, 30]
    assert drawing.weights("second_weight") == [1, 10, 80, 9]
    assert (len(drawing.edges), drawing.by_name["⊤"].y) == (4, 1)


def test_a_later_version_is_named():
    with pytest.raises(InputError, match="version 2"):
        from_json(to_json(diamond).replace('"version": 1', '"version": 2'))


json_values = st.recursive(
    st.none() | st.floats() | st.integers() | st.text(max_size=2),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
    max_leaves=6,
)


@given(
    st.sampled_from(["name", "x", "weight", "edges", "elements", "version"]),
    json_values,
    st.integers(0, 200),
)
def test_damaged_files_and_links_give_a_drawing_or_a_message(field, value, cut):
    document = json.loads(to_json(diamond))
    (document if field in document else document["elements"][1])[field] = value
    with suppress(InputError):
        drawing = from_json(json.dumps(document))
        assert from_link(to_link(drawing)) == drawing
    with pytest.raises(InputError, match="damaged"):
        from_link(to_link(diamond)[:cut][:-3])


@pytest.mark.parametrize(
    "text",
    [
        "0,a\n0,b\na,1\nb,1\n0,1\n",
        "My poset\n\nUpper;Lower\na;0\nb;0\n\n1;a\n1;b\n",
        "0 < a < 1\n0 < b < 1\n",
        "0 a {}\n0 b {}\na 1 {}\nb 1 {}\n",
    ],
)
def test_edge_lists(text):
    assert set(open_drawing(Upload("edges.txt", text.encode())).edges) == {
        ("0", "a"),
        ("0", "b"),
        ("a", "1"),
        ("b", "1"),
    }


def test_graphml():
    graph = nx.DiGraph([("低", "高")])
    graph.nodes["高"]["weight"] = 3.0
    content = "\n".join(nx.generate_graphml(graph)).encode()
    assert open_drawing(Upload("g.GraphML", content)).weights() == [1, 3]
    for bad in (content.replace(b'"directed"', b'"undirected"'), content[:90]):
        with pytest.raises(InputError, match="GraphML"):
            open_drawing(Upload("g.graphml", bad))


def test_names_stay_text_in_exports():
    drawing = Drawing.of([('"]; x', r"\input{y}_%")])
    assert r'[label="\"]; x"]' in to_dot(drawing)
    assert r"{\textbackslash{}input\{y\}\_\%}" in to_tikz(drawing)
