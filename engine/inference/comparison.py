"""The three models and simple baselines, scored on cells that they have not seen."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Flags, Floats, Integers
from ..compiled import always_compiled, kernel
from ..data.matrix import Matrix, as_matrix
from ..errors import InputError
from ..partitions.array_models import MODELS
from .arrangement import Arrangement
from .cells import Cells
from .chain import Sample
from .diagnostics import Convergence
from .fit import CHAINS, SWEEPS, Fitting
from .likelihood import Model, update_hyper
from .posterior import BlockFit

HELD_OUT = 0.2
MAX_SCORED = 200_000


def hold_out(matrix: Matrix, seed: int) -> Flags:
    """A fifth of the observed cells. A symmetric matrix loses both mirror cells, or the one left
    would give the other away."""
    hidden = np.random.default_rng(seed).random(matrix.values.shape) < HELD_OUT
    if matrix.symmetric:
        hidden = np.triu(hidden) | np.triu(hidden).T
    return hidden & ~np.isnan(matrix.values)


def compare_models(
    matrix: Any,
    seed: int = 0,
    *,
    likelihood: str | None = None,
    chains: int = CHAINS,
    sweeps: int = SWEEPS,
    progress: Callable[[str], None] | None = None,
) -> pd.DataFrame:
    """Best first: the mean log-loss in nats with its standard error over cells, and how far each
    is behind the best, with the standard error of that paired difference."""
    data = as_matrix(matrix, likelihood == "categorical")
    cells, hidden = Cells.of(data, likelihood), hold_out(data, seed)
    i, j = np.nonzero(np.triu(hidden) if data.symmetric else hidden)
    training = cells.without(hidden)
    if len(i) < 2 or not len(training.lines[0][2]):
        raise InputError(
            "The matrix has too few observed cells to hold some out. Use a larger one."
        )
    scored = np.random.default_rng(seed).permutation(len(i))[:MAX_SCORED]
    i, j = i[scored], j[scored]

    def report(model: str, share: float) -> None:
        if progress:
            progress(f"Fitting {model}: {share:.0%}")

    losses, settled = {}, {}
    for name in (*MODELS, "one rate", "row rates", "column rates"):
        if name in MODELS:
            fit = (
                Fitting(data, training, name, seed, chains)
                .run(sweeps, progress and partial(report, name))
                .result()
            )
        else:
            fit = _baseline(data, training, name)
        assert fit is not None
        losses[name], settled[name] = (
            -fit.log_predictive(i, j, cells.coded[i, j]),
            fit.convergence.settled,
        )
    table = pd.DataFrame(losses)
    behind = table.sub(table[table.mean().idxmin()], axis=0)
    columns = {
        "log_loss": table.mean(),
        "error": table.sem(),
        "behind": behind.mean(),
        "behind_error": behind.sem(),
        "settled": pd.Series(settled),
    }
    return pd.DataFrame(columns).sort_values("log_loss").reset_index(names="model")


def _baseline(matrix: Matrix, cells: Cells, name: str) -> BlockFit:
    """A fixed partition under the same likelihood, with its hyperparameters learnt."""
    sides: list[Integers] = [
        np.arange(n) * (name == own)
        for n, own in zip(cells.coded.shape, ("row rates", "column rates"), strict=True)
    ]
    arrangement, model = Arrangement.grid(*sides), cells.new_model()
    with always_compiled():
        _learn(model, Sample.of(arrangement, cells, model).blocks, np.random.default_rng(0))
    return BlockFit(
        matrix, cells, name, ((Sample.of(arrangement, cells, model),),), Convergence(1.0, np.inf)
    )


@kernel
def _learn(model: Model, blocks: Floats, rng: np.random.Generator) -> None:
    for _ in range(200):
        update_hyper(model, blocks, rng)
