"""Points for a matrix's lines, near each other where the lines are alike; and k-means on them."""

import numpy as np
from scipy import sparse

from ..arrays import Floats, Integers
from .cells import Cells, Lines

DIMENSIONS = 32
SPARSE_ITERATIONS = 7  # a sparse matrix's groups stand out little from its noise
DENSE_ITERATIONS = 2
K_MEANS_ITERATIONS = 6


def spectral_points(cells: Cells, axis: int, rng: np.random.Generator) -> Floats:
    """Return the lines' leading left singular vectors, each times its squared singular value.

    They are found by subspace iteration, which follows the entries in time. Groups that link
    inwards and groups that link outwards both show in them.
    """
    directions = (0, 1) if cells.one_partition and not cells.undirected else (axis,)
    table = sparse.hstack([_features(cells, cells.lines[c]) for c in directions], format="csr")
    n_lines = table.shape[0]
    points = rng.standard_normal((n_lines, min(DIMENSIONS, n_lines)), np.float32)
    for _ in range(SPARSE_ITERATIONS if cells.listed.sparse else DENSE_ITERATIONS):
        points = table @ (table.T @ points)
        squares, axes = np.linalg.eigh((points.T @ points).astype(float))
        squares = squares.clip(1e-6 * squares[-1] + 1e-30)
        points = points @ (axes / np.sqrt(squares)).astype(np.float32)
    points *= np.sqrt(squares / squares[-1]).astype(np.float32)
    if cells.listed.sparse and cells.offsets:  # a line's length then tells only its degree
        points /= np.linalg.norm(points, axis=1, keepdims=True) + 1e-20
    return points


def _features(cells: Cells, lines: Lines) -> sparse.csr_array:
    """Return the listed cells, less their mean unless sparse, and scaled by their lines' sizes."""
    shape = len(lines.weights), len(lines.weights_across)
    places = lines.places.view(np.int32)
    values = lines.values
    n_levels = len(cells.units.codes)
    if cells.listed.sparse:
        values = np.minimum(values, 1) if not cells.offsets else values
    elif cells.family.categorical:
        places = places * n_levels + values.astype(np.int32)
        values = np.ones_like(values)
        shape = shape[0], shape[1] * n_levels
    elif len(lines.corrections):
        exposures = 1 + lines.corrections
        values = (values - cells.mean * exposures) / np.sqrt(exposures + 0.1 * exposures.mean())
    else:
        values = values - np.float32(cells.mean)
    table = sparse.csr_array((values.astype(np.float32), places, lines.starts), shape)
    if not cells.listed.sparse:
        return table / max(float(np.abs(values).max(initial=0)), 1e-20)
    # Without the mean degree added, the singular vectors would single out dangling nodes.
    down, across = (table.sum(axis=axis) for axis in (1, 0))
    down, across = (sparse.diags_array((d + d.mean() + 1e-9) ** -0.5) for d in (down, across))
    return sparse.csr_array(down @ table @ across, dtype=np.float32)


def k_means(points: Floats, k: int, rng: np.random.Generator) -> Integers:
    """Return up to k clusters, numbered without gaps, by Lloyd's steps from random points."""
    centres = points[rng.permutation(len(points))[:k]]
    numbers = np.arange(len(points) + 1)
    ones = np.ones(len(points), np.float32)
    for _ in range(K_MEANS_ITERATIONS):
        nearness = points @ centres.T
        nearness -= (centres**2).sum(axis=1) / 2
        nearest = nearness.argmax(axis=1)
        sizes = np.bincount(nearest, minlength=len(centres))
        members = sparse.csc_array((ones, nearest, numbers), (len(centres), len(points)))
        centres = (members @ points)[sizes > 0] / sizes[sizes > 0, None].astype(np.float32)
    return (np.cumsum(sizes > 0) - 1)[nearest]
