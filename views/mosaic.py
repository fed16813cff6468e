"""A mosaic plot: each cell of a table is a tile whose area is its count."""

import math
from dataclasses import dataclass

import numpy as np

from ._engine import Floats, LogLinearFit, Variable

MAX_VARIABLES, MAX_TILES = 4, 150
NAMED_WIDTH = 0.045  # narrower tiles of the inner variables are named only on hover
GAPS = (0.03, 0.03, 0.008, 0.008)  # between the levels of each variable


@dataclass(frozen=True, eq=False)
class Mosaic:
    """The tiles of a mosaic plot, in arrays with an axis for each variable.

    The first and third variables split the width, the others the height. `start` and `size` have
    one more axis in front, for x and y.
    """

    variables: list[Variable]
    observed: Floats
    fitted: Floats
    start: Floats
    size: Floats

    @property
    def residuals(self) -> Floats:
        """Pearson's, (observed − fitted)/√fitted."""
        return (self.observed - self.fitted) / np.sqrt(np.maximum(self.fitted, 1e-300))

    def ticks(self, k: int) -> tuple[list[float], list[str]]:
        """Return where variable k's levels lie along the side that names them, and their names."""
        side, places, names = k % 2, [], []
        start, end = self.start[side], self.start[side] + self.size[side]
        # The first two are named along the top and the left, the others along the far sides.
        across = tuple(
            slice(None) if j % 2 == side else 0 if k < 2 else -1 for j in range(start.ndim)
        )
        start, end = start[across], end[across]
        if k < 2 and start.ndim > 1:
            start, end = start[:, 0], end[:, -1]
        for index in np.ndindex(start.shape):
            if k >= 2 and end[index] - start[index] < NAMED_WIDTH:
                continue
            places.append(float(start[index] + end[index]) / 2)
            names.append(self.variables[k].levels[index[-1]])
        return places, names


def worst_fitted(fit: LogLinearFit) -> list[str]:
    """Choose as many variables as fit in a mosaic, less those that add least to the misfit."""
    kept = list(range(len(fit.table.shape)))
    excess, fitted = (
        cells.reshape(fit.table.shape) for cells in (fit.table.counts - fit.fitted, fit.fitted)
    )
    while len(kept) > MAX_VARIABLES or (len(kept) > 1 and fitted.size > MAX_TILES):
        misfits = [
            (excess.sum(axis) ** 2 / np.maximum(fitted.sum(axis), 1)).sum()
            for axis in range(len(kept))
        ]
        axis = len(kept) - 1 - int(np.argmax(np.round(misfits[::-1], 6)))
        excess, fitted = excess.sum(axis), fitted.sum(axis)
        del kept[axis]
    return [fit.table.variables[i].name for i in kept]


def mosaic(fit: LogLinearFit, names: list[str]) -> Mosaic:
    """Tile the unit square with the margin of some variables, with y running down."""
    table = fit.table
    axes = [[v.name for v in table.variables].index(name) for name in names]
    observed, fitted = (
        np.moveaxis(cells.reshape(table.shape), axes, range(len(axes)))
        .reshape(*(table.shape[i] for i in axes), -1)
        .sum(axis=-1)
        for cells in (table.counts, fit.fitted)
    )
    start, size = np.zeros(2), np.ones(2)
    for k, n in enumerate(observed.shape):
        margin = observed.reshape(*observed.shape[: k + 1], -1).sum(axis=-1) + 1e-9
        share = margin / margin.sum(axis=-1, keepdims=True)
        start, size = (np.repeat(part[..., None], n, -1) for part in (start, size))
        gap = np.minimum(GAPS[k] / math.sqrt(max(n - 1, 1)), size[k % 2] / (4 * n))
        size[k % 2] = (size[k % 2] - (n - 1) * gap) * share
        start[k % 2] += np.cumsum(size[k % 2] + gap, axis=-1) - size[k % 2] - gap
    return Mosaic([table.variables[i] for i in axes], observed, fitted, start, size)
