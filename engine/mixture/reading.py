"""A file's columns of measurements."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..english import listed
from ..errors import InputError
from ..io.column import Column
from ..io.formats.grid import Grid
from ..io.options import Options, options_from
from ..io.plan.evidence import ID_NAME, row_id_evidence
from ..io.plan.matrix_header import matrix_table
from ..io.plan.read_plan import ReadPlan
from ..io.read import patterns_source

MAX_GROUPS = 12
MOSTLY = 0.7  # of the values of a column


def read_points(path: Any, columns: Sequence[str] | None = None, **options: Any) -> pd.DataFrame:
    """Read the columns of measurements in a file, for `fit_mixture`.

    Args:
        path: a file's path, or an open file.
        columns: the names of the columns to keep; all by default.
        **options: overrides such as `separator` or `missing_values`, which docs/files.md lists.

    Returns:
        The columns of numbers, less those that only number the rows. A missing value is NaN.

    Example:
        >>> from posetile.engine import Upload, read_points
        >>> read_points(Upload("birds.csv", b"kind,mass\\nwren,9.5\\ntit,11\\n")).mass.tolist()
        [9.5, 11.0]
    """
    choices = options_from(options)
    points = build_points(plan_points(points_source(path, choices), choices))
    if unknown := [str(name) for name in columns or () if name not in points]:
        raise InputError(
            f"No column of numbers is named {listed(unknown)}. There are: {listed([*points])}."
        )
    return points[list(dict.fromkeys(columns))] if columns else points


def points_source(data: Any, options: Options) -> Grid:
    """Parse data for `plan_points`. An array is never turned unasked."""
    return patterns_source(
        data, replace(options, item_axis=1) if options.item_axis is None else options
    )


def plan_points(grid: Grid, options: Options) -> ReadPlan:
    """Decide which columns of a grid are measurements."""
    plan = matrix_table(grid, replace(options, form="matrix"))
    missing = options.missing_values or ()
    plan.columns = {name: column.with_missing(missing) for name, column in plan.columns.items()}
    for position, column in enumerate(plan.columns.values()):
        hinted = bool(ID_NAME.fullmatch(column.name)) or column.name in plan.outline.unnamed
        if not _mostly_numbers(column):
            plan.give("unused", "it does not hold numbers", column)
        elif column.whole and (why := row_id_evidence(column, hinted, not position)):
            plan.give("label", why, column)
    plan.give("value", "it holds numbers", *plan.having(""))
    if not plan.having("value"):
        raise InputError("The file has no column of measurements. Check the separator.")
    return plan.with_layout("matrix")


def _mostly_numbers(column: Column) -> bool:
    """Return whether a column is one of numbers, perhaps with a few slips among them."""
    numbers = column.uses[np.isfinite(column.numbers)].sum()
    return bool(column.numeric or numbers > MOSTLY * column.n_known)


def build_points(plan: ReadPlan) -> pd.DataFrame:
    """Return the measurements that a plan describes. A word among numbers is refused."""
    columns = plan.having("value")
    for column in columns:
        remedy = "Correct it, or name it as missing (missing_values)."
        column.refuse(column.unread(column.numbers), f"which is no number. {remedy}")
    return pd.DataFrame({column.name: column.numbers[column.codes] for column in columns})


def known_groups(plan: ReadPlan) -> pd.Series | None:
    """Return the first column of words that sorts the rows into a few groups, if there is one."""
    for column in plan.having("unused"):
        if not column.numeric and 2 <= column.n_values <= min(MAX_GROUPS, column.n_rows // 2):
            words = np.array(column.texts, object)
            words[column.missing] = None
            return pd.Series(words[column.codes], name=column.name)
    return None
