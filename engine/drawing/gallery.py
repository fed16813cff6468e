"""Posets to start from. Weights are made up, but for Berkeley's and the paper's examples."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import combinations, pairwise, product

from ..order.poset import BOTTOM
from .drawing import Drawing

# Graduate admissions to Berkeley's six largest departments in 1973, and to those called A and F,
# from Bickel, Hammel and O'Connell (1975).
APPLICANTS = ("rejected man", "rejected woman", "admitted man", "admitted woman")
SIX_DEPARTMENTS = (1493, 1278, 1198, 557)
DEPARTMENT_A = (313, 19, 512, 89)
DEPARTMENT_F = (351, 317, 22, 24)


def _ordered(
    weights: Mapping[tuple[int, ...], float], name: Callable[[tuple[int, ...]], str]
) -> Drawing:
    """Draw vectors, ordered coordinate by coordinate."""
    pairs = [(a, b) for a, b in product(weights, repeat=2) if a != b and all(map(int.__le__, a, b))]
    return Drawing.of(
        [(name(a), name(b)) for a, b in pairs], {name(v): w for v, w in weights.items()}
    )


def _sets(weights: Mapping[str, float], universe: str) -> Drawing:
    def name(vector: tuple[int, ...]) -> str:
        members = [item for item, present in zip(universe, vector, strict=True) if present]
        return "{" + ", ".join(members) + "}" if members else BOTTOM

    return _ordered(
        {tuple(int(item in members) for item in universe): w for members, w in weights.items()},
        name,
    )


def _vector(vector: tuple[int, ...]) -> str:
    return str(vector) if any(vector) else BOTTOM


def _with_second(drawing: Drawing, weights: Sequence[float]) -> Drawing:
    for element, weight in zip(drawing.elements, weights, strict=True):
        drawing = drawing.with_weight(element.name, weight, "second_weight")
    return drawing


def _diamond() -> Drawing:
    edges = [(BOTTOM, "a"), (BOTTOM, "b"), ("a", "⊤"), ("b", "⊤")]
    return _with_second(Drawing.of(edges, {BOTTOM: 10, "a": 40, "b": 20, "⊤": 30}), [1, 10, 80, 9])


def _admissions(counts: Sequence[int], second: Sequence[int]) -> Drawing:
    """Draw a 2×2 table of admission by gender as a diamond, with another as Q."""
    neither, woman, admitted, both = APPLICANTS
    edges = [(neither, woman), (neither, admitted), (woman, both), (admitted, both)]
    return _with_second(Drawing.of(edges, dict(zip(APPLICANTS, counts, strict=True))), second)


def _chain() -> Drawing:
    weights = {BOTTOM: 60, "a": 30, "b": 10}
    return _with_second(Drawing.of(pairwise(weights), weights), [15, 25, 60])


def _boolean() -> Drawing:
    subsets = ["".join(members) for size in range(4) for members in combinations("abc", size)]
    return _sets(dict(zip(subsets, [40, 14, 10, 12, 9, 3, 2, 10], strict=True)), "abc")


def _incomplete() -> Drawing:
    weights = {
        "": 30,
        "1": 12,
        "2": 16,
        "4": 9,
        "12": 4,
        "13": 7,
        "24": 11,
        "34": 3,
        "123": 5,
        "134": 1,
        "1234": 2,
    }
    return _sets(weights, "1234")


def _divisors() -> Drawing:
    def divisor(powers: tuple[int, ...]) -> int:
        return int(2 ** powers[0] * 3 ** powers[1] * 5 ** powers[2])

    powers = list(product(range(3), range(2), range(2)))
    return _ordered({v: 60 // divisor(v) for v in powers}, lambda v: str(divisor(v)))


GALLERY: dict[str, tuple[str, Callable[[], Drawing]]] = {
    "diamond": ("Diamond", _diamond),
    "berkeley": (
        "Berkeley admissions, six departments",
        lambda: _admissions(SIX_DEPARTMENTS, DEPARTMENT_A),
    ),
    "berkeley-a": (
        "Berkeley admissions, department A",
        lambda: _admissions(DEPARTMENT_A, SIX_DEPARTMENTS),
    ),
    "berkeley-f": (
        "Berkeley admissions, department F",
        lambda: _admissions(DEPARTMENT_F, SIX_DEPARTMENTS),
    ),
    "chain": ("Chain of three", _chain),
    "boolean": ("Boolean lattice", _boolean),
    "incomplete": ("Incomplete hierarchy", _incomplete),
    "divisors": ("Divisors of 60, with p ∝ 1/d", _divisors),
    "grid": (
        "Grid",
        lambda: _ordered(
            {(i, j): 2 ** (4 - 2 * abs(i - j)) for i in range(3) for j in range(3)}, _vector
        ),
    ),
    "example-1": (
        "The paper's Example 1",
        lambda: _sets({"": 1, "2": 3, "45": 2, "1245": 4}, "1245"),
    ),
    "example-2": (
        "The paper's Example 2",
        lambda: _ordered(
            {(0, 0): 1, (0, 1): 3, (1, 1): 4, (1, 2): 3, (2, 1): 10, (3, 3): 4}, _vector
        ),
    ),
    "blank": ("A blank sheet", Drawing),
}


@cache
def gallery_drawing(name: str) -> Drawing:
    """Return the gallery's drawing of this name."""
    return GALLERY[name][1]()
