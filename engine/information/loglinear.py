"""Hierarchical log-linear models of a full table, and its information order by order."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, reduce

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from ..arrays import Flags, Floats, Integers
from ..data.patterns import Patterns
from ..errors import require_whole
from .distribution import divergence_terms
from .formula import included_terms
from .full_table import FullTable, Kronecker
from .projection import ALWAYS_FACTORED, Operator, project

Progress = Callable[[str], None]
MAX_NULL_SPACE = 2_000
ROUNDING = 1e-13  # divergences below this are zero


@dataclass(frozen=True, eq=False)
class LogLinearFit:
    """The maximum-likelihood R with θ = 0 off the `free` cells, which is also the
    maximum-entropy distribution with the model's margins."""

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
        """Cells less parameters, on the full table."""
        return int(np.count_nonzero(~self.free))

    @property
    def p_value(self) -> float:
        return float(chdtrc(self.df, self.deviance)) if self.df else 1.0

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
        if zeros := int(np.isinf(self.log_r).sum()):
            found.append(
                f"The fit is 0 in {zeros:,} cells, so some θ are infinite or undefined, and the "
                "degrees of freedom, counted on the full table, are too many."
            )
        if self.df and (sparse := float((self.fitted < 5).mean())) > 0.2:
            found.append(f"{sparse:.0%} of the fitted counts are below 5, so the p-value is rough.")
        return found

    def cells(self, among: Integers | None = None) -> pd.DataFrame:
        """Levels, observed and fitted counts, and residuals."""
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
        """By cell. Where the fit is on the boundary: ±∞ if θ diverges, and NaN if it is
        undefined."""
        dead = np.isinf(self.log_r)
        if not dead.any():
            return self.estimates
        mobius = [np.linalg.inv(variable.zeta).T for variable in self.table.variables]
        signed, total = (
            Kronecker(mobius)(1.0 * dead),
            Kronecker([abs(m) for m in mobius])(1.0 * dead),
        )
        limit = np.where(signed == total, -np.inf, np.where(signed == -total, np.inf, np.nan))
        unsettled, free = self.free & (total > 0), np.flatnonzero(self.free)
        if len(free) <= MAX_NULL_SPACE:  # the cells that are left may still pin such a θ down
            values, vectors = np.linalg.eigh(_TableIncidence(self.table).fisher(1.0 * ~dead, free))
            unsettled[free] &= (vectors[:, values < 1e-11 * values[-1]] ** 2).sum(axis=1) > 1e-10
        return np.where(unsettled, limit, self.estimates)

    def pairwise(self) -> pd.DataFrame:
        """θ for each pair of levels: their log odds ratio, with all else at its reference level."""
        variables, shape = self.table.variables, self.table.shape
        levels = [(i, k) for i, size in enumerate(shape) for k in range(1, size)]
        cell = np.array([k * np.prod(shape[i + 1 :], dtype=int) for i, k in levels])
        owner = np.array([i for i, _ in levels])
        apart = owner[:, None] != owner
        theta = np.where(apart, self.theta[np.add.outer(cell, cell) * apart], 0.0)
        texts = [(variables[i].name, variables[i].levels[k]) for i, k in levels]
        names = [name if level == "yes" else f"{name}={level}" for name, level in texts]
        return pd.DataFrame(theta, names, names)


def fit_loglinear(
    patterns: Patterns | FullTable, formula: str, progress: Progress | None = None
) -> LogLinearFit:
    """Fit a hierarchical model such as `a*b + c` or `(a + b + c)**2` to the full table."""
    table = _table_of(patterns)
    included = included_terms(formula, [variable.name for variable in table.variables])
    return _fit(table, included[table.involved], None, progress, "Fitting")


def fits_by_order(
    table: FullTable, max_order: int | None, progress: Progress | None = None
) -> Iterator[LogLinearFit]:
    """R₀, R₁, …, where R_k has θ = 0 above order k."""
    if max_order is not None:
        require_whole("max_order", max_order)
    orders, fit = np.bitwise_count(table.involved), None
    for k in range(min(max_order or len(table.shape), len(table.shape)) + 1):
        fit = _fit(table, orders <= k, fit, progress, f"Order {k}")
        yield fit


def by_order(
    patterns: Patterns | FullTable, max_order: int | None = None, progress: Progress | None = None
) -> pd.DataFrame:
    """One row an order k from 0: gain = KL[R_k,R_{k−1}], and the deviance 2N·KL[P,R_k] with its
    df and p-value. `g`, `g_df` and `g_p_value` test order k itself, given those below."""
    table = _table_of(patterns)
    rows = [
        (fit.divergence, fit.df, fit.p_value) for fit in fits_by_order(table, max_order, progress)
    ]
    left, df, p_value = (np.array(column) for column in zip(*rows, strict=True))
    gain, g_df = (np.maximum(-np.diff(column, prepend=column[0]), 0) for column in (left, df))
    return pd.DataFrame(
        {
            "order": np.arange(len(rows)),
            "gain": gain,
            "deviance": 2 * table.n * left,
            "df": df,
            "p_value": p_value,
            "g": 2 * table.n * gain,
            "g_df": g_df,
            "g_p_value": np.where(g_df > 0, chdtrc(np.maximum(g_df, 1), 2 * table.n * gain), 1.0),
        }
    )


def share_of_pairs(orders: pd.DataFrame) -> float | None:
    """Of all dependence, KL[P,R₁], the part that order 2 explains. None if there is none."""
    if len(orders) < 3 or orders["deviance"][1] == 0:
        return None
    return float(orders["g"][2] / orders["deviance"][1])


def _table_of(data: Patterns | FullTable) -> FullTable:
    return data if isinstance(data, FullTable) else FullTable.of(data)


def _fit(
    table: FullTable,
    free: Flags,
    smaller: LogLinearFit | None,
    progress: Progress | None,
    stage: str,
) -> LogLinearFit:
    """Starts from the fit of a smaller model, or else from independence."""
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
    """The cells that a zero in one of the model's margins forces to 0, which spares Newton's
    method the long walk there. Each axis gets one more level, for "summed over"."""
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
        """Σ_x r(x) ζ(s,x) ζ(t,x) = η(s ∨ t). `among` is the same at every call."""
        if self._joins is None:
            self._joins = self.table.joins(among)
        return np.append(self.sum_above(r), 0.0)[self._joins]

    def mobius_solver(self, r: Floats, fixed: Integers) -> None:
        return None

    def rough_inverse(self, r: Floats, fixed: Integers) -> Operator:
        """Exact if r has independent variables: then an orthonormal basis of each axis, with the
        constant first, spans the same hierarchical models as ζ and makes Fisher's matrix 1."""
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
