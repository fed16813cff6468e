"""Posetile's mathematics and file reading, with no user interface."""

from .data.patterns import Patterns
from .data.read import read_patterns
from .data.source import Upload
from .errors import InputError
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
    "Decomposition",
    "Distribution",
    "InputError",
    "Patterns",
    "Poset",
    "Upload",
    "by_order",
    "decompose",
    "element_gains",
    "entropy_steps",
    "fit_loglinear",
    "kl",
    "knock_down",
    "mix",
    "read_patterns",
    "sample_array_partition",
    "sample_partition",
    "sample_tiling",
    "tiling_log_probability",
    "tiling_probability",
    "two_samples",
]
