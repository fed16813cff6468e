"""The terms that one variable's regression needs, chosen forwards and backwards."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats
from .regression import BASE, Fit, Regression
from .sample import Sample, Term
from .screen import PairScreen, TripleScreen
from .significance import Correction, inflation
from .strata import Strata

SCREENING_SHARE = {2: 0.4, 3: 0.45}  # of the critical G: scores are rough, so the net is wide
MAX_NEIGHBOURS, MAX_PARAMETERS = 64, 500
KEEPING_SHARE = 0.85  # of the critical G: a near miss stays, to be judged in the final model
LEAST_ROWS_A_THETA = {2: 4, 3: 10}
MAX_TRIES = 2
COSTLY_DF = 9  # terms with more parameters are tried one at a time
DETERMINED_SHARE = 0.05  # of a variable's entropy
RELATED = 0.3  # two terms whose estimates correlate this much are not dropped together


def with_pairs(terms: Iterable[Term], target: int) -> list[Term]:
    """Return the terms, and the pairs inside them that hold the target, so that the set is down-
    closed.
    """
    closed: dict[Term, None] = {}
    for term in terms:
        closed |= {(min(v, target), max(v, target)): None for v in term if v != target}
        closed[term] = None
    return list(closed)


@dataclass(eq=False)
class Neighbourhood:
    """The terms of one variable's regression, and those that wait to be tried.

    `candidates` come from this variable's own screen, and `offers` from other variables that have
    kept a term with it. Both map a term to its strength.
    """

    sample: Sample
    correction: Correction
    strata: Strata
    target: int
    terms: list[Term] = field(default_factory=list)
    coefficients: dict[Term, Floats] = field(default_factory=dict)
    candidates: dict[Term, float] = field(default_factory=dict)
    offers: dict[Term, float] = field(default_factory=dict)
    tries: Counter[Term] = field(default_factory=Counter)
    started: bool = False
    triples_screened: bool = False
    full: bool = False  # no further term fits
    determined: bool = False  # its neighbours all but settle it, as they would a copy of a column
    penalised_deviance: float = 0.0

    @property
    def wide(self) -> bool:
        """Whether the target has too many levels to be predicted, so that nothing is done here."""
        return self.sample.variables[self.target].wide

    @property
    def neighbours(self) -> set[int]:
        return {v for term in self.terms for v in term} - {self.target}

    @property
    def strongest_waiting(self) -> float:
        """The strength of the best term that has yet to be tried."""
        if self.wide:
            return 0.0
        if not self.started:
            return math.inf
        return max([0.0, *self.candidates.values(), *self.offers.values()])

    def offer(self, term: Term, value: float) -> bool:
        """Take note of a term that another member has kept. Says whether it is new here."""
        if self.tries[term] or term in self.offers or term in self.terms or not self.testable(term):
            return False
        self.offers[term] = value
        return True

    def regression(self, extra: Iterable[Term] = ()) -> Regression:
        """Build the regression on the kept terms, and on some `extra` ones."""
        terms = with_pairs([*self.terms, *extra], self.target)
        return Regression(self.sample, self.strata, self.target, terms)

    def step(self, pairs: PairScreen, triples: TripleScreen | None) -> dict[Term, float]:
        """Try the best waiting terms, drop those that fail, and screen for more.

        Gives the terms that were tried and kept, with their strengths.
        """
        batch, before = self._batch(), set(self.terms)
        regression = self.regression(batch)
        fit = self._prune(regression, regression.fit(self.coefficients))
        coefficients = regression.coefficients(fit)
        self.coefficients = {term: coefficients[term] for term in [BASE, *self.terms]}
        self.penalised_deviance = self._penalised(regression, fit)
        counts = self.sample.variables[self.target].counts
        entropy = -counts @ np.log(counts / counts.sum())
        self.determined = bool(self.terms) and -fit.maximum.value < DETERMINED_SHARE * entropy
        self.tries.update(batch.keys())
        self.offers = {term: value for term, value in self.offers.items() if term not in batch}

        found = {term: value for term, value in self.candidates.items() if term not in batch}
        if not self.started or set(self.terms) != before:
            found = pairs.candidates(regression, fit, self._least(2))
            self.triples_screened = False
        self.started, self.candidates = True, self._untried(found)
        if triples and not self.triples_screened and not self.candidates:
            self.candidates = self._untried(triples.candidates(regression, fit, self._least(3)))
            self.triples_screened = True
        return {term: value for term, value in batch.items() if term in self.terms}

    def _least(self, order: int) -> float:
        return SCREENING_SHARE[order] * self.correction.critical(order)

    def _untried(self, found: dict[Term, float]) -> dict[Term, float]:
        """Leave out the terms that are not worth a try.

        A term that has failed gets another try only if its score alone would pass.
        """
        return {
            term: value
            for term, value in found.items()
            if term not in self.terms
            and self.tries[term] < (MAX_TRIES if value > self.correction.critical(len(term)) else 1)
            and self.testable(term)
        }

    def testable(self, term: Term) -> bool:
        """Return whether a term has few enough θ for the number of rows."""
        df = self.sample.df(term)
        return df <= MAX_PARAMETERS / 2 and df * LEAST_ROWS_A_THETA[len(term)] <= self.sample.n_rows

    def _batch(self) -> dict[Term, float]:
        """Return the strongest waiting terms.

        Batches grow with the model, so that steps are few.
        """
        waiting = self.offers | self.candidates
        batch: dict[Term, float] = {}
        neighbours = self.neighbours
        n_parameters = sum(map(self.sample.df, self.terms))
        for term in sorted(waiting, key=lambda term: -waiting[term])[: 4 + len(self.terms)]:
            neighbours = neighbours.union(term) - {self.target}
            n_parameters += sum(
                self.sample.df(t) for t in with_pairs([term], self.target) if t not in self.terms
            )
            if len(neighbours) > MAX_NEIGHBOURS or n_parameters > MAX_PARAMETERS:
                self.full = not batch
                break
            batch[term] = waiting[term]
            if self.sample.df(term) > COSTLY_DF:
                break
        return batch

    def _prune(self, regression: Regression, fit: Fit) -> Fit:
        """Drop the weakest terms that fail their test, and refit, until none does."""
        terms = list(regression.terms)
        while True:
            margins = {term: self._margin(regression, fit, term) for term in _maximal(terms)}
            dropped: list[int] = []
            errors = np.sqrt(fit.covariance.diagonal())
            for term in sorted(
                (t for t, margin in margins.items() if margin < 1), key=margins.__getitem__
            ):
                part = regression.parameters[term]
                if dropped:
                    correlation = (
                        fit.covariance[part][:, dropped] / errors[part, None] / errors[dropped]
                    )
                    if (correlation**2).sum(axis=1).max() > RELATED**2:
                        continue
                dropped += range(part.start, part.stop)
                terms.remove(term)
            if not dropped:
                self.terms = terms
                return fit
            fit = regression.fit(regression.coefficients(fit), set(regression.terms) - set(terms))

    def _margin(self, regression: Regression, fit: Fit, term: Term) -> float:
        """Return a term's G over the G that keeps it.

        Wald's statistic stands in where that is safe.
        """
        wald, variance = regression.wald(fit, term)
        df = self.sample.df(term)
        critical = df + KEEPING_SHARE * (self.correction.critical(len(term), df) - df)
        if wald > 2.5 * critical or (variance < 0.1 and not 0.75 < wald / critical < 1.4):
            return wald / critical
        if df > COSTLY_DF and term in self.terms and self.candidates:
            return math.inf  # it has passed before, and is judged again when no candidate is left
        needed = critical * self.inflation(regression, fit, term)
        return fit.g(regression.held(fit, term, enough=needed)) / needed

    def inflation(self, regression: Regression, fit: Fit, term: Term) -> float:
        """Return by how much a term's G exceeds χ² on the rows of this fit."""
        members = [self.sample.variables[v] for v in term]
        n_rows = max(float(regression.sizes[fit.among].sum()), 1.0)
        return inflation(
            members, n_rows, int(fit.free.sum()) // self.sample.variables[self.target].df
        )

    def _penalised(self, regression: Regression, fit: Fit) -> float:
        """Return −2 log likelihood, with about half the critical G for each term, and for each
        other parameter what it would gain by chance.
        """
        maximal = _maximal(self.terms)
        cost = sum(
            (self.correction.critical(len(term), self.sample.df(term)) + self.sample.df(term)) / 2
            if term in maximal
            else 2 * self.sample.df(term)
            for term in self.terms
        )
        informative = fit.maximum.information.diagonal()[regression.parameters[BASE]] > 0.05
        return -2 * fit.maximum.value + cost + np.count_nonzero(informative)


def _maximal(terms: list[Term]) -> list[Term]:
    """Return the terms that lie inside no other."""
    in_triples = {v for term in terms if len(term) == 3 for v in term}
    return [term for term in terms if len(term) == 3 or not in_triples.issuperset(term)]
