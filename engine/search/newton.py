"""Maximum likelihood for a multinomial logistic regression on sparse cells.

log P(level l | cell) = Σ_q β_q · x_q(cell) · f_q(l) − normaliser, where parameter q joins a
covariate x with a feature f of the target.
"""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Integers
from ..compiled import inlined, kernel, subroutine
from .cells import Design

RIDGE = 1e-4  # keeps an infinite θ near ±12, and moves a finite one by under a thousandth
TOLERANCE = 1e-3  # on the log likelihood
LONGEST_STEP = 3.0
MAX_STEPS = 80
NEGLIGIBLE = 1e-8  # a cell's variance


class Problem(NamedTuple):
    """A regression's design and counts, and which covariate and feature each parameter has."""

    design: Design
    first: Integers  # covariate j has the parameters from first[j] to first[j + 1] − 1
    feature: Integers  # of each parameter
    features: Floats  # a row a feature, a column a level of the target
    counts: Floats


class Expansion(NamedTuple):
    """A log likelihood to second order around some coefficients."""

    coefficients: Floats
    value: float
    gradient: Floats
    information: Floats


@subroutine
def _add_two_levels(
    problem: Problem, among: Integers, beta: Floats, gradient: Floats, information: Floats
) -> float:
    """Do what `_add_any_levels` does, for a yes/no target, where a covariate is a parameter.

    It is four times as fast, and most of a search is spent here.
    """
    offsets, covariates, values = problem.design
    total = 0.0
    for c in among:
        low, high = np.uint64(offsets[c]), np.uint64(offsets[c + 1])
        log_odds = 0.0
        for a in range(low, high):
            log_odds += beta[np.uint32(covariates[a])] * values[a]
        present = problem.counts[c, 1]
        n = problem.counts[c, 0] + present
        small = math.exp(-abs(log_odds))
        large = 1 / (1 + small)
        total += present * log_odds - n * (max(log_odds, 0.0) - math.log(large))
        residual = present - n * large * (1.0 if log_odds > 0 else small)
        variance = n * small * large * large
        for a in range(low, high):
            q, weight = np.uint32(covariates[a]), values[a] * variance
            gradient[q] += values[a] * residual
            for b in range(low, a + np.uint64(1)):
                information[q, np.uint32(covariates[b])] += weight * values[b]
    return total


@inlined
def _set_probabilities(
    problem: Problem, c: int, beta: Floats, weight: Floats, chance: Floats
) -> float:
    """Fill `chance` with P(level | cell c), and return the cell's log likelihood."""
    design, features = problem.design, problem.features
    for f in range(len(weight)):
        weight[f] = 0.0
    for at in range(design.offsets[c], design.offsets[c + 1]):
        j = design.covariates[at]
        for q in range(problem.first[j], problem.first[j + 1]):
            weight[problem.feature[q]] += beta[q] * design.values[at]
    top, total, n = -math.inf, 0.0, 0.0
    for level in range(len(chance)):
        predictor = 0.0
        for f in range(len(weight)):
            predictor += weight[f] * features[f, level]
        chance[level], top = predictor, max(top, predictor)
        total += problem.counts[c, level] * predictor
        n += problem.counts[c, level]
    normaliser = 0.0
    for level in range(len(chance)):
        chance[level] = math.exp(chance[level] - top)
        normaliser += chance[level]
    for level in range(len(chance)):
        chance[level] /= normaliser
    return total - n * (top + math.log(normaliser))


@subroutine
def _add_any_levels(
    problem: Problem, among: Integers, beta: Floats, gradient: Floats, information: Floats
) -> float:
    """Add some cells' gradient and the lower triangle of their information. Returns their log
    likelihood."""
    design, features, counts = problem.design, problem.features, problem.counts
    n_features, n_levels = features.shape
    parameters, kinds = np.empty(len(beta), np.uint32), np.empty(len(beta), np.uint32)
    values, chance = np.empty(len(beta)), np.empty(n_levels)
    weight, mean, residual = np.empty(n_features), np.empty(n_features), np.empty(n_features)
    covariance = np.empty((n_features, n_features))
    total = 0.0
    for c in among:
        total += _set_probabilities(problem, c, beta, weight, chance)
        n = 0.0
        for level in range(n_levels):
            n += counts[c, level]
        for f in range(n_features):
            expected = observed = 0.0
            for g in range(f + 1):
                covariance[f, g] = 0.0
            for level in range(n_levels):
                if features[f, level] != 0:
                    share = chance[level] * features[f, level]
                    expected += share
                    observed += counts[c, level] * features[f, level]
                    for g in range(f + 1):
                        covariance[f, g] += share * features[g, level]
            mean[f], residual[f] = expected, observed - n * expected
            for g in range(f + 1):
                covariance[f, g] = covariance[g, f] = n * (covariance[f, g] - expected * mean[g])
        used = 0
        for at in range(design.offsets[c], design.offsets[c + 1]):
            j = design.covariates[at]
            for q in range(problem.first[j], problem.first[j + 1]):
                f = problem.feature[q]
                gradient[q] += design.values[at] * residual[f]
                if covariance[f, f] > NEGLIGIBLE:
                    parameters[used], values[used], kinds[used] = q, design.values[at], f
                    used += 1
        for a in range(used):
            row, column, value = parameters[a], kinds[a], values[a]
            for b in range(a + 1):
                information[row, parameters[b]] += value * values[b] * covariance[column, kinds[b]]
    return total


@subroutine
def _expand(problem: Problem, among: Integers, beta: Floats) -> Expansion:
    gradient, information = np.zeros(len(beta)), np.zeros((len(beta), len(beta)))
    if problem.features.shape[1] == 2:
        total = _add_two_levels(problem, among, beta, gradient, information)
    else:
        total = _add_any_levels(problem, among, beta, gradient, information)
    for q in range(len(beta)):
        for r in range(q):
            information[q, r] = information[r, q] = information[q, r] + information[r, q]
    return Expansion(beta, total, gradient, information)


@subroutine
def _objective(problem: Problem, among: Integers, beta: Floats, rest: Expansion) -> Expansion:
    """Add up the cells `among` exactly, the `rest` to second order, and the ridge."""
    _, value, gradient, information = _expand(problem, among, beta)
    value += rest.value
    for q in range(len(beta)):
        pull = 0.0
        for r in range(len(rest.gradient)):
            pull += rest.information[q, r] * (beta[r] - rest.coefficients[r])
            information[q, r] += rest.information[q, r]
        if len(rest.gradient):
            value += (rest.gradient[q] - pull / 2) * (beta[q] - rest.coefficients[q])
            gradient[q] += rest.gradient[q] - pull
        value -= RIDGE * beta[q] ** 2 / 2
        gradient[q] -= RIDGE * beta[q]
        information[q, q] += RIDGE
    return Expansion(beta, value, gradient, information)


@kernel
def maximise(
    problem: Problem, among: Integers, start: Floats, free: Integers, rest: Expansion, goal: float
) -> tuple[Expansion, int]:
    """Take damped Newton steps on the `free` parameters, and count the passes over the cells.

    It gives up once the log likelihood plainly cannot reach `goal`; pass −∞ for the maximum.
    """
    best, passes = _objective(problem, among, start, rest), 1
    matrix, gradient = np.empty((len(free), len(free))), np.empty(len(free))
    while len(free) and passes < MAX_STEPS:
        for a in range(len(free)):
            gradient[a] = best.gradient[free[a]]
            for b in range(len(free)):
                matrix[a, b] = best.information[free[a], free[b]]
            # Where the information is small beside the gradient, a plain step is far too long.
            matrix[a, a] = max(matrix[a, a], abs(gradient[a]) / LONGEST_STEP) * (1 + 1e-10)
        step = np.linalg.solve(matrix, gradient)
        promised = longest = 0.0
        for a in range(len(free)):
            promised += gradient[a] * step[a] / 2
            longest = max(longest, abs(step[a]))
        if longest < 0.05 and promised * longest < 10 * TOLERANCE:
            # So short a step gains what it promises, which spares a pass.
            beta, slope = best.coefficients.copy(), best.gradient.copy()
            for a in range(len(free)):
                beta[free[a]] += step[a]
                for q in range(len(beta)):
                    slope[q] -= best.information[free[a], q] * step[a]
            return Expansion(beta, best.value + promised, slope, best.information), passes
        if promised < TOLERANCE or best.value + 10 * promised < goal:
            break
        length = min(1.0, 3 * LONGEST_STEP / longest)
        while True:
            beta = best.coefficients.copy()
            for a in range(len(free)):
                beta[free[a]] += length * step[a]
            trial = _objective(problem, among, beta, rest)
            passes += 1
            if trial.value >= best.value or length < 1e-3:
                break
            length /= 3
        if not trial.value > best.value:
            break
        best = trial
    return best, passes


@kernel
def probabilities(problem: Problem, among: Integers, beta: Floats) -> Floats:
    """Return P(level

    cell), with a row for each of the cells `among`.
    """
    n_features, n_levels = problem.features.shape
    found, weight = np.empty((len(among), n_levels)), np.empty(n_features)
    for i, c in enumerate(among):
        _set_probabilities(problem, c, beta, weight, found[i])
    return found
