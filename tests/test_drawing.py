import json
from contextlib import suppress
from itertools import combinations

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError, Upload, element_gains
from engine.drawing.drawing import Drawing, Element, RefusedEdgeError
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
from engine.drawing.history import History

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


def overlapping(drawing):
    return [
        (one.name, other.name)
        for one, other in combinations(drawing.elements, 2)
        if abs(one.x - other.x) < 0.07 and abs(one.y - other.y) < 0.12
    ]


@pytest.mark.parametrize("y", [0, 0.002, 0.05, 0.2, 1])
def test_a_new_bottom_has_a_row_of_its_own(y):
    drawing = Drawing((Element("a", 0.5, y), Element("b", 0.2, 1))).with_bottom()
    assert drawing.by_name["⊥"].y == 0
    assert min(drawing.by_name[name].y for name in "ab") > 0.19
    assert drawing.with_bottom() == drawing


def test_no_edit_puts_an_element_on_another():
    crowded = diamond
    for _ in range(36):
        crowded = crowded.added()
    assert not overlapping(crowded)
    row = Drawing((Element("a", 0.2, 0), Element("b", 0.5, 0), Element("c", 0.5, 0.24)))
    assert not overlapping(row.connected("a", "b"))  # which lifts b
    assert not overlapping(diamond.moved("a", 0.5, 0))  # which ⊥ holds up
    assert not overlapping(diamond.moved("⊤", 0.25, 0))


def test_history_knows_an_element_through_renames_and_their_undoing():
    history = History(diamond)
    history.push(diamond.renamed("a", "x"))
    history.push(history.drawing.renamed("b", "a"))
    assert [history.name_now(name, 0) for name in "ab"] == ["x", "a"]
    history.undo()
    history.undo()
    assert history.drawing == diamond
    assert [history.name_now(name, 2) for name in "xa"] == ["a", "b"]
    history.push(diamond.added())
    history.redo()
    assert history.drawing == diamond.added()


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


def test_a_link_of_version_1_opens_whole():
    drawing = from_link((ROOT / "tests" / "saved" / "link-version-1.txt").read_text())
    weights = {element.name: element.weight for element in drawing.elements}
    assert weights == {"⊥": 10, "a": 77, "b": 20, "⊤": 30, "c": 1}
    assert set(drawing.edges) == {("⊥", "a"), ("⊥", "b"), ("⊥", "c"), ("a", "⊤")}


def test_a_file_cut_anywhere_is_called_cut_off():
    content = to_json(diamond).encode()
    for end in range(1, len(content)):
        with pytest.raises(InputError, match="file is cut off"):
            open_drawing(Upload("drawing.json", content[:end]))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"format"', '"kind"', "not a Posetile drawing"),
        ('"edges"', '"links"', "lacks its version, its elements or its edges"),
        ('"x": 0.25', '"left": 0.25', "Element 2 of the drawing must have a name, x and y"),
        ('"a",\n   "⊤"', '"a"', "Edge 3 of the drawing is not a pair"),
        ('"x": 0.25,', '"x": 0.25', "damaged at line 15"),
    ],
)
def test_a_damaged_file_is_explained(old, new, words):
    with pytest.raises(InputError, match=words):
        from_json(to_json(diamond).replace(old, new))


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


def graphml(keys, first, second):
    nodes = f'<node id="n0">{first}</node><node id="n1">{second}</node>'
    text = (
        f'<graphml xmlns="http://graphml.graphdrawing.org/xmlns">{keys}'
        f'<graph edgedefault="directed">{nodes}<edge source="n0" target="n1"/></graph></graphml>'
    )
    return open_drawing(Upload("g.graphml", text.encode()))


@pytest.mark.parametrize("scope", ['for="node"', 'for="all"', ""])
@pytest.mark.parametrize("missing", ["", '<data key="w"/>', '<data key="w">NaN</data>'])
def test_graphml_default_weights(scope, missing):
    key = f'<key id="w" {scope} attr.name="weight" attr.type="double"><default>5</default></key>'
    assert graphml(key, missing, '<data key="w">0</data>').weights() == [5, 0]


@pytest.mark.parametrize(
    ("kind", "written", "names"),
    [
        ("string", ["∅", "{a}"], ["∅", "{a}"]),
        ("double", ["0", "12"], ["0", "12"]),
        ("string", ["same", "same"], ["n0", "n1"]),
    ],
)
def test_graphml_names_as_igraph_writes_them(kind, written, names):
    key = f'<key id="v_name" for="node" attr.name="name" attr.type="{kind}"/>'
    drawing = graphml(key, *(f'<data key="v_name">{name}</data>' for name in written))
    assert list(drawing.by_name) == names


def test_names_stay_text_in_exports():
    drawing = Drawing.of([('"]; x', r"\input{y}_%")])
    assert r'[label="\"]; x"]' in to_dot(drawing)
    assert r"{\textbackslash{}input\{y\}\_\%}" in to_tikz(drawing)
