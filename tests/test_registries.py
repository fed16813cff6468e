"""A model or a likelihood is added by one new file and one line, here to a copy of the engine."""

import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from scipy import integrate, stats

from .conftest import ROOT

# Waiting times are exponential, and a block's rate is Gamma(shape, rate).
EXPONENTIAL = """
import math

import numpy as np

from ...compiled import inlined
from .base import LOG_NORMALISER, Coded, Hyperprior, Likelihood, Units
from .base import log_gamma_draws, require_numbers
from .log_gamma import log_gamma


@inlined
def add_cell(prior, blocks, b, value):
    blocks[b, 0] += 1.0
    blocks[b, 1] += value


@inlined
def log_marginal(prior, blocks, b, extra, e, sign):
    n = blocks[b, 0] + sign * extra[e, 0]
    total = blocks[b, 1] + sign * extra[e, 1]
    shape = prior.hyper[0]
    gamma = log_gamma(prior.log_gamma_table, shape, n)
    return prior.derived[LOG_NORMALISER] + gamma - (shape + n) * math.log(prior.hyper[1] + total)


def posterior_means(prior, blocks):
    return (prior.hyper[1] + blocks[:, [1]]) / (prior.hyper[0] + blocks[:, [0]] - 1)


def draw_weights(prior, blocks, rng):
    logs = log_gamma_draws(prior.hyper[0] + blocks[:, 0], rng)
    logs -= np.log(prior.hyper[1] + blocks[:, 1])
    return np.column_stack([logs, -np.exp(logs)])


LIKELIHOOD = Likelihood(
    check=require_numbers,
    units=lambda matrix, listed, offsets: Units(),
    encode=lambda values, i, j, offsets, units: Coded(values),
    n_statistics=lambda units: 2,
    hyperprior=lambda mean, units: Hyperprior([1.0, 1.0], n_gridded=1),
    draw_weights=draw_weights,
    add_cell=add_cell,
    log_marginal=log_marginal,
    posterior_means=posterior_means,
)
"""

# The columns are one group. Two groups of rows are equally likely, and sampled by Metropolis.
HALVES = """
from enum import Enum

import numpy as np

from ..acceptance import count_move, new_counts
from ..arrangement import Arrangement
from ..choices import accept
from ..sample import Sample
from .base import BlockModel


class Move(Enum):
    FLIP_ROW = 0


class Halves:
    parameters = np.zeros(0)
    inner_prior = None

    def __init__(self, start, cells, rng):
        self.rows = (start.arrangement.rows == start.arrangement.rows[0]).astype(int)
        self.columns = np.zeros_like(start.arrangement.columns)
        self.move_counts = new_counts(Move)

    @property
    def arrangement(self):
        return Arrangement.grid(self.rows, self.columns).simplified()

    def sweep(self, cells, prior, rng, sweeps, learn):
        for i in rng.integers(len(self.rows), size=sweeps * len(self.rows)):
            before = Sample.of(self.arrangement, cells, prior).log_likelihood
            self.rows[i] ^= 1
            after = Sample.of(self.arrangement, cells, prior).log_likelihood
            accepted = accept(rng, after - before)
            count_move(self.move_counts, Move.FLIP_ROW, accepted)
            self.rows[i] ^= not accepted


MODEL = BlockModel(title="Halves", starts_from="irm", new_sampler=Halves, moves=Move)
"""

SCRIPT = """
import json
import numpy as np
from engine import fit_blocks
from engine.inference.chain import warm_up_rounds
from engine.inference.models import MODEL_TITLES

means = np.repeat([1.0, 20.0], 6)[:, None] * np.ones(30)
waits = np.random.default_rng(0).exponential(means)
found = {"titles": MODEL_TITLES, "warm-up": warm_up_rounds("halves")}
for model in ("irm", "halves"):
    fit = fit_blocks(waits, model, likelihood="exponential", chains=2, sweeps=16)
    found[model] = {
        "rows": fit.labels[:, 0].tolist(),
        "ratio": (fit.predict() / means).mean(),
        "proposed": dict(zip(fit.moves.move, fit.moves.proposed.tolist())),
    }
one = fit_blocks([[0.5]], likelihood="exponential", chains=1, sweeps=4).summary
found["one cell"] = [one.log_likelihood, *one.prior.hyper]
print(json.dumps(found))
"""


def register(package, name, source):
    (package / f"{name}.py").write_text(source)
    registry = package / "__init__.py"
    registry.write_text(
        registry.read_text().replace("_NAMES = (\n", f'_NAMES = (\n    "{name}",\n')
    )


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extended")
    shutil.copytree(
        ROOT / "engine", folder / "engine", ignore=shutil.ignore_patterns("__pycache__")
    )
    register(folder / "engine/inference/likelihoods", "exponential", EXPONENTIAL)
    register(folder / "engine/inference/models", "halves", HALVES)
    run = subprocess.run(
        [sys.executable, "-c", SCRIPT],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(folder)},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


@pytest.mark.parametrize("model", ["irm", "halves"])
def test_an_old_and_a_new_model_fit_with_a_new_likelihood(found, model):
    rows = found[model]["rows"]
    assert rows == [rows[0]] * 6 + [rows[-1]] * 6
    assert rows[0] != rows[-1]
    assert found[model]["ratio"] == pytest.approx(1, abs=0.2)


def test_the_new_likelihood_is_the_one_that_is_used(found):
    log_marginal, shape, rate = found["one cell"]
    truth = integrate.quad(
        lambda x: x * np.exp(-0.5 * x) * stats.gamma.pdf(x, shape, scale=1 / rate), 0, np.inf
    )[0]
    assert log_marginal == pytest.approx(np.log(truth), abs=1e-5)


def test_a_new_model_is_listed_warmed_up_and_counted(found):
    assert found["titles"]["halves"] == "Halves"
    assert found["warm-up"] == 10
    assert found["halves"]["proposed"] == {"flip row": 2 * 16 * 12}
