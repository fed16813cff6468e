"""Whether chains agree: rank-normalised split R-hat and effective sample size (Vehtari, Gelman,
Simpson, Carpenter and Bürkner 2021)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri

from ..arrays import Floats

AGREEMENT, CLEAR_DISAGREEMENT, ENOUGH = 1.05, 1.3, 100


@dataclass(frozen=True)
class Convergence:
    r_hat: float
    ess: float

    @classmethod
    def of(cls, *traces: Floats) -> "Convergence":
        """The worst over some quantities, each of shape (chains, draws)."""
        found = [_one(trace) for trace in traces]
        return cls(max(r_hat for r_hat, _ in found), min(size for _, size in found))

    @property
    def settled(self) -> bool:
        return self.r_hat <= AGREEMENT and self.ess >= ENOUGH

    def describe(self) -> str:
        if not self.ess:
            return "Not settled: too few sweeps to tell whether the chains agree."
        figures = f"R-hat {self.r_hat:.2f}; worth about {self.ess:,.0f} independent draws"
        if self.settled:
            return f"Settled: the chains agree ({figures})."
        if self.r_hat <= CLEAR_DISAGREEMENT:
            return (
                f"Not settled yet: the chains are close, but short ({figures}). Continue, with more"
                " sweeps."
            )
        return (
            f"Not settled: the chains disagree ({figures}), so the blocks shown are one reading "
            "among several."
        )


def _one(trace: Floats) -> tuple[float, float]:
    n = trace.shape[1] // 2
    if n < 4:
        return np.inf, 0.0
    halves = np.vstack([trace[:, :n], trace[:, -n:]]).round(6)
    if np.ptp(halves) == 0:
        return 1.0, float(halves.size)
    ranks = pd.Series(halves.ravel()).rank().to_numpy().reshape(halves.shape)
    z = ndtri((ranks - 3 / 8) / (halves.size + 1 / 4))
    within = max(float(z.var(axis=1, ddof=1).mean()), 1e-4)
    pooled = within * (n - 1) / n + z.mean(axis=1).var(ddof=1)
    spectrum = np.abs(np.fft.rfft(z - z.mean(axis=1, keepdims=True), 2 * n)) ** 2
    correlation = 1 - (within - np.fft.irfft(spectrum)[:, :n].mean(axis=0) / n) / pooled
    correlation[0] = 1
    # Geyer's rule: sum pairs of lags while they stay positive and falling.
    pairs = np.minimum.accumulate(correlation[: n - n % 2].reshape(-1, 2).sum(axis=1))
    return float(np.sqrt(pooled / within)), float(
        halves.size / max(2 * pairs.clip(0).sum() - 1, 1.0)
    )
