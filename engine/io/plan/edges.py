"""The plan for a list of edges: its form, its values, and what unlisted and repeated pairs mean."""

import re
from dataclasses import replace

import numpy as np

from ...data.reading import ReadWarning
from ..column import Column
from ..question import AmbiguousFileError, Answer
from .edge_names import RATING_NAME, VALUE_NAME, name_different_things, named_form
from .ends import NAMED, holds_times, require_ends
from .evidence import COUNT_NAME, TELLING_REPEATS, n_combinations
from .read_plan import ReadPlan
from .types import typed_values

ASIDE_NAME = re.compile(r"(?i)id|key|time([ _]?(stamp|set))?|date([ _]?time)?|ts")
MAX_SCALE = 10


def plan_edges(plan: ReadPlan, one: Column, other: Column, categorical: bool) -> ReadPlan:
    """Decide what the other columns are, and which matrix the edges make."""
    options, grid = plan.options, plan.grid
    require_ends(one, other)
    guessed = plan.outline.headed and not (options.header or grid.header or one.evidence == NAMED)
    if guessed and len(plan.columns) == 2:
        plan.notes.append(
            ReadWarning(f"If {one.name}, {other.name} is an edge, turn the header off.")
        )
    form = grid.form if options.form in (None, "edges") else options.form
    for column in plan.having(""):  # Gephi's Type
        if column.n_values and column.among(("directed", "undirected", "")).all():
            plan.give("unused" if form else "direction", "it says which edges are directed", column)
    form = form or ("directed" if plan.having("direction") else _mode(plan, one, other))
    if source := plan.only("value") or _value_column(plan):
        plan.values = typed_values(replace(source), options, categorical, plan.notes, ticks=False)
    plan.give("unused", "another column holds the values", *plan.having(""))
    unlisted = options.unlisted or _unlisted(plan.values, form != "two-mode")
    plan.notes.append(f"Pairs that are not listed are {'0' if unlisted == 'zero' else 'missing'}.")
    repeated = options.repeated or _repeated([one, other], plan.values, unlisted)
    plan.options = replace(options, unlisted=unlisted, repeated=repeated)
    return plan.with_layout(form)


def _mode(plan: ReadPlan, one: Column, other: Column) -> str:
    """Decide whether the ends are the nodes of one network, or two kinds of thing.

    Students and questions are both numbered from 1, so shared numbers say little. But then pairs
    such as (7, 7) come as often as chance has them, while a network's nodes avoid themselves.
    """
    if plan.outline.headed and (form := named_form(one.name, other.name)):
        return form
    shared, i, j = np.intersect1d(one.distinct, other.distinct, return_indices=True)
    n_nodes = len(one.distinct) + len(other.distinct) - len(shared)
    loops = (one.cells == other.cells).any()
    avoided = not loops and one.uses[i] @ other.uses[j] >= TELLING_REPEATS * one.n_rows
    if (one.in_words and other.in_words) or avoided or not len(shared):
        return "directed" if len(shared) else "two-mode"
    two_kinds = plan.outline.headed and name_different_things(one.name, other.name)
    if loops and not two_kinds and len(shared) < 0.8 * n_nodes:
        sides = f"{one.n_values:,} × {other.n_values:,}"
        raise AmbiguousFileError(
            f"Is {one.words[shared[0]]} the same thing at both ends of an edge?",
            Answer(f"No, they are two kinds: {sides}", {"form": "two-mode"}),
            Answer(f"Yes, it is one network of {n_nodes:,} nodes", {"form": "directed"}),
        )
    taken = "two things, as the header suggests" if two_kinds else "one node"
    plan.notes.append(ReadWarning(f"A number that stands at both ends is read as {taken} (form)."))
    return "two-mode" if two_kinds else "directed"


def _value_column(plan: ReadPlan) -> Column | None:
    """Return the column of values: the one that is called so, or else the only one that varies."""
    for column in plan.having(""):
        times = holds_times(column) and not VALUE_NAME.fullmatch(column.name)
        if times or ASIDE_NAME.fullmatch(column.name):
            plan.give("unused", "it holds ids or times", column)
        elif len(column.distinct) == 1 and (column.in_words or column.binary):
            plan.give("unused", "it is the same in every row", column)
    found = plan.having("")
    named = [c for c in found if VALUE_NAME.fullmatch(c.name)]
    varying = [c for c in found if len(c.distinct) > 1]
    found = [c for c in named if c.name.lower() == "weight"] or named or varying or found
    if len(found) > 1:
        raise AmbiguousFileError(
            "The file lists edges. Which column holds their values?",
            *(Answer(f"The values are in {c.name}", {"roles": {c.name: "value"}}) for c in found),
            Answer("None, since it is a matrix", {"form": "matrix"}),
        )
    plan.give("value", "it is called so" if named else "it is the only column left", *found)
    return plan.only("value")


def _unlisted(values: Column | None, one_mode: bool) -> str:
    """Decide what a pair that is not listed is: 0 among counts, and missing among ratings."""
    if values is None:
        return "zero"
    known, uses = values.numbers[~values.missing], values.uses[~values.missing]
    if values.type != "numbers" or not len(known) or not known.min() > 0:
        return "missing"  # the list states its own zeros, or has none to state
    if one_mode or COUNT_NAME.fullmatch(values.name):
        return "zero"
    # Counts thin out from 1 upwards, while a scale ends at a value that is well used.
    scale = known.max() <= MAX_SCALE and uses[known.argmax()] >= 0.05 * values.n_rows
    if scale or RATING_NAME.fullmatch(values.name) or not values.whole:
        return "missing"
    thins_out = uses[known > known.max() / 2].sum() < 0.2 * values.n_rows
    if thins_out and known.min() == 1 and known.max() > MAX_SCALE:
        return "zero"
    raise AmbiguousFileError(
        f"Are the values in column {values.name} counts? That decides what an unlisted pair is.",
        Answer("Yes, so it is 0", {"unlisted": "zero"}),
        Answer("No, so it is missing, as an unrated film is", {"unlisted": "missing"}),
    )


def _repeated(ends: list[Column], values: Column | None, unlisted: str) -> str:
    """Decide what a pair that is listed again is. Counts add up, and a repeated rating is one."""
    if values is None or (unlisted == "zero" and values.type == "numbers"):
        return "sum"
    if values.type != "numbers" or n_combinations([*ends, values]) == n_combinations(ends):
        return "once"
    raise AmbiguousFileError(
        f"Some pairs are listed again, with another {values.name}. What is such a pair's value?",
        Answer("The mean", {"repeated": "mean"}),
        Answer("The sum", {"repeated": "sum"}),
    )
