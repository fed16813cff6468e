"""Whether a table lists edges, and which columns hold their ends. Drawings are read so too."""

import re
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from ...data.matrix import check_shape
from ...english import counted
from ...errors import InputError
from ..column import Column
from ..formats.grid import Grid
from ..options import Options
from ..question import AmbiguousFileError, Answer
from .edge_names import (
    are_members,
    are_words,
    name_network,
    name_target_then_source,
    name_two_kinds,
)
from .evidence import ID_NAME, TELLING_REPEATS, chance_repeats, n_combinations, n_runs
from .matrix_header import MAX_EDGE_COLUMNS, matrix_outline
from .read_plan import Roles
from .table import Table, read_table


@dataclass(frozen=True)
class Ends:
    """The two columns of ends, the further columns, and a data frame's index."""

    one: Column
    other: Column
    rest: list[Column]
    index: list[Column]
    headed: bool

    @property
    def names(self) -> tuple[str, str]:
        return self.one.name, self.other.name

    @property
    def named(self) -> bool:
        """Whether the header calls the two columns ends."""
        names = self.names
        if not self.headed or len(self.rest) > (MAX_EDGE_COLUMNS - 2 if len(names[0]) > 1 else 1):
            return False
        if self.rest and self.rest[0].name[:-1] == names[1][:-1] != "":  # gene1,gene2,gene3
            return False
        ids = all(
            ID_NAME.fullmatch(end.name) and not end.all_differ for end in (self.one, self.other)
        )
        return name_network(*names) or name_two_kinds(*names) or (ids and self.pairs_differ)

    @property
    def overlap(self) -> float:
        """The share of all labels that stand at both ends."""
        both = len(np.intersect1d(self.one.distinct, self.other.distinct))
        return both / (len(self.one.distinct) + len(self.other.distinct) - both)

    def require_both(self) -> None:
        """Refuse an edge with one end."""
        for end in (self.one, self.other):
            end.require_labels("that edge has one end only")

    @property
    def pairs_differ(self) -> bool:
        return n_combinations([self.one, self.other]) >= 0.8 * len(self.one.codes)


def find_ends(grid: Grid, options: Options) -> tuple[Table, Ends | None]:
    """Return a grid's table and, if it lists edges, their ends."""
    form = options.form or grid.form
    shape = matrix_outline(grid, options)
    if len(shape.names) > MAX_EDGE_COLUMNS and form in (None, "matrix"):
        check_shape(int(grid.filled[shape.first_row :].sum()) - 10, len(shape.names) - 1)
    table = read_table(grid, shape, keep_empty=True)
    roles = Roles(table.columns, options.roles)
    one, other = roles.only("source"), roles.only("target")
    if one and other:
        return table, Ends(one, other, roles.having(None, "value", "direction"), [], table.headed)
    narrow = len(table.columns) >= 2 and len(roles.having(None)) <= MAX_EDGE_COLUMNS
    if form == "matrix" or (not form and (grid.header is False or not narrow)):
        return table, None
    ends = _ends_in(table, grid, roles)
    if not (form or ends.named or (not options.row_labels and _look_like_edges(ends))):
        return table, None
    if ends.headed and options.header is None and grid.header is None and _header_is_edge(ends):
        return find_ends(grid, replace(options, header=False, form=form or "edges"))
    if ends.headed and name_target_then_source(*ends.names):
        ends = replace(ends, one=ends.other, other=ends.one)
    return table, ends


def _ends_in(table: Table, grid: Grid, roles: Roles) -> Ends:
    """Return the columns called source and target, wherever they stand, or else the first two."""
    stored = [table.outline.names[j] for j in grid.index]  # pandas puts it last in Parquet
    columns = sorted(roles.having(None, "source", "target"), key=lambda c: c.name not in stored)
    if len(columns) < 2:
        raise InputError("An edge list needs two columns. Check the separator.")
    first, second, *rest = columns
    plain = Ends(first, second, rest, [], table.headed)
    if not rest or not table.headed or plain.named:
        return plain
    indexed = (
        len(stored) == 1 or first.name in table.outline.unnamed or first.name.startswith("Unnamed:")
    )
    for one, other in combinations(columns if len(columns) <= MAX_EDGE_COLUMNS else (), 2):
        called = name_target_then_source(one.name, other.name) or name_target_then_source(
            other.name, one.name
        )
        if called and all(end.whole or end.in_words for end in (one, other)):
            return Ends(
                one,
                other,
                [c for c in columns[indexed:] if c not in (one, other)],
                columns[:indexed],
                True,
            )
    labels = [c for c in columns if c.in_words and not c.dated]
    if len(labels) == 2 and not any(c.all_differ for c in labels) and not indexed:
        return Ends(labels[0], labels[1], [c for c in columns if c not in labels], [], True)
    shifted = Ends(second, rest[0], rest[1:], [first], True)
    ids = (ID_NAME.fullmatch(first.name) or first.dated) and len(first.distinct) >= 0.9 * len(
        first.codes
    )
    named = shifted.named and len(second.name) > 1  # u, v, w may be a matrix's columns
    return (
        shifted
        if (indexed and first.whole) or ((indexed or ids or first.dated) and named)
        else plain
    )


def holds_times(column: Column) -> bool:
    """Whether a column holds dates, or seconds or milliseconds from 1973 on."""
    return column.dated or (column.numeric and not (column.numbers < 1e8).any())


def _look_like_edges(ends: Ends) -> bool:
    """Whether two columns hold labels that repeat or recur in each other, beside one of values at
    most. Raises a question about three columns of numbers that are all alike."""
    pair, n = [ends.one, ends.other], len(ends.one.codes)
    values = [c for c in ends.rest if not holds_times(c) and c.n_values > 1]
    # Beside an index, numbers are a matrix's.
    labels = all(c.in_words or (c.whole and c.n_values > 4 and not ends.index) for c in pair)
    if len(values) > 1 or not labels or (values and values[0].in_words and not ends.pairs_differ):
        return False
    if len(ends.one.distinct) >= 0.9 * n and not (ends.overlap and not ends.one.numbers_rows):
        return False
    if not values or any(c.in_words for c in pair):
        return ends.pairs_differ or min(c.n_values for c in pair) > 2
    once_each = n_combinations(pair) == n
    if once_each and (
        chance_repeats(pair) >= TELLING_REPEATS or n_runs(pair[:1]) == len(ends.one.distinct)
    ):
        return True
    if not values[0].whole or 2 * values[0].n_values <= min(c.n_values for c in pair):
        return True
    if not ends.pairs_differ:
        return False
    raise AmbiguousFileError(
        "Does each row give the two ends of an edge, and its value?",
        Answer(f"Yes, {counted(n, 'edge')}", {"form": "edges"}),
        Answer(f"No, it is a matrix of {n:,} × {len(ends.rest) + 2}", {"form": "matrix"}),
    )


def _header_is_edge(ends: Ends) -> bool:
    """Whether its names are like the nodes, or it has a number where the values' name should be."""
    one, other, words = ends.one, ends.other, ends.one.words
    if ends.index or (ends.named and are_words(ends.names)):
        return False
    if all(c.name == str(j) for j, c in enumerate([one, other, *ends.rest])):
        return not one.in_words  # pandas names columns 0, 1, 2
    if ends.rest and ends.rest[0].numeric:
        if not re.fullmatch(r"[-+.,\de]+", ends.rest[0].name):
            return False
        if one.in_words:
            return True
    return are_members(ends.names, words.take(np.union1d(one.distinct, other.distinct)))
