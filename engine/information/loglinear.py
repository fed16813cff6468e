"""Hierarchical log-linear models of a full table."""

from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import gammaln, xlogy

from ..arrays import Flags, Floats, Integers
from ..errors import InputError
from ..levels import LEVEL, Z
from ..progress import Progress
from ..summary import Summarised
from .distribution import divergence_terms
from .formula import included_terms
from .full_table import FullTable, Kronecker
from .projection import ALWAYS_FACTORED, Operator, project
from .sparse_tests import MAX_PARAMETERS, Information, Test, deviance_test, nested_test

MAX_NULL_SPACE = 2_000
ROUNDING = 1e-13  # divergences below this are zero


@dataclass(frozen=True, eq=False)
class LogLinearFit(Summarised):
    """A fitted log-linear model: the maximum-likelihood R with θ = 0 off the `free` cells.

    R is also the maximum-entropy distribution with the model's margins.
    """

    table: FullTable = field(repr=False)
    free: Flags = field(repr=False)
    log_r: Floats = field(repr=False)
    estimates: Floats = field(repr=False)

    @cached_property
    def divergence(self) -> float:
        """KL[P,R]"""
        with np.errstate(divide="ignore"):
            total = float(
                divergence_terms(np.log(self.table.counts / self.table.n), self.log_r).sum()
            )
        return total if total > ROUNDING else 0.0

    @property
    def deviance(self) -> float:
        """G² = 2N·KL[P,R]"""
        return 2 * self.table.n * self.divergence

    @property
    def df(self) -> int:
        """Cells less parameters, on the full table. Cells that could not be recorded do not count,
        nor do the θ that only they would determine."""
        return int(np.count_nonzero(~self.free & ~self.table.at_level(1)))

    @cached_property
    def information(self) -> Information:
        return Information(self.table, self.fitted, self.free)

    @cached_property
    def deviance_test(self) -> Test:
        return deviance_test(self.information, self.deviance, self.df)

    @property
    def p_value(self) -> float:
        """The deviance's p-value.

        It allows for cells with few rows; NaN if that takes too many θ.
        """
        return self.deviance_test.p_value

    def test_against(self, larger: "LogLinearFit") -> Test:
        """Test this model within a larger one."""
        if not larger.df:
            return self.deviance_test
        g = max(self.deviance - larger.deviance, 0.0)
        return nested_test(self.information, larger.free, g, self.df - larger.df)

    @cached_property
    def next_order(self) -> tuple[int, float]:
        """The lowest order of a missing term, and the p-value of adding all of that order."""
        orders = np.bitwise_count(self.table.involved)
        order = int(orders[~self.free].min(initial=len(self.table.shape)))
        larger = self.free | (orders <= order)
        if not (~larger & ~self.table.at_level(1)).any():
            return order, self.p_value
        return order, nested_test(
            self.information, larger, None, int((larger & ~self.free).sum())
        ).p_value

    @property
    def verdict(self) -> str:
        """Whether the model fits, in words.

        It also tests the next order, since a deviance spread over many cells can hide that.
        """
        order, p_next = self.next_order
        if not self.df:
            return "the model is saturated, so there is nothing to test"
        if self.p_value <= LEVEL:
            return "something is missing from the model"
        if p_next <= LEVEL:
            return (
                f"terms of order {order} are missing from the model (their own test has p ="
                f" {p_next:.2g})"
            )
        if np.isnan(self.p_value) or np.isnan(p_next):
            return "the table is too sparse to test so large a model"
        return "it fits"

    @property
    def n_parameters(self) -> int:
        return int(np.count_nonzero(~self.table.at_level(0))) - self.df

    @cached_property
    def log_likelihood(self) -> float:
        """The Poisson log likelihood of the counts, as a generalised linear model reports it."""
        counts = self.table.counts
        return float(
            (xlogy(counts, counts) - counts - gammaln(counts + 1)).sum() - self.deviance / 2
        )

    @property
    def aic(self) -> float:
        """−2 log likelihood + 2 × parameters"""
        return 2 * (self.n_parameters - self.log_likelihood)

    @property
    def bic(self) -> float:
        """−2 log likelihood + log N × parameters, where N counts rows, not cells"""
        return float(np.log(self.table.n) * self.n_parameters - 2 * self.log_likelihood)

    def terms(self) -> pd.DataFrame:
        """Return a row for each θ of the model but ⊥'s, lowest order first, with Wald's 95%
        interval.
        """
        cells = np.flatnonzero(self.free)[1:]
        involved = self.table.involved[cells]
        cells = cells[np.lexsort((involved, np.bitwise_count(involved)))]
        theta = self.theta[cells]
        known = len(cells) < MAX_PARAMETERS
        error = np.where(
            np.isfinite(theta), self.information.errors[cells] if known else np.nan, np.nan
        )
        return pd.DataFrame(
            {
                "term": [
                    self.table.term_name(mask) for mask in self.table.involved[cells].tolist()
                ],
                "levels": [self.table.cell_name(cell) for cell in cells.tolist()],
                "theta": theta,
                "error": error,
                "low": theta - Z * error,
                "high": theta + Z * error,
            }
        )

    def drop_tests(self, progress: Progress | None = None) -> pd.DataFrame:
        """Test each term, by fitting the model without it and without the terms that contain it.

        A row has the rise in deviance `g` with its `df` and `p_value`, and that model's `aic` and
        `bic`.
        """
        masks = np.unique(self.table.involved[self.free])[1:].tolist()
        rows = []
        for done, mask in enumerate(sorted(masks, key=int.bit_count)):
            stage = f"Dropping term {done + 1:,} of {len(masks):,}"
            if progress:
                progress(stage)
            smaller = fit_free(
                self.table, self.free & (self.table.involved & mask != mask), None, progress, stage
            )
            g = max(smaller.deviance - self.deviance, 0.0)
            p_value = smaller.test_against(self).p_value
            rows.append(
                (
                    self.table.term_name(mask),
                    g,
                    smaller.df - self.df,
                    p_value,
                    smaller.aic,
                    smaller.bic,
                )
            )
        return pd.DataFrame(rows, columns=["term", "g", "df", "p_value", "aic", "bic"])

    @cached_property
    def fitted(self) -> Floats:
        return self.table.n * np.exp(self.log_r)

    @property
    def residuals(self) -> Floats:
        """Pearson's, (observed − fitted)/√fitted."""
        return (self.table.counts - self.fitted) / np.sqrt(np.maximum(self.fitted, 1e-300))

    @property
    def cautions(self) -> list[str]:
        found = []
        if zeros := int((np.isinf(self.log_r) & ~self.table.at_level(0)).sum()):
            found.append(
                f"The fit is 0 in {zeros:,} cells, so some θ are infinite or undefined. The degrees"
                " of freedom count the full table, and the p-value only the other cells."
            )
        return found

    def describe(self) -> list[str]:
        """Give the deviance test, AIC and BIC, and say what to be careful of."""
        return [
            f"Deviance {self.deviance:.4f} on {self.df:,} df, p = {self.p_value:.4g}:"
            f" {self.verdict}.",
            f"AIC {self.aic:.2f}, BIC {self.bic:.2f}.",
            *self.cautions,
        ]

    def _summary_table(self) -> pd.DataFrame:
        return self.terms()

    def cells(self, among: Integers | None = None) -> pd.DataFrame:
        """Return the cells' levels, observed and fitted counts, and residuals."""
        among = np.arange(len(self.free)) if among is None else among
        observed, fitted = self.table.counts[among], self.fitted[among]
        residual = self.residuals[among]
        numbers = pd.DataFrame(
            {"observed": observed.astype(np.int64), "fitted": fitted, "residual": residual}
        )
        levels = self.table.labelled(among).rename(
            columns={name: f"{name} (level)" for name in numbers}
        )
        return pd.concat([levels, numbers], axis=1)

    @cached_property
    def theta(self) -> Floats:
        """θ by cell.

        Where the fit is on the boundary: ±∞ if θ diverges, and NaN if it is undefined.
        """
        vanishing = np.isinf(self.log_r)
        if not vanishing.any():
            return self.estimates
        mobius = [np.linalg.inv(variable.zeta).T for variable in self.table.variables]
        signed = Kronecker(mobius)(1.0 * vanishing)
        total = Kronecker([abs(m) for m in mobius])(1.0 * vanishing)
        limit = np.where(signed == total, -np.inf, np.where(signed == -total, np.inf, np.nan))
        unsettled, free = self.free & (total > 0), np.flatnonzero(self.free)
        if len(free) <= MAX_NULL_SPACE:  # the cells that are left may still pin such a θ down
            values, vectors = np.linalg.eigh(
                _TableIncidence(self.table).fisher(1.0 * ~vanishing, free)
            )
            unsettled[free] &= (vectors[:, values < 1e-11 * values[-1]] ** 2).sum(axis=1) > 1e-10
        return np.where(unsettled, limit, self.estimates)

    def pairwise(self) -> pd.DataFrame:
        """Return θ for each pair of levels: their log odds ratio, with all else at its reference
        level.
        """
        variables, shape = self.table.variables, self.table.shape
        levels = [(i, k) for i, size in enumerate(shape) for k in range(1, size)]
        cell = np.array([k * np.prod(shape[i + 1 :], dtype=int) for i, k in levels])
        owner = np.array([i for i, _ in levels])
        apart = owner[:, None] != owner
        theta = np.where(apart, self.theta[np.add.outer(cell, cell) * apart], 0.0)
        texts = [(variables[i].name, variables[i].levels[k]) for i, k in levels]
        names = [name if level == "yes" else f"{name}={level}" for name, level in texts]
        return pd.DataFrame(theta, names, names)


def fit_loglinear(patterns: Any, formula: str, progress: Progress | None = None) -> LogLinearFit:
    """Fit a hierarchical log-linear model to the full table, zero cells included.

    The fit R has θ = 0 on every term that the model lacks, and its deviance is 2N·KL[P,R].

    Args:
        patterns: from `read_patterns`, or anything that it reads.
        formula: such as `a*b + c`. `**k` takes up to k at a time, `.` is all and `1` is none.
        progress: called with a few words on each step.

    Returns:
        The fit, with its tests, terms and fitted counts.

    Example:
        >>> from posetile.engine import fit_loglinear
        >>> fit = fit_loglinear("assets/examples/admissions.csv", "Dept*(Gender + Admit)")
        >>> round(fit.deviance, 2), fit.df
        (21.74, 6)

    Source: Agresti, Categorical Data Analysis.
    """
    if not isinstance(formula, str):
        raise InputError(f"formula is {formula!r}. Give a text such as 'a*b + c'.")
    table = table_of(patterns)
    included = included_terms(formula, [variable.name for variable in table.variables])
    return fit_free(table, included[table.involved], None, progress, "Fitting")


def table_of(data: Any) -> FullTable:
    """Return a full table as it is, and the full table of any other data."""
    return data if isinstance(data, FullTable) else FullTable.of(data)


def fit_free(
    table: FullTable,
    free: Flags,
    smaller: LogLinearFit | None,
    progress: Progress | None,
    stage: str,
) -> LogLinearFit:
    """Fit with θ = 0 off the `free` cells, starting from a smaller fit or from independence."""
    p = table.counts / table.n
    mobius = Kronecker([np.linalg.inv(variable.zeta).T for variable in table.variables])
    if smaller is None or not smaller.free[1:].any():
        main = [
            bool(free[np.prod(table.shape[i + 1 :], dtype=int)]) for i in range(len(table.shape))
        ]
        logs = [
            np.log(m) if fitted else np.full(len(m), -np.log(len(m)))
            for m, fitted in zip(_margins(table, p), main, strict=True)
        ]
        start = reduce(np.add.outer, logs).ravel()
        estimates = mobius(start) * free
    else:
        start, estimates = smaller.log_r, smaller.estimates
    if free.all() or (smaller and not smaller.divergence):
        with np.errstate(divide="ignore"):
            return LogLinearFit(
                table, free, np.log(p), mobius(np.log(p + (p == 0))) if free.all() else estimates
            )

    def observe(_: Floats, error: float) -> None:
        if progress:
            progress(f"{stage}: margins within {error:.0e}")

    if np.count_nonzero(free) > ALWAYS_FACTORED:
        start = np.where(_in_empty_margin(table, free), -np.inf, start)
    start = np.where(table.at_level(0), -np.inf, start)
    fit = project(_TableIncidence(table), p, start, free, observe)
    return LogLinearFit(table, free, fit.log_r, estimates + fit.shift)


def _margins(table: FullTable, r: Floats) -> list[Floats]:
    margins = []
    for size in table.shape:
        block = r.reshape(size, -1)
        margins.append(block.sum(axis=1))
        r = block.sum(axis=0)
    return margins


def _in_empty_margin(table: FullTable, free: Flags) -> Flags:
    """Find the cells that a zero in one of the model's margins forces to 0.

    That spares Newton's method the long walk there. Each axis gets one more level, for "summed
    over".
    """
    if table.counts.all() or np.prod(np.add(table.shape, 1.0)) > 2e7:
        return np.zeros(len(free), bool)
    occupied = (table.counts > 0).reshape(table.shape)
    for axis in range(occupied.ndim):
        occupied = np.concatenate([occupied.any(axis, keepdims=True), occupied], axis)
    empty = (
        ~occupied
        & free.reshape(table.shape)[np.ix_(*(np.minimum(np.arange(k + 1), 1) for k in table.shape))]
    )
    for axis in range(empty.ndim):
        summed, levels = np.split(empty, [1], axis)
        empty = summed | levels
    return empty.ravel()


class _TableIncidence:
    def __init__(self, table: FullTable) -> None:
        self.table, self.sum_above, self.sum_below = table, table.sum_above, table.sum_below
        self._joins: Integers | None = None

    def fisher(self, r: Floats, among: Integers) -> Floats:
        """Return Σ_x r(x) ζ(s,x) ζ(t,x) = η(s ∨ t). `among` is the same at every call."""
        if self._joins is None:
            self._joins = self.table.joins(among)
        return np.append(self.sum_above(r), 0.0)[self._joins]

    def mobius_solver(self, r: Floats, fixed: Integers) -> None:
        return None

    def rough_inverse(self, r: Floats, fixed: Integers) -> Operator:
        """Approximate the inverse Fisher matrix, exactly if r has independent variables.

        Then an orthonormal basis of each axis, with the constant first, spans the same hierarchical
        models as ζ and makes Fisher's matrix 1.
        """
        factors = []
        for variable, margin in zip(self.table.variables, _margins(self.table, r), strict=True):
            gram = (variable.zeta * (margin / margin.sum() + 1e-12)) @ variable.zeta.T
            factors.append(np.linalg.inv(np.linalg.cholesky(gram)))
        forward, backward = Kronecker(factors), Kronecker([factor.T for factor in factors])

        def inverse(gradient: Floats) -> Floats:
            whitened = forward(gradient)
            whitened[fixed] = 0
            return backward(whitened)

        return inverse
