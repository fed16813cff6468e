"""From a file to patterns."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from .baskets import basket_records, list_records, long_records
from .grid import Grid
from .outline import outline
from .patterns import Patterns
from .reading import Options, listed, options_from
from .roles import assign_roles
from .source import Source, load_grid
from .table import read_table
from .variables import table_records

RECORDS = {"list": list_records, "long": long_records, "table": table_records}


def read_patterns(
    path: Source, columns: Iterable[object] | None = None, top: int | None = None, **options: Any
) -> Patterns:
    """Read a file, data frame or array. Its layout is recognised; `Options` lists the overrides.

    `columns` keeps the named columns or items, and `top` the most frequent items of those. Rows
    with a missing value in what is kept are left out. `describe()` says what was done.
    """
    choices = options_from(options)
    patterns = interpret(load_grid(path, choices), choices)
    if columns is not None:
        patterns = patterns.select(columns)
    return patterns if top is None else patterns.top(top)


def interpret(grid: Grid, options: Options) -> Patterns:
    shape = outline(grid, options)
    notes = grid.notes + shape.notes
    if shape.baskets:
        records, reading = basket_records(grid, shape, options)
    else:
        table = read_table(grid, shape)
        reading = assign_roles(table, options)
        records, more = RECORDS[reading.layout](table, reading, options)
        notes += (*table.notes, *more)

    # A column of occasional remarks would take nearly every row with it.
    n_missing: Any = (
        np.bincount(records.values.indices, minlength=records.values.shape[1])
        if records.incomplete
        else []
    )
    patchy = [
        name
        for name, n in zip(records.incomplete, n_missing[len(records.items) :], strict=True)
        if 2 * n > len(records.counts)
    ]
    variables = {item.variable for item in records.items}
    if not variables & set(patchy) or variables <= set(patchy):
        return Patterns.of(records, replace(reading, notes=notes + reading.notes))
    notes += (
        f"Left out of posets and tables unless chosen, being mostly missing: {listed(patchy)}.",
    )
    rest = Patterns.of(records, replace(reading, notes=notes)).select(variables - set(patchy))
    return replace(rest, set_aside=tuple(patchy))
