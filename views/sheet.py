"""A table of quantities: one page of it for the `sheet` component, or all of it for a report."""

from collections.abc import Collection, Mapping
from typing import Any

import pandas as pd

from . import markup
from .hasse import Highlights
from .numerals import number_text, p_value_text
from .theme import DIRECTIONS, QUANTITIES, ROLES

PAGE_ROWS, REPORT_ROWS = 20, 2_000


def page_data(
    title: str,
    frame: pd.DataFrame,
    page: int,
    sort: str | None,
    highlights: Highlights,
    height: int,
    editable: Collection[str] = (),
    digits: int = 3,
    roles: Mapping[int, str] | None = None,
) -> dict[str, Any]:
    """Return the `sheet` component's data for one page, counted from 0, of a sorted table.

    `frame` is indexed as `highlights` are, and its first column holds the labels. `sort` names the
    column that it is sorted by, after + or -. `roles` marks rows with the colour of a direction.
    """
    first = page * PAGE_ROWS
    shown = frame.iloc[first : first + PAGE_ROWS]
    marks = {
        **(roles or {}),
        **{x: role for role in ROLES for x in getattr(highlights, role)},
        highlights.selected: "selected",
    }
    return {
        "title": title,
        "columns": [_heading(name, name in editable) for name in frame],
        "rows": [
            {"label": row[0], "cells": row, "role": marks.get(x)}
            for x, row in zip(shown.index.tolist(), _cells(shown, digits), strict=True)
        ],
        "first": first,
        "total": len(frame),
        "sort": sort,
        "selected": highlights.selected,
        "palette": ROLES | DIRECTIONS,
        "height": height,
    }


def whole_table(title: str, frame: pd.DataFrame, digits: int) -> str:
    """Write the table as HTML for a report, in which nothing turns pages."""
    header = [markup.symbol(name) for name in frame]
    rest = len(frame) - REPORT_ROWS
    more = markup.line(f"The Python below gives {rest:,} more rows.", style="quiet") * (rest > 0)
    return (
        markup.heading(title) + markup.grid(_cells(frame.head(REPORT_ROWS), digits), header) + more
    )


def _cells(frame: pd.DataFrame, digits: int) -> list[list[str]]:
    names = list(frame)
    return [
        [_cell(name, value, digits) for name, value in zip(names, row, strict=True)]
        for row in frame.to_numpy(object).tolist()
    ]


def _heading(name: str, editable: bool) -> dict[str, object]:
    quantity = QUANTITIES[name]
    return {
        "name": name,
        "title": quantity.symbol,
        "help": quantity.meaning,
        "colour": quantity.colour,
        "editable": editable,
    }


def _cell(column: str, value: str | float, digits: int) -> str:
    if isinstance(value, str):
        return value
    floor = 1e-12 if column.startswith("theta") else 1e-24 if column == "gain" else 0.0
    return p_value_text(value) if column.startswith("p_") else number_text(value, digits, floor)
