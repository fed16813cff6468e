"""A sortable table whose selection is the diagram's."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import pandas as pd

from views import markup
from views.hasse import Highlights
from views.numerals import number_text, p_value_text
from views.theme import DIRECTIONS, QUANTITIES, ROLES

from . import record
from .components import Gesture, Handler, mount
from .state import visitor

PAGE_ROWS, REPORT_ROWS = 20, 2_000


@dataclass
class SheetView:
    """How a visitor has sorted a table, and which page of it is shown."""

    sort: str | None = None  # a column's name, after + or -
    page: int = 0
    selected: int | None = None  # the row whose page was last turned to


def sheet(
    key: str,
    title: str,
    frame: pd.DataFrame,
    highlights: Highlights,
    handle: Handler,
    height: int,
    editable: Collection[str] = (),
    digits: int = 3,
    roles: Mapping[int, str] | None = None,
) -> pd.DataFrame:
    """Show a table, and return it in the order shown.

    `frame` is indexed as `highlights` are, and its first column holds the labels. `roles` marks
    rows with the colour of a direction.
    """
    view = visitor().sheets.setdefault(key, SheetView())

    def on_gesture(gesture: Gesture) -> None:
        if gesture["type"] == "sort":
            cycle = [f"-{gesture['column']}", f"+{gesture['column']}", None]
            view.sort = cycle[cycle.index(view.sort) + 1] if view.sort in cycle[:2] else cycle[0]
            view.page = 0
        elif gesture["type"] == "turn":
            view.page += int(gesture["by"])
        else:
            handle(gesture)

    if view.sort and view.sort[1:] in frame:
        frame = frame.sort_values(view.sort[1:], ascending=view.sort[0] == "+", kind="stable")
    if highlights.selected != view.selected and highlights.selected in frame.index:
        view.page = frame.index.get_loc(highlights.selected) // PAGE_ROWS
    view.selected = highlights.selected
    view.page = min(max(view.page, 0), max(len(frame) - 1, 0) // PAGE_ROWS)
    first = view.page * PAGE_ROWS
    page = frame.iloc[first : first + PAGE_ROWS]

    marks = {
        **(roles or {}),
        **{x: role for role in ROLES for x in getattr(highlights, role)},
        highlights.selected: "selected",
    }
    cells = _cells(page, digits)
    data = {
        "title": title,
        "columns": [_heading(name, name in editable) for name in frame],
        "rows": [
            {"label": row[0], "cells": row, "role": marks.get(x)}
            for x, row in zip(page.index.tolist(), cells, strict=True)
        ],
        "first": first,
        "total": len(frame),
        "sort": view.sort,
        "selected": highlights.selected,
        "palette": ROLES | DIRECTIONS,
        "height": height,
    }
    with record.paused():
        mount("sheet", key, data, on_gesture)
    record.shown("text", lambda: _whole(title, frame, digits))
    return frame


def _whole(title: str, frame: pd.DataFrame, digits: int) -> str:
    """For a report, in which nothing turns pages."""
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
