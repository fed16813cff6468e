"""Exchangeability and projectivity as experiments: two laws that should be one."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Integers
from ..errors import InputError, require_choice, require_whole
from ..summary import Summarised
from . import laws
from .array_models import sample_array_partition
from .labels import by_first_appearance, partition_text
from .laws import Law
from .shapes import PINWHEEL
from .tiling import tiling_probability

if TYPE_CHECKING:
    import pandas as pd

# The widest kind of tiling that each model reaches, and whether in any order of rows and columns.
REACH = {
    "restaurant": ("grid", True),
    "irm": ("grid", True),
    "mondrian": ("hierarchical", True),
    "process": ("neither", False),
    "cut-off": ("neither", True),
    "tiling": ("neither", True),
}
RUNS = 100_000
NOISE_DRAWS = 200
# The rows to keep, of three.
SWAP = [1, 0, 2]
DELETE = [0, 2]


@dataclass(frozen=True)
class ArrayModel:
    """A random partition of arrays of every size, with its parameters.

    Attributes:
        name: "irm", "mondrian" or "tiling", as in `sample_array_partition`; "process" for the plain
            tiling process; "cut-off" for "tiling" with as many pieces as the array has lines; or
            "restaurant", whose customers are whole rows.
        beta: The sticks' concentration.
        p: The tiling process's parameter.
        budget: The Mondrian process's budget.

    Example:
        >>> from posetile.engine import ArrayModel
        >>> len(ArrayModel("irm").reach(3, 3))
        25

    Source:
        Nakano, "Some Pitfalls in Infinite Relational Data Analysis", §3 and §4.
    """

    name: str
    beta: float = 1.0
    p: float = 0.5
    budget: float = 1.0

    def __post_init__(self) -> None:
        require_choice("model", self.name, tuple(REACH))

    @property
    def simulated(self) -> bool:
        """Whether its law is estimated from samples, since it cannot be enumerated."""
        return self.name in ("tiling", "mondrian")

    def law(self, rows: int, columns: int, rng: np.random.Generator) -> Law:
        """Return its law on an array: in Fractions if that is quick, in floats, or simulated."""
        beta = laws.as_fraction(self.beta)
        p = laws.as_fraction(self.p)
        if self.name == "restaurant":
            law = laws.restaurant_law(rows, beta)
            return Law.of(law.partitions.transpose(0, 2, 1).repeat(columns, 2), law.probabilities)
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
        """Return the partitions of an array that are of the kind that the model makes."""
        family = laws.family(rows, columns, *REACH[self.name])
        if self.name == "restaurant":
            return family[(family == family[:, :, :1]).all(axis=(1, 2))]
        return family

    def support(self, rows: int, columns: int) -> Law:
        """Return a law that is 1 on each partition whose probability is above 0, however small.

        A simulation cannot show this. It is all of `reach`, unless a parameter is at an extreme.
        """
        if not self.simulated:
            law = self.law(rows, columns, np.random.default_rng(0))
            possible = law.partitions[law.probabilities > 0]
        elif self.p == 1 if self.name == "tiling" else self.budget == 0:
            possible = np.zeros((1, rows, columns), np.int32)
        elif self.name == "tiling" and self.p == 0:
            possible = ArrayModel("irm").reach(rows, columns)
        else:
            possible = self.reach(rows, columns)
        return Law.of(possible, np.ones(len(possible)))


def pinwheel_lower_bound(beta: float, p: float) -> float:
    """Return the probability of one way in which the tiling model (R1) makes the 3×3 pinwheel.

    Rows and columns 1, 2, 3 fall on pieces 1, 2, 3, and the tiling process makes a pinwheel there.
    """
    ways, chances = laws.stick_assignments(3, 4, beta)
    in_order = chances[(ways == range(3)).all(axis=1)][0]
    return float(in_order**2 * tiling_probability(PINWHEEL, p))


@dataclass(frozen=True)
class Experiment(Summarised):
    """Two laws that are equal if a model is consistent, and the distance between them.

    `changed` is the law of some `rows` and `columns` of an array whose law is `whole`; `direct` is
    the model's own at that size.
    """

    changed: Law
    direct: Law
    distance: float | Fraction
    noise_mean: float  # of the distance between two simulations of one law; 0 if exact
    noise_spread: float
    whole: Law
    rows: tuple[int, ...]
    columns: tuple[int, ...]

    @property
    def properties(self) -> list[str]:
        """What is put to the test: "exchangeable" by reordering, and "projective" by deleting."""
        reorders = any(list(kept) != sorted(kept) for kept in (self.rows, self.columns))
        deletes = (len(self.rows), len(self.columns)) != self.whole.partitions.shape[1:]
        return ["exchangeable"] * reorders + ["projective"] * deletes

    def sources_of(self, target: Integers) -> Law:
        """Return the partitions of the whole array that turn into `target`, with their chances."""
        whole = self.whole
        results = by_first_appearance(whole.partitions[:, self.rows][:, :, self.columns])
        among = (results == target).all(axis=(1, 2))
        return Law(whole.partitions[among], whole.probabilities[among], whole.runs)

    def probabilities_of(self, target: Integers) -> tuple[Any, Any]:
        """Return a partition's probability after the change, and when it is drawn directly."""
        return self.changed.on(target[None])[0], self.direct.on(target[None])[0]

    @property
    def witness(self) -> Integers:
        """The partition that gains most by the change, or else a likely one that it alters."""
        candidates = self.changed.partitions
        scores = self.changed.probabilities.astype(float)
        if self.laws_differ:
            return candidates[np.argmax(scores - self.direct.on(candidates).astype(float))]
        if "projective" in self.properties:
            altered = candidates.any(axis=(1, 2))
        else:
            moved = by_first_appearance(candidates[:, self.rows][:, :, self.columns])
            altered = (moved != candidates).any(axis=(1, 2))
        return candidates[np.argmax(scores * (1e-9 + altered))]

    @property
    def noise_limit(self) -> float:
        """The largest distance that simulation noise can explain."""
        return self.noise_mean + 4 * self.noise_spread + 1e-12

    @property
    def laws_differ(self) -> bool:
        """Whether the distance is more than noise can explain."""
        return bool(self.distance > self.noise_limit)

    @property
    def table(self) -> "pd.DataFrame":
        """Each partition as text, with its probability under both laws; the largest gap first."""
        import pandas as pd  # only here, so that sampling loads no pandas

        support = self.changed.joint_support(self.direct)
        changed, direct = self.changed.on(support), self.direct.on(support)
        order = np.argsort(-abs(changed - direct).astype(float), kind="stable")
        names = [partition_text(labels) for labels in support[order]]
        return pd.DataFrame(
            {"partition": names, "changed": changed[order], "direct": direct[order]}
        )

    def describe(self) -> list[str]:
        """Say whether the laws differ, and by how much."""
        distance = f"total variation distance {float(self.distance):.4g}"
        if self.changed.runs or self.direct.runs:
            verdict = "The laws differ" if self.laws_differ else "No difference shows"
            return [
                f"{verdict}: {distance}, where simulation noise explains {self.noise_limit:.2g}."
            ]
        return [f"The laws differ: {distance}." if self.laws_differ else "The laws are the same."]


def consistency_experiment(
    model: ArrayModel,
    shape: tuple[int, int],
    rows: Sequence[int],
    columns: Sequence[int],
    seed: int,
) -> Experiment:
    """Test whether deleting or reordering lines changes a model's law.

    The law of the kept lines is compared with the model's own law at their size, by the total
    variation distance ½ Σ |p − q|. That is 0 for a model that is exchangeable and projective.

    Args:
        model: The model to test.
        shape: The array's rows and columns, up to (3, 3).
        rows: The rows to keep, in their new order, counted from 0.
        columns: The columns to keep, likewise.
        seed: For a model whose law is simulated.

    Returns:
        Both laws, `changed` and `direct`; their `distance`; and whether the `laws_differ` by more
        than simulation noise.

    Example:
        >>> from posetile.engine import ArrayModel, consistency_experiment
        >>> process = ArrayModel("process")
        >>> consistency_experiment(process, (3, 3), [0, 2], [0, 1, 2], seed=0).distance
        Fraction(49297, 165888)

    Source:
        Nakano, "Some Pitfalls in Infinite Relational Data Analysis", §3.2 and Remark 4.1.
    """
    if not (rows and columns):
        raise InputError("Nothing is left of the array. Keep at least one row and one column.")
    for name, kept, n in zip(("row", "column"), (rows, columns), shape, strict=True):
        if not set(kept) <= set(range(n)):
            raise InputError(f"The {name}s to keep are {list(kept)}. Number them 0 to {n - 1}.")
    require_whole("seed", seed, 0)
    rng = np.random.default_rng(seed)
    whole = model.law(*shape, rng)
    changed = whole.seen_through(rows, columns)
    direct = model.law(len(rows), len(columns), rng)
    noise = np.zeros(1)
    if direct.runs:
        support = changed.joint_support(direct)
        pooled = changed.on(support) + direct.on(support)
        first, second = rng.multinomial(direct.runs, pooled / pooled.sum(), (2, NOISE_DRAWS))
        noise = abs(first - second).sum(axis=1) / (2 * direct.runs)
    return Experiment(
        changed,
        direct,
        changed.distance(direct),
        float(noise.mean()),
        float(noise.std()),
        whole,
        tuple(rows),
        tuple(columns),
    )


@dataclass(frozen=True)
class Verdict:
    """What one model is, on a 3×3 array."""

    exchangeable: bool
    projective: bool
    reached: int


def consistency_scorecard() -> dict[str, Verdict]:
    """Test every model for exchangeability and projectivity on a 3×3 array.

    The tests are `consistency_experiment` with the first two rows swapped, and with the middle row
    deleted.

    Returns:
        For each name of an `ArrayModel`: whether it is `exchangeable` and `projective`, and how
        many partitions it has `reached`.

    Example:
        >>> from posetile.engine import consistency_scorecard
        >>> consistency_scorecard()["cut-off"]
        Verdict(exchangeable=True, projective=False, reached=751)

    Source:
        Nakano, "Some Pitfalls in Infinite Relational Data Analysis", §3 and §4.
    """

    def survives(model: ArrayModel, rows: Sequence[int]) -> bool:
        return not consistency_experiment(model, (3, 3), rows, range(3), 0).laws_differ

    return {
        model.name: Verdict(survives(model, SWAP), survives(model, DELETE), len(model.reach(3, 3)))
        for model in map(ArrayModel, REACH)
    }


def count_reachable(model: ArrayModel, seed: int) -> tuple[dict[str, tuple[int, int, int]], Law]:
    """Count the partitions of 2×2, 2×3 and 3×3 arrays that a model can make.

    Args:
        model: The model.
        seed: For a model whose law is simulated.

    Returns:
        The counts by size, and the model's law on 3×3. The three counts are of the partitions that
        are rectangular in some order of the lines, those of the model's kind, and those to which
        its law gives a probability above 0.

    Example:
        >>> from posetile.engine import ArrayModel, count_reachable
        >>> counts, law = count_reachable(ArrayModel("irm"), seed=0)
        >>> counts["3×3"]
        (751, 25, 25)

    Source:
        Nakano, "Some Pitfalls in Infinite Relational Data Analysis", Proposition 3.1.
    """
    require_whole("seed", seed, 0)
    rng = np.random.default_rng(seed)
    counts = {}
    for shape in [(2, 2), (2, 3), (3, 3)]:
        law = model.law(*shape, rng)
        counts[f"{shape[0]}×{shape[1]}"] = (
            len(ArrayModel("tiling").reach(*shape)),
            len(model.reach(*shape)),
            int(np.count_nonzero(law.probabilities)),
        )
    return counts, law
