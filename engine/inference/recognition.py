"""The defaults that are chosen from the data: which sides get offsets, and the likelihood."""

from functools import partial

import numpy as np
from scipy.special import logsumexp

from ..arrays import Floats
from ..data.matrix import Matrix
from .dispersion import dispersion_of
from .likelihoods.base import MAX_LEVELS
from .likelihoods.count import are_counts
from .listed import Form, Listed, normal_scores, sampled
from .offsets import NEITHER, Sides, factors, terms_or_factors, unevenness

TIED_SHARE = 0.04  # with this share of the cells at one value, normal scores are not normal
FEW_CELLS = 400  # too few to learn the shares of eight ranges in each block
THIN_SHARE = 0.1  # of ones, below which a two-sided 0/1 table is taken for links
MIN_LINES = 8
MAX_LINES = 400
MAX_CLASSES = 6
MARGIN = 4.0  # nats
CLASS_GAP = 4.0  # standard deviations, between classes of degree that are plainly apart
WIDTH_TOLERANCE = 0.25
FEW_NODES = 100  # too few to tell classes of degree from a continuum


def kind_of_levels(matrix: Matrix) -> str | None:
    """Return "binary" for two values, "categorical" for words or codes, and otherwise None.

    Codes are 1, 2, … with hardly a gap. Counts start at 0.
    """
    distinct = matrix.distinct(MAX_LEVELS + 1)
    if len(distinct) == 2 or (len(distinct) == 1 and (matrix.levels or distinct[0] in (0, 1))):
        return "binary"
    few_and_whole = len(distinct) <= MAX_LEVELS and (np.floor(distinct) == distinct).all()
    codes = few_and_whole and distinct[0] == 1 and len(distinct) >= 0.9 * distinct[-1]
    return "categorical" if matrix.levels or codes else None


def default_likelihood(matrix: Matrix, listed: Listed, sides: Sides) -> str:
    """Return the likelihood under which noise of the matrix's kind is one block."""
    kind = kind_of_levels(matrix)
    if kind == "binary" or matrix.levels or (kind and not any(sides)):
        return kind or "categorical"
    values = listed.known
    few = listed.n_observed < FEW_CELLS and not listed.sparse
    robust = "ranks" if few and (any(sides) or not _is_tied(values)) else "ordinal"
    if not len(values) or values.min() < 0:
        return robust
    whole = bool(are_counts(matrix.entries).all())
    if whole and dispersion_of(listed, factors(listed, sides)).is_poisson:
        return "count"
    if any(sides) and (listed.sparse or np.mean(values == 0) > TIED_SHARE):
        return "overdispersed"
    if not any(sides) or not whole or values.min() > 0:
        return robust
    # Whole numbers with a few zeros are counts, unless they are scores to which a line adds.
    adds = unevenness(listed, terms_or_factors(listed, sides)) < 0.1
    return robust if adds else "overdispersed"


def _is_tied(values: Floats) -> bool:
    counts = np.unique(sampled(values), return_counts=True)[1]
    return bool(counts.max() - 1 > TIED_SHARE * counts.sum())


def default_sides(listed: Listed, form: Form, binary: bool) -> Sides:
    """Return which sides need offsets: those whose lines' levels vary, and not by a few classes.

    A few classes are what blocks are for, and offsets would hide them.
    """
    values = listed.known
    if not len(values) or min(listed.shape) < 3 or (listed.sparse and values.min() < 0):
        return NEITHER
    if binary and form is Form.TWO_SIDED and len(values) > THIN_SHARE * listed.n_observed:
        return NEITHER
    links = listed.sparse or (form is not Form.TWO_SIDED and values.min() == 0)
    needs = (_needs_offsets(*levels, links) for levels in _line_levels(listed))
    if form is Form.TWO_SIDED:
        return next(needs), next(needs)
    return (any(needs),) * 2


def _line_levels(listed: Listed) -> list[tuple[Floats, Floats]]:
    """Return for each side its observed lines' levels, and the variances that noise gives them.

    A level is a mean normal score, or in a sparse matrix the root of the number of entries.
    """
    sizes = [listed.observed_sums(axis, np.ones(listed.shape[1 - axis])) for axis in (0, 1)]
    if listed.sparse:
        roots = [2 * np.sqrt(listed.sums(axis, 1.0 - listed.missing) + 3 / 8) for axis in (0, 1)]
        levels = [root / np.sqrt(size.clip(1)) for root, size in zip(roots, sizes, strict=True)]
        variance = 1.0
    else:
        residuals = np.interp(listed.values, *normal_scores(listed.values))
        levels = [np.zeros(n) for n in listed.shape]
        for axis in (0, 1, 0, 1):
            step = listed.sums(axis, residuals) / sizes[axis].clip(1)
            levels[axis] += step
            residuals -= step[listed.places(axis)]
        variance = max(
            float(residuals @ residuals) / max(len(residuals) - sum(listed.shape), 1), 1e-9
        )
    return [
        (level[size > 0], variance / size[size > 0])
        for level, size in zip(levels, sizes, strict=True)
    ]


def _needs_offsets(levels: Floats, variances: Floats, links: bool) -> bool:
    """Compare by BIC a few exact levels with a continuous law, each seen through the noise.

    Degrees seldom fall in classes, so `links` get offsets unless theirs plainly do.
    """
    n = len(levels)
    if n < MIN_LINES:
        return False
    mean = np.average(levels, weights=1 / variances, keepdims=True)
    if ((levels - mean) ** 2 / variances).sum() < n + 3 * np.sqrt(2 * n):
        return links and _has_outliers(_distances(levels, variances, mean))
    if links and n < FEW_NODES:
        return True
    some = np.random.default_rng(0).permutation(n)[:MAX_LINES]
    mixture = partial(_fit_mixture, levels[some], variances[some])
    score, means = max(
        (mixture(k, spread_out=False) for k in range(1, MAX_CLASSES + 1)), key=lambda fit: fit[0]
    )
    if links and not _are_plain_classes(levels, variances, means):
        return True
    # Three classes or more must clearly beat a continuous law that has fewer components.
    return any(
        mixture(k, spread_out=True)[0] > score + (-MARGIN if len(means) > max(k, 2) else MARGIN)
        for k in (1, 2, 3)
    )


def _are_plain_classes(levels: Floats, variances: Floats, means: Floats) -> bool:
    """Return whether classes are few, well apart, and each as wide as noise would make it."""
    distances = _distances(levels, variances, means)
    apart = (np.diff(np.sort(means)) >= CLASS_GAP * np.sqrt(np.median(variances))).all()
    as_noise = abs(np.mean(distances**2) - 1) < WIDTH_TOLERANCE and not _has_outliers(distances)
    return bool(len(means) <= 3 and apart and as_noise)


def _distances(levels: Floats, variances: Floats, means: Floats) -> Floats:
    """Return how many standard deviations each level is from the nearest mean."""
    return np.abs(levels[:, None] - means).min(axis=1) / np.sqrt(variances)


def _has_outliers(distances: Floats) -> bool:
    """Return whether one of n distances is well past the largest of n normal draws."""
    return bool(distances.max() > np.sqrt(2 * np.log(len(distances))) + 1)


def _fit_mixture(
    levels: Floats, variances: Floats, k: int, spread_out: bool
) -> tuple[float, Floats]:
    """Fit k normal components of the given variances, plus one τ² if `spread_out`, by EM.

    Returns −BIC/2, and the components' means.
    """
    fits = []
    spots = (np.arange(k) + 0.5) / k
    for means in (np.quantile(levels, spots), levels.min() + spots * np.ptp(levels)):
        shares = np.full(k, 1 / k)
        extra = levels.var() / k**2 * spread_out
        for _ in range(20):
            total = (variances + extra)[:, None]
            squares = (levels[:, None] - means) ** 2
            logs = np.log(shares) - (squares / total + np.log(total)) / 2
            weights = np.exp(logs - logs.max(axis=1, keepdims=True)) + 1e-300
            weights /= weights.sum(axis=1, keepdims=True)
            shares = weights.mean(axis=0)
            means = levels @ (weights / total) / (weights / total).sum(axis=0)
            excess = (weights * squares).sum(axis=1) - variances
            extra = max(np.average(excess, weights=total[:, 0] ** -2), 0.0) * spread_out
        fits.append((float(logsumexp(logs, axis=1).sum()), means))
    best, means = max(fits, key=lambda fit: fit[0])
    return best - (2 * k - 1 + spread_out) / 2 * np.log(len(levels)), means
