"""Reads a drawing from GraphML."""

import math
from collections.abc import Mapping
from typing import Any
from xml.etree import ElementTree

from ..errors import InputError
from .drawing import Drawing

NAME_ATTRIBUTES = ("label", "name")  # as Gephi and yEd write it, and as igraph does


def from_graphml(content: bytes) -> Drawing:
    """Read a directed graph whose edges point upwards, with its nodes' names and weights."""
    graph = _graph(content)
    if not graph.is_directed():
        raise InputError(
            "The GraphML graph is undirected, so it does not say which end is lower. Export it as"
            " directed."
        )
    defaults = _given(graph.graph["node_default"])
    nodes = {node: defaults | _given(data) for node, data in graph.nodes.items()}
    names = _names(nodes)
    return Drawing.of(
        [(names[lower], names[upper]) for lower, upper in graph.edges()],
        {names[node]: _weight(names[node], data) for node, data in nodes.items()},
    )


def _graph(content: bytes) -> Any:
    import networkx as nx

    try:
        root = ElementTree.fromstring(content)
        # A key that is for everything is for nodes too, but NetworkX would drop its default.
        for key in root.iterfind("{*}key"):
            if key.get("for", "all") == "all":
                key.set("for", "node")
        if root.tag == "graphml":
            root.set("xmlns", "http://graphml.graphdrawing.org/xmlns")
        return nx.parse_graphml(ElementTree.tostring(root))
    except ElementTree.ParseError as error:
        fault = f"is cut off or damaged at line {error.position[0]:,}"
    except Exception as error:  # NetworkX passes on whatever its converters raise
        fault = f"cannot be read ({error!s:.80})"
    raise InputError(f"The GraphML file {fault}. Export it again.")


def _given(attributes: Mapping[str, object]) -> dict[str, object]:
    """Return the attributes that have a value, by lower-case name. igraph writes NaN for none."""
    return {
        name.lower(): value
        for name, value in attributes.items()
        if value not in (None, "") and not (isinstance(value, float) and math.isnan(value))
    }


def _names(nodes: Mapping[str, Mapping[str, object]]) -> dict[str, str]:
    """Name each node by the first attribute that tells all apart, or else by its id."""
    for start in range(len(NAME_ATTRIBUTES)):
        names = {
            node: _text(next((data[key] for key in NAME_ATTRIBUTES[start:] if key in data), node))
            for node, data in nodes.items()
        }
        if len(set(names.values())) == len(names):
            return names
    return {node: node for node in nodes}


def _text(value: object) -> str:
    """Write a name on one line. igraph writes whole numbers as doubles."""
    whole = isinstance(value, float) and value.is_integer()
    return f"{value:.0f}" if whole else " ".join(str(value).split())


def _weight(name: str, data: Mapping[str, Any]) -> float:
    try:
        return float(data.get("weight", 1))
    except (ValueError, OverflowError):
        raise InputError(
            f"The weight of {name:.40} in the GraphML file is “{data['weight']!s:.40}”. Give a"
            " number."
        ) from None
