"""Compiles every kernel by running it on a tiny input: `python -m engine.warm_up`."""

import numpy as np

from . import (
    Upload,
    compare_models,
    decompose,
    find_interactions,
    fit_blocks,
    fit_mixture,
    read_patterns,
    sample_array_partition,
    sample_partition,
    sample_tiling,
    tiling_probability,
)
from .compiled import always_compiled
from .inference.models.network import MANY_NODES
from .partitions.array_models import MODELS, ArrayRun
from .partitions.shapes import kinds_of


def _sample_everything() -> None:
    sample_partition(2)
    kinds_of(sample_tiling(2, 2, size=1))
    tiling_probability([[0]])
    for model in MODELS:
        ArrayRun.of(2, 2, model, 0, 1.0, 0.5, 1.0)
        sample_array_partition(2, 2, model)


def warm_up() -> None:
    with always_compiled():
        result = decompose(read_patterns(Upload("baskets.txt", b"a\nb\n\na b\na\n")), min_count=1)
        find_interactions(read_patterns(Upload("baskets.txt", b"a b c\n\nc\na b\n" * 10)))
        _sample_everything()
        fit_mixture([0, 0, 1], sweeps=1)
        result.expected(result.poset.covers[0][1])

        for model in MODELS:
            fit_blocks([[0, 1], [1, 1]], model, chains=1, sweeps=1).surprises()
        fit_blocks([[0, 1], [1, 1]], chains=1, sweeps=1).predict()
        ring = np.roll(np.eye(MANY_NODES + 1), 1, axis=0)
        fit_blocks(ring, network=True, chains=1, sweeps=1)
        compare_models([[0, 1, 1, 0]] * 8, chains=1, sweeps=1)


if __name__ == "__main__":
    warm_up()
