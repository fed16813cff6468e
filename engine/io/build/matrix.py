"""A plan applied: the matrix of a table, or of a list of edges."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ...arrays import Flags, Floats, Integers
from ...data.matrix import NO_REVERSE, Matrix, check_shape, check_sparse_shape
from ...english import counted, shortened
from ...errors import InputError
from ..column import Column
from ..formats.words import BLANK, merge_spellings
from ..options import FORMS, REPEATED, Options
from ..plan.read_plan import ReadPlan


def build_matrix(plan: ReadPlan) -> Matrix:
    """Return the matrix that a plan describes."""
    notes = [f"Read as {FORMS[plan.layout]}.", *plan.describe()]
    matrix = (_of_table if plan.layout == "matrix" else _of_edges)(plan, notes)
    return replace(matrix, notes=(*notes, *matrix.notes))


def _of_table(plan: ReadPlan, notes: list[str]) -> Matrix:
    assert plan.values
    texts = [plan.grid.words.take(label.cells) for label in plan.having("label")]
    labels = [", ".join(row) for row in zip(*texts, strict=True)]
    rows = pd.Index(labels or range(1, len(plan.rows) + 1))
    if rows.has_duplicates:
        notes.append(f"Row labels repeat ({rows[rows.duplicated()][0]}); such rows stay apart.")
    columns = pd.Index([column.name for column in plan.having("value")])
    return matrix_of_values(plan.values, rows, columns, plan.options)


def matrix_of_values(cells: Column, rows: pd.Index, columns: pd.Index, options: Options) -> Matrix:
    """Lay typed values out row by row. A word that does not fit their type is refused."""
    known = ~cells.missing
    if cells.type == "categories":
        texts, numbers = cells.words.take(cells.distinct[known]), np.full(len(known), np.nan)
        levels, numbers[known], notes = merge_spellings(
            texts, cells.uses[known], options.match_case
        )
    else:
        levels, notes = [], []
        numbers = cells.numbers if cells.type == "numbers" else cells.truths
        numbers = np.where(known, 1, np.nan) if cells.type == "ticks" else numbers
        if cells.type == "ticks" or options.unlisted == "zero":
            numbers = np.where(cells.distinct == BLANK, 0, numbers)
    if (strays := cells.unread(numbers)).any():
        row, column = divmod(at := int(np.argmax(strays[cells.codes])), len(columns))
        place = f"row {shortened(str(rows[row]))}, column {shortened(str(columns[column]))}"
        raise InputError(
            f"The cell in {place} holds “{shortened(cells.words[cells.cells[at]])}”, among numbers"
            " or yes/no values. Correct it, name it as missing (missing_values), or choose the"
            " categorical likelihood."
        )
    laid_out = numbers[cells.codes].reshape(len(rows), -1)
    return Matrix(laid_out, rows, columns, tuple(levels), tuple(notes))


def _of_edges(plan: ReadPlan, notes: list[str]) -> Matrix:
    ends, options = plan.having("source") + plan.having("target"), plan.options
    if plan.layout == "two-mode":
        (rows, (i,)), (columns, (j,)) = (_nodes([end], options.match_case, notes) for end in ends)
    else:
        rows, (i, j) = _nodes(ends, options.match_case, notes)
        columns = rows
    pairs = i * len(columns) + j
    values: Floats = np.ones(len(i))
    levels: tuple[str, ...] = ()
    if plan.values:
        name, as_listed = pd.Index([plan.values.name], object), replace(options, unlisted=None)
        given = matrix_of_values(plan.values, pd.Index(plan.rows + 1), name, as_listed)
        values, levels = given.values[:, 0], given.levels
        notes += [f"Values come from column {plan.values.name}.", *given.notes]
    rule = str(options.repeated)
    if repeats := len(pairs) - len(pd.unique(pairs)):
        notes.append(f"{counted(repeats, 'repeated edge')}: {REPEATED[rule]} (repeated).")
    if plan.layout != "two-mode":
        reverses = j * len(columns) + i
        mirrored = _to_mirror(plan, pairs, reverses, values, notes)
        pairs, values = np.append(pairs, reverses[mirrored]), np.append(values, values[mirrored])
        rule = rule if repeats or plan.values else "once"  # a link that both ends list is one
    if repeats or (len(pairs) > len(i) and len(pd.unique(pairs)) < len(pairs)):
        pairs, values = _merged(pd.Series(values, pairs), rule, rows, columns)

    shape, places = (len(rows), len(columns)), np.divmod(pairs, len(columns))
    if options.unlisted == "zero" and not levels:
        return Matrix.of_sparse(sparse.coo_array((values, places), shape), rows, columns)
    check_shape(*shape)
    cells = np.full(shape, np.nan)
    cells[places] = values
    return Matrix(cells, rows, columns, levels)


def _nodes(
    ends: list[Column], match_case: bool, notes: list[str]
) -> tuple[pd.Index, list[Integers]]:
    """Return the nodes in the order of their first edges, and each end's place among them. Hen and
    hen are one node, spelt in the commoner way."""
    words = ends[0].words
    uses = np.sum([np.bincount(end.distinct, end.uses, len(words)) for end in ends], axis=0)
    used = np.flatnonzero(uses)
    check_sparse_shape(len(used) // 2, 1, 0)
    node = np.zeros(len(words), np.int64)
    names, node[used], merged = merge_spellings(words.take(used), uses[used], match_case)
    notes += merged
    places, order = pd.factorize(np.column_stack([node[end.cells] for end in ends]).ravel())
    nodes = pd.Index([names[at] for at in order.tolist()], "str")
    return nodes, list(places.reshape(-1, len(ends)).T)


def _to_mirror(
    plan: ReadPlan, pairs: Integers, reverses: Integers, values: Floats, notes: list[str]
) -> Flags:
    """Say which edges are undirected, unless the file lists all their reverses already."""
    links = pairs != reverses
    undirected = links & (plan.layout == "undirected")
    for kind in plan.having("direction"):
        undirected = links & kind.among(("undirected",))[kind.codes]
        notes.append(f"By column {kind.name}, {undirected.sum():,} of the edges are undirected.")
    stated = plan.having("direction") or plan.grid.form or plan.options.form not in (None, "edges")
    if not stated and not pd.Index(reverses[links]).isin(pairs).any():
        notes.append(NO_REVERSE)
    if not undirected.any() or reverses[undirected][0] not in pairs:
        return undirected
    there, back = (
        pd.Series(values, keys)[undirected].groupby(level=0) for keys in (pairs, reverses)
    )
    return undirected & (not there.sum(min_count=1).equals(back.sum(min_count=1)))


def _merged(edges: pd.Series, rule: str, rows: pd.Index, columns: pd.Index) -> tuple[Any, Any]:
    """Give each pair one value: the sum of its values, their mean, or the one that they all are."""
    groups = edges.groupby(level=0)
    if rule == "once" and (clash := groups.max() > groups.min()).any():
        i, j = divmod(int(clash.idxmax()), len(columns))
        raise InputError(
            f"Two rows give different values to the pair of “{rows[i]}” and “{columns[j]}”. Keep"
            " one of them, or take their sum or their mean (repeated)."
        )
    merged = groups.sum(min_count=1) if rule == "sum" else groups.mean()
    return merged.index.to_numpy(), merged.to_numpy()
