"""Where a matrix's header is. Its names may be numbers, which a table's seldom are."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import Flags, Floats
from .edge_names import is_header, name_network, name_two_kinds
from .edges import VALUE_NAME
from .grid import Grid
from .numbers import DECIMAL_COMMA, from_decimal_comma
from .options import Options
from .outline import Outline, outline
from .reading import ReadWarning
from .words import Words


def matrix_outline(grid: Grid, options: Options) -> Outline:
    options = replace(options, layout="table")
    guessing = options.header is None and grid.header is None
    if guessing and _blank_corner(grid):
        return _outline(grid, replace(options, header=True))
    shape = _outline(grid, options)
    if guessing and shape.header_row is None:
        rows = shape.first_row + np.flatnonzero(grid.filled[shape.first_row :])[:50]
        if len(rows) > 1 and _names_ends(grid, rows.tolist()):
            return _outline(grid, replace(options, header=True))
        if len(rows) > 1 and _is_scale(grid, rows.tolist()):
            shape = _outline(grid, replace(options, header=True))
            note = ReadWarning(
                "The first row's numbers are taken for names; if they are data, turn the header"
                " off."
            )
            return replace(shape, notes=(*shape.notes, note))
    return shape


def are_years(numbers: Floats) -> bool:
    steps = np.diff(numbers)
    in_order = ((steps > 0).all() or (steps < 0).all()) and (np.abs(steps) <= 25).all()
    return bool(len(numbers) > 1 and in_order and _could_be_years(numbers).all())


def _could_be_years(numbers: Floats) -> Flags:
    flags: Flags = (numbers >= 1500) & (numbers <= 2200) & (numbers % 1 == 0)
    return flags


def _outline(grid: Grid, options: Options) -> Outline:
    """Outline the grid with 1,5 seen as a number, or a row of those would pass for a header."""
    commas = grid.words.matching(f"^({DECIMAL_COMMA.pattern})$") & grid.words.matching(",")
    if not commas.any():
        return outline(grid, options)
    plain = pa.array(
        [str(from_decimal_comma(text)) for text in grid.words.take(np.flatnonzero(commas))],
        pa.large_string(),
    )
    words = Words(pc.replace_with_mask(grid.words.texts, pa.array(commas), plain))
    shape = outline(replace(grid, words=words), options)
    if shape.header_row is None:
        return shape
    header = grid.row(shape.header_row)
    written = dict(zip(words.take(header), grid.words.take(header), strict=True))
    return replace(shape, names=tuple(written.get(name, name) for name in shape.names))


def _blank_corner(grid: Grid) -> bool:
    """A first row that lacks only its first cell, above a column of labels that all differ."""
    rows = np.flatnonzero(grid.filled)
    if len(rows) < 2 or grid.row(rows[0])[0] or not grid.row(rows[0])[1:].all():
        return False
    return len(set(grid.row(rows[0]).tolist())) == grid.lengths[rows[0]] and len(
        pd.unique(grid.column(0, rows))
    ) == len(rows)


def _names_ends(grid: Grid, rows: list[int]) -> bool:
    top, *values = grid.column(2, np.array(rows))
    if VALUE_NAME.fullmatch(grid.words[top]) and np.isfinite(grid.words.numbers[values]).all():
        return True
    names, *below = (grid.words.take(grid.row(r)[:2]) for r in rows)
    known = len(names) == 2 and (name_network(*names) or name_two_kinds(*names))
    return known and is_header(names, (name for row in below for name in row))


def _is_scale(grid: Grid, rows: list[int]) -> bool:
    """A first row of years, or of even steps after a name, above rows that are neither."""
    start = int(np.argmin(np.isnan(grid.words.numbers[grid.row(rows[0])])))
    first, *below = (grid.words.numbers[grid.row(r)[start:]] for r in rows)
    if are_years(first) and _could_be_years(np.concatenate(below)).mean() < 0.5:
        return True
    named = start > 0 and len(first) > 3
    return (named or (are_years(first) and len(first) > 2)) and (
        _even(first) and not any(map(_even, below))
    )


def _even(numbers: Floats) -> bool:
    steps = np.diff(numbers)
    return bool(len(steps) and steps[0] != 0 and np.allclose(steps, steps[0]))
