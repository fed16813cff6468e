"""Whether chains agree: rank-normalised split R-hat, and the effective sample size.

Both follow Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021).
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri

from ..arrays import Floats

SETTLED_R_HAT = 1.05
CLOSE_R_HAT = 1.3
SETTLED_ESS = 100
MIN_DRAWS = 8  # of a chain, for either figure to mean anything


@dataclass(frozen=True)
class Convergence:
    """R-hat and the effective sample size; ∞ and 0 if the chains are too short to tell."""

    r_hat: float
    ess: float

    @classmethod
    def of(cls, *traces: Floats) -> "Convergence":
        """Return the worst figures over some quantities, each of shape (chains, draws)."""
        each = [_diagnose(trace) for trace in traces]
        return cls(max(one.r_hat for one in each), min(one.ess for one in each))

    @property
    def settled(self) -> bool:
        """Whether the chains agree, and are long enough to show it."""
        return self.r_hat <= SETTLED_R_HAT and self.ess >= SETTLED_ESS

    def describe(self) -> str:
        """Return the verdict in words."""
        if not self.ess:
            return "Not settled: too few sweeps to tell whether the chains agree."
        figures = f"R-hat {self.r_hat:.2f}; worth about {self.ess:,.0f} independent draws"
        if self.settled:
            return f"Settled: the chains agree ({figures})."
        if self.r_hat <= CLOSE_R_HAT:
            return (
                f"Not settled yet: the chains are close, but short ({figures}). Continue, with more"
                " sweeps."
            )
        return (
            f"Not settled: the chains disagree ({figures}), so the blocks shown are one reading "
            "among several."
        )


def _diagnose(trace: Floats) -> Convergence:
    """Split each chain in two, replace the values by normal scores of their ranks, and judge."""
    if trace.shape[1] < MIN_DRAWS:
        return Convergence(r_hat=np.inf, ess=0.0)
    n = trace.shape[1] // 2
    halves = np.vstack([trace[:, :n], trace[:, -n:]]).round(6)
    if np.ptp(halves) == 0:
        return Convergence(r_hat=1.0, ess=float(halves.size))
    ranks = pd.Series(halves.ravel()).rank().to_numpy().reshape(halves.shape)
    scores = ndtri((ranks - 3 / 8) / (halves.size + 1 / 4))
    return Convergence(r_hat(scores), ess(scores))


def _variances(chains: Floats) -> tuple[float, float]:
    """Return the variance W within chains, and the pooled one: W (n − 1)/n + Var(their means)."""
    n = chains.shape[1]
    within = max(float(chains.var(axis=1, ddof=1).mean()), 1e-4)
    return within, within * (n - 1) / n + chains.mean(axis=1).var(ddof=1)


def r_hat(scores: Floats) -> float:
    """Return √(pooled variance / variance within chains), for normal scores by (chain, draw)."""
    within, pooled = _variances(scores)
    return float(np.sqrt(pooled / within))


def ess(scores: Floats) -> float:
    """Return the effective sample size, draws / (1 + 2 Σ ρ_t), of scores by (chain, draw)."""
    n = scores.shape[1]
    within, pooled = _variances(scores)
    spectrum = np.abs(np.fft.rfft(scores - scores.mean(axis=1, keepdims=True), 2 * n)) ** 2
    correlation = 1 - (within - np.fft.irfft(spectrum)[:, :n].mean(axis=0) / n) / pooled
    correlation[0] = 1
    # Geyer's rule: sum pairs of lags while they stay positive and falling.
    pairs = np.minimum.accumulate(correlation[: n - n % 2].reshape(-1, 2).sum(axis=1))
    return float(scores.size / max(2 * pairs.clip(0).sum() - 1, 1.0))
