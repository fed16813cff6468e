"""The preview's data: a file's first rows, under the role and the type of each column."""

from typing import Any

import numpy as np

from ._engine import LIST_MARK, TYPES, Column, Grid, Options, Outline, ReadPlan, shortened

PAGE_COLUMNS = 30
TOP_ROWS, DATA_ROWS, BOTTOM_ROWS = 4, 4, 2  # above the data, of it, and below it
MAX_LETTERS = 22


def preview_data(
    grid: Grid,
    outline: Outline | None,
    plan: ReadPlan | None,
    options: Options,
    roles: tuple[str, ...],
    first: int,
    width: int,
) -> dict[str, Any]:
    """Return one page of the columns, from `first` on, of a file that has `width` of them."""
    shown = range(first, min(first + PAGE_COLUMNS, width))
    planned = plan.columns if plan else {}
    names = [outline.names[j] if outline else "" for j in shown]
    start = plan.rows[0] if plan else outline.first_row if outline else 0
    end = plan.rows[-1] + 1 if plan else len(grid)
    rows = [
        *range(max(start - TOP_ROWS, 0), min(start + DATA_ROWS, end)),
        *(end + np.flatnonzero(grid.filled[end:])[:BOTTOM_ROWS]).tolist(),
    ]
    read = set(plan.rows[:DATA_ROWS].tolist()) if plan else set(range(start, start + DATA_ROWS))
    return {
        "columns": [_column(name, planned.get(name), options, bool(plan)) for name in names],
        "roles": roles,
        "types": TYPES,
        "rows": [
            {"number": r + 1, "read": r in read, "cells": _cells(grid, r, shown)} for r in rows
        ],
        "summary": f"Read {plan.rows_read}." if plan else f"The file has {len(grid):,} rows.",
        "page": f"Columns {first + 1:,} to {shown.stop:,} of {width:,}" * (width > PAGE_COLUMNS),
    }


def first_rows(grid: Grid) -> list[list[str]]:
    """Return the top left corner of a file, to show beside a question about it."""
    rows = np.flatnonzero(grid.filled)[: DATA_ROWS + 2].tolist()
    return [_cells(grid, r, range(PAGE_COLUMNS)) for r in rows]


def _cells(grid: Grid, r: int, shown: range) -> list[str]:
    texts = grid.words.take(grid.row(r)[shown.start : shown.stop])
    members = (text.rstrip(LIST_MARK).replace(LIST_MARK, ", ") for text in texts)
    return [shortened(text, MAX_LETTERS) for text in members]


def _column(name: str, column: Column | None, options: Options, planned: bool) -> dict[str, Any]:
    """Without a plan, a column shows what the visitor has said, so that it can be taken back."""
    if column:
        role, kind, evidence = column.role, column.type, column.evidence
        levels, cuts = column.levels, column.cuts
    else:
        told = "bins" * (name in options.bins) or "ordered" * (name in options.ordered)
        role, kind = options.roles.get(name, ""), options.types.get(name, told)
        evidence, levels, cuts = "it is empty" * planned, tuple(options.ordered.get(name, ())), ()
    return {
        "name": name,
        "fixed": not name or (planned and not role),
        "role": role,
        "type": kind if role == "variable" or kind else None,
        "evidence": evidence,
        "cuts": "; ".join(f"{cut:.10g}" for cut in cuts) if kind == "bins" else None,
        "levels": " < ".join(levels) if kind == "ordered" else None,
    }
