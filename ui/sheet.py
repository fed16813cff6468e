"""A sortable table whose selection is the diagram's."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import pandas as pd

from views.hasse import Highlights
from views.sheet import PAGE_ROWS, page_data, whole_table

from . import record
from .components import Gesture, Handler, mount
from .state import visitor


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
    data = page_data(
        title, frame, view.page, view.sort, highlights, height, editable, digits, roles
    )
    with record.paused():
        mount("sheet", key, data, on_gesture)
    record.shown("text", lambda: whole_table(title, frame, digits))
    return frame
