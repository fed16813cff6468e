"""Posetile's mathematics and file reading, with no user interface."""

from .data.patterns import Patterns
from .data.read import read_patterns
from .data.source import Upload
from .errors import InputError
from .information.decomposition import Decomposition, decompose
from .order.poset import Poset

__all__ = [
    "Decomposition",
    "InputError",
    "Patterns",
    "Poset",
    "Upload",
    "decompose",
    "read_patterns",
]
