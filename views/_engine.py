"""The views' one way into the engine.

`views` needs `engine`, and `posetile.views` needs `posetile.engine`: a result of the one is not an
instance of the other's classes. No import statement says both, since a relative one cannot leave a
top-level package. So each name is taken, when first used, from the engine beside this package.

To use another name, add it both to the imports, which the type checker reads, and to `_NAMES`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from engine import (
        BlockFit,
        Decomposition,
        Distribution,
        InputError,
        Interactions,
        Mixture,
        Patterns,
        Poset,
        as_fraction,
        element_gains,
        kl,
        mix,
        restaurant_law,
        sample_tiling,
        tiling_probability,
        two_cells_together,
    )
    from engine.arrays import Flags, Floats, Integers
    from engine.data.matrix import Matrix
    from engine.drawing.drawing import Drawing
    from engine.english import counted, listed, shortened
    from engine.inference.arrangement import Arrangement
    from engine.inference.cells import Cells
    from engine.inference.chain import SWEEPS_PER_ROUND
    from engine.inference.fit import Fitting
    from engine.inference.known import LabelComparison
    from engine.inference.models import MODEL_TITLES
    from engine.information.algorithms import (
        CLOSE,
        Step,
        bisection_steps,
        cycling_steps,
        newton_remaining,
    )
    from engine.information.chain import KnockDown
    from engine.information.full_table import Variable
    from engine.information.geometry import Potentials, Triangle, simplex_corners
    from engine.information.loglinear import LogLinearFit
    from engine.information.samples import TwoSamples
    from engine.information.threshold import share_text
    from engine.io.column import Column
    from engine.io.formats.grid import Grid
    from engine.io.formats.words import LIST_MARK
    from engine.io.options import TYPES, Options
    from engine.io.plan.outline import Outline
    from engine.io.plan.read_plan import ReadPlan
    from engine.levels import LEVEL
    from engine.mixture.chain import Choice
    from engine.mixture.walk import Walk
    from engine.order.layout import focus, layered_layout
    from engine.partitions.array_models import ArrayRun
    from engine.partitions.labels import by_first_appearance
    from engine.partitions.laws import Law, expected_tables, tables_law
    from engine.partitions.pitfalls import RUNS, ArrayModel, Experiment, pinwheel_lower_bound
    from engine.partitions.restaurant import (
        Stick,
        sample_mixture_points,
        seating_probabilities,
        share_density,
    )
    from engine.partitions.shapes import (
        KINDS,
        PINWHEEL,
        boxes_of,
        colour_blocks,
        from_walls,
        is_tiling,
        kinds_of,
        walls_of,
    )
    from engine.partitions.survey import SMALL, Survey
    from engine.partitions.synthetic import noisy_matrix
    from engine.partitions.tiling import ALL_APART, expected_blocks, growth_rule, local_steps
    from engine.search.explain import Explanation

_NAMES = {
    "engine": (
        "BlockFit Decomposition Distribution InputError Interactions Poset as_fraction"
        " restaurant_law sample_tiling tiling_probability element_gains kl"
        " two_cells_together mix Patterns Mixture"
    ),
    "engine.arrays": "Flags Floats Integers",
    "engine.data.matrix": "Matrix",
    "engine.drawing.drawing": "Drawing",
    "engine.english": "counted listed shortened",
    "engine.inference.arrangement": "Arrangement",
    "engine.inference.cells": "Cells",
    "engine.inference.chain": "SWEEPS_PER_ROUND",
    "engine.inference.fit": "Fitting",
    "engine.inference.known": "LabelComparison",
    "engine.inference.models": "MODEL_TITLES",
    "engine.information.algorithms": "CLOSE Step bisection_steps cycling_steps newton_remaining",
    "engine.information.chain": "KnockDown",
    "engine.information.full_table": "Variable",
    "engine.information.geometry": "Potentials Triangle simplex_corners",
    "engine.information.loglinear": "LogLinearFit",
    "engine.information.samples": "TwoSamples",
    "engine.information.threshold": "share_text",
    "engine.io.column": "Column",
    "engine.io.formats.grid": "Grid",
    "engine.io.formats.words": "LIST_MARK",
    "engine.io.options": "TYPES Options",
    "engine.io.plan.outline": "Outline",
    "engine.io.plan.read_plan": "ReadPlan",
    "engine.levels": "LEVEL",
    "engine.mixture.chain": "Choice",
    "engine.mixture.walk": "Walk",
    "engine.order.layout": "focus layered_layout",
    "engine.partitions.array_models": "ArrayRun",
    "engine.partitions.labels": "by_first_appearance",
    "engine.partitions.laws": "Law expected_tables tables_law",
    "engine.partitions.pitfalls": "RUNS ArrayModel Experiment pinwheel_lower_bound",
    "engine.partitions.restaurant": "Stick sample_mixture_points seating_probabilities"
    " share_density",
    "engine.partitions.shapes": (
        "KINDS PINWHEEL boxes_of colour_blocks from_walls is_tiling kinds_of walls_of"
    ),
    "engine.partitions.survey": "SMALL Survey",
    "engine.partitions.synthetic": "noisy_matrix",
    "engine.partitions.tiling": "ALL_APART expected_blocks growth_rule local_steps",
    "engine.search.explain": "Explanation",
}
_PREFIX = __name__.removesuffix("views._engine")  # "posetile." or ""

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _NAMES.items():
            if name in names.split():
                return getattr(import_module(_PREFIX + module), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
