"""The rows of a file, coded once for all the regressions of a search."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Floats, Integers, offsets_of
from ..data.patterns import Measurement, Patterns
from ..english import listed
from ..errors import InputError
from .cells import Cells, Columns, group_rows
from .strata import Strata, row_sizes, stratify, with_one_slope
from .variables import MISSING, Kind, Variable, column_codes, join_dummies, variables_of

Term = tuple[int, ...]  # positions in `Sample.variables`, ascending
Rows = tuple[int, ...]  # of `Sample.features`

MAX_GROUPS = 250
LEAST_ROWS_A_GROUP = 10
MAX_IN_MODEL = 128
ONES = MISSING + 1  # a row of `Sample.features`; each row l before it is the indicator of level l


class Sample:
    """A file's rows, coded for a search.

    `variables` are those that can be tested, with the most stored rows first.

    `work` counts the steps taken, each worth very roughly a nanosecond. A search is bounded by it
    and not by a clock, so that it gives the same result on any machine.
    """

    def __init__(self, patterns: Patterns, adjust: Sequence[str] = ()) -> None:
        records = patterns.records
        self.adjust = list(dict.fromkeys(_column_named(patterns, name) for name in adjust))
        about: dict[str, Integers] = {}
        measurements: dict[str, Measurement] = {}
        context = records.context
        if context and (context.measurements or context.columns.keys() & set(self.adjust)):
            used = context.counts > 0
            records = replace(records, values=context.values[used], counts=context.counts[used])
            about = {name: codes[used] for name, codes in context.columns.items()}
            measurements = {
                name: Measurement(values, codes[used])
                for name, (values, codes) in context.measurements.items()
            }
        self.patterns, self.weights = patterns, records.counts.astype(np.int64)
        self.n_rows = int(self.weights.sum())
        self.groups = self._groups(
            [
                about[name] if name in about else column_codes(records, name) + 1
                for name in self.adjust
            ]
        )
        others = [v for v in variables_of(records, measurements) if v.columns[0] not in self.adjust]
        self.all = join_dummies(others, self.weights)
        wanted = {*patterns.variables, *patterns.set_aside, *(item.name for item in patterns.items)}
        self.chosen = [v for v in self.all if wanted.intersection(v.columns)]
        self.variables = sorted((v for v in self.chosen if v.testable), key=lambda v: -len(v.rows))
        self.incomplete = [v.incomplete for v in self.variables]
        self.columns = Columns(
            offsets_of(np.array([len(v.rows) for v in self.variables], np.int64)),
            np.concatenate(
                [np.empty(0, np.int32), *(v.rows for v in self.variables)], dtype=np.int32
            ),
            np.concatenate([np.empty(0, np.int8), *(v.levels for v in self.variables)]),
        )
        self.features, self.features_of, self._indicators_of = _features(self.variables)
        self.by_level: dict[Term, int] = {}  # pairs in which a scale enters as a category would
        self.work = 0
        self._strata: dict[tuple[Kind, bool, bool], Strata] = {}
        self._salt = np.random.default_rng(0).integers(
            2**64, size=(MAX_IN_MODEL, MISSING + 1), dtype=np.uint64
        )
        self._position = np.full(len(self.weights), -1, np.int32)

    def _groups(self, columns: list[Integers]) -> Integers:
        """Return each record's combination of values in the columns adjusted for."""
        groups = np.zeros(len(self.weights), np.int64)
        for codes in columns:
            groups = pd.factorize(groups * (int(codes.max()) + 1) + codes, sort=True)[0]
        most = max(min(MAX_GROUPS, self.n_rows // LEAST_ROWS_A_GROUP), 2)
        if groups.max() >= most:
            raise InputError(
                f"Adjusting for {listed(self.adjust)} would split the {self.n_rows:,} rows into "
                f"{groups.max() + 1:,} groups; the limit is {most:,}. Cut it into bins, or adjust "
                "for a column with fewer values."
            )
        return groups

    @cached_property
    def of_kind(self) -> dict[Kind, list[Variable]]:
        """The variables that make up each size. Those that were not chosen count too."""
        varying = [
            v for v in self.all if np.count_nonzero(v.counts) > 1 and v.kind is not Kind.SCALE
        ]
        return {kind: [v for v in varying if v.kind is kind] for kind in Kind}

    @cached_property
    def sizes(self) -> dict[Kind, Integers]:
        return {kind: row_sizes(found, len(self.weights)) for kind, found in self.of_kind.items()}

    @cached_property
    def file_order(self) -> list[int]:
        """For each of `variables`, its place in the file."""
        place = {id(variable): k for k, variable in enumerate(self.all)}
        return [place[id(variable)] for variable in self.variables]

    def strata(self, kind: Kind, by_size: bool, adjusted: bool = True) -> Strata:
        """Return the strata for a kind of variable: by size, by the adjusted columns, or both."""
        key = (kind, by_size, adjusted)
        if key not in self._strata:
            self._strata[key] = stratify(
                kind, self.sizes[kind], by_size, self.groups * adjusted, self.weights
            )
        return self._strata[key]

    @cached_property
    def one_stratum(self) -> Strata:
        """All rows alike, as in a plain cross table."""
        zeros = np.zeros(len(self.weights), np.int64)
        return stratify(Kind.SCALE, zeros, False, zeros, self.weights)

    @cached_property
    def size_as_slope(self) -> Strata:
        return with_one_slope(self.sizes[Kind.ITEM], self.weights)

    def cells(self, variables: list[int], strata: Strata) -> Cells:
        """Group the rows by stratum and by `variables`, of which the first is the target."""
        target = self.variables[variables[0]]
        cells = group_rows(
            self.columns,
            np.array(variables),
            self._salt,
            target.n_levels,
            (strata.size, strata.place, strata.offset, strata.totals),
            self.weights,
            self._position,
        )
        self.work += 40 * len(cells.visited) + 2 * cells.levels.size
        return cells

    def features_in(self, term: Term, v: int) -> tuple[int, ...]:
        """Return the rows of `features` by which a variable enters a term."""
        return self._indicators_of[v] if self.by_level.get(term) == v else self.features_of[v]

    def df(self, term: Term) -> int:
        """Return the number of θ that a term has."""
        df = 1
        for v in term:
            df *= len(self.features_in(term, v))
        return df


def _column_named(patterns: Patterns, name: str) -> str:
    """Return the column that the user means, by its name or an item's, whatever the letter case."""
    columns = {item.name: item.variable for item in patterns.records.items}
    columns |= {column: column for column in patterns.adjustable}
    if found := columns.get(name) or {key.lower(): v for key, v in columns.items()}.get(
        name.lower()
    ):
        return found
    raise InputError(
        f"There is no column {name!r} with one value a row to adjust for. Choose from:"
        f" {listed(patterns.adjustable, 12)}."
    )


def _features(variables: list[Variable]) -> tuple[Floats, list[Rows], list[Rows]]:
    """Return a table of functions of the level; and for each variable the rows that stand for it,
    and the rows that indicate its levels.

    A missing value counts as the mean. An indicator for it could not be told from the answer that
    makes a question be skipped.
    """
    table = [*np.eye(MISSING + 1), np.ones(MISSING + 1)]

    def added(values: Floats, counts: Integers) -> int:
        table.append(np.pad(values, (0, MISSING + 1 - len(values))))
        table[-1][MISSING] = np.average(values, weights=counts)
        return len(table) - 1

    features, indicators = [], []
    for variable in variables:
        rows = tuple(range(1, variable.n_levels))
        if variable.incomplete:
            rows = tuple(added(table[row][: variable.n_levels], variable.counts) for row in rows)
        indicators.append(rows)
        if variable.scores is not None and variable.n_levels > 2:
            rows = (added(variable.scores, variable.counts),)
        features.append(rows)
    return np.array(table), features, indicators
