"""A drawing, finished or not, and the edits that can be made to it. Each edit gives a new one."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from string import ascii_lowercase

import numpy as np

from ..arrays import Floats, Integers
from ..errors import InputError, TooLargeError
from ..information.distribution import Distribution
from ..order.layout import layered_layout
from ..order.poset import BOTTOM, Poset, longest_chains, order_closure

MAX_ELEMENTS = 1_000
MAX_NAME = 200
GAP = 0.12  # the least rise of an edge
ELEMENT_SIZE = np.array([0.1, 0.15])  # the room that one with a short name takes in the frame


class RefusedEdgeError(InputError):
    """An edge that a Hasse diagram cannot have. `path` is the chain that shows why."""

    def __init__(self, message: str, path: list[str]) -> None:
        super().__init__(message)
        self.path = path


@dataclass(frozen=True)
class Element:
    """An element of a drawing: its name, its place in the unit square, and its weights."""

    name: str
    x: float
    y: float
    weight: float = 1.0
    second_weight: float = 1.0  # for Q


@dataclass(frozen=True)
class Drawing:
    """A weighted Hasse diagram.

    `edges` are (lower, upper) covers. `private` marks what came from a user's own file.
    """

    elements: tuple[Element, ...] = ()
    edges: tuple[tuple[str, str], ...] = ()
    private: bool = False

    @classmethod
    def of(
        cls,
        pairs: Iterable[tuple[Hashable, Hashable]],
        weights: Mapping[str, float] | None = None,
        private: bool = False,
    ) -> "Drawing":
        """Return a tidy drawing of the order that some pairs generate. Weights default to 1."""
        edges, weights = tuple((str(lower), str(upper)) for lower, upper in pairs), weights or {}
        names = dict.fromkeys([*weights, *(name for edge in edges for name in edge)])
        elements = tuple(Element(name, 0.5, 0.5, weights.get(name, 1.0)) for name in names)
        return cls(elements, edges, private).checked().tidied()

    @cached_property
    def by_name(self) -> dict[str, Element]:
        return {element.name: element for element in self.elements}

    @cached_property
    def order(self) -> Poset:
        """The order that the edges generate.

        It has a least element only if `minimal` is one name.
        """
        return Poset(*order_closure(self.edges, self.by_name))

    @property
    def minimal(self) -> list[str]:
        covered = {upper for _, upper in self.edges}
        return [name for name in self.by_name if name not in covered]

    def weights(self, field: str = "weight") -> list[float]:
        """Return each element's `weight` or `second_weight`, in the order of `order.labels`."""
        return [getattr(self.by_name[name], field) for name in self.order.labels]

    def distribution(self, field: str = "weight") -> Distribution:
        """Return the distribution of the weights. Raise `InputError` if there is none yet."""
        if not self.elements:
            raise InputError("The drawing is empty. Add an element on the Draw page.")
        if len(self.minimal) > 1:
            raise InputError("The drawing has no least element yet. Add ⊥ on the Draw page.")
        if not any(self.weights(field)):
            owner, page = ("P", "Draw") if field == "weight" else ("Q", "Divergence")
            raise InputError(f"Every weight of {owner} is 0. Make one positive on the {page} page.")
        return Distribution(self.order, self.weights(field))

    def checked(self) -> "Drawing":
        """Return the drawing without its implied edges.

        Raise `InputError` if it is no valid drawing.
        """
        if len(self.elements) > MAX_ELEMENTS:
            raise TooLargeError(
                f"A drawing holds at most {MAX_ELEMENTS:,} elements, not {len(self.elements):,}."
                " Use a smaller poset."
            )
        for element in self.elements:
            _check(element)
        if len(self.by_name) < len(self.elements):
            raise InputError("Two elements have the same name. Give each its own.")
        for name in {name for edge in self.edges for name in edge} - self.by_name.keys():
            raise InputError(f"An edge ends at “{name}”, which is not an element. Add it.")
        return replace(self, edges=tuple((str(a), str(b)) for a, b in self.order.covers))

    def _element(self, name: str) -> Element:
        if name not in self.by_name:
            raise InputError(f"There is no element “{name}” any more.")
        return self.by_name[name]

    def _changed(self, changes: Mapping[str, Mapping[str, float]]) -> "Drawing":
        elements = tuple(replace(e, **changes.get(e.name, {})) for e in self.elements)  # type: ignore[arg-type]
        for element in elements:
            _check(element)
        return replace(self, elements=elements)

    def added(self, x: float | None = None, y: float | None = None) -> "Drawing":
        """Add an element, last in `elements`, at a given place or else at a free one."""
        if x is None or y is None:
            coarse = [(i / 10, j / 4) for j in range(5) for i in (5, 3, 7, 1, 9)]
            fine = [(i / 40, j / 24) for j in range(25) for i in range(1, 40)]
            x, y = _first_free([*coarse, *fine], self._points())
        names = (letter + (str(n) if n > 1 else "") for n in count(1) for letter in ascii_lowercase)
        name = next(name for name in names if name not in self.by_name)
        return replace(self, elements=(*self.elements, Element(name, _unit(x), _unit(y)))).checked()

    def moved(self, name: str, x: float, y: float) -> "Drawing":
        """Move an element. It stays above what it covers, and below what covers it."""
        now = self._element(name).y
        floor = max((self.by_name[a].y + GAP for a, b in self.edges if b == name), default=0.0)
        ceiling = min((self.by_name[b].y - GAP for a, b in self.edges if a == name), default=1.0)
        held = min(max(y, min(floor, now)), max(ceiling, now))
        drawing = self._changed({name: {"x": _unit(x), "y": _unit(held)}})
        return drawing if _unit(held) == _unit(y) else drawing._set_apart([name])

    def renamed(self, name: str, new: str) -> "Drawing":
        """Give an element a name that no other has."""
        self._element(name)
        new = new.strip()
        if new != name and new in self.by_name:
            raise InputError(f"There is already an element “{new}”. Choose another name.")
        elements = tuple(replace(e, name=new) if e.name == name else e for e in self.elements)
        edges = tuple((new if a == name else a, new if b == name else b) for a, b in self.edges)
        return Drawing(elements, edges, self.private).checked()

    def removed(self, name: str) -> "Drawing":
        """Remove an element. What lay below it stays below what lay above it."""
        self._element(name)
        lowers = [a for a, b in self.edges if b == name]
        uppers = [b for a, b in self.edges if a == name]
        edges = [edge for edge in self.edges if name not in edge] + [
            (a, b) for a in lowers for b in uppers
        ]
        return Drawing(
            tuple(e for e in self.elements if e.name != name), tuple(edges), self.private
        ).checked()

    def connected(self, start: str, end: str) -> "Drawing":
        """Add an edge: `start` < `end`, unless they are unrelated and `end` is clearly lower."""
        downward = self._element(start).y > self._element(end).y + GAP / 2
        if path := self._chain(end, start):
            raise RefusedEdgeError(
                f"{start} < {end} would close a cycle, since {' < '.join(path)} already.", path
            )
        if path := self._chain(start, end):
            reason = (
                "is already there"
                if len(path) == 2
                else f"follows from {' < '.join(path)}, and a Hasse diagram leaves such edges out"
            )
            raise RefusedEdgeError(f"{start} < {end} {reason}.", path)
        edge = (end, start) if downward else (start, end)
        return replace(self, edges=(*self.edges, edge)).checked()._with_rising_edges()

    def disconnected(self, one: str, other: str) -> "Drawing":
        """Remove the edge between two elements."""
        edges = tuple(edge for edge in self.edges if set(edge) != {one, other})
        if edges == self.edges:
            raise InputError(f"There is no edge between {one} and {other}.")
        return replace(self, edges=edges).checked()

    def with_bottom(self) -> "Drawing":
        """Put a least element on a row of its own, unless there is one. The others make room."""
        if len(self.minimal) == 1:
            return self
        name = next(BOTTOM + "′" * n for n in count() if BOTTOM + "′" * n not in self.by_name)
        lowest = min((element.y for element in self.elements), default=1.0)
        rise = max(2 * GAP - lowest, 0.0)
        scale = max([1.0, *(element.y + rise for element in self.elements)])
        raised = [replace(e, y=_unit((e.y + rise) / scale)) for e in self.elements]
        edges = (*self.edges, *((name, minimal) for minimal in self.minimal))
        drawing = Drawing((Element(name, 0.5, 0.0), *raised), edges, self.private)
        return drawing.checked()._with_rising_edges()

    def with_weight(self, name: str, weight: float, field: str = "weight") -> "Drawing":
        """Set an element's `weight` or `second_weight`."""
        return self._changed({self._element(name).name: {field: weight}})

    def with_distribution(self, p: Distribution, field: str = "weight") -> "Drawing":
        """Set the weights to a distribution.

        They keep their total, so counts stay counts of one N.
        """
        total = sum(self.weights(field))
        return self._changed(
            {str(name): {field: float(total * value)} for name, value in p.p.items()}
        )

    def tidied(self) -> "Drawing":
        """Lay the drawing out anew, in levels with few crossings."""
        if not self.elements:
            return self
        covers: Integers = self.order.cover_positions
        points = layered_layout(longest_chains(len(self.elements), covers), covers)
        return self._changed(
            {
                name: {"x": _unit(x), "y": _unit(y)}
                for name, (x, y) in zip(self.order.labels, points.tolist(), strict=True)
            }
        )

    def _with_rising_edges(self) -> "Drawing":
        """Lift elements until every edge rises, then scale back into the frame."""
        labels = self.order.labels
        before = np.array([self.by_name[name].y for name in labels])
        heights = before.copy()
        for lower, upper in self.order.cover_positions.tolist():
            if heights[upper] < heights[lower] + 1e-3:
                heights[upper] = heights[lower] + 2 * GAP
        lifted = labels[heights > before]
        heights /= max(heights.max(), 1.0)
        changes = {name: {"y": _unit(y)} for name, y in zip(labels, heights.tolist(), strict=True)}
        return self._changed(changes)._set_apart(lifted)

    def _set_apart(self, names: Iterable[str]) -> "Drawing":
        """Shift each of these sideways as little as it takes to be clear of all others."""
        points, rows = self._points(), {name: i for i, name in enumerate(self.by_name)}
        changes = {}
        for name in names:
            x, y = points[rows[name]].tolist()
            columns = sorted([x, *(i / 40 for i in range(1, 40))], key=lambda other: abs(other - x))
            others = np.delete(points, rows[name], axis=0)
            points[rows[name]] = spot = _first_free([(column, y) for column in columns], others)
            changes[name] = {"x": spot[0]}
        return self._changed(changes)

    def _points(self) -> Floats:
        return np.array([(element.x, element.y) for element in self.elements]).reshape(-1, 2)

    def _chain(self, lower: str, upper: str) -> list[str]:
        """Return a chain of covers from one to the other, or none."""
        below = set(self.order.down_set(upper))
        path = [lower] if lower in below else []
        while path and path[-1] != upper:
            path.append(next(b for a, b in self.edges if a == path[-1] and b in below))
        return path


def _first_free(spots: list[tuple[float, float]], taken: Floats) -> tuple[float, float]:
    """Return the first spot with room for an element, or else the one with the most room."""
    apart = np.abs(np.array(spots)[:, None] - taken) / ELEMENT_SIZE
    room = apart.max(axis=2).min(axis=1, initial=1.0)
    return spots[int(np.argmax(room.round(9)))]


def _unit(value: float) -> float:
    return round(min(max(value, 0.0), 1.0), 4)


def _check(element: Element) -> None:
    name = element.name
    if not (
        isinstance(name, str)
        and name.strip()
        and len(name) <= MAX_NAME
        and name.replace("\u200d", "").replace("\u3000", " ").isprintable()
    ):
        raise InputError(
            f"An element's name is one line of 1 to {MAX_NAME} characters. Change"
            f" {str(name)[:40]!r}."
        )
    for weight in (element.weight, element.second_weight):
        if not (type(weight) in (int, float) and 0 <= weight <= 1e100):
            raise InputError(f"The weight of {name} cannot be {weight}. It can be from 0 to 1e100.")
    if not all(type(v) in (int, float) and 0 <= v <= 1 for v in (element.x, element.y)):
        raise InputError(f"{name} lies outside the frame. Give x and y from 0 to 1.")
