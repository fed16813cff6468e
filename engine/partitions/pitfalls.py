"""Exchangeability and projectivity as experiments: two laws that should be one."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ..arrays import Integers
from ..errors import InputError, require_choice
from . import laws
from .array_models import sample_array_partition
from .laws import Law

# The widest kind of tiling that each model reaches, and whether in any order of rows and columns.
REACH = {
    "irm": ("grid", True),
    "mondrian": ("hierarchical", True),
    "process": ("neither", False),
    "cut-off": ("neither", True),
    "tiling": ("neither", True),
}
RUNS = 100_000
NOISE_DRAWS = 200
SWAP, DELETE = [1, 0, 2], [0, 2]  # rows of three


@dataclass(frozen=True)
class ArrayModel:
    name: str
    beta: float = 1.0
    p: float = 0.5
    budget: float = 1.0

    @property
    def simulated(self) -> bool:
        return self.name in ("tiling", "mondrian")

    def law(self, rows: int, columns: int, rng: np.random.Generator) -> Law:
        """In Fractions where the enumeration is small, and simulated where there is none."""
        require_choice("model", self.name, tuple(REACH))
        beta, p = laws.as_fraction(self.beta), laws.as_fraction(self.p)
        if self.name == "irm":
            return laws.irm_law(rows, columns, beta)
        if self.name == "process":
            return laws.tiling_law(rows, columns, p)
        if self.name == "cut-off" and rows * columns <= 6:
            return laws.cut_off_law(rows, columns, beta, p)
        if self.name == "cut-off":
            return laws.cut_off_law(rows, columns, self.beta, self.p)
        return Law.simulated(
            sample_array_partition(
                rows, columns, self.name, rng, self.beta, self.p, self.budget, size=RUNS
            )
        )

    def reach(self, rows: int, columns: int) -> Integers:
        return laws.family(rows, columns, *REACH[self.name])


@dataclass(frozen=True)
class Experiment:
    """`changed` is a larger or reordered array's law; `direct` is the model's own at that size."""

    changed: Law
    direct: Law
    distance: float | Fraction
    noise_mean: float  # of the distance between two simulations of one law; 0 if exact
    noise_spread: float

    @property
    def noise_limit(self) -> float:
        return self.noise_mean + 4 * self.noise_spread + 1e-12

    @property
    def laws_differ(self) -> bool:
        return bool(self.distance > self.noise_limit)


def consistency_experiment(
    model: ArrayModel,
    shape: tuple[int, int],
    rows: Sequence[int],
    columns: Sequence[int],
    seed: int,
) -> Experiment:
    """Keep these rows and columns of an array, in this order."""
    if not (rows and columns):
        raise InputError("Nothing is left of the array. Keep at least one row and one column.")
    rng = np.random.default_rng(seed)
    changed = model.law(*shape, rng).seen_through(rows, columns)
    direct = model.law(len(rows), len(columns), rng)
    noise = np.zeros(1)
    if direct.runs:
        support = changed.joint_support(direct)
        pooled = changed.on(support) + direct.on(support)
        first, second = rng.multinomial(direct.runs, pooled / pooled.sum(), (2, NOISE_DRAWS))
        noise = abs(first - second).sum(axis=1) / (2 * direct.runs)
    return Experiment(
        changed, direct, changed.distance(direct), float(noise.mean()), float(noise.std())
    )


@dataclass(frozen=True)
class Verdict:
    exchangeable: bool
    projective: bool
    reached: int


def consistency_scorecard() -> dict[str, Verdict]:
    """Each model on a 3×3 array: does its law survive `SWAP` and `DELETE`, and how many partitions
    can it reach?"""

    def survives(model: ArrayModel, rows: Sequence[int]) -> bool:
        return not consistency_experiment(model, (3, 3), rows, range(3), 0).laws_differ

    return {
        model.name: Verdict(survives(model, SWAP), survives(model, DELETE), len(model.reach(3, 3)))
        for model in map(ArrayModel, REACH)
    }


def count_reachable(model: ArrayModel, seed: int) -> tuple[dict[str, tuple[int, int, int]], Law]:
    """By size: the partitions that are rectangular in some order, those of the model's kind, and
    those that its law gives. Also its law on 3×3."""
    rng, counts = np.random.default_rng(seed), {}
    for shape in [(2, 2), (2, 3), (3, 3)]:
        law = model.law(*shape, rng)
        counts[f"{shape[0]}×{shape[1]}"] = (
            len(ArrayModel("tiling").reach(*shape)),
            len(model.reach(*shape)),
            int(np.count_nonzero(law.probabilities)),
        )
    return counts, law
