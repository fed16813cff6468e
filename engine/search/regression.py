"""One variable's law given the others, and the likelihood-ratio test of each of its terms.

For a yes/no item i, logit P(i | the rest) = stratum's intercept + Σ_{s ∋ i} θ(s) [s∖{i} ≤ x].
A scale enters by its score, and a category by an indicator for each level.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from ..arrays import Flags, Floats, Integers
from .cells import Design, design_of
from .newton import Expansion, Problem, maximise, probabilities
from .sample import ONES, Sample, Term
from .strata import Strata
from .variables import MISSING

BASE: Term = ()  # the key of the coefficients that belong to no term
MANY_CELLS = 2_000
FAR_MOVE = 0.5
NOTHING = Expansion(np.empty(0), 0.0, np.empty(0), np.empty((0, 0)))

Coefficients = Mapping[Term, Floats]


@dataclass(frozen=True, eq=False)
class Fit:
    """A maximum of the likelihood on the cells `among`, over the parameters that are `free`."""

    maximum: Expansion
    free: Flags
    among: Integers

    @property
    def coefficients(self) -> Floats:
        return self.maximum.coefficients

    @cached_property
    def covariance(self) -> Floats:
        """The inverse information, with zeros for the parameters that are held."""
        block = np.ix_(self.free, self.free)
        covariance = np.zeros_like(self.maximum.information)
        covariance[block] = np.linalg.inv(self.maximum.information[block])
        return covariance

    def g(self, smaller: "Fit") -> float:
        """Return twice the log likelihood ratio against a fit with fewer free parameters."""
        return max(2 * (self.maximum.value - smaller.maximum.value), 0.0)


class Regression:
    """The cells and the design for one target and some terms, any of which may be held at 0.

    `focus` narrows one term to a single level of each category in it, so that it has one θ.
    """

    def __init__(
        self,
        sample: Sample,
        strata: Strata,
        target: int,
        terms: Iterable[Term],
        focus: tuple[Term, Mapping[int, int]] = (BASE, {}),
    ) -> None:
        self.sample, self.strata, self.target, self.terms = sample, strata, target, list(terms)
        others = sorted({v for term in self.terms for v in term} - {target})
        self.slot = {v: slot for slot, v in enumerate([target, *others])}
        self.cells = sample.cells(list(self.slot), strata)
        self.parameters: dict[Term, slice] = {}
        self._focus = {(focus[0], v): level for v, level in focus[1].items()}

        own, n_levels = sample.features_of[target], sample.variables[target].n_levels
        # Each covariate comes with the target's features that it is multiplied by.
        paired = [own] * strata.design.shape[1]
        factors: list[tuple[int, ...]] = []
        if len(own) < n_levels - 1:  # a scale's levels need intercepts besides its score
            factors.append((0, ONES, 0, ONES))
            paired.append(tuple(range(2, n_levels)))
        used = sum(map(len, paired))
        self.parameters[BASE] = slice(0, used)
        for term in self.terms:
            only = focus[1] if term == focus[0] else {}
            members = [
                [
                    (self.slot[v], f)
                    for f in ((only[v],) if v in only else sample.features_in(term, v))
                ]
                for v in term
                if v != target
            ]
            for first, second in product(*members, *[[(0, ONES)]] * (2 - len(members))):
                factors.append((*first, *second))
                paired.append(
                    (only[target],) if target in only else sample.features_in(term, target)
                )
            n = len(paired[-1]) * len(members[0]) * (len(members[1]) if len(members) > 1 else 1)
            self.parameters[term] = slice(used, used + n)
            used += n
        self.problem = self._problem(factors, paired, n_levels)
        self.n_parameters = len(self.problem.feature)
        entries = len(self.problem.design.values) / len(self.cells.stratum) * len(own)
        self._cell_cost = 25 + entries * (4 + entries / 2) + (n_levels > 2) * 40 * n_levels
        sample.work += 150_000 + 3 * len(self.cells.stratum) * len(factors)

    def _problem(
        self, factors: list[tuple[int, ...]], paired: list[tuple[int, ...]], n_levels: int
    ) -> Problem:
        base, features = self.strata.design, self.sample.features
        design = design_of(
            self.cells,
            Design(
                base.indptr.astype(np.int64), base.indices.astype(np.int32, copy=False), base.data
            ),
            base.shape[1],
            np.array(factors, np.uint32).reshape(-1, 4),
            features,
        )
        rows = {row: k for k, row in enumerate(sorted(set().union(*paired)))}
        return Problem(
            design,
            np.cumsum([0, *map(len, paired)]),
            np.array([rows[row] for part in paired for row in part]),
            np.ascontiguousarray(features[list(rows), :n_levels]),
            self.cells.counts,
        )

    def fit(
        self, start: Coefficients, without: Iterable[Term] = (), complete_in: Iterable[int] = ()
    ) -> Fit:
        """Fit with some terms held at 0, on the rows where some variables are not missing."""
        beta, free = np.zeros(self.n_parameters), np.ones(self.n_parameters, bool)
        for term, part in self.parameters.items():
            if len(known := start.get(term, ())) == part.stop - part.start:
                beta[part] = known
        for term in without:
            beta[self.parameters[term]], free[self.parameters[term]] = 0.0, False
        usable = self.sizes > 0
        for v in complete_in:
            usable &= self.cells.levels[:, self.slot[v]] != MISSING
        among = np.flatnonzero(usable)
        return Fit(self._maximise(among, beta, np.flatnonzero(free), NOTHING), free, among)

    @cached_property
    def sizes(self) -> Floats:
        """The rows in each cell."""
        return self.cells.counts @ np.ones(self.cells.counts.shape[1])

    def coefficients(self, fit: Fit) -> dict[Term, Floats]:
        """Return a fit's coefficients by term."""
        return {term: fit.coefficients[part] for term, part in self.parameters.items()}

    def wald(self, fit: Fit, term: Term) -> tuple[float, float]:
        """Return Wald's statistic θᵀV⁻¹θ, and the largest variance in V.

        It is near G if that is small.
        """
        part = self.parameters[term]
        theta, covariance = fit.coefficients[part], fit.covariance[part, part]
        if len(theta) == 1:
            return float(theta[0] ** 2 / covariance[0, 0]), float(covariance[0, 0])
        return float(theta @ np.linalg.solve(covariance, theta)), float(covariance.diagonal().max())

    def active(self, fit: Fit, term: Term) -> Integers:
        """Return the cells whose law the term changes."""
        among = fit.among
        for v in term:
            if v != self.target and self._focus.get((term, v)) != 0:
                among = among[self.cells.levels[among, self.slot[v]] != 0]
        return among

    def held(self, fit: Fit, term: Term, value: float = 0.0, enough: float = math.inf) -> Fit:
        """Fit again with a term's θ held at a value, or until G is sure to be `enough`.

        In a large regression, the cells that the term does not touch are taken to second order,
        unless that would move another coefficient far.
        """
        beta, free = fit.coefficients.copy(), fit.free.copy()
        beta[self.parameters[term]], free[self.parameters[term]] = value, False
        moving, goal = np.flatnonzero(free), fit.maximum.value - enough / 2
        if len(fit.among) > MANY_CELLS and 2 * len(active := self.active(fit, term)) < len(
            fit.among
        ):
            part = self._maximise(active, fit.coefficients, moving[:0], NOTHING)
            rest = Expansion(
                fit.coefficients,
                fit.maximum.value - part.value,
                fit.maximum.gradient - part.gradient,
                fit.maximum.information - part.information,
            )
            rough = self._maximise(active, beta, moving, rest, goal)
            beta = rough.coefficients
            moved = np.abs(beta - fit.coefficients)[free & (rest.information.diagonal() > 4)]
            if moved.max(initial=0) < FAR_MOVE or rough.value < goal - enough:
                return Fit(rough, free, fit.among)
        return Fit(self._maximise(fit.among, beta, moving, NOTHING, goal), free, fit.among)

    def probabilities(self, fit: Fit, among: Integers) -> Floats:
        """Return the fitted P(level

        cell), with a row for each of the cells `among`.
        """
        self.sample.work += int(len(among) * self._cell_cost / 2)
        return probabilities(self.problem, among, fit.coefficients)

    def _maximise(
        self,
        among: Integers,
        start: Floats,
        free: Integers,
        rest: Expansion,
        goal: float = -math.inf,
    ) -> Expansion:
        maximum, passes = maximise(self.problem, among, start, free, rest, goal)
        each = len(among) * self._cell_cost + len(free) ** 3 / 15 + 8 * len(start) ** 2 + 3_000
        self.sample.work += int(passes * each) + 30_000
        return maximum
