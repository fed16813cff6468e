"""Whether a table lists edges, and which columns hold their ends. Drawings are read so too."""

import re
from dataclasses import replace
from itertools import permutations

import numpy as np

from ...english import counted
from ...errors import InputError
from ..column import Column
from ..formats.grid import Grid
from ..options import Options
from ..question import AmbiguousFileError, Answer
from .edge_names import (
    MAX_EDGE_COLUMNS,
    SOURCE_AND_TARGET,
    like_nodes,
    name_ends,
    name_two_kinds,
    named_form,
)
from .evidence import ID_NAME, TELLING_REPEATS, chance_repeats, n_combinations, n_runs
from .matrix_header import matrix_table
from .read_plan import ReadPlan

ARROWS = ("->", "-->", "=>", "→")
NAMED = "the header says so"


def find_ends(grid: Grid, options: Options) -> ReadPlan:
    """Begin a plan for a matrix. If the grid lists edges, it has a source and a target."""
    plan, form = matrix_table(grid, options), options.form or grid.form
    arrows = [c for c in plan.having("")[1:2] if len(c.distinct) == 1 and c.texts[0] in ARROWS]
    columns = [column for column in plan.having("", "source", "target") if column not in arrows]
    unlike = grid.header is False or not 2 <= len(columns) <= MAX_EDGE_COLUMNS
    if (plan.only("source") and plan.only("target")) or form == "matrix" or (unlike and not form):
        return plan
    if len(columns) < 2:
        raise InputError("An edge list needs two columns. Check the separator.")
    one, other, index = _likeliest_ends(plan, columns)
    rest = [column for column in columns if column not in (one, other, *index)]
    named = plan.outline.headed and _are_named(one, other, rest)
    stated = form or named
    if not stated and (options.row_labels or not _look_like_edges(one, other, rest, index)):
        return plan
    guessed = plan.outline.headed and options.header is None and grid.header is None
    if guessed and not index and _header_is_edge(one, other, rest):
        return find_ends(grid, replace(options, header=False, form=form or "edges"))
    if name_ends(other.name, one.name, SOURCE_AND_TARGET):
        one, other = other, one
    plan.give("source", NAMED if named else "its labels repeat", one)
    plan.give("target", one.evidence, other)
    plan.give("unused", "it is the index", *index)
    plan.give("direction", "it is an arrow between the ends", *arrows)
    return plan


def require_ends(*ends: Column) -> None:
    """Refuse an edge with one end."""
    for end in ends:
        end.require_labels("that edge has one end only")


def _likeliest_ends(plan: ReadPlan, columns: list[Column]) -> tuple[Column, Column, list[Column]]:
    """Return the source, the target, and a column before them that only tells the rows apart."""
    first, second, *rest = columns
    if not plan.outline.headed or not rest or _are_named(first, second, rest):
        return first, second, []
    unnamed = first.name in plan.outline.unnamed or first.name.startswith("Unnamed:")
    index = [first] if unnamed or plan.grid.n_index == 1 else []
    labels = [c for c in columns[:MAX_EDGE_COLUMNS] if c.whole or c.in_words]
    for one, other in permutations(labels, 2):
        kinds = len(one.name) > 1 and name_two_kinds(one.name, other.name)
        if kinds or name_ends(one.name, other.name, SOURCE_AND_TARGET):
            return one, other, [c for c in index if c not in (one, other)]
    words = [c for c in columns if c.in_words and not c.dated]
    if len(words) == 2 and not (index or words[0].all_differ or words[1].all_differ):
        return words[0], words[1], []
    ids = index or first.dated or (ID_NAME.fullmatch(first.name) and _mostly_differ(first))
    named = len(second.name) > 1 and _are_named(second, rest[0], rest[1:])  # u, v, w is a matrix
    shifted = (index and first.whole) or (ids and named)
    return (second, rest[0], [first]) if shifted else (first, second, [])


def _mostly_differ(*columns: Column, share: float = 0.9) -> bool:
    return n_combinations(columns) >= share * columns[0].n_rows


def _are_named(one: Column, other: Column, rest: list[Column]) -> bool:
    """Whether the header calls two columns ends. gene1,gene2,gene3 does not."""
    series = rest and rest[0].name[:-1] == other.name[:-1] != ""
    if series or len(rest) > (MAX_EDGE_COLUMNS - 2 if len(one.name) > 1 else 1):
        return False
    ids = all(ID_NAME.fullmatch(end.name) and not end.all_differ for end in (one, other))
    return bool(named_form(one.name, other.name)) or (ids and _mostly_differ(one, other, share=0.8))


def holds_times(column: Column) -> bool:
    """Whether a column holds dates, or seconds or milliseconds from 1973 on."""
    return column.dated or (column.numeric and not (column.numbers < 1e8).any())


def _look_like_edges(one: Column, other: Column, rest: list[Column], index: list[Column]) -> bool:
    """Whether two columns hold labels that repeat or recur in each other, beside one of values at
    most. Raises a question about three columns of numbers that are all alike."""
    pair, fewer = [one, other], min(one.n_values, other.n_values)
    values = [c for c in rest if c.n_values > 1 and not holds_times(c)]
    # Beside an index, numbers are a matrix's.
    labels = all(c.in_words or (c.whole and c.n_values > 4 and not index) for c in pair)
    if len(values) > 1 or not labels:
        return False
    recur = np.isin(one.distinct, other.distinct).any() and not one.numbers_rows
    if _mostly_differ(one) and not recur:
        return False
    pairs_differ = _mostly_differ(*pair, share=0.8)
    if not values or one.in_words or other.in_words or values[0].in_words:
        return pairs_differ or (fewer > 2 and not any(c.in_words for c in values))
    ordered = chance_repeats(pair) >= TELLING_REPEATS or n_runs(one.codes) == len(one.distinct)
    unlike_ends = not values[0].whole or 2 * values[0].n_values <= fewer
    if unlike_ends or (ordered and _mostly_differ(*pair, share=1)):
        return True
    if not pairs_differ:
        return False
    raise AmbiguousFileError(
        "Does each row give the two ends of an edge, and its value?",
        Answer(f"Yes, {counted(one.n_rows, 'edge')}", {"form": "edges"}),
        Answer(f"No, it is a matrix of {one.n_rows:,} × {len(rest) + 2}", {"form": "matrix"}),
    )


def _header_is_edge(one: Column, other: Column, rest: list[Column]) -> bool:
    """Whether its names are like the nodes, or it has a number where the values' name should be."""
    if all(c.name == str(j) for j, c in enumerate([one, other, *rest])):
        return not one.in_words  # pandas names columns 0, 1, 2
    if rest and rest[0].numeric:
        number = bool(re.fullmatch(r"[-+.,\de]+", rest[0].name))
        if not number or one.in_words:
            return number
    return like_nodes([one.name, other.name], one.texts + other.texts)
