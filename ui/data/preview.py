"""The preview of a file, with each column's role and type changeable above it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import streamlit as st

from engine import InputError
from engine.io.formats.grid import Grid
from engine.io.formats.numbers import lone_number
from engine.io.options import TYPES
from engine.io.plan.outline import Outline, outline
from engine.io.plan.read_plan import ReadPlan
from views.preview import PAGE_COLUMNS, preview_data

from ..components import Gesture, mount
from .sources import data_files

if TYPE_CHECKING:
    from .reading import ReadingControls

ENDS = ("source", "target")
SINGLE_ROLES = ("count", "item", "presence", "value", *ENDS)  # which only one column can have,
SHARED_ROLES = {("cross", "count"), ("baskets", "item"), ("matrix", "value")}  # but for these


def show_preview(
    reading: ReadingControls, grid: Grid, plan: ReadPlan | None, roles: tuple[str, ...]
) -> None:
    """Show the first rows under their columns' roles. Without a plan, only the visitor's show."""
    shape = plan.outline if plan else _outline(grid, reading)
    width = len(shape.names) if shape else int(grid.lengths[:100].max())
    first = min(data_files(reading.kind).first_column.get(reading.name, 0), width - 1)

    def handle(gesture: Gesture) -> None:
        match gesture:
            case {"type": "turn", "by": int(by)}:
                firsts = data_files(reading.kind).first_column
                turned = firsts.get(reading.name, 0) + by * PAGE_COLUMNS
                firsts[reading.name] = turned if 0 <= turned < width else first
            case {"type": "role", "column": str(name), "value": role} if role in roles:
                _change_role(reading, plan, name, role)
            case {"type": "type", "column": str(name), "value": kind} if kind in TYPES:
                reading.add(types={name: kind})
            case {"type": "levels", "column": str(name), "value": str(typed)}:
                reading.add(ordered={name: [level.strip() for level in typed.split(" < ")]})
            case {"type": "cuts", "column": str(name), "value": str(typed)}:
                _change_cuts(reading, name, typed)

    data = preview_data(grid, shape, plan, reading.options, roles, first, width)
    mount("preview", f"{reading.kind}-preview", data, handle)


def _outline(grid: Grid, reading: ReadingControls) -> Outline | None:
    try:
        return outline(grid, reading.options)
    except InputError:
        return None


def _change_role(reading: ReadingControls, plan: ReadPlan | None, name: str, role: str) -> None:
    """Change one column's role, and hold the layout and what it rests on as they are."""
    if plan is None:
        reading.add(roles={name: role})
        return
    held = {c.name: c.role for c in plan.having("id", "item", "count", *ENDS)}
    roles = held | dict(reading.latest().roles)
    alone = role in SINGLE_ROLES and (plan.layout, role) not in SHARED_ROLES
    before = roles.get(name, "unused")
    displaced = {
        other: before if role in ENDS and before in ENDS else "unused"
        for other, its in roles.items()
        if alone and its == role
    }
    kept = held if plan.layout not in ("table", "baskets", "cross", "matrix") else {}
    layout = {"layout" if reading.kind == "data" else "form": plan.layout}
    reading.add(roles=kept | dict(reading.latest().roles) | displaced | {name: role}, **layout)


def _change_cuts(reading: ReadingControls, name: str, typed: str) -> None:
    """Take cut points such as "30; 60", or a number of bins such as "4 bins"."""
    try:
        if count := re.fullmatch(r"\s*(\d+) *bins?\s*", typed):
            reading.add(bins={name: int(count[1])})
        else:
            cuts = [lone_number(cut) for cut in re.split(r";|,? ", typed) if cut.strip()]
            reading.add(bins={name: cuts or 3})
    except ValueError:
        st.toast("Type cut points such as 30; 60, or a number of bins such as 4 bins.")
