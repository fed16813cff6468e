"""Posetile's mathematics and file reading, with no user interface.

Each name is imported when it is first used, so that a job loads only the libraries that it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .data.patterns import Patterns
    from .errors import InputError
    from .inference.comparison import compare_models
    from .inference.fit import fit_blocks
    from .inference.known import compare_labels
    from .inference.posterior import BlockFit
    from .information.calibration import false_findings, planted_findings, rejection_rates
    from .information.chain import divergence_steps, element_gains, entropy_steps, knock_down
    from .information.decomposition import Decomposition, decompose
    from .information.distribution import Distribution, kl
    from .information.geometry import difference_by_element, score_products
    from .information.loglinear import fit_loglinear
    from .information.mixing import mix
    from .information.orders import by_order, share_of_pairs
    from .information.samples import two_samples
    from .io.formats.source import Upload
    from .io.question import AmbiguousFileError
    from .io.read import read_matrix, read_patterns, read_plan
    from .mixture.fit import Mixture, fit_mixture
    from .mixture.reading import read_points
    from .order.poset import Poset
    from .partitions.array_models import sample_array_partition
    from .partitions.labels import adjusted_rand_index
    from .partitions.laws import as_fraction, restaurant_law, tiling_law, two_cells_together
    from .partitions.pitfalls import (
        ArrayModel,
        consistency_experiment,
        consistency_scorecard,
        count_reachable,
    )
    from .partitions.restaurant import sample_partition
    from .partitions.survey import survey_partitions
    from .partitions.tiling import sample_tiling, tiling_log_probability, tiling_probability
    from .search.interactions import Interactions, find_interactions
    from .search.traps import trap_findings

_HOMES = {
    "Patterns": ".data.patterns",
    "read_patterns": ".io.read",
    "read_plan": ".io.read",
    "AmbiguousFileError": ".io.question",
    "read_matrix": ".io.read",
    "Upload": ".io.formats.source",
    "InputError": ".errors",
    "compare_models": ".inference.comparison",
    "fit_blocks": ".inference.fit",
    "compare_labels": ".inference.known",
    "BlockFit": ".inference.posterior",
    "false_findings": ".information.calibration",
    "planted_findings": ".information.calibration",
    "trap_findings": ".search.traps",
    "rejection_rates": ".information.calibration",
    "divergence_steps": ".information.chain",
    "element_gains": ".information.chain",
    "entropy_steps": ".information.chain",
    "knock_down": ".information.chain",
    "Decomposition": ".information.decomposition",
    "decompose": ".information.decomposition",
    "Distribution": ".information.distribution",
    "kl": ".information.distribution",
    "difference_by_element": ".information.geometry",
    "score_products": ".information.geometry",
    "by_order": ".information.orders",
    "share_of_pairs": ".information.orders",
    "fit_loglinear": ".information.loglinear",
    "mix": ".information.mixing",
    "two_samples": ".information.samples",
    "fit_mixture": ".mixture.fit",
    "Mixture": ".mixture.fit",
    "read_points": ".mixture.reading",
    "Poset": ".order.poset",
    "sample_array_partition": ".partitions.array_models",
    "adjusted_rand_index": ".partitions.labels",
    "as_fraction": ".partitions.laws",
    "restaurant_law": ".partitions.laws",
    "tiling_law": ".partitions.laws",
    "two_cells_together": ".partitions.laws",
    "ArrayModel": ".partitions.pitfalls",
    "consistency_experiment": ".partitions.pitfalls",
    "consistency_scorecard": ".partitions.pitfalls",
    "count_reachable": ".partitions.pitfalls",
    "survey_partitions": ".partitions.survey",
    "sample_partition": ".partitions.restaurant",
    "sample_tiling": ".partitions.tiling",
    "tiling_log_probability": ".partitions.tiling",
    "tiling_probability": ".partitions.tiling",
    "Interactions": ".search.interactions",
    "find_interactions": ".search.interactions",
}
__all__ = sorted(_HOMES)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name], __name__), name)

    def __dir__() -> list[str]:
        return __all__
