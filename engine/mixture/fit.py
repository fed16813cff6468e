"""`fit_mixture`, and what it returns."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Floats, Integers
from ..compiled import always_compiled
from ..english import counted
from ..errors import require_whole
from ..inference.consensus import certainty, consensus
from ..partitions.checks import BETA_RANGE, require_within
from ..progress import Progress
from ..summary import Summarised
from .chain import MAX_TABLES, Chain
from .points import Points
from .start import start_well

BETA = 0.1  # at 1, a single Gaussian is often given stray clusters of a few points
FEWEST_SWEEPS, MOST_SWEEPS = 120, 1_200
STEPS = 600_000  # Gibbs steps that the usual number of sweeps aims at
SUMMARISED = 40  # sweeps whose partitions are kept for the summary


@dataclass(frozen=True, eq=False)
class Mixture(Summarised):
    """A fitted Dirichlet process mixture.

    Attributes:
        labels: each row's cluster in a summary partition, 0 for the largest; −1 if it was left out.
        n_clusters: the posterior probability of each number of clusters, as a Series.
        certainty: for each row, the share of the samples that agree with its label.
        points: the data, and `notes` on what was left out.

    Example:
        >>> from posetile.engine import fit_mixture
        >>> fit_mixture([1.0, 1.2, 0.9, 1.1, 50.3, 50.0, 49.9]).table["size"].tolist()
        [4, 3]
    """

    labels: Integers = field(repr=False)
    n_clusters: pd.Series = field(repr=False)
    certainty: Floats = field(repr=False)
    points: Points = field(repr=False)
    beta: float
    sweeps: int

    @property
    def kept_sweeps(self) -> int:
        """The number of sweeps that `n_clusters` is estimated from."""
        return self.sweeps - burn_in(self.sweeps)

    @property
    def table(self) -> pd.DataFrame:
        """Each cluster's size, and its mean in each column."""
        used = self.labels >= 0
        groups = self.points.frame[used].groupby(self.labels[used])
        return pd.concat([groups.size().rename("size"), groups.mean()], axis=1).rename_axis(
            "cluster"
        )

    @property
    def assignments(self) -> pd.DataFrame:
        """Each row's measurements, its cluster and the certainty of that."""
        found = {"cluster": self.labels, "certainty": self.certainty}
        return pd.concat([self.points.frame, pd.DataFrame(found, self.points.frame.index)], axis=1)

    def describe(self) -> list[str]:
        """Say how many clusters there are, how surely, and what was left out."""
        likeliest = int(self.n_clusters.idxmax())
        found = int(self.labels.max()) + 1
        points = counted(len(self.points.values), "point")
        share = "above 0.99" if self.n_clusters.max() > 0.99 else f"{self.n_clusters.max():.2f}"
        lines = [
            f"The most probable number of clusters among {points} is {likeliest}, with posterior"
            f" probability {share}."
        ]
        if found != likeliest:
            lines.append(
                f"The summary has {counted(found, 'cluster')}: those on which the samples agree."
            )
        if found > 1 and (lone := int((np.bincount(self.labels[self.labels >= 0]) == 1).sum())):
            lines.append(
                f"Far from the rest, and counted as a cluster: {counted(lone, 'lone point')}."
            )
        if self.n_clusters.index.max() == MAX_TABLES < len(self.points.values):
            lines.append(f"The sampler reached its limit of {MAX_TABLES} clusters.")
        return [*lines, *self.points.notes]


def fit_mixture(
    points: Any,
    seed: int = 0,
    *,
    beta: float = BETA,
    sweeps: int | None = None,
    progress: Progress | None = None,
) -> Mixture:
    """Cluster points by a Dirichlet process mixture of Gaussians with full covariances.

    The posterior of a partition is proportional to β^K Π_k (n_k − 1)! m(points of cluster k), where
    m is the likelihood with the cluster's mean and covariance integrated out. The units of the
    columns do not matter. A rounded value stands for any that rounds to it.

    Args:
        points: an array or a data frame with a row for each point. Rows with a missing value are
            left out, and so are columns that are text, constant or mostly empty.
        seed: the same seed gives the same result.
        beta: the concentration. A larger one expects more clusters.
        sweeps: how often each point is reseated; the first quarter is discarded. None gives 120 to
            1,200, by the number of points.
        progress: a function that is told how far the sampling is.

    Returns:
        The fit, with `labels` and `n_clusters`.

    Example:
        >>> import numpy as np
        >>> from posetile.engine import fit_mixture
        >>> rng = np.random.default_rng(0)
        >>> mixture = fit_mixture(np.vstack([rng.normal(c, 1, (60, 2)) for c in (0, 8)]))
        >>> int(mixture.n_clusters.idxmax()), np.bincount(mixture.labels).tolist()
        (2, [60, 60])

    Source:
        Neal, "Markov chain sampling methods for Dirichlet process mixture models" (2000).
    """
    require_whole("seed", seed, 0)
    require_within("beta", beta, *BETA_RANGE)
    if sweeps is not None:
        require_whole("sweeps", sweeps, 1, 1_000_000)
    data = Points.of(points)
    n = len(data.values)
    sweeps = sweeps or int(np.clip(STEPS // n, FEWEST_SWEEPS, MOST_SWEEPS))
    if data.values.size:
        with always_compiled():
            chain = Chain(data, float(beta), np.random.default_rng(seed))
            samples = _sample(chain, sweeps, progress)
    else:  # all the points are equal
        together = np.zeros(n, np.int64)
        samples = _Samples([1], [together], [together])
    labels = _by_size(consensus(samples.likeliest))
    posterior = pd.Series(samples.counts).value_counts(normalize=True).sort_index()
    return Mixture(
        np.append(labels, -1)[data.point_of_row],
        posterior.rename("probability").rename_axis("clusters"),
        np.append(certainty(labels, samples.partitions), np.nan)[data.point_of_row],
        data,
        float(beta),
        sweeps,
    )


class _Samples(NamedTuple):
    """The number of tables after each sweep; after some, points' tables and likeliest tables."""

    counts: list[int]
    partitions: list[Integers]
    likeliest: list[Integers]


def _sample(chain: Chain, sweeps: int, progress: Progress | None) -> _Samples:
    """Run a chain, and return what it found after the burn-in."""
    start_well(chain)
    first = burn_in(sweeps)
    summarised = set(np.linspace(first, sweeps - 1, SUMMARISED).astype(int).tolist())
    samples = _Samples([], [], [])
    for sweep in range(sweeps):
        if progress:
            progress(f"Sweep {sweep + 1:,} of {sweeps:,}")
        chain.sweep()
        if sweep >= first:
            samples.counts.append(len(chain.occupied))
        if sweep in summarised:
            samples.partitions.append(chain.labels.copy())
            samples.likeliest.append(chain.likeliest.copy())
    return samples


def burn_in(sweeps: int) -> int:
    """Return how many of a run's first sweeps are discarded."""
    return sweeps // 4


def _by_size(labels: Integers) -> Integers:
    """Renumber clusters 0, 1, … from the largest down."""
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]
