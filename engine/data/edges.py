"""Whether a table lists edges, and the matrix that they make."""

import re
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd

from ..arrays import Flags, Integers
from ..english import counted, listed
from ..errors import InputError
from .as_matrix import matrix_of_words
from .column import Column
from .edge_names import name_different_things, name_network, name_target_then_source, name_two_kinds
from .matrix import Matrix, check_shape
from .reading import ReadWarning
from .roles import ID_NAME
from .words import merge_spellings

MAX_COLUMNS = 12  # a wider table is a matrix, whatever its first columns are called
VALUE_NAME = re.compile(r"weight|value|rating|score|stars|count|freq(uency)?|n", re.IGNORECASE)
ASIDE_NAME = re.compile(r"id|key|time([ _]?(stamp|set))?|date([ _]?time)?|ts", re.IGNORECASE)
IF_A_MATRIX = "If it is a matrix, set the form to matrix."


@dataclass(frozen=True)
class EdgeList:
    one: Column
    other: Column
    rest: list[Column]
    index: list[Column]
    headed: bool

    @classmethod
    def of(cls, columns: list[Column], indexed: bool, headed: bool) -> "EdgeList":
        """`indexed` says that the first column is a data frame's index."""
        if len(columns) < 2:
            raise InputError("An edge list needs two columns. Check the separator.")
        first, second, *rest = columns
        plain = cls(first, second, rest, [], headed)
        if not rest or not headed or plain.named:
            return plain
        for ends in combinations(columns if len(columns) <= MAX_COLUMNS else (), 2):
            moved = cls(*ends, [c for c in columns if c not in ends], [], headed)
            if not indexed and moved.called_ends and moved._pairs_differ:
                return moved
        shifted = cls(second, rest[0], rest[1:], [first], headed)
        numbered = indexed and first.whole
        ids = ID_NAME.fullmatch(first.name) and len(first.distinct) == len(first.codes)
        named = shifted.named and len(second.name) > 1  # u, v, w may be a matrix's columns
        return shifted if numbered or ((indexed or ids) and named) else plain

    @property
    def called_ends(self) -> bool:
        """Whether the header calls them source and target, which marks the ends in any column.

        Weaker names such as lower and upper do not, since a matrix may have those."""
        names = self.one.name, self.other.name
        nodes = all(end.whole or _in_words(end) for end in (self.one, self.other))
        return nodes and (name_target_then_source(*names) or name_target_then_source(*names[::-1]))

    @property
    def named(self) -> bool:
        """Whether the header calls the two columns ends."""
        names = self.one.name, self.other.name
        if not self.headed or len(self.rest) > (MAX_COLUMNS - 2 if len(names[0]) > 1 else 1):
            return False
        if self.rest and self.rest[0].name[:-1] == names[1][:-1] != "":  # gene1,gene2,gene3
            return False
        repeating = all(len(end.distinct) < len(end.codes) for end in (self.one, self.other))
        ids = repeating and all(map(ID_NAME.fullmatch, names)) and self._pairs_differ
        return name_network(*names) or name_two_kinds(*names) or ids

    @property
    def likely(self) -> bool:
        """Whether the cells look like edges. Beside an index, numbers are a matrix's."""
        one, other = self.one, self.other
        names = all(
            _in_words(c) or (c.whole and c.n_values > 4 and not self.index) for c in (one, other)
        )
        if len(self.rest) > 1 or not names or not self._pairs_differ:
            return False
        return len(one.distinct) < 0.9 * len(one.codes) or (self.overlap and not one.numbers_rows)

    @property
    def overlap(self) -> bool:
        return len(np.intersect1d(self.one.distinct, self.other.distinct)) > 0

    @property
    def _pairs_differ(self) -> bool:
        pairs = self.one.codes.astype(np.int64) * len(self.other.distinct) + self.other.codes
        return len(pd.unique(pairs)) >= 0.8 * len(pairs)


def _in_words(column: Column) -> bool:
    return bool((column.words.prose[column.distinct] & np.isnan(column.numbers)).any())


def _one_mode(edges: EdgeList) -> tuple[bool, str]:
    """Names decide before numbers do, since students and questions are both numbered from 1."""
    names = edges.one.name, edges.other.name
    if edges.headed and name_network(*names):
        return True, f"{names[0]} and {names[1]} are taken for the nodes of one network"
    numbers = not (_in_words(edges.one) and _in_words(edges.other))
    if edges.headed and (name_two_kinds(*names) or (numbers and name_different_things(*names))):
        return False, f"{names[0]} and {names[1]} are taken for two kinds of thing"
    if edges.overlap:
        return True, "The two ends have labels in common, so they are taken for one network"
    return False, "The two ends have no label in common, so they are taken for two kinds of thing"


def _direction_column(edges: EdgeList) -> Column | None:
    """Gephi's Type."""
    stated = edges.one.words.among(("directed", "undirected", ""))
    return next((c for c in edges.rest if c.n_values and stated[c.distinct].all()), None)


def _value_column(edges: EdgeList, direction: Column | None, asked: bool) -> Column | None:
    found = [
        c
        for c in edges.rest
        if c is not direction
        and c.n_values
        and not ASIDE_NAME.fullmatch(c.name)
        and not (len(c.distinct) == 1 and _in_words(c))  # one word throughout tells nothing
    ]
    named = [c for c in found if VALUE_NAME.fullmatch(c.name)]
    found = [c for c in named if c.name.lower() == "weight"] or named or found
    if len(found) > 1 and not asked:
        raise InputError(
            f"The file is taken for a list of edges from {edges.one.name} to {edges.other.name},"
            f" but any of {listed([c.name for c in found])} could hold the values. Name that"
            f" column weight. {IF_A_MATRIX}"
        )
    return found[0] if found else None


def _one_spelling(ends: list[Column], match_case: bool) -> tuple[list[Integers], list[str]]:
    """Each edge's word in these columns, with Hen and hen as the commoner of the two."""
    words = ends[0].words
    uses = sum(np.bincount(end.distinct, end.uses, len(words)) for end in ends)
    used = np.flatnonzero(uses)
    check_shape(len(used) // 2, 1)
    _, place, notes = merge_spellings(words.take(used), np.asarray(uses)[used], match_case)
    rising = np.argsort(np.asarray(uses)[used], kind="stable")
    commonest = np.zeros(len(used), np.int64)
    commonest[place[rising]] = used[rising]
    spelling = np.arange(len(words))
    spelling[used] = commonest[place]
    return [spelling[end.distinct][end.codes] for end in ends], notes


def matrix_of_edges(
    edges: EdgeList, form: str, asked: bool, categorical: bool, match_case: bool
) -> Matrix:
    """Pairs that are not listed are 0 in a network. They are missing in a list that states zeros
    of its own, or gives values between two kinds of thing, as ratings do. `asked` says that the
    form was given, not guessed."""
    if edges.headed and name_target_then_source(edges.one.name, edges.other.name):
        edges = replace(edges, one=edges.other, other=edges.one)
    one, other, words = edges.one, edges.other, edges.one.words
    guess = "" if asked else f" The file is taken for a list of edges. {IF_A_MATRIX}"
    for end in (one, other):
        if (blank := end.distinct == 0).any():
            raise end.refuse(blank, f", so that edge has one end only. Fill it in.{guess}")
    notes: list[str] = (
        []
        if asked or edges.named
        else [ReadWarning(f"No header says that it lists edges. {IF_A_MATRIX}")]
    )
    direction = _direction_column(edges)
    both_ways: Flags = np.full(len(one.codes), form == "undirected")
    one_mode = form != "two-mode"
    if form == "edges" and direction:
        both_ways = words.among(("undirected",))[direction.distinct][direction.codes]
        notes.append(f"{direction.name} marks {counted(int(both_ways.sum()), 'edge')} undirected.")
    elif form == "edges":
        one_mode, reason = _one_mode(edges)
        note = f"{reason}; if not, set the form to {'two-mode' if one_mode else 'directed'}."
        notes.append(note if edges.named else ReadWarning(note))

    ends: list[Integers] = []
    for kind in [[one, other]] if one_mode else [[one], [other]]:
        spelt, merged = _one_spelling(kind, match_case)
        ends, notes = ends + spelt, notes + merged
    nodes = [
        pd.Index(pd.unique(np.column_stack(ends).ravel() if one_mode else end)) for end in ends
    ]
    check_shape(*map(len, nodes))
    i, j = (index.get_indexer(end) for index, end in zip(nodes, ends, strict=True))
    rows, columns = (pd.Index(words.take(index.to_numpy())) for index in nodes)

    given, levels = np.ones(len(i)), ()
    if source := _value_column(edges, direction, asked):
        labels = pd.Index(one.rows + 1), pd.Index([source.name])
        cells = source.distinct[source.codes][:, None]
        column = matrix_of_words(cells, words, *labels, categorical, ticks=False)
        given, levels = column.values[:, 0], column.levels  # type: ignore[assignment]
        notes.append(f"Values come from {'' if edges.headed else 'column '}{source.name}.")
    used = (source, direction if form == "edges" else None)
    if unused := [c.name for c in (*edges.index, *edges.rest) if c not in used]:
        notes.append(f"Columns not used: {listed(unused)}.")
    absent_is_zero = not source or (one_mode and not levels and not (given <= 0).any())
    values = np.full((len(rows), len(columns)), 0.0 if absent_is_zero else np.nan)
    values[i, j] = given
    values[j[both_ways], i[both_ways]] = given[both_ways]
    if (clash := (values[i, j] != given) & ~np.isnan(given)).any():
        at = int(np.argmax(clash))
        raise InputError(
            f"Row {one.rows[at] + 1:,} and another give different values to the pair of"
            f" “{rows[i[at]]}” and “{columns[j[at]]}”. Keep one of them.{guess}"
        )
    if repeats := len(i) - len(np.unique(i * len(columns) + j)):
        notes.append(f"{counted(repeats, 'repeated edge')} counted once.")
    notes.append(f"Pairs that are not listed are {'0' if absent_is_zero else 'missing'}.")
    unstated = one_mode and form != "undirected" and not direction
    if unstated and not np.isin(i * len(rows) + j, (j * len(rows) + i)[i != j]).any():
        notes.append(
            ReadWarning(
                "No edge has its reverse: if they have no direction, read them as undirected."
            )
        )
    return Matrix(values, rows, columns, levels, tuple(notes))
