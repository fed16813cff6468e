"""What one member's regression says about a term: its test, its θ and its counts."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.optimize import brentq
from scipy.special import xlogy

from ..arrays import Floats, Integers, sums_by
from ..levels import Z
from .neighbourhood import Neighbourhood, with_pairs
from .regression import Fit, Regression
from .sample import Sample, Term

WIDE_ERROR, INFINITE_ERROR = 0.7, 6.0  # standard errors of θ


@dataclass(frozen=True)
class Estimate:
    """A θ with its 95% interval."""

    theta: float
    low: float
    high: float

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0


def estimate(regression: Regression, fit: Fit, term: Term) -> Estimate:
    """Estimate a term's one θ, with Wald's interval or, where that is wide, the profile
    likelihood's.

    Where a count of 0 makes θ infinite, the interval has one finite end.
    """
    q = regression.parameters[term].start
    theta, error = float(fit.coefficients[q]), math.sqrt(fit.covariance[q, q])
    if error < WIDE_ERROR:
        return Estimate(theta, theta - Z * error, theta + Z * error)

    def excess(value: float) -> float:
        return math.sqrt(fit.g(regression.held(fit, term, value))) - Z

    def end(direction: float) -> float:
        if error > INFINITE_ERROR and direction * theta > 1:
            return direction * math.inf
        near = theta
        for distance in (1, 2, 4, 8):
            far = theta + direction * distance * min(3 * error, 4)
            if excess(far) > 0:
                return float(brentq(excess, near, far, xtol=5e-3))
            near = far
        return direction * math.inf

    low, high = end(-1), end(1)
    if math.isinf(low) and math.isinf(high):
        return Estimate(math.nan, low, high)
    return Estimate(low if math.isinf(low) else high if math.isinf(high) else theta, low, high)


@dataclass(frozen=True, eq=False)
class Evidence:
    """The test of one term in the regression of one of its members."""

    model: Neighbourhood
    regression: Regression
    term: Term
    fit: Fit
    without: tuple[Term, ...] = ()
    complete_in: tuple[int, ...] = ()
    from_size: float = 0.0  # the θ that unequal loadings on size would give
    chosen_levels: list[Integers] | None = None

    def at(self, levels: list[Integers]) -> "Evidence":
        """Return the same test, with its counts and θ told at these levels."""
        return replace(self, chosen_levels=levels)

    @property
    def sample(self) -> Sample:
        return self.regression.sample

    @cached_property
    def null(self) -> Fit:
        return self.regression.held(self.fit, self.term)

    @property
    def g(self) -> float:
        return self.fit.g(self.null)

    @property
    def df(self) -> int:
        return self.sample.df(self.term)

    @cached_property
    def corrected_g(self) -> float:
        """G against the nearest θ from 0 to `from_size`, less the inflation of a small sample."""
        theta = self.fit.coefficients[self.regression.parameters[self.term].start]
        nearest = min(max(float(theta), min(self.from_size, 0.0)), max(self.from_size, 0.0))
        g = self.fit.g(self.regression.held(self.fit, self.term, nearest)) if nearest else self.g
        return g / self.model.inflation(self.regression, self.fit, self.term)

    @property
    def p_adjusted(self) -> float:
        return self.model.correction.adjusted(self.corrected_g, len(self.term), self.df)

    @property
    def clearly_significant(self) -> bool:
        """Whether Wald's statistic, which needs no second fit, is far past the critical G."""
        critical = self.model.correction.critical(len(self.term), self.df)
        wald, variance = self.regression.wald(self.fit, self.term)
        return math.sqrt(wald) - abs(self.from_size) / math.sqrt(variance) > 2 * math.sqrt(critical)

    @property
    def n_rows(self) -> int:
        return int(self.regression.sizes[self.fit.among].sum())

    def _table(self, among: Integers, counts: Floats) -> Floats:
        """Sum some cells' counts by the levels of the term's members, an axis a member."""
        regression = self.regression
        others = [v for v in self.term if v != regression.target]
        shape = [self.sample.variables[v].n_levels + 1 for v in others]  # the last is for missing
        levels = [regression.cells.levels[among, regression.slot[v]] for v in others]
        place = np.ravel_multi_index(levels, shape, mode="clip")
        table = np.stack([sums_by(place, column, math.prod(shape)) for column in counts.T])
        table = np.moveaxis(table.reshape(-1, *shape), 0, self.term.index(regression.target))
        return table[tuple(slice(self.sample.variables[v].n_levels) for v in self.term)]

    def _by_level(self, v: int) -> bool:
        return len(self.sample.features_in(self.term, v)) > 1

    @cached_property
    def _only_items(self) -> bool:
        return all(self.sample.variables[v].n_levels == 2 for v in self.term)

    @cached_property
    def _observed_and_expected(self) -> tuple[Floats, Floats]:
        regression = self.regression
        among = regression.active(self.fit, self.term) if self._only_items else self.fit.among
        expected = regression.probabilities(self.null, among) * regression.sizes[among, None]
        return self._table(among, regression.cells.counts[among]), self._table(among, expected)

    @cached_property
    def levels(self) -> list[Integers]:
        """For each member, the levels that the counts refer to: yes, the upper part of a scale,
        and for categories the combination that departs most from what is expected."""
        if self.chosen_levels:
            return self.chosen_levels
        members = [self.sample.variables[v] for v in self.term]
        levels = [
            np.arange(member.n_levels) if self._by_level(v) else member.upper_levels()
            for v, member in zip(self.term, members, strict=True)
        ]
        ordered = tuple(axis for axis, v in enumerate(self.term) if not self._by_level(v))
        if len(ordered) == len(members):
            return levels
        observed, expected = (
            table[np.ix_(*levels)].sum(ordered, keepdims=True)
            for table in self._observed_and_expected
        )
        deviance = xlogy(observed, observed / np.maximum(expected, 1e-9)) - observed + expected
        # An excess is easier to read than a gap, which often has an infinite θ.
        best = np.unravel_index(
            np.argmax(deviance * np.where(observed > expected, 3, 1)), deviance.shape
        )
        return [part if axis in ordered else part[[best[axis]]] for axis, part in enumerate(levels)]

    @property
    def counts(self) -> tuple[int, float]:
        """The rows at `levels`, and the number expected with θ = 0."""
        observed, expected = (
            table[np.ix_(*self.levels)].sum() for table in self._observed_and_expected
        )
        return round(observed), float(expected)

    @cached_property
    def _focus(self) -> dict[int, int]:
        pairs = zip(self.term, self.levels, strict=True)
        return {v: int(levels[0]) for v, levels in pairs if self._by_level(v)}

    def estimate(self) -> Estimate:
        """Estimate the term's θ.

        With categories, it is that of the chosen levels against all others.
        """
        regression, fit = self.regression, self.fit
        if self._focus:
            start = regression.coefficients(self.null)
            regression = Regression(
                self.sample,
                regression.strata,
                regression.target,
                regression.terms,
                (self.term, self._focus),
            )
            fit = regression.fit(start, self.without, self.complete_in)
        return estimate(regression, fit, self.term)

    def plain(self) -> Estimate:
        """Estimate the same θ from the members' own cross table, given nothing else."""
        regression, target = self.regression, self.regression.target
        if not self._only_items:
            terms = with_pairs([self.term], target)
            alone = Regression(
                self.sample, self.sample.one_stratum, target, terms, (self.term, self._focus)
            )
            return estimate(alone, alone.fit({}, complete_in=set(self.term) - {target}), self.term)
        table = self._table(np.arange(len(regression.sizes)), regression.cells.counts)
        signs = (-1.0) ** (len(self.term) - np.indices(table.shape).sum(axis=0))
        with np.errstate(divide="ignore", invalid="ignore"):
            theta = float((signs * np.log(table)).sum())
        # Woolf's interval, with Haldane's ½ so that it has an end where a count is 0.
        centre, error = (signs * np.log(table + 0.5)).sum(), math.sqrt((1 / (table + 0.5)).sum())
        return Estimate(theta, min(centre - Z * error, theta), max(centre + Z * error, theta))
