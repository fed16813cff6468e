"""Measurements in any units, as the unitless points that the sampler works on."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats, Integers
from ..english import counted, listed
from ..errors import InputError, TooLargeError

MAX_COLUMNS = 50
MAX_VALUES = 1_000_000
SAME = 1e-11  # values that differ by a smaller share of their range differ by rounding error
REDUNDANT = 1e-9  # the share of a column's variance that the columns before it leave unexplained
FEWEST_COMPONENTS = 3
FEWEST_COPIED = 20  # fewer distinct rows than this are taken for levels, not for copies


@dataclass(frozen=True, eq=False)
class Points:
    """The rows and columns that can be clustered, each column scaled to mean 0 and variance 1.

    Attributes:
        frame: the numbers as given, with every row.
        columns: the positions in `frame` of the columns in use.
        values: a row for each point.
        point_of_row: each row's point, or −1 where the row is left out.
        steps: the step to which each column was rounded, or 0, in the units of `values`.
    """

    frame: pd.DataFrame
    columns: Integers
    values: Floats
    point_of_row: Integers
    steps: Floats
    notes: tuple[str, ...]

    @classmethod
    def of(cls, data: Any) -> "Points":
        """Prepare an array or a data frame. `notes` says what was left out."""
        notes: list[str] = []
        frame = _without_sparse_columns(_numbers(data, notes), notes)
        given = frame.to_numpy()
        varies = (frame.max() > frame.min()).to_numpy()
        complete = ~np.isnan(given[:, varies]).any(axis=1) & ~np.isnan(given).all(axis=1)
        if not complete.any():
            raise InputError("Every row lacks a value. Leave out the columns with the most gaps.")
        if not complete.all():
            notes.append(f"Left out for a missing value: {counted(int((~complete).sum()), 'row')}.")
        columns, values = _informative(given[complete], notes)
        if unused := [str(name) for j, name in enumerate(frame) if j not in columns]:
            notes.append(f"Left out, being constant or fixed by other columns: {listed(unused)}.")
        point_of_row = np.full(len(frame), -1)
        point_of_row[complete] = np.arange(len(values))
        if len(columns) and _has_copies(values):
            _, first, point_of_row[complete] = np.unique(
                values, axis=0, return_index=True, return_inverse=True
            )
            copies = counted(len(values) - len(first), "row")
            notes.append(
                f"{copies} repeat another more exactly than chance allows, and count once."
            )
            values = values[first]
        values = _standardised(values)
        steps = np.array([_rounding_step(column) for column in values.T])
        return cls(frame, columns, values, point_of_row, steps, tuple(notes))

    @property
    def row_of_point(self) -> Integers:
        """For each point, the first row of `frame` that it stands for."""
        points, rows = np.unique(self.point_of_row, return_index=True)
        return rows[points >= 0]


def _numbers(data: Any, notes: list[str]) -> pd.DataFrame:
    """Return the columns of numbers, as floats, if they are within the limits."""
    try:
        frame = pd.DataFrame(data).infer_objects()
    except (TypeError, ValueError):
        raise InputError(
            "The points are not a table. Give an array or a data frame with a row for each point;"
            " read files with read_points."
        ) from None
    numeric = np.array([dtype.kind in "biuf" for dtype in frame.dtypes], bool)
    if not numeric.any() or not len(frame):
        raise InputError("There are no numbers to cluster. Give a column of measurements.")
    if not numeric.all():
        notes.append(
            f"Left out, not being numbers: {listed([*map(str, frame.columns[~numeric])])}."
        )
    frame = frame.loc[:, numeric]
    if frame.shape[1] > MAX_COLUMNS or frame.size > MAX_VALUES:
        raise TooLargeError(
            f"There are {len(frame):,} rows of {frame.shape[1]:,} columns; the limit is"
            f" {MAX_COLUMNS} columns and {MAX_VALUES:,} values. Use fewer columns, or a sample."
        )
    values = frame.to_numpy(np.float64, na_value=np.nan)
    if np.isinf(values).any():
        raise InputError("A value is infinite. Correct it, or make it NaN to leave its row out.")
    return pd.DataFrame(values, frame.index, frame.columns)


def _without_sparse_columns(frame: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Leave out the columns with under half as many values as the fullest, to keep the rows."""
    filled = frame.count().to_numpy()
    sparse = 2 * filled < filled.max()
    if sparse.any():
        notes.append(f"Left out, being mostly empty: {listed([*map(str, frame.columns[sparse])])}.")
    return frame.loc[:, ~sparse]


def _standardised(values: Floats) -> Floats:
    """Return the columns with mean 0 and variance 1."""
    shares = (values - values.min(axis=0)) / np.ptp(values, axis=0)  # so that no square overflows
    return (shares - shares.mean(axis=0)) / shares.std(axis=0)


def _informative(values: Floats, notes: list[str]) -> tuple[Integers, Floats]:
    """Return the columns to use, and their values.

    With under three rows a column, a full covariance fits any points as one cluster. Then the
    values are the leading principal components.
    """
    varying = np.flatnonzero(np.ptp(values, axis=0) > 1e-14 * np.abs(values).max(axis=0))
    standard = _standardised(values[:, varying])
    if len(varying) <= max(len(values) / 3, FEWEST_COMPONENTS):
        columns = varying[_independent_columns(standard)]
        return columns, values[:, columns]
    scores, sizes, _ = np.linalg.svd(standard, full_matrices=False)
    rank = int((sizes**2 > REDUNDANT * len(values)).sum())
    count = min(max(len(values) // 8, FEWEST_COMPONENTS), rank)
    notes.append(
        f"There are few rows for {len(varying)} columns, so the fit uses their first"
        f" {counted(count, 'principal component')}."
    )
    return varying, scores[:, :count]


def _independent_columns(standard: Floats) -> Integers:
    """Return the standardised columns that are no linear function of those before them."""
    rest = standard.copy()
    kept = []
    for j in range(rest.shape[1]):
        if rest[:, j].var() > REDUNDANT:
            kept.append(j)
            unit = rest[:, j] / np.linalg.norm(rest[:, j])
            rest -= np.outer(unit, unit @ rest)
    return np.array(kept, int)


def _gaps(column: Floats) -> Floats:
    """Return the gaps between a column's neighbouring distinct values, smallest first."""
    gaps = np.sort(np.diff(np.sort(column)))
    return gaps[gaps > SAME * np.ptp(column)]


def _rounding_step(column: Floats) -> float:
    """Return the median gap between distinct values, or 0 if no value repeats."""
    gaps = _gaps(column)
    return float(gaps[(len(gaps) - 1) // 2]) if len(gaps) < len(column) - 1 else 0.0


def _has_copies(values: Floats) -> bool:
    """Return whether equal rows are copies, and not neighbours that rounding has made equal.

    Rounding twice as coarsely would make at least twice as many pairs of neighbours equal, but
    hardly more pairs of copies.
    """

    def repeats(rows: Floats) -> Integers:
        return pd.DataFrame(rows).value_counts(sort=False).to_numpy()

    fine = repeats(values)
    if not FEWEST_COPIED <= len(fine) < len(values):
        return False
    steps = np.array([_gaps(column)[0] for column in values.T])
    coarse = repeats(np.round((values - values.min(axis=0)) / steps) // 2)
    return bool(coarse @ (coarse - 1) < 1.3 * (fine @ (fine - 1)))
