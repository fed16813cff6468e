"""The registry of likelihoods.

To add one, write a module here that defines `LIKELIHOOD`, a `base.Likelihood`, and list its name
below. `recognition.default_likelihood` chooses among them.
"""

from importlib import import_module

from .base import Likelihood

_NAMES = (
    "binary",
    "categorical",
    "count",
    "overdispersed",
    "ordinal",
    "ranks",
    "real",
)

LIKELIHOODS: dict[str, Likelihood] = {
    name: import_module(f".{name}", __name__).LIKELIHOOD for name in _NAMES
}


def is_categorical(name: str | None) -> bool:
    """Return whether `name` is a likelihood that reads numbers as names."""
    return any(name == known and record.categorical for known, record in LIKELIHOODS.items())
