"""The points to cluster: columns of a file, or those that the visitor clicks."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from engine import InputError
from engine.english import counted
from engine.io.options import ROLES_OF
from engine.mixture.points import MAX_COLUMNS
from engine.mixture.reading import build_points, known_groups, plan_points, points_source
from views.scatter import Plane

from .. import controls, settings
from ..components import Gesture
from ..data.reading import ReadingControls, file_panel, panel_body
from ..data.sources import Dataset, choose_dataset, chosen_name
from ..state import remembered
from .examples import DRAWN, EXAMPLES

POINTS, COLUMNS, ACROSS, UP = "mixture.points", "mixture.columns", "mixture.x", "mixture.y"
SIDE = 100  # clicked points have whole coordinates up to this, which keeps links short
MOST_CLICKED = 300
FIRST_CLICKED = [[22, 30], [28, 38], [25, 22], [33, 29], [18, 37], [29, 31]]
FIRST_CLICKED += [[70, 68], [76, 75], [79, 64], [66, 76], [73, 60], [74, 69]]


@dataclass(frozen=True)
class LoadedPoints:
    """The columns to cluster, where they are plotted, and the Python that gives them.

    `identity` changes whenever the columns do, and `groups` is a column such as a species.
    """

    frame: pd.DataFrame
    plane: Plane
    identity: object
    code: str
    credit: str = ""
    groups: pd.Series | None = None
    n_columns: int = 2  # of numbers in the file, chosen or not
    clicked: bool = False


def load_points() -> LoadedPoints:
    """Show the data menu and the choice of columns, and return the points. Call it in a toolbar."""
    dataset = choose_dataset("mixture", EXAMPLES, "penguins")
    return _clicked() if chosen_name("mixture") == DRAWN else _from_file(dataset)


def _from_file(dataset: Dataset) -> LoadedPoints:
    settings.keep_for_each("mixture.file", chosen_name("mixture"), COLUMNS, ACROSS, UP)
    reading = ReadingControls("mixture", dataset)
    read = reading.read(points_source, plan_points, build_points)
    if dataset.own:
        with controls.panel("How it was read", "rule") as is_open, panel_body():
            if is_open:
                file_panel(reading, read, ROLES_OF["matrix"], _describe)
    frame = reading.outcome(read)
    with controls.panel("Columns", "view_column"):
        names = list(frame.columns)
        chosen = controls.several("Cluster by", names, COLUMNS, names[:MAX_COLUMNS], width=420)
        plotted = _choose_axes(chosen)
    if not chosen:
        raise InputError("No column is chosen. Choose at least one under “Columns”.")
    dataset.attach_to_report()
    identity = (dataset, reading.options, chosen)
    code = dataset.reading_call(
        "read_points", reading.options, columns=None if chosen == names else chosen
    )
    groups = remembered("mixture.groups", read.plan, lambda: read.plan and known_groups(read.plan))
    plane = Plane.of(frame[plotted])
    return LoadedPoints(frame[chosen], plane, identity, code, dataset.credit, groups, len(names))


def _describe(frame: pd.DataFrame) -> list[str]:
    return [f"{counted(len(frame), 'row')}, with {counted(frame.shape[1], 'column')} of numbers."]


def _choose_axes(names: list[str]) -> list[str]:
    """Show the menus for the two columns to plot, and return those."""
    if len(names) < 2:
        return names
    across = controls.choice("Plot across", {name: name for name in names}, ACROSS, style="menu")
    others = {name: name for name in names if name != across}
    return [across, controls.choice("Plot upwards", others, UP, style="menu")]


def _clicked() -> LoadedPoints:
    points = controls.setting(POINTS, FIRST_CLICKED, _are_points)
    st.button("Undo", icon=":material/undo:", on_click=change_points, args=({"type": "undo"},))
    st.button("Clear", icon=":material/delete:", on_click=settings.put, args=(POINTS, []))
    frame = pd.DataFrame(points, columns=["x", "y"], dtype=float)
    return LoadedPoints(frame, Plane.of(frame, (0, SIDE)), points, repr(points), clicked=True)


def _are_points(value: Any) -> bool:
    inside = controls.within(0, SIDE)
    return (
        isinstance(value, list)
        and len(value) <= MOST_CLICKED
        and all(isinstance(p, list) and len(p) == 2 and all(map(inside, p)) for p in value)
    )


def change_points(gesture: Gesture) -> None:
    """Add a clicked point, or take the last one away."""
    points = settings.get(POINTS, [])
    match gesture:
        case {"type": "undo"}:
            settings.put(POINTS, points[:-1])
        case {"type": "add", "at": [int() | float() as x, int() | float() as y]}:
            more = [*points, [round(SIDE * x), round(SIDE * y)]]
            if _are_points(more):
                settings.put(POINTS, more)
            else:
                st.toast(f"Up to {MOST_CLICKED} points can be clicked. For more, upload a file.")
