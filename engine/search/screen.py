"""Which pairs and triples a regression should try next, judged by their scores."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ..arrays import Floats, Integers, offsets_of, owners, sums_by
from ..compiled import kernel
from .regression import Fit, Regression
from .sample import Sample, Term
from .scores import Covariates, approximate_g, residuals_of
from .significance import strength
from .variables import MISSING, Variable

LEAST_PAIR = 10  # rows that each pair of a triple needs
MAX_INDICATORS = 3_000
MAX_PRODUCTS = 40_000_000
LEAST_EXPECTED = 0.25  # by independence; with less, a pair is tried only if it occurs twice


def _by_record(
    sample: Sample, n_variables: int, tables: list[Floats]
) -> tuple[sparse.csr_array, Integers]:
    """Lay out the first variables' features as columns, and give each column's variable.

    Each variable's features come from a table of features × levels.
    """
    rows, values = [], []
    for variable, table in zip(sample.variables[:n_variables], tables, strict=True):
        for feature in table:
            value = feature[variable.levels]
            rows.append(variable.rows[value != 0])
            values.append(value[value != 0].astype(np.float32))
    starts = offsets_of(np.array([len(part) for part in rows], int))
    matrix = sparse.csc_array(
        (
            np.concatenate([np.empty(0, np.float32), *values]),
            np.concatenate([np.empty(0, np.int32), *rows]),
            starts,
        ),
        (len(sample.weights), len(rows)),
    ).tocsr()
    matrix.indptr, matrix.indices = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32)
    return matrix, np.repeat(np.arange(n_variables), [len(table) for table in tables])


def _weights(variables: Sequence[Variable]) -> tuple[Floats, Floats]:
    """Return the score weight of each variable's level 0, and that of each of their features."""
    weights = [variable.score_weights for variable in variables]
    return np.array([w[0] for w in weights]), np.concatenate([[], *(w[1:] for w in weights)])


class PairScreen:
    """Scores every variable as a partner for a regression's target."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        tables = [sample.features[list(rows)] for rows in sample.features_of]
        matrix, self.owner = _by_record(sample, len(tables), tables)
        self.covariates = Covariates(sample, matrix)
        self.df = np.array([variable.df for variable in sample.variables])
        self.level_0_weight, self.weight = _weights(sample.variables)
        self.stored = np.array([variable.counts[1:].sum() for variable in sample.variables])
        # An upper bound that falls from column to column, since variables are in order of records.
        self._bound = np.maximum.accumulate(self.stored[::-1])[::-1][self.owner]

    def candidates(self, regression: Regression, fit: Fit, least: float) -> dict[Term, float]:
        """Return the pairs of strength `least` or more."""
        sample, target = self.sample, regression.target
        least_rows = LEAST_EXPECTED * sample.n_rows / self.stored[target]
        last = int(np.searchsorted(-self._bound, -least_rows, "right"))
        g = np.zeros(len(self.df))
        for residuals, total, weight in residuals_of(regression, fit):
            columns, sums = self.covariates.sums(regression.strata, residuals, 0, last)
            owner, total = self.owner[columns], max(total, 1e-9)
            by_feature = approximate_g(sums[:, 0], sums[:, 2] - sums[:, 1] ** 2 / total)
            g += weight * sums_by(owner, self.weight[columns] * by_feature, len(g))
            if self.level_0_weight.any():  # its contrast is the sum of the other levels
                score, spread = (sums_by(owner, sums[:, k], len(g)) for k in (0, 1))
                g += weight * self.level_0_weight * approximate_g(score, spread - spread**2 / total)
        partners = np.unique(owner)
        found = strength(g[partners], self.df[partners] * self.df[target])
        strong = (found >= least) & (partners != target)
        return {
            (min(v, target), max(v, target)): value
            for v, value in zip(partners[strong].tolist(), found[strong].tolist(), strict=True)
        }


class TripleScreen:
    """Scores each frequent pair of rarer variables as a partner for a regression's target.

    So a triple is screened once, from its commonest member. A scale is cut in two for this.
    `n_variables` is how many of the commonest variables take part.
    """

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        tables = [self._indicators(v) for v in range(min(len(sample.variables), MAX_INDICATORS))]
        singles, owner = _by_record(sample, len(tables), tables)
        self.n_variables = _most_that_fit(singles, owner, len(sample.variables))
        singles, self.owner = singles[:, owner < self.n_variables], owner[owner < self.n_variables]
        rows = (singles.indptr.astype(np.int64), singles.indices.astype(np.int32))
        together = _count_pairs(rows, sample.weights, len(self.owner))
        wanted = (together >= LEAST_PAIR) & (self.owner[:, None] != self.owner)
        np.fill_diagonal(wanted, True)  # a single indicator is its product with itself
        self.first, self.second = np.nonzero(wanted)
        column = np.full(wanted.shape, -1, np.int32)
        column[self.first, self.second] = np.arange(len(self.first))
        self.single = column.diagonal().copy()
        offsets, products = _list_pairs(rows, column)
        shape = (len(sample.weights), len(self.first))
        matrix = sparse.csr_array((np.ones(len(products), np.float32), products, offsets), shape)
        matrix.indptr, matrix.indices = offsets, products
        self.covariates = Covariates(sample, matrix)

        n = self.n_variables
        self.n_stored = len(self.first)
        self._add_level_0()
        self.pairs, self.pair_of = np.unique(
            self.owner[self.first] * n + self.owner[self.second], return_inverse=True
        )
        low, high = np.divmod(self.pairs, max(n, 1))
        self.frequent = np.zeros((n, n), bool)
        self.frequent[low, high] = low != high
        graph = sparse.csr_array(self.frequent.astype(np.int32))
        self.n_triples = int((graph @ graph).multiply(graph).sum())
        self.df = np.array([variable.df for variable in sample.variables[:n]], int)
        sample.work += 60 * len(products)

    def _add_level_0(self) -> None:
        """Add an indicator "any level but 0" for each category, and its products.

        Their sums follow from those of the stored products, by the matrix `merging`.
        """
        n_stored, n_indicators = self.n_stored, len(self.owner)
        variables = self.sample.variables[: self.n_variables]
        has_indicators = np.unique(self.owner)
        level_0_weight, weight = _weights([variables[v] for v in has_indicators])
        categories = has_indicators[level_0_weight > 0]
        self.weight = np.append(weight, level_0_weight[level_0_weight > 0])
        added = np.full(len(variables), -1)
        added[categories] = n_indicators + np.arange(len(categories))
        first, second = self.first, self.second
        any_first, any_second = added[self.owner[first]], added[self.owner[second]]
        one = np.concatenate([any_first, any_first, np.where(first == second, -1, first)])
        other = np.concatenate([any_second, np.where(first == second, -1, second), any_second])
        valid = np.flatnonzero((one >= 0) & (other >= 0))
        width = n_indicators + len(categories)
        products, place = np.unique(one[valid] * width + other[valid], return_inverse=True)
        self.merging = sparse.csc_array(
            (np.ones(len(valid)), (place, valid % max(n_stored, 1))), (len(products), n_stored)
        )
        one, other = np.divmod(products, max(width, 1))
        self.first, self.second = np.append(first, one), np.append(second, other)
        self.single = np.append(self.single, n_stored + np.flatnonzero(one == other))
        self.owner = np.append(self.owner, categories)
        self.start_of = np.searchsorted(self.owner[first], np.arange(len(variables) + 1))

    def _indicators(self, v: int) -> Floats:
        variable = self.sample.variables[v]
        if variable.scores is None:
            return self.sample.features[1 : 1 if variable.wide else variable.n_levels]
        upper = np.isin(np.arange(MISSING + 1), variable.upper_levels())
        if upper[0]:  # the part without level 0 is the one that is stored
            upper = ~upper & (np.arange(MISSING + 1) < variable.n_levels)
        return 1.0 * upper[None]

    def candidates(self, regression: Regression, fit: Fit, least: float) -> dict[Term, float]:
        """Return the triples of strength `least` or more whose commonest member is the target."""
        target, n = regression.target, self.n_variables
        if target >= n or np.count_nonzero(self.frequent[target]) < 2:
            return {}
        start = int(self.start_of[target + 1])
        partner = self.frequent[target][self.owner]
        first, second = self.first[start:], self.second[start:]
        used = np.flatnonzero(partner[first] & partner[second] & (first != second))
        if not len(used):
            return {}
        a, b = self.single[first[used]] - start, self.single[second[used]] - start
        g = np.zeros(len(used))
        merging = self.merging[:, start:]
        for residuals, total, weight in residuals_of(regression, fit):
            sums = self.covariates.sums(regression.strata, residuals, start, self.n_stored)[1]
            sums = np.concatenate([sums, merging @ sums])
            score = _quadrants(sums[:, 0], used, a, b, 0.0)
            variance = _quadrants(sums[:, 1], used, a, b, total)
            variance = np.maximum(variance, 1e-3)
            # The score of the product, less what the two single indicators account for.
            spread = 1 / (1 / variance).sum(axis=0)
            g += weight * approximate_g(spread * ([1, -1, -1, 1] @ (score / variance)), spread)
        g *= self.weight[first[used]] * self.weight[second[used]]
        self.sample.work += 150 * len(used)
        pair = self.pair_of[start:][used]
        low, high = np.divmod(self.pairs, n)
        found = strength(sums_by(pair, g, len(low)), self.df[low] * self.df[high] * self.df[target])
        return {
            (target, int(low[k]), int(high[k])): float(found[k])
            for k in np.flatnonzero(found >= least)
        }


def _quadrants(sums: Floats, both: Integers, a: Integers, b: Integers, total: float) -> Floats:
    """Sum over the rows with both indicators, only the first, only the second, and neither."""
    return np.array(
        [
            sums[both],
            sums[a] - sums[both],
            sums[b] - sums[both],
            total - sums[a] - sums[b] + sums[both],
        ]
    )


def _most_that_fit(singles: sparse.csr_array, owner: Integers, n_variables: int) -> int:
    """Return how many of the commonest variables keep the indicators and their products within
    limits.
    """
    place_in_row = np.arange(singles.nnz) - singles.indptr[owners(singles.indptr)]
    products = np.cumsum(np.bincount(singles.indices, place_in_row + 1, len(owner)))
    n = min(int(np.searchsorted(products, MAX_PRODUCTS, "right")), MAX_INDICATORS)
    return int(owner[n]) if n < len(owner) else min(n_variables, MAX_INDICATORS)


@kernel
def _count_pairs(rows: tuple[Integers, Integers], weights: Integers, n: int) -> Integers:
    offsets, indicators = rows
    together = np.zeros((n, n), np.int64)
    for row in range(len(weights)):
        for a in range(offsets[row], offsets[row + 1]):
            for b in range(a, offsets[row + 1]):
                together[indicators[a], indicators[b]] += weights[row]
    return together


@kernel
def _list_pairs(rows: tuple[Integers, Integers], column: Integers) -> tuple[Integers, Integers]:
    offsets, indicators = rows
    most = 0
    for row in range(len(offsets) - 1):
        length = int(offsets[row + 1] - offsets[row])
        most += length * (length + 1) // 2
    starts, products, used = np.zeros(len(offsets), np.int64), np.empty(most, np.int32), 0
    for row in range(len(offsets) - 1):
        for a in range(offsets[row], offsets[row + 1]):
            for b in range(a, offsets[row + 1]):
                if column[indicators[a], indicators[b]] >= 0:
                    products[used] = column[indicators[a], indicators[b]]
                    used += 1
        starts[row + 1] = used
    return starts, products[:used]
