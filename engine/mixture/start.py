"""Where a chain starts: many small groups by k-means, merged for as long as that pays."""

from collections.abc import Iterator

import numpy as np
from scipy.cluster.vq import vq

from ..arrays import Floats, Integers, sums_by
from .chain import Chain
from .tables import Tables, log_joint

MOST_GROUPS = 60
START_STEPS = 10_000  # Gibbs steps between two rounds of merging
SAMPLE = 3_000  # points that k-means looks at


def k_means(values: Floats, k: int, rng: np.random.Generator) -> Integers:
    """Return up to k groups, from a k-means++ start and a few of Lloyd's steps on a sample.

    SciPy's own start takes time in proportion to k², and fails where points coincide.
    """
    sample = values[rng.permutation(len(values))[:SAMPLE]]
    chosen, distances = [0], np.full(len(sample), np.inf)
    while len(chosen) < k:
        distances = np.minimum(distances, ((sample - sample[chosen[-1]]) ** 2).sum(axis=1))
        if not distances.any():
            break
        chosen.append(rng.choice(len(sample), p=distances / distances.sum()))
    centres = sample[chosen]
    for _ in range(5):
        groups = np.unique(vq(sample, centres)[0], return_inverse=True)[1]
        centres = np.column_stack([sums_by(groups, x) for x in sample.T])
        centres /= np.bincount(groups)[:, None]
    return np.unique(vq(values, centres)[0], return_inverse=True)[1]


def start_well(chain: Chain) -> None:
    """Put a chain at the most probable of several partitions."""
    values = chain.points[:, 1:]
    most = int(np.clip(chain.n // 10, 2, MOST_GROUPS))
    passes = int(np.clip(START_STEPS // chain.n, 2, 10))
    together = np.zeros(chain.n, np.int64)
    candidates = [(chain.start_from(together), together)]
    for k in sorted({most, *(k for k in (2, 3, 4, 6, 10, 20) if k < most)}):
        chain.start_from(k_means(values, k, chain.rng))
        for _ in range(2):
            for _ in range(passes):
                chain.reseat(np.arange(chain.n))
                chain.update_prior()
            candidates.append((chain.start_from(chain.likeliest), chain.labels.copy()))
            candidates.append((chain.start_from(_best_merged(chain)), chain.labels.copy()))
    chain.start_from(max(candidates, key=lambda found: found[0])[1])


def _best_merged(chain: Chain) -> Integers:
    """Return the most probable partition on the way from the chain's to a single table."""
    return max(_merges(chain), key=lambda found: found[0])[1][chain.labels]


def _merges(chain: Chain) -> Iterator[tuple[float, Integers]]:
    """Merge the best pair of tables again and again. Yield the log joint and the tables' groups."""

    def weights(sizes: Integers, moments: Floats) -> Floats:
        tables, terms = Tables.empty(len(sizes), moments.shape[1]), np.zeros(len(sizes))
        tables.sizes[: len(sizes)] = sizes
        tables.moments[: len(sizes)] = moments
        log_joint(tables, chain.prior, chain.beta, terms)
        return terms

    def rate_merges_with(a: int) -> None:
        others = alive[alive != a]
        merged = weights(sizes[a] + sizes[others], moments[a] + moments[others])
        gains[a, others] = gains[others, a] = merged - own[a] - own[others]

    alive = chain.occupied
    count = alive[-1] + 1
    sizes, moments = chain.tables.sizes[:count].copy(), chain.tables.moments[:count].copy()
    own, group = weights(sizes, moments), np.arange(count)
    gains = np.full((count, count), -np.inf)
    for a in alive:
        rate_merges_with(a)
    yield own[alive].sum(), group
    while len(alive) > 1:
        a, b = divmod(int(gains.argmax()), count)
        own[a] += own[b] + gains[a, b]
        sizes[a] += sizes[b]
        moments[a] += moments[b]
        gains[b] = gains[:, b] = -np.inf
        alive, group = alive[alive != b], np.where(group == b, a, group)
        rate_merges_with(a)
        yield own[alive].sum(), group
