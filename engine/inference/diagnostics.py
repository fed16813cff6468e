"""Whether chains agree: rank-normalised split R-hat, and the effective sample size.

Both follow Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021), and equal ArviZ's `rhat` and
bulk `ess`.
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
        """Return the verdict as one plain sentence."""
        if not self.ess:
            return "Not settled: the runs (chains) were too short to tell whether they agree."
        if self.settled:
            return "Settled: independent runs (chains) agree, so longer ones would change little."
        if self.r_hat <= CLOSE_R_HAT:
            return "Not settled yet: independent runs (chains) nearly agree, and need to go on."
        return "Not settled: independent runs (chains) disagree, so other groups may fit as well."

    def figures(self) -> str:
        """Return the numbers behind the verdict."""
        return (
            f"R-hat, which is 1 if the chains are alike, is {self.r_hat:.2f}. The samples are worth"
            f" {self.ess:,.0f} independent draws. Settled means an R-hat of at most"
            f" {SETTLED_R_HAT}, and at least {SETTLED_ESS} such draws."
        )


def _diagnose(trace: Floats) -> Convergence:
    """Split each chain in two, and judge the normal scores of the values.

    R-hat is also taken of their distances from the median, which shows chains of unequal spread.
    """
    if trace.shape[1] < MIN_DRAWS:
        return Convergence(r_hat=np.inf, ess=0.0)
    n = trace.shape[1] // 2
    halves = np.vstack([trace[:, :n], trace[:, -n:]]).round(6)
    if np.ptp(halves) == 0:
        return Convergence(r_hat=1.0, ess=float(halves.size))
    scores = _scores(halves)
    folded = _scores(np.abs(halves - np.median(halves)))
    return Convergence(max(r_hat(scores), r_hat(folded)), ess(scores))


def _scores(draws: Floats) -> Floats:
    ranks = pd.Series(draws.ravel()).rank().to_numpy().reshape(draws.shape)
    return ndtri((ranks - 3 / 8) / (draws.size + 1 / 4))


def _variances(chains: Floats) -> tuple[float, float]:
    """Return the variance W within chains, and the pooled one: W (n − 1)/n + Var(their means)."""
    n = chains.shape[1]
    within = max(float(chains.var(axis=1, ddof=1).mean()), 1e-12)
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
    # Geyer's rule: sum pairs of lags while they stay positive, each no larger than the one before.
    pairs = correlation[: 2 * ((n - 1) // 2)].reshape(-1, 2).sum(axis=1)
    end = int(np.argmax(np.append(pairs[:-1] <= 0, True)))
    last = correlation[2 * end] if pairs[end] >= 0 else max(correlation[2 * end], 0.0)
    time = 2 * np.minimum.accumulate(pairs[:end]).sum() - 1 + last
    return float(scores.size / max(time, 1 / np.log10(scores.size)))
