"""The plan for a list of edges: its form, its values, and what unlisted and repeated pairs mean."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from ...data.reading import ReadWarning
from ...english import counted
from ..column import Column
from ..formats.grid import Grid
from ..options import ROLES_OF, Options
from ..question import AmbiguousFileError, Answer
from .edge_names import RATING_NAME, VALUE_NAME, name_different_things, name_network, name_two_kinds
from .ends import Ends, holds_times
from .evidence import COUNT_NAME, TELLING_REPEATS, combinations, n_combinations
from .read_plan import ColumnPlan, ReadPlan, Roles
from .table import Table
from .values import plan_values

ASIDE_NAME = re.compile(r"id|key|time([ _]?(stamp|set))?|date([ _]?time)?|ts", re.IGNORECASE)
MAX_SCALE = 10


def plan_edges(
    grid: Grid, table: Table, ends: Ends, options: Options, categorical: bool
) -> ReadPlan:
    """Decide what the edges' columns are, and which matrix they make."""
    roles, notes = Roles(table.columns, options.roles), [*table.notes]
    why = "the header says so" if ends.named else "its labels repeat"
    roles.give("source", why, ends.one)
    roles.give("target", why, ends.other)
    ends.require_both()
    if ends.headed and not (ends.named or ends.rest or options.header or grid.header):
        notes.append(ReadWarning(f"If {', '.join(ends.names)} is an edge, turn the header off."))
    roles.give("unused", "it numbers the rows", *ends.index)
    form = options.form if options.form not in (None, "edges") else grid.form
    stated = grid.words.among(("directed", "undirected", ""))  # Gephi's Type
    for column in ends.rest:
        if column.n_values and stated[column.distinct].all():
            roles.give(
                "unused" if form else "direction", "it says which edges are directed", column
            )
    form = form or ("directed" if roles.having("direction") else _mode(ends, notes))
    source = _value_column(roles)
    values = plan_values(source, options, categorical, notes) if source else None
    roles.give("unused", "another column holds the values", *roles.having(None))

    unlisted = options.unlisted or _unlisted(values, form != "two-mode")
    notes.append(f"Pairs that are not listed are {'0' if unlisted == 'zero' else 'missing'}.")
    repeated = options.repeated or _repeated(ends, values, unlisted)
    options = replace(options, unlisted=unlisted, repeated=repeated)
    return ReadPlan(
        form,
        roles.plans(ROLES_OF["edges"]),
        ends.one.rows,
        options,
        grid,
        table.outline,
        tuple(notes),
        values,
    )


def _mode(ends: Ends, notes: list[str]) -> str:
    """Decide whether the ends are the nodes of one network, or two kinds of thing.

    Students and questions are both numbered from 1, so shared numbers say little. But then pairs
    such as (7, 7) come as often as chance has them, while a network's nodes avoid themselves.
    """
    one, other, n = ends.one, ends.other, len(ends.one.codes)
    loops = np.count_nonzero(one.cells == other.cells)
    _, i, j = np.intersect1d(one.distinct, other.distinct, return_indices=True)
    avoided = not loops and one.uses[i] @ other.uses[j] / n >= TELLING_REPEATS
    numbers = not (one.in_words and other.in_words)
    if ends.headed and name_network(*ends.names):
        one_mode, why = True, "The header names the two ends of an edge"
    elif ends.headed and (
        name_two_kinds(*ends.names)
        or (numbers and not avoided and name_different_things(*ends.names))
    ):
        one_mode, why = False, "The header names two kinds of thing"
    elif numbers and loops and ends.overlap < 0.8:
        n_nodes = len(np.union1d(one.distinct, other.distinct))
        raise AmbiguousFileError(
            f"Is {one.words[one.distinct[i[0]]]} the same thing at both ends of an edge?",
            Answer(
                f"No, they are two kinds: {one.n_values:,} × {other.n_values:,}",
                {"form": "two-mode"},
            ),
            Answer(f"Yes, it is one network of {counted(n_nodes, 'node')}", {"form": "directed"}),
        )
    else:
        one_mode = ends.overlap > 0
        why = f"The two ends have {'labels' if one_mode else 'no label'} in common"
    note = f"{why}, so they are {'one network' if one_mode else 'rows and columns'}."
    notes.append(note if ends.named or avoided or not numbers else ReadWarning(note))
    return "directed" if one_mode else "two-mode"


def _value_column(roles: Roles) -> Column | None:
    """Return the column of values: the one that is called so, or else the only one that varies."""
    if told := roles.only("value"):
        return told
    for column in roles.having(None):
        if ASIDE_NAME.fullmatch(column.name) or (
            holds_times(column) and not VALUE_NAME.fullmatch(column.name)
        ):
            roles.give("unused", "it holds ids or times", column)
        elif len(column.distinct) == 1 and (column.in_words or column.binary):
            roles.give("unused", "it is the same in every row", column)
    found = roles.having(None)
    named = [c for c in found if VALUE_NAME.fullmatch(c.name)]
    found = [c for c in named if c.name.lower() == "weight"] or named or found
    if len(found) > 1:
        answers = [
            Answer(f"The values are in {c.name}", {"roles": {c.name: "value"}}) for c in found
        ]
        raise AmbiguousFileError(
            "The file lists edges. Which column holds their values?",
            *answers,
            Answer("None, since it is a matrix", {"form": "matrix"}),
        )
    roles.give("value", "it is called so" if named else "it is the only column left", *found)
    return found[0] if found else None


def _unlisted(values: ColumnPlan | None, one_mode: bool) -> str:
    """Decide what a pair that is not listed is: 0 among counts, and missing among ratings."""
    if values is None:
        return "zero"
    column = values.column
    known = column.numbers[~column.missing]
    if values.type != "numbers" or not len(known) or known.min() <= 0:
        return "missing"  # the list states its own zeros, or has none to state
    if one_mode or COUNT_NAME.fullmatch(column.name):
        return "zero"
    if RATING_NAME.fullmatch(column.name) or not column.whole:
        return "missing"
    # Counts thin out from 1 upwards, while a scale ends at a value that is well used.
    top_share = column.uses[np.nanargmax(column.numbers)] / len(column.codes)
    if known.max() <= MAX_SCALE and top_share >= 0.05:
        return "missing"
    if (
        known.min() == 1
        and known.max() > MAX_SCALE
        and np.average(column.numbers > known.max() / 2, weights=column.uses) < 0.2
    ):
        return "zero"
    raise AmbiguousFileError(
        f"Are the values in column {column.name} counts? That decides what an unlisted pair is.",
        Answer("Yes, so it is 0", {"unlisted": "zero"}),
        Answer("No, so it is missing, as an unrated film is", {"unlisted": "missing"}),
    )


def _repeated(ends: Ends, values: ColumnPlan | None, unlisted: str) -> str:
    """Decide what a pair that is listed again is. Counts add up, and a repeated rating is one."""
    if values is None or (unlisted == "zero" and values.type == "numbers"):
        return "sum"
    pair = [ends.one, ends.other]
    if values.type != "numbers" or n_combinations([*pair, values.column]) == n_combinations(pair):
        return "once"
    again = pd.Index(combinations(pair)).duplicated()
    raise AmbiguousFileError(
        f"Row {ends.one.rows[again][0] + 1:,} lists a pair again, and such rows differ in their"
        " values. What is the pair's value?",
        Answer("Their mean", {"repeated": "mean"}),
        Answer("Their sum", {"repeated": "sum"}),
    )
