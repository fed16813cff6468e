"""A file's columns as the variables of the search: yes/no items, scales and categories.

Level 0 is "no" for an item, and otherwise the commonest level, so only the rows at other levels
are stored. A missing value has the level `MISSING`.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import Enum
from itertools import groupby, pairwise
from os.path import commonprefix

import numpy as np
from scipy import sparse
from scipy.special import ndtri

from ..arrays import Floats, Integers, sums_by
from ..data.patterns import Item, Measurement, Records
from .answer_scales import known_order

MIN_COUNT = 5  # rows that a level needs to be tested
MAX_LEVELS = 16  # of a variable that is predicted; a category with more only predicts others
MISSING = 120
NORMAL_STEP = 0.335  # the width of 16 bins that keep most of a normal variable


class Kind(Enum):
    """What a variable is. Items add up to one size, categories to another, and scales to none."""

    ITEM = "size"  # yes/no, or an amount that is mostly 0
    SCALE = "scale"
    CATEGORY = "number of unusual answers"


@dataclass(frozen=True, eq=False, slots=True)
class Variable:
    """One variable of a search.

    `rows` are those of the records where the level is not 0, and `levels` the levels there.
    """

    name: str
    columns: tuple[str, ...]  # what `Patterns.select` needs to get it
    kind: Kind
    labels: tuple[str, ...]
    counts: Integers  # rows at each level
    scores: Floats | None  # each level's distance above level 0; None if the levels have no order
    rows: Integers
    levels: Integers
    pooled: bool = False  # whether rare levels were joined

    @property
    def n_levels(self) -> int:
        return len(self.labels)

    @property
    def df(self) -> int:
        """Degrees of freedom: one score for ordered levels, else an indicator a level."""
        return self.n_levels - 1 if self.scores is None else 1

    @property
    def testable(self) -> bool:
        return self.n_levels > 1 and int(self.counts.min()) >= MIN_COUNT

    @property
    def incomplete(self) -> bool:
        return bool((self.levels == MISSING).any())

    @property
    def wide(self) -> bool:
        """Whether it has too many levels to be predicted."""
        return self.n_levels > MAX_LEVELS

    @property
    def score_weights(self) -> Floats:
        """Return the weight of level 0's score statistic in a screen, and then each feature's.

        A category's χ² is Σ (1 − share) χ²(level against the rest), over all its levels. Without
        level 0 in that sum, a link that concerns the commonest level alone would be missed.
        """
        return 1 - self.counts / self.counts.sum() if self.df > 1 else np.array([0.0, 1.0])

    def upper_levels(self) -> Integers:
        """Return the upper part of ordered levels, cut as near the middle of the rows as can be."""
        if self.scores is None or self.n_levels == 2:
            return np.array([1])
        order = np.argsort(self.scores)
        below = np.cumsum(self.counts[order])
        return order[np.argmin(np.abs(below[:-1] - below[-1] / 2)) + 1 :]

    def text(self, levels: Integers) -> str:
        """Write one level, or `upper_levels`, as it reads in a finding."""
        if self.labels == ("no", "yes"):
            return self.name
        label = self.labels[levels[0]]
        return f"{self.name}≥{label.split('–')[0]}" if len(levels) > 1 else f"{self.name}={label}"


def variables_of(records: Records, measurements: Mapping[str, Measurement]) -> list[Variable]:
    """Return every variable of the file, in its order.

    `measurements` stand in for their coarse bins.
    """
    columns, n_rows = records.values.tocsc(), int(records.counts.sum())
    present = sparse.csc_array((columns.data > 0, columns.indices, columns.indptr), columns.shape)
    totals = records.counts @ present
    ones, scores = np.ones(columns.shape[0], np.int8), np.array([0.0, 1.0])
    found = []
    for name, members in _members(records.items):
        item, j = records.items[members[0]], members[0]
        if len(members) == 1 and item.is_presence and name not in records.incomplete:
            rows = columns.indices[columns.indptr[j] : columns.indptr[j + 1]]
            counts = np.array([n_rows - totals[j], totals[j]])
            levels = ones[: len(rows)]
            found.append(
                Variable(
                    item.name, (item.name,), Kind.ITEM, item.levels, counts, scores, rows, levels
                )
            )
        elif name in measurements:
            values, codes = measurements[name]
            found.append(_scale(name, codes, [f"{x:.6g}" for x in values], records.counts))
        else:
            found.append(_variable(records, columns, name, members))
    return found


def column_codes(records: Records, name: str) -> Integers:
    """Number each record's value in one column, with −1 where that is missing."""
    members = [j for j, item in enumerate(records.items) if name in (item.variable, item.name)]
    return _codes(records, records.values.tocsc(), name, members)[0]


def join_dummies(variables: list[Variable], weights: Integers) -> list[Variable]:
    """Make a category of each run of items of which every row has exactly one.

    Such an item is determined by the others of its run, so nothing could be tested on it.
    A lone run of two stays as it is, and is found as an exclusion.
    """
    runs = list(_dummy_runs(variables, len(weights)))
    if len(runs) == 1 and len(runs[0]) == 2:
        return variables
    joined = list(variables)
    for run in reversed(runs):
        parts = variables[run.start : run.stop]
        codes = np.zeros(len(weights), np.int64)
        for level, part in enumerate(parts):
            codes[part.rows] = level
        names = [part.name for part in parts]
        prefix = commonprefix(names)  # noqa: RUF071  (these are no paths)
        stem = prefix.rstrip("_=:.- ")
        named = bool(stem) and stem != prefix
        name = (
            stem if named else " / ".join(names if len(names) < 4 else [names[0], "…", names[-1]])
        )
        labels = [text.removeprefix(prefix) for text in names] if named else names
        category = _category(name, codes, labels, weights)
        joined[run.start : run.stop] = [replace(category, columns=tuple(names))]
    return joined


def _dummy_runs(variables: list[Variable], n_records: int) -> Iterator[range]:
    plain = [v.kind is Kind.ITEM and v.n_levels == 2 and not v.incomplete for v in variables]
    ends = np.cumsum(
        [0] + [len(v.rows) if ok else 2 * n_records for v, ok in zip(variables, plain, strict=True)]
    )
    stops = np.minimum(np.searchsorted(ends, ends[:-1] + n_records), len(variables))
    taken = 0
    for start in np.flatnonzero(ends[stops] == ends[:-1] + n_records).tolist():
        run = range(start, stops[start])
        if start >= taken and len(run) > 1:
            rows = np.concatenate([variables[j].rows for j in run])
            if np.bincount(rows).max() == 1:
                taken = run.stop
                yield run


def _members(items: tuple[Item, ...]) -> Iterator[tuple[str, list[int]]]:
    for name, members in groupby(range(len(items)), key=lambda j: items[j].variable):
        yield name, list(members)


def _codes(
    records: Records, columns: sparse.csc_array, name: str, members: list[int]
) -> tuple[Integers, list[str]]:
    """Return each record's value, numbered in the order of the values, and the values' labels."""
    keys = np.zeros(columns.shape[0], np.int64)
    for place, j in enumerate(members):
        part = slice(columns.indptr[j], columns.indptr[j + 1])
        keys[columns.indices[part]] = place << 32 | columns.data[part].astype(np.int64)
    known = np.ones(len(keys), bool)
    if name in records.incomplete:
        j = len(records.items) + records.incomplete.index(name)
        known[columns.indices[columns.indptr[j] : columns.indptr[j + 1]]] = False
    seen, inverse = np.unique(keys[known], return_inverse=True)
    codes = np.full(len(keys), -1)
    codes[known] = inverse
    values = [(records.items[members[key >> 32]], key & 0xFFFFFFFF) for key in seen.tolist()]
    return codes, [item.levels[value] if item.levels else str(value) for item, value in values]


def _variable(
    records: Records, columns: sparse.csc_array, name: str, members: list[int]
) -> Variable:
    codes, labels = _codes(records, columns, name, members)
    item = records.items[members[0]]
    if len(members) > 1 or not (item.ordered or item.is_presence):
        if (order := known_order(labels)) is None:
            return _category(name, codes, labels, records.counts)
        codes, labels = np.append(np.argsort(order), -1)[codes], [labels[at] for at in order]
    if item.is_presence:
        return _coded(name, Kind.ITEM, codes, labels, records.counts, np.array([0.0, 1.0]))
    if (
        labels[:1] == ["0"]
        and 2 * records.counts[codes == 0].sum() > records.counts[codes >= 0].sum()
    ):
        held = ["0", labels[1] + " or more" * (len(labels) > 2)] if labels[1:] else labels
        amount = _coded(
            name, Kind.ITEM, np.minimum(codes, 1), held, records.counts, np.array([0.0, 1.0])
        )
        return replace(amount, pooled=len(labels) > 2)
    return _scale(name, codes, labels, records.counts)


def _scale(name: str, codes: Integers, labels: list[str], weights: Integers) -> Variable:
    """Make an ordered variable.

    Few values are scored 0, 1, 2, … Many go into 16 bins, each scored by its mean normal score.

    With fewer bins, what is left of a common cause would pass for a link between its effects.
    """
    counts = sums_by(codes + 1, weights, len(labels) + 1)[1:]
    group = np.arange(len(labels))
    if many := len(labels) > MAX_LEVELS:
        normal = ndtri((np.cumsum(counts) - counts / 2 + 0.5) / (counts.sum() + 1))
        group = np.clip(normal // NORMAL_STEP + MAX_LEVELS // 2, 0, MAX_LEVELS - 1).astype(int)
    group = merge_neighbours(sums_by(group, counts), MIN_COUNT)[group]
    sizes = sums_by(group, counts)
    scores = 1.0 * np.arange(len(sizes))
    if many and len(sizes) > 2:
        scores = sums_by(group, counts * normal) / sizes
    ends = pairwise(np.searchsorted(group, np.arange(len(sizes) + 1)).tolist())
    texts = [labels[low] + f"–{labels[high - 1]}" * (high - low > 1) for low, high in ends]
    order = (
        np.argsort(sizes < sizes.max(initial=0), kind="stable")
        if len(sizes) > 2
        else np.arange(len(sizes))
    )
    level = np.append(np.argsort(order)[group], -1)
    kind = Kind.SCALE if len(sizes) > 2 else Kind.CATEGORY
    variable = _coded(
        name,
        kind,
        level[codes],
        [texts[g] for g in order],
        weights,
        scores[order] - scores[order[:1]],
    )
    return replace(variable, pooled=len(sizes) < len(labels))


def merge_neighbours(counts: Floats, least: float) -> Integers:
    """Number consecutive groups of positions, each with a total count of `least` or more."""
    group, current, held = np.zeros(len(counts), np.int64), 0, 0.0
    for position, count in enumerate(counts.tolist()):
        group[position] = current
        held += count
        if held >= least:
            current, held = current + 1, 0.0
    return np.minimum(group, max(current - 1, 0))


def _category(name: str, codes: Integers, labels: list[str], weights: Integers) -> Variable:
    """Make a categorical variable.

    Levels with too few rows, or past the limit, are joined into one.
    """
    counts = np.bincount(codes + 1, weights, len(labels) + 1)[1:]
    order = np.argsort(-counts, kind="stable")
    n_own = int(np.count_nonzero(counts >= MIN_COUNT))
    if len(labels) > MISSING or n_own < len(labels):
        n_own = min(n_own, MISSING - 1)
        if counts[order[n_own:]].sum() < MIN_COUNT:
            n_own = max(n_own - 1, 0)
    level = np.append(np.minimum(np.argsort(order), n_own), -1)
    texts = [labels[i] for i in order[:n_own]]
    if rest := [labels[i] for i in order[n_own:]]:
        texts.append(" or ".join(rest) if len(rest) <= 2 else "any other")
    scores = np.array([0.0, 1.0]) if len(texts) == 2 else None
    variable = _coded(name, Kind.CATEGORY, level[codes], texts, weights, scores)
    return replace(variable, pooled=len(rest) > 1)


def _coded(
    name: str,
    kind: Kind,
    level: Integers,
    labels: list[str],
    weights: Integers,
    scores: Floats | None,
) -> Variable:
    counts = np.bincount(level + 1, weights, len(labels) + 1)[1:].astype(np.int64)
    rows = np.flatnonzero(level).astype(np.int32)
    levels = np.where(level[rows] < 0, MISSING, level[rows]).astype(np.int8)
    return Variable(name, (name,), kind, tuple(labels), counts, scores, rows, levels)
