"""Drawings to and from files and links."""

import base64
import json
import zlib
from dataclasses import asdict, replace
from itertools import pairwise
from typing import Any

from ..errors import InputError, TooLargeError
from ..io.formats.grid import Grid
from ..io.formats.source import Upload
from ..io.formats.words import BLANK
from ..io.options import Options
from ..io.plan.edge_names import name_ends
from ..io.plan.ends import NAMED, find_ends, require_ends
from ..io.read import patterns_source
from .drawing import Drawing, Element
from .graphml import from_graphml
from .tikz import to_tikz

__all__ = ["from_json", "from_link", "open_drawing", "to_dot", "to_json", "to_link", "to_tikz"]

FORMAT, VERSION = "posetile-drawing", 1
MAX_BYTES = 20_000_000
MAX_LINK_BYTES = 200_000
CHAIN_MARKS = ("<", "->")
NOT_AN_EDGE = (
    "but an edge is two names, the lower first. Correct that row, or put the header lower,upper"
    " above the edges."
)
AS_SAVED = "Correct that, or open the file as it was saved."


def to_json(drawing: Drawing) -> str:
    """Write a drawing's own file."""
    document = {"format": FORMAT, "version": VERSION, **asdict(drawing)}
    return json.dumps(document, ensure_ascii=False, indent=1)


def from_json(text: str | bytes) -> Drawing:
    """Read a drawing's own file."""
    document = _parsed(text)
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(
            "This JSON file is not a Posetile drawing. Open one that Save made, a GraphML file or"
            " an edge list."
        )
    if document.get("version", VERSION) != VERSION:
        raise InputError(
            f"This drawing has format version {document['version']!s:.20}; this Posetile reads"
            f" {VERSION}. Update Posetile."
        )
    elements, edges = document.get("elements"), document.get("edges")
    if not (isinstance(elements, list) and isinstance(edges, list) and "version" in document):
        raise InputError(f"The drawing lacks its version, its elements or its edges. {AS_SAVED}")
    return Drawing(
        tuple(_element(fields, number) for number, fields in enumerate(elements, 1)),
        tuple(_edge(ends, number) for number, ends in enumerate(edges, 1)),
        bool(document.get("private")),
    ).checked()


def _parsed(text: str | bytes) -> object:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        if not error.doc.strip():
            fault = "is empty"
        elif error.doc.lstrip().startswith("{") and error.doc.count("{") > error.doc.count("}"):
            fault = f"is cut off at line {error.lineno:,}"
        else:
            fault = f"is damaged at line {error.lineno:,}, or is not JSON"
    except (ValueError, RecursionError):  # such as a cut in the middle of a character
        fault = "is cut off or damaged"
    raise InputError(f"The drawing's file {fault}. Save or download it again.")


def _element(fields: Any, number: int) -> Element:
    try:
        return Element(**fields)
    except TypeError:
        raise InputError(
            f"Element {number:,} of the drawing must have a name, x and y, and besides them only"
            f" weight and second_weight. {AS_SAVED}"
        ) from None


def _edge(ends: object, number: int) -> tuple[str, str]:
    match ends:
        case [str(lower), str(upper)]:
            return lower, upper
    raise InputError(f"Edge {number:,} of the drawing is not a pair of names. {AS_SAVED}")


def to_link(drawing: Drawing) -> str:
    """Pack a drawing into text for an address: its JSON, compressed, in URL-safe Base64."""
    return (
        base64.urlsafe_b64encode(zlib.compress(to_json(drawing).encode(), 9)).decode().rstrip("=")
    )


def from_link(text: str) -> Drawing:
    """Unpack what `to_link` made. Raise `InputError` if it is damaged."""
    try:
        unpacker = zlib.decompressobj()
        content = unpacker.decompress(base64.urlsafe_b64decode(text + "=="), MAX_LINK_BYTES)
    except (ValueError, zlib.error):
        content = b""
    if not unpacker.eof:  # only then has the checksum been checked
        raise InputError("The drawing in this link is damaged. Ask for the link again.")
    return from_json(content)


def open_drawing(upload: Upload) -> Drawing:
    """Read a saved drawing, a GraphML file, or a table of (lower, upper) rows."""
    if len(upload.content) > MAX_BYTES:
        raise TooLargeError(
            f"A drawing's file has at most {MAX_BYTES:,} bytes. Use a smaller poset."
        )
    suffix = upload.suffix
    if suffix == ".json":
        return from_json(upload.content)
    drawing = (
        from_graphml(upload.content) if suffix in (".graphml", ".xml") else _from_edge_list(upload)
    )
    return replace(drawing, private=True)


def _from_edge_list(upload: Upload) -> Drawing:
    """Read two names a row, the lower first unless a header says otherwise, or `a < b < c`."""
    grid = patterns_source(upload, Options())
    if len(grid.codes) > 500_000:
        raise TooLargeError("The edge list is too long for a drawing. Use a smaller poset.")
    if grid.words.among(CHAIN_MARKS).any():
        return Drawing.of(_chains(grid))
    plan = find_ends(grid, Options(form="directed"))
    sure = plan.having("source")[0].evidence == NAMED or plan.having("unused") or grid.header
    if plan.outline.headed and not sure:
        # Few elements recur in a small poset, so only its words can mark a header.
        header_row = plan.outline.first_row - 1
        plan = find_ends(grid, Options(form="directed", header=False, skip_rows=header_row))
    for column in plan.having("") if not (plan.outline.headed or grid.form) else ():
        column.refuse(column.distinct != BLANK, NOT_AN_EDGE)
    (lower,), (upper,) = plan.having("source"), plan.having("target")
    if plan.outline.headed and name_ends(upper.name, lower.name):
        lower, upper = upper, lower
    require_ends(lower, upper)
    return Drawing.of([*zip(*map(grid.words.take, (lower.cells, upper.cells)), strict=True)])


def _chains(grid: Grid) -> list[tuple[str, str]]:
    pairs: list[tuple[str, str]] = []
    for r in range(len(grid)):
        cells = [cell for cell in grid.words.take(grid.row(r)) if cell]
        if not cells or cells[0].startswith(("#", "```")):
            continue
        if len(cells) != 2 and not (len(cells) % 2 and {*cells[1::2]} <= {*CHAIN_MARKS}):
            raise InputError(f"Row {r + 1} is neither two names nor a chain such as a < b < c.")
        pairs += pairwise(cells[::2] if len(cells) > 2 else cells)
    return pairs


def to_dot(drawing: Drawing) -> str:
    """Write a drawing in Graphviz's DOT language."""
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
