"""The one solver behind mixed distributions and log-linear fits.

It finds the r with log r = log r₀ + ζᵀδ, δ zero off a set of free elements, whose η equals p's on
that set. That r maximises the concave function Σ p log r − Σ r, so damped Newton steps reach it.
Working on log r keeps the fixed θ exact however small r gets. Conjugate gradients solve each
step, preconditioned by a factorisation in the smaller of the two spaces, which is kept for as
long as it works.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np
from scipy.linalg import cho_solve
from scipy.sparse.linalg import LinearOperator, cg

from ..arrays import Flags, Floats, Integers
from ..errors import InputError

TOLERANCE = 1e-13  # on η, relative
ACCEPTABLE = 1e-10  # on η, absolute, where rounding stops progress earlier
MAX_STEPS = 300
MAX_FACTORED = 6_000
ALWAYS_FACTORED = 300  # below this, a new factorisation costs less than reusing an old one
RIDGE = 1e-13

Operator = Callable[[Floats], Floats]
Observer = Callable[[Floats, float], None]  # log r, and the largest error in η


class ConvergenceError(InputError):
    """The solver stopped short of its tolerance."""


class Incidence(Protocol):
    """A poset as linear maps."""

    @property
    def sum_below(self) -> Operator:
        """θ ↦ ζᵀθ"""

    @property
    def sum_above(self) -> Operator:
        """p ↦ ζp"""

    def fisher(self, r: Floats, among: Integers) -> Floats:
        """Return ζ diag(r) ζᵀ, on some elements"""

    def rough_inverse(self, r: Floats, fixed: Integers) -> Operator | None:
        """Return a cheap stand-in for the inverse Fisher matrix off `fixed`, if better than its
        diagonal.
        """

    def mobius_solver(self, r: Floats, fixed: Integers) -> Operator | None:
        """Return an inverse of the Fisher matrix off `fixed`, by way of μ, where that is the
        cheaper.
        """


@dataclass(frozen=True)
class Projection:
    """The solution of `project`."""

    log_r: Floats  # −∞ where the solution lies on the boundary
    shift: Floats  # δ


def project(
    order: Incidence,
    p: Floats,
    log_start: Floats,
    free: Flags,
    observe: Observer | None = None,
) -> Projection:
    """Find the r whose η is p's on the `free` elements, and whose θ is the start's elsewhere."""
    target = order.sum_above(p)
    # An η of 0 empties its up-set, and leaves its own θ nothing to do.
    log_r = np.where(order.sum_below(1.0 * (free & (target <= 0))) > 0, -np.inf, log_start)
    active = free & (target > 0)
    newton = _Newton(order, np.flatnonzero(active), np.flatnonzero(~active))
    observed = np.flatnonzero(p)
    shift, best, stalled = np.zeros(len(p)), np.inf, 0
    for _ in range(MAX_STEPS):
        r = np.exp(log_r)
        gradient = order.sum_above(p - r)[newton.active]
        error = float(np.abs(gradient).max(initial=0))
        relative = float((np.abs(gradient) / target[newton.active]).max(initial=0))
        if observe:
            observe(log_r, error)
        stalled = stalled + 1 if relative > 0.7 * best else 0
        best = min(best, relative)
        if relative <= TOLERANCE or (stalled >= 3 and error <= 10 * TOLERANCE):
            break
        report = partial(observe, log_r, error) if observe else lambda: None
        step = newton.solve(r, gradient, min(0.1, relative), report)
        move = newton.spread(step)
        move[np.isinf(log_r)] = 0.0
        length = _step_length(r, log_r, move, float(gradient @ step))
        log_r = log_r + length * move
        shift[newton.active] += length * step
        # A Newton step that spares every observed element and only lowers others never ends.
        if move.max() < 1e-2 and np.abs(move[observed]).max() < 1e-4:
            log_r[move < -0.05] = -np.inf
    if not error <= ACCEPTABLE:
        raise ConvergenceError(
            f"The fit did not converge: after {MAX_STEPS} Newton steps, η is still off by "
            f"{error:.1e}. Use fewer elements, a lower order, or less extreme probabilities."
        )
    return Projection(log_r, shift)


def _step_length(r: Floats, log_r: Floats, move: Floats, slope: float) -> float:
    """Find a step's length by backtracking on the objective's change, α·slope − Σ r(e^{αv} − 1 −
    αv).
    """
    # Elements too small to matter to the objective must not be flung far, or log r loses digits.
    length, largest = 1.0, max(move.max(), -move.min())
    if largest < 0.5:  # then the quadratic model is close enough to be sure of a gain
        return length
    if largest > 20:
        length = min(1.0, 1 / float((np.abs(move) / (20 + np.abs(log_r) / 2)).max()))
    with np.errstate(over="ignore", invalid="ignore"):
        while length > 1e-14:
            scaled = length * move
            curvature = r @ (np.expm1(np.minimum(scaled, 700)) - scaled)
            if curvature <= 0.9 * length * slope:
                return length
            length /= 2
    return 0.0


class _Newton:
    """Solves (ζ diag(r) ζᵀ) δ = g on the active elements."""

    def __init__(self, order: Incidence, active: Integers, fixed: Integers) -> None:
        self.order, self.active, self.fixed = order, active, fixed
        self.factor: Operator | None = None

    def _padded(self, values: Floats) -> Floats:
        full = np.zeros(len(self.active) + len(self.fixed))
        full[self.active] = values
        return full

    def spread(self, step: Floats) -> Floats:
        return self.order.sum_below(self._padded(step))

    def solve(
        self, r: Floats, gradient: Floats, accuracy: float, report: Callable[[], object]
    ) -> Floats:
        if len(self.active) <= ALWAYS_FACTORED:
            return factorised(self.order.fisher(r, self.active))(gradient)
        diagonal = np.maximum(self.order.sum_above(r)[self.active], 1e-300)
        rough = self._on_active(self.order.rough_inverse(r, self.fixed)) or (lambda g: g / diagonal)
        arguments = (r, diagonal, gradient, accuracy, report)
        patience = 10 + len(self.active) // 50
        step, solved = self._conjugate_gradients(self.factor or rough, patience, *arguments)
        if solved:
            return step
        self.factor = self._on_active(self.order.mobius_solver(r, self.fixed))
        if self.factor is None and len(self.active) <= MAX_FACTORED:
            self.factor = factorised(self.order.fisher(r, self.active))
        return self._conjugate_gradients(self.factor or rough, 400, *arguments)[0]

    def _on_active(self, operator: Operator | None) -> Operator | None:
        return operator and (lambda g: operator(self._padded(g))[self.active])

    def _conjugate_gradients(
        self,
        precondition: Operator,
        most: int,
        r: Floats,
        diagonal: Floats,
        gradient: Floats,
        accuracy: float,
        report: Callable[[], object],
    ) -> tuple[Floats, bool]:
        """Solve by SciPy's `cg`, on the system scaled to a unit diagonal so that tiny η count."""
        scale = np.sqrt(diagonal)

        def operator(apply: Operator) -> LinearOperator:
            return LinearOperator((len(scale), len(scale)), apply, dtype=float)

        scaled, unfinished = cg(
            operator(
                lambda x: (
                    self.order.sum_above(r * self.spread(x / scale))[self.active] / scale
                    + RIDGE * x
                )
            ),
            gradient / scale,
            rtol=max(accuracy, 1e-3),
            maxiter=most,
            M=operator(lambda x: precondition(x * scale) * scale),
            callback=lambda _: report(),
        )
        return scaled / scale, not unfinished


def factorised(matrix: Floats) -> Operator:
    """Return a solver for a positive semi-definite matrix, by Cholesky with a ridge.

    It overwrites the matrix.
    """
    scale = np.sqrt(np.maximum(matrix.diagonal(), 1e-300))
    matrix /= scale
    matrix /= scale[:, None]
    ridge = RIDGE
    while True:
        np.fill_diagonal(matrix, 1 + ridge)
        try:
            # NumPy's, since SciPy's own BLAS threads would compete with those just used.
            factor = (np.linalg.cholesky(matrix).T, False)
            return lambda b: cho_solve(factor, b / scale, check_finite=False) / scale
        except np.linalg.LinAlgError:
            ridge *= 100
