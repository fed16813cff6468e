"""From a file to patterns."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from ..english import listed
from .baskets import basket_records, list_records, long_records
from .grid import Grid
from .objects import grid_and_options
from .options import Options, options_from
from .outline import outline
from .patterns import Patterns
from .roles import assign_roles
from .table import read_table
from .variables import table_records

RECORDS = {"list": list_records, "long": long_records, "table": table_records}


def read_patterns(
    path: Any, columns: Iterable[object] | None = None, top: int | None = None, **options: Any
) -> Patterns:
    """Read rows of data as counted patterns, recognising the layout.

    Args:
        path: a file's path, an open file, a data frame, an array, a list of baskets, a Series of
            lists, or the result of `value_counts()`.
        columns: the columns or items to keep.
        top: how many of the most frequent items to keep.
        **options: overrides such as `layout` or `bins`, which docs/files.md lists.

    Returns:
        The patterns. Their `describe()` says what was assumed.

    Example:
        >>> from posetile.engine import read_patterns
        >>> read_patterns([["milk", "bread"], ["milk"], ["bread", "milk"]])
        Patterns(3 rows, 2 items, 2 distinct)
    """
    patterns = interpret(*grid_and_options(path, options_from(options)))
    if columns is not None:
        patterns = patterns.select(columns)
    return patterns if top is None else patterns.top(top)


def as_patterns(data: Any) -> Patterns:
    """Return patterns as they are, and read anything else with the default options."""
    return data if isinstance(data, Patterns) else read_patterns(data)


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
