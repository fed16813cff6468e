"""Drawings to and from files and links."""

import base64
import json
import zlib
from dataclasses import asdict, replace
from itertools import pairwise

from ..data.edge_names import are_members, name_ends, name_network
from ..data.graph_text import plain_graph
from ..data.reading import Options
from ..data.source import Upload, load_grid
from ..errors import InputError, TooLargeError
from .drawing import Drawing, Element

FORMAT, VERSION = "posetile-drawing", 1
MAX_BYTES = 20_000_000
MAX_LINK_BYTES = 200_000
TEX_ESCAPES = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    **{
        "\\": r"\textbackslash{}",
        "^": r"\^{}",
        "~": r"\~{}",
        "⊥": r"$\bot$",
        "⊤": r"$\top$",
        "′": "$'$",
    },
    **{"<": "$<$", ">": "$>$", "|": "$|$", "≤": r"$\le$"},
}


def to_json(drawing: Drawing) -> str:
    document = {"format": FORMAT, "version": VERSION, **asdict(drawing)}
    return json.dumps(document, ensure_ascii=False, indent=1)


def from_json(text: str | bytes) -> Drawing:
    try:
        document = json.loads(text)
        if document["format"] != FORMAT:
            raise KeyError(FORMAT)
        if document["version"] != VERSION:
            raise InputError(
                f"This drawing has format version {document['version']}; this Posetile reads"
                f" {VERSION}. Update Posetile."
            )
        elements = tuple(Element(**element) for element in document["elements"])
        edges = tuple((lower, upper) for lower, upper in document["edges"])
        return Drawing(elements, edges, bool(document.get("private"))).checked()
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(
            f"This is not a whole Posetile drawing ({error!r:.80}). Open the JSON file as it was"
            " saved."
        ) from None


def to_link(drawing: Drawing) -> str:
    return (
        base64.urlsafe_b64encode(zlib.compress(to_json(drawing).encode(), 9)).decode().rstrip("=")
    )


def from_link(text: str) -> Drawing:
    try:
        unpacker = zlib.decompressobj()
        content = unpacker.decompress(base64.urlsafe_b64decode(text + "=="), MAX_LINK_BYTES)
    except (ValueError, zlib.error):
        content = b""
    if not unpacker.eof:  # only then has the checksum been checked
        raise InputError("The drawing in this link is damaged. Ask for the link again.")
    return from_json(content)


def open_drawing(upload: Upload) -> Drawing:
    """A saved drawing, a GraphML file, or a table of (lower, upper) rows."""
    if len(upload.content) > MAX_BYTES:
        raise TooLargeError(
            f"A drawing's file has at most {MAX_BYTES:,} bytes. Use a smaller poset."
        )
    suffix = upload.suffix
    if suffix == ".json":
        return from_json(upload.content)
    drawing = (
        _from_graphml(upload.content) if suffix in (".graphml", ".xml") else _from_edge_list(upload)
    )
    return replace(drawing, private=True)


def _from_graphml(content: bytes) -> Drawing:
    """Edges point upwards. A node's `label` and `weight` are used if it has them."""
    import networkx as nx

    try:
        graph = nx.parse_graphml(content)
        weights = [float(data.get("weight", 1)) for data in graph.nodes.values()]
    except Exception as error:  # NetworkX passes on whatever its XML parser and converters raise
        raise InputError(
            f"The file is not readable GraphML ({error!s:.80}). Export it again."
        ) from None
    if not graph.is_directed():
        raise InputError(
            "The GraphML graph is undirected, so it does not say which end is lower. Export it as"
            " directed."
        )
    names = {node: str(data.get("label") or node) for node, data in graph.nodes.items()}
    if len(set(names.values())) < len(names):
        names = {node: str(node) for node in names}
    return Drawing.of(
        [(names[a], names[b]) for a, b in graph.edges()],
        dict(zip(names.values(), weights, strict=True)),
    )


def _from_edge_list(upload: Upload) -> Drawing:
    """Two names a row, or `a < b < c`. A header such as lower,upper ends any title rows."""
    grid = load_grid(upload, Options())
    if len(grid.codes) > 500_000:
        raise TooLargeError("The edge list is too long for a drawing. Use a smaller poset.")
    grid, form = plain_graph(grid)
    rows = [(r + 1, grid.words.take(grid.row(r))) for r in range(len(grid)) if grid.filled[r]]
    rows = [(r, row) for r, row in rows if not "".join(row).startswith(("#", "```", "sep="))]
    start, ends = (0, (0, 1)) if form else _edge_header([row for _, row in rows])
    pairs: list[tuple[str, str]] = []
    for r, row in rows[start:]:
        cells = [cell for cell in row if cell]
        if len(cells) > 2 and set(cells[1::2]) <= {"<", "->"} and len(cells) % 2:
            pairs += zip(cells[:-2:2], cells[2::2], strict=True)
        elif ends:
            lower, upper = (row[j] if j < len(row) else "" for j in ends)
            if not (lower and upper):
                raise InputError(f"Row {r} has only one end of its edge, or none. Fill it in.")
            pairs.append((lower, upper))
        elif len(cells) == 2:
            pairs.append((cells[0], cells[1]))
        else:
            raise InputError(
                f"Row {r} has {len(cells)} cells, but an edge is two names, the lower first."
                " Correct that row, or put the header lower,upper above the edges."
            )
    if not pairs:
        raise InputError("The file lists no edges. Give two names a row, the lower first.")
    return Drawing.of(pairs)


def _edge_header(rows: list[list[str]]) -> tuple[int, tuple[int, int] | None]:
    """The first row of edges and, if a header says so, the columns of the lower and upper ends."""
    for i, row in enumerate(rows[:20]):
        body = rows[i + 1 :]
        numbered = bool(body) and len({cells[0] for cells in body if cells[0].isdigit()}) == len(
            body
        )
        for j, names in enumerate(pairwise(row[:4])):
            if not name_network(*names):
                continue
            # node1,node2 and u,v may be an edge; lower,upper is not.
            doubtful = not all(name.isalpha() and len(name) > 1 for name in names)
            if doubtful and are_members(names, (c for cells in rows[:i] + body for c in cells)):
                continue
            j += numbered and all(len(cells) == len(row) + 1 for cells in body)  # R's row names
            return i + 1, (j, j + 1) if name_ends(*names) else (j + 1, j)
        if numbered and len(row) > 2 and not row[0] and all(row[1:]):  # a data frame's index
            return i + 1, (1, 2)
    return 0, None


def to_dot(drawing: Drawing) -> str:
    number = {name: i for i, name in enumerate(drawing.by_name)}
    lines = [
        "digraph hasse {",
        "  rankdir=BT;",
        "  node [shape=box, style=rounded];",
        "  edge [arrowhead=none];",
    ]
    lines += [
        f"  n{i} [label={json.dumps(name.replace('&', '&amp;'), ensure_ascii=False)}];"
        for name, i in number.items()
    ]
    lines += [f"  n{number[lower]} -> n{number[upper]};" for lower, upper in drawing.edges]
    return "\n".join([*lines, "}", ""])


def to_tikz(drawing: Drawing) -> str:
    number, escapes = (
        {name: i for i, name in enumerate(drawing.by_name)},
        str.maketrans(TEX_ESCAPES),
    )
    lines = [r"\begin{tikzpicture}[x=10cm, y=6cm, every node/.style={draw, rounded corners}]"]
    lines += [
        rf"  \node (n{i}) at ({e.x}, {e.y}) {{{e.name.translate(escapes)}}};"
        for i, e in enumerate(drawing.elements)
    ]
    lines += [
        rf"  \draw (n{number[lower]}) -- (n{number[upper]});" for lower, upper in drawing.edges
    ]
    return "\n".join([*lines, r"\end{tikzpicture}", ""])
