"""The models and some simple baselines, scored on cells that they have not seen."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Flags, Floats, Integers
from ..compiled import always_compiled, kernel
from ..data.matrix import Matrix, check_shape
from ..errors import InputError
from ..io.read import as_matrix
from .arrangement import Arrangement
from .cells import Cells, OffsetChoice
from .diagnostics import Convergence
from .direction import without_false_direction
from .fit import Fitting
from .hyperparameters import new_prior, update_hyperparameters
from .likelihoods import is_categorical
from .likelihoods.base import BlockPrior
from .listed import Form
from .models import MODELS
from .posterior import BlockFit
from .prediction import Predictor
from .sample import Sample
from .schedule import next_sweeps

HELD_OUT = 0.2
MAX_SCORED = 200_000
MAX_CHECKED = 10_000
BASELINES = ("one rate", "row rates", "column rates")
BASELINE_UPDATES = 200  # of the hyperparameters

Hidden = tuple[Integers, Integers, Floats]  # the rows, columns and values of the held-out cells


def hold_out(cells: Cells, seed: int) -> Flags:
    """Choose a fifth of the observed cells at random.

    An undirected network loses both mirror cells, or the one left would give the other away.
    """
    hidden = np.random.default_rng(seed).random(cells.shape) < HELD_OUT
    if cells.form is Form.UNDIRECTED:
        hidden = np.triu(hidden) | np.triu(hidden).T
    return hidden & ~np.isnan(cells.listed.to_array())


def compare_models(
    matrix: Any,
    seed: int = 0,
    *,
    likelihood: str | None = None,
    offsets: OffsetChoice = None,
    network: bool | None = None,
    chains: int | None = None,
    sweeps: int | None = None,
    progress: Callable[[str], None] | None = None,
) -> pd.DataFrame:
    """Rank the models and three baselines by how well they predict cells that were held out.

    Each is fitted without a random fifth of the observed cells. Its log-loss is the mean of
    −log p(cell | the other four fifths) over those. The baselines have one block in all, one for
    each row, or one for each column. The ranks, ordinal and overdispersed likelihoods are scored on
    the cells as they code them.

    Args:
        matrix: As for `fit_blocks`.
        seed: Chooses the held-out cells, and seeds the fits.
        likelihood: As for `fit_blocks`.
        offsets: As for `fit_blocks`. The baselines have them if the tiling model does.
        network: As for `fit_blocks`.
        chains: As for `fit_blocks`.
        sweeps: As for `fit_blocks`. None runs each model until two halves of its chains give
            log-losses within half a standard error, which is often long before they settle.
        progress: Is called now and then with a line of text. The fits then run on this thread.

    Returns:
        A row for each `model`, best first: its `log_loss` in nats, and the standard `error` of that
        over cells; how far it is `behind` the best, and the `behind_error` of that paired
        difference; and whether its chains `settled`.

    Raises:
        InputError: As `fit_blocks` does, and if there are too few cells to hold some out.

    Example:
        >>> from posetile.engine import compare_models
        >>> matrix = [[1] * 8 + [0] * 8] * 8 + [[0] * 8 + [1] * 8] * 8
        >>> table = compare_models(matrix, chains=2, sweeps=16)
        >>> sorted(table["model"][:3])
        ['irm', 'mondrian', 'tiling']

    Source:
        The models are those of Nakano, "Some Pitfalls in Infinite Relational Data Analysis".
    """
    data = without_false_direction(as_matrix(matrix, is_categorical(likelihood)))
    check_shape(*data.shape)
    cells = Cells.of(data, likelihood, offsets, network)
    hidden = hold_out(cells, seed)
    i, j = np.nonzero(np.triu(hidden) if cells.form is Form.UNDIRECTED else hidden)
    training = cells.without(hidden)
    if len(i) < 2 or not training.listed.n_observed:
        raise InputError(
            "The matrix has too few observed cells to hold some out. Use a larger one."
        )
    scored = np.random.default_rng(seed).permutation(len(i))[:MAX_SCORED]
    i = i[scored]
    j = j[scored]
    values = cells.listed.to_array()[i, j]

    def report(model: str, share: float) -> None:
        if progress:
            progress(f"Fitting {model}: {share:.0%}")

    losses = {}
    settled = {}
    for name in (*MODELS, *BASELINES):
        if name in MODELS:
            fitting = Fitting(data, training, name, seed, chains)
            fit = _run(fitting, sweeps, (i, j, values), progress and partial(report, name))
        else:
            fit = _fit_baseline(data, training.two_sided(), name)
        losses[name] = -fit.log_predictive(i, j, values)
        settled[name] = fit.convergence.settled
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


def _run(
    fitting: Fitting, sweeps: int | None, hidden: Hidden, report: Callable[[float], None] | None
) -> BlockFit:
    """Run some sweeps; or with None, as a default fit does, but only until the score is known."""
    planned = fitting.planned if sweeps is None else sweeps
    while True:
        fit = fitting.run(planned, report).result()
        assert fit is not None
        further = None if sweeps or _score_is_known(fit, hidden) else next_sweeps(fit)
        if further is None:
            return fit
        planned = further


def _score_is_known(fit: BlockFit, hidden: Hidden) -> bool:
    """Return whether the log-losses of two halves of the samples are well within its error."""
    i, j, values = (part[:MAX_CHECKED] for part in hidden)
    middle = len(fit.samples) // 2
    one, other = (
        Predictor(fit.cells, half).log_predictive(i, j, values, seen=False)
        for half in (fit.samples[:middle], fit.samples[middle:])
    )
    return bool(abs(one.mean() - other.mean()) <= one.std() / np.sqrt(len(one)) / 2)


def _fit_baseline(matrix: Matrix, cells: Cells, name: str) -> BlockFit:
    """Learn the hyperparameters of a fixed partition, under the same likelihood."""
    n_rows, n_columns = cells.shape
    rows: Integers = np.arange(n_rows) * (name == "row rates")
    columns: Integers = np.arange(n_columns) * (name == "column rates")
    arrangement = Arrangement.grid(rows, columns)
    prior = new_prior(cells)
    blocks = Sample.of(arrangement, cells, prior).blocks
    with always_compiled():
        _learn_hyperparameters(prior, blocks, np.random.default_rng(0))
    sample = Sample.of(arrangement, cells, prior)
    return BlockFit(matrix, cells, name, ((sample,),), Convergence(r_hat=1.0, ess=np.inf))


@kernel
def _learn_hyperparameters(prior: BlockPrior, blocks: Floats, rng: np.random.Generator) -> None:
    for _ in range(BASELINE_UPDATES):
        update_hyperparameters(prior, blocks, rng)
