"""Posetile's mathematics and file reading, with no user interface."""

from .data.patterns import Patterns
from .data.read import read_patterns
from .data.read_matrix import read_matrix
from .data.source import Upload
from .errors import InputError
from .inference.comparison import compare_models
from .inference.fit import fit_blocks
from .inference.posterior import BlockFit
from .information.chain import element_gains, entropy_steps, knock_down
from .information.decomposition import Decomposition, decompose
from .information.distribution import Distribution, kl
from .information.loglinear import by_order, fit_loglinear
from .information.mixing import mix
from .information.samples import two_samples
from .order.poset import Poset
from .partitions.array_models import sample_array_partition
from .partitions.restaurant import sample_partition
from .partitions.tiling import sample_tiling, tiling_log_probability, tiling_probability

__all__ = [
    "BlockFit",
    "Decomposition",
    "Distribution",
    "InputError",
    "Patterns",
    "Poset",
    "Upload",
    "by_order",
    "compare_models",
    "decompose",
    "element_gains",
    "entropy_steps",
    "fit_blocks",
    "fit_loglinear",
    "kl",
    "knock_down",
    "mix",
    "read_matrix",
    "read_patterns",
    "sample_array_partition",
    "sample_partition",
    "sample_tiling",
    "tiling_log_probability",
    "tiling_probability",
    "two_samples",
]
