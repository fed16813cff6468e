"""P-values of log-linear fits that keep their level where cells hold few rows.

A deviance follows χ² only in a well-filled table. Elsewhere its mean, variance and skewness are
worked out given the fitted margins, to second order, from each cell's Poisson moments and leverage
(the approach of McCullagh, 1986). Between two models the score statistic is used instead of G,
since its mean stays at the degrees of freedom.
"""

import math
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy.linalg import lapack
from scipy.special import chdtrc, gammaln, xlogy

from ..arrays import Flags, Floats, Integers, sums_by
from .full_table import FullTable

MAX_PARAMETERS = 2_500
NEGLIGIBLE_SHIFT = 0.1  # standard deviations; χ² is kept where it is off by less
FEW_DEGREES = 10
LEAST_FITTED = 1e-12
ONE_COLLISION = 4 * math.log(2)  # the step in the deviance when two rows come to share a cell


@dataclass(frozen=True)
class Test:
    """The result of a test of fit.

    `expected` is the statistic's mean if the model holds. Both fields are NaN if it is unknown.
    """

    p_value: float
    expected: float


UNKNOWN = Test(math.nan, math.nan)


@dataclass(frozen=True, eq=False)
class Information:
    """Fisher's information for the θ of the `free` cells, at some fitted counts."""

    table: FullTable
    fitted: Floats
    free: Flags

    @cached_property
    def _inverse(self) -> tuple[Integers, Floats, Integers]:
        """A largest set of θ that the fitted cells determine, its covariance, and its joins."""
        eta = self.table.sum_above(self.fitted)
        among = np.flatnonzero(self.free & (eta > LEAST_FITTED))
        joins, scale = self.table.joins(among), np.sqrt(eta[among])
        matrix = np.append(eta, 0.0)[joins] / scale / scale[:, None]
        used = _independent(matrix)
        covariance = np.linalg.inv(matrix[np.ix_(used, used)]) / scale[used] / scale[used, None]
        return among[used], covariance, joins[np.ix_(used, used)]

    @property
    def rank(self) -> int:
        return len(self._inverse[0])

    @cached_property
    def variances(self) -> Floats:
        """The variance of each log fitted count, Σ Cov(θ(s), θ(t)) over s ∨ t ≤ x."""
        _, covariance, joins = self._inverse
        at_join = sums_by(joins.ravel() + 1, covariance.ravel(), len(self.fitted) + 1)[1:]
        return np.clip(self.table.sum_below(at_join), 0, 1 / np.maximum(self.fitted, LEAST_FITTED))

    @cached_property
    def errors(self) -> Floats:
        """The standard error of each θ, by cell. NaN for those that are not determined."""
        among, covariance, _ = self._inverse
        errors = np.full(len(self.fitted), np.nan)
        errors[among] = np.sqrt(covariance.diagonal())
        return errors

    def projected(self, weighted: Floats) -> Floats:
        """Return the least-squares fit in this model to values given as fitted counts × values."""
        among, covariance, _ = self._inverse
        theta = np.zeros(len(weighted))
        theta[among] = covariance @ self.table.sum_above(weighted)[among]
        return self.table.sum_below(theta)

    def residuals(self, values: Floats) -> Floats:
        """Return what the least-squares fit in this model leaves of some values."""
        return values - self.projected(self.fitted * values)


def _independent(matrix: Floats) -> Integers:
    """Return a largest set of independent rows of a correlation matrix, by Cholesky's method."""
    # NumPy's first, since SciPy's own BLAS threads would compete with those just used.
    with suppress(np.linalg.LinAlgError):
        if np.linalg.cholesky(matrix).diagonal().min() > 1e-4:
            return np.arange(len(matrix))
    _, pivots, rank, _ = lapack.dpstrf(matrix, tol=1e-10)
    return pivots[:rank] - 1


def deviance_test(information: Information, deviance: float, df: int) -> Test:
    """Test a model against the full table."""
    fitted = information.fitted
    live = fitted > LEAST_FITTED
    recordable = np.count_nonzero(~information.table.at_level(0))
    if not df or (live.sum() == recordable and _negligible((1 / fitted[live]).sum() / 6, df)):
        return _chi_squared(deviance, df)
    if np.count_nonzero(information.free) > MAX_PARAMETERS:
        return UNKNOWN
    df = int(live.sum()) - information.rank
    if df <= 0:
        return _chi_squared(0.0, 0)
    mean, slope, curvature, variance, third = (moment * live for moment in _moments(fitted))
    leverage, unexplained = fitted * information.variances, information.residuals(slope)
    expected = float(mean.sum() - leverage @ (curvature + unexplained) / 2)
    spread = math.sqrt(max(float((1 - leverage) @ variance + fitted @ unexplained**2), 1e-12))
    if _negligible(expected - df, df) and _negligible(2 * (spread - math.sqrt(2 * df)), df):
        return _chi_squared(deviance, df)
    if df <= FEW_DEGREES and fitted[live].mean() >= 1:
        return Test(_scaled_tail(deviance, max(expected, df / 2), spread**2), expected)
    # Where rows seldom share a cell, the deviance moves in visible steps.
    excess = deviance - expected - ONE_COLLISION / 2 * (fitted[live].mean() < 1)
    return Test(_skewed_tail(excess / spread, float((1 - leverage) @ third) / spread**3), expected)


def nested_test(information: Information, larger: Flags, g: float | None, df: int) -> Test:
    """Test a model against one with more `free` cells. Without `g`, it is always the score test."""
    table, fitted = information.table, information.fitted
    live = fitted > LEAST_FITTED
    if not df or (g is not None and live.all() and _negligible((1 / fitted).sum() / 6, df)):
        return _chi_squared(g or 0.0, df)
    if np.count_nonzero(larger) > MAX_PARAMETERS:
        return UNKNOWN
    more = Information(table, fitted, larger)
    df = more.rank - information.rank
    if df <= 0:
        return _chi_squared(0.0, 0)
    # The leading part of Bartlett's correction, Σ leverage²/(6·fitted), for each model.
    own, shift = (float(fitted @ part.variances**2) / 6 for part in (information, more))
    if g is not None and _negligible(shift - own / 2, df):
        return _chi_squared(g, df)
    if own > math.sqrt(2 * df):  # the smaller model has already fitted much of the noise
        return Test(math.nan, df + shift - own)
    excess = table.counts - fitted
    score = float(excess @ more.projected(excess))
    added = (more.variances - information.variances) * live
    unexplained = information.residuals(added)
    mean = max(df - float((fitted * information.variances) @ unexplained) / 2, df) + own
    variance = 2 * df + float(fitted @ unexplained**2)
    return Test(_scaled_tail(score, mean, variance), df + shift - own)


def _chi_squared(statistic: float, df: int) -> Test:
    return Test(float(chdtrc(df, statistic)) if df else 1.0, float(df))


def _negligible(shift: float, df: int) -> bool:
    return abs(shift) < NEGLIGIBLE_SHIFT * math.sqrt(2 * df)


def _scaled_tail(statistic: float, mean: float, variance: float) -> float:
    """Return the upper tail of the multiple of a χ² law that has this mean and variance."""
    return float(chdtrc(2 * mean**2 / variance, 2 * mean / variance * statistic))


def _skewed_tail(z: float, skewness: float) -> float:
    """Return the upper tail of a χ² law that is shifted and scaled to mean 0, variance 1 and this
    skew.
    """
    df = 8 / max(skewness, 1e-3) ** 2
    return float(chdtrc(df, max(df + z * math.sqrt(2 * df), 0.0)))


def _moments(fitted: Floats) -> list[Floats]:
    grid, tables = _moment_tables()
    place = np.clip(
        (np.log(np.maximum(fitted, LEAST_FITTED)) - grid[0]) / (grid[1] - grid[0]),
        0,
        len(grid) - 1.001,
    )
    low = place.astype(np.int64)
    return [table[low] + (place - low) * np.diff(table)[low] for table in tables]


@cache
def _moment_tables() -> tuple[Floats, list[Floats]]:
    """Tabulate the moments of a Poisson count Y's deviance d, on a grid of log means μ.

    They are m = E d; m′; μ m″ + 2; and the second and third moments of d less its regression on Y.
    """
    grid = np.linspace(math.log(LEAST_FITTED), math.log(100), 2_500)
    mu, y = np.exp(grid)[:, None], np.arange(190.0)
    chance = np.exp(y * grid[:, None] - mu - gammaln(y + 1))
    doubled = 2 * xlogy(y, y)
    d = doubled - 2 * (y * grid[:, None] + y - mu)
    mean = (chance * d).sum(axis=1)
    slope = (chance * d * (y - mu)).sum(axis=1) / mu[:, 0]
    curvature = mu[:, 0] * (chance[:, :-2] @ np.diff(doubled, 2))
    rest = d - mean[:, None] - slope[:, None] * (y - mu)
    return grid, [
        mean,
        slope,
        curvature,
        (chance * rest**2).sum(axis=1),
        (chance * rest**2 * rest).sum(axis=1),
    ]
