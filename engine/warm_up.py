"""Compiles every kernel by running it on a tiny input: `python -m engine.warm_up`."""

from . import Upload, decompose, read_patterns
from .compiled import always_compiled


def warm_up() -> None:
    with always_compiled():
        result = decompose(read_patterns(Upload("baskets.txt", b"a\nb\n\na b\na\n")), min_count=1)
        result.expected(result.poset.covers[0][1])


if __name__ == "__main__":
    warm_up()
