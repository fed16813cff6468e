"""The registry of block models.

To add one, write a module here that defines `MODEL`, a `base.BlockModel`, and list its name below.
"""

from importlib import import_module

from .base import BlockModel

_NAMES = (
    "irm",
    "mondrian",
    "tiling",
)

MODELS: dict[str, BlockModel] = {name: import_module(f".{name}", __name__).MODEL for name in _NAMES}
MODEL_TITLES = {name: model.title for name, model in MODELS.items()}


def stages_of(name: str) -> list[str]:
    """Return the models that a chain runs in turn, each from the last one's end, up to `name`."""
    earlier = MODELS[name].starts_from
    return [*stages_of(earlier), name] if earlier else [name]
