"""The habits of network tools in text files: % comments, and NetworkX's attributes."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa

from ..english import counted, listed
from ..errors import InputError
from .grid import Grid
from .words import BLANK

KONECT_FORMS = {"sym": "undirected", "asym": "directed", "bip": "two-mode"}
SNAP_FORM = re.compile(r"# (Undirected|Directed) graph\b")
ATTRIBUTE = re.compile(r"['\"]?(\w+)['\"]?:\s+(?:np\.\w+\()?([^\s,})]*)")


def plain_graph(grid: Grid) -> tuple[Grid, str | None]:
    """The grid with each row in its place but without those habits, and the form they imply."""
    if grid.header is not None or not grid.filled.any():
        return grid, None
    grid, form = _without_comments(grid)
    if _has_attributes(grid):
        return _without_attributes(grid), form or "directed"
    return grid, form


def _without_comments(grid: Grid) -> tuple[Grid, str | None]:
    rows = np.flatnonzero(grid.filled)
    opening = " ".join(grid.words.take(grid.row(rows[0]))).strip()
    if snap := SNAP_FORM.match(opening):
        return grid.noting(f"The first comment says “{snap[1]} graph”."), snap[1].lower()
    if not opening.startswith("%"):
        return grid, None
    if opening.lower().startswith("%%matrixmarket"):
        raise InputError(
            "This is a MatrixMarket file, which Posetile does not read. Load it with"
            " scipy.io.mmread, and save it as .npy or CSV."
        )
    firsts = grid.column(0, rows)
    n = int(np.argmin(grid.words.matching("^%")[firsts]))
    konect = re.match(r"% ?(a?sym|bip) ", opening)
    labelled = len(np.unique(firsts)) == len(rows)
    corner = n == 1 and labelled and grid.lengths[rows[0]] == grid.lengths[rows[1]]
    if not n or (corner and not konect):  # a table of percentages may have % in its corner
        return grid, None
    codes = grid.codes.copy()
    codes[: grid.offsets[rows[n]]] = BLANK
    grid = replace(grid, codes=codes).noting(f"Skipped {counted(n, 'line')} of % comments.")
    if konect:
        return grid.noting(f"The first comment says “{konect[1]}”."), KONECT_FORMS[konect[1]]
    return grid, None


def _line(grid: Grid, r: int) -> str:
    """Cells joined again, since a dictionary's own commas and spaces may have split it."""
    return "\t".join(filter(None, grid.words.take(grid.row(r))))


def _has_attributes(grid: Grid) -> bool:
    lines = [_line(grid, r) for r in np.flatnonzero(grid.filled)[:12]]
    lines = [line for line in lines if not line.startswith("#")]
    return bool(lines) and all(re.fullmatch(r"[^{]+\s\{(['\"]?\w.*:.*)?\}", x) for x in lines)


def _without_attributes(grid: Grid) -> Grid:
    """`0 1 {'weight': 4}` becomes 0, 1, 4."""
    texts = np.array(grid.words.texts.to_pylist(), object)
    edges: dict[int, tuple[list[str], str | None]] = {}
    others: dict[str, None] = {}
    for r in np.flatnonzero(grid.filled).tolist():
        line = "\t".join(filter(None, texts[grid.row(r)]))
        if line.startswith("#"):
            continue
        start, _, rest = line.partition("{")
        ends = start.strip().split("\t" if "\t" in start.strip() else None)
        if len(ends) != 2:
            raise InputError(
                f"Row {r + 1:,} does not have two names before its attributes. If names hold"
                " spaces, write the edge list with tabs between them."
            )
        attributes = dict(ATTRIBUTE.findall(rest))
        edges[r] = ends, attributes.pop("weight", None)
        others |= dict.fromkeys(attributes)
    bare = sum(weight is None for _, weight in edges.values())
    weighted = bare < len(edges)
    rows = [[""] for _ in range(len(grid))]
    for r, (ends, weight) in edges.items():
        rows[r] = [*ends, weight or "1"] if weighted else ends
    notes = ["Rows end in NetworkX's attributes" + ("; weight is column 3." if weighted else ".")]
    if weighted and bare:
        notes.append(f"The weight is 1 for {counted(bare, 'edge')} without one.")
    if others:
        notes.append(f"Attributes not used: {listed(list(others))}.")
    return Grid.from_rows([pa.array(rows, pa.list_(pa.string()))]).noting(*grid.notes, *notes)
