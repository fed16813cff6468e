"""A finite poset with a least element: labels outside, positions inside."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ..arrays import Integers, offsets_of
from ..errors import InputError, TooLargeError
from ..summary import Summarised
from .containment import MAX_PAIRS
from .incidence import cover_pairs, mobius_matrix

MAX_ELEMENTS = 100_000
BOTTOM = "⊥"


class CycleError(InputError):
    """Pairs that would put an element below itself."""

    def __init__(self, cycle: Sequence[Hashable]) -> None:
        self.cycle = list(cycle)
        chain = " < ".join(str(label) for label in [*cycle, cycle[0]])
        super().__init__(f"{chain} is a cycle, and nothing lies below itself. Remove one edge.")


class Poset(Summarised):
    """A finite partial order with a least element ⊥. Build one with `from_covers`.

    Elements have labels outside, and positions inside. Positions follow a linear extension, so ⊥ is
    0 and ζ is upper triangular.

    Args:
        labels: the elements, in the order of a linear extension.
        zeta: the matrix with ζ(s, x) = 1 where s ≤ x.

    Example:
        >>> from posetile.engine import Poset
        >>> Poset.from_covers([(1, 2), (1, 3), (2, 6), (3, 6)]).up_set(2)
        [2, 6]

    Source: Sugiyama, Nakahara and Tsuda (2016).
    """

    def __init__(self, labels: Iterable[Hashable], zeta: sparse.csc_array) -> None:
        self.labels = pd.Index(labels, tupleize_cols=False)
        self.zeta = zeta

    @classmethod
    def from_covers(
        cls, pairs: Iterable[tuple[Hashable, Hashable]], elements: Iterable[Hashable] = ()
    ) -> "Poset":
        """Build the order that (lower, upper) pairs generate. Implied pairs do no harm.

        Args:
            pairs: the edges, or a directed NetworkX graph whose edges point up.
            elements: further elements, and the order of mention that breaks ties.
        """
        if hasattr(pairs, "is_directed"):
            graph: Any = pairs
            if not graph.is_directed():
                raise InputError("The graph does not say which end is lower. Give a DiGraph.")
            pairs, elements = graph.edges(), [*elements, *graph]
        labels, zeta = order_closure(pairs, elements)
        minimal = [labels[x] for x in np.flatnonzero(np.diff(zeta.indptr) == 1)]
        if not minimal:
            raise InputError("The poset is empty. Give at least one element.")
        if len(minimal) > 1:
            raise InputError(
                f"The poset has no least element: nothing lies below {minimal[0]!r} or "
                f"{minimal[1]!r}. Add an element ⊥ below every minimal one."
            )
        return cls(labels, zeta)

    def __len__(self) -> int:
        return len(self.labels)

    def __repr__(self) -> str:
        return f"Poset({len(self)} elements, least {self.bottom!r})"

    def describe(self) -> list[str]:
        """Say how large the poset is, and name its least element."""
        return [f"A poset of {len(self):,} elements, the least of them {self.bottom}."]

    @property
    def table(self) -> pd.DataFrame:
        """The cover relations."""
        return pd.DataFrame(self.covers, columns=["lower", "upper"])

    @property
    def bottom(self) -> Hashable:
        label: Hashable = self.labels[0]
        return label

    @cached_property
    def mobius(self) -> sparse.csc_array:
        return mobius_matrix(self.zeta)

    @cached_property
    def cover_positions(self) -> Integers:
        return cover_pairs(self.zeta)

    @property
    def covers(self) -> list[tuple[Hashable, Hashable]]:
        lower, upper = self.cover_positions.T
        return list(zip(self.labels[lower], self.labels[upper], strict=True))

    @cached_property
    def levels(self) -> Integers:
        """The length of the longest chain from ⊥ to each element."""
        return longest_chains(len(self), self.cover_positions)

    def positions(self, labels: Iterable[Hashable]) -> Integers:
        """Return the positions of some labels. Raise `InputError` for an unknown one."""
        if not isinstance(labels, Iterable):
            raise InputError(f"{labels!r} is not a set of elements. Give a list of labels.")
        wanted = pd.Index(list(labels), tupleize_cols=False)
        found: Integers = self.labels.get_indexer(wanted)
        if (found < 0).any():
            unknown = wanted[found < 0].tolist()[0]
            raise InputError(f"{unknown!r} is not an element of the poset. Check its spelling.")
        return found

    def position(self, label: Hashable) -> int:
        """Return the position of a label."""
        return int(self.positions([label])[0])

    def below(self, x: int) -> Integers:
        """Return the positions s ≤ x."""
        found: Integers = self.zeta.indices[self.zeta.indptr[x] : self.zeta.indptr[x + 1]]
        return found

    def above(self, x: int) -> Integers:
        """Return the positions s ≥ x."""
        return (
            np.searchsorted(self.zeta.indptr, np.flatnonzero(self.zeta.indices == x), "right") - 1
        )

    def down_set(self, label: Hashable) -> list[Hashable]:
        """Return the labels at or below a label."""
        return list(self.labels[self.below(self.position(label))])

    def up_set(self, label: Hashable) -> list[Hashable]:
        """Return the labels at or above a label."""
        return list(self.labels[self.above(self.position(label))])

    def restricted(self, positions: Integers) -> "Poset":
        """Return the order among some ascending positions, 0 among them."""
        return Poset(self.labels[positions], self.zeta[:, positions][positions].sorted_indices())


def longest_chains(n: int, covers: Integers) -> Integers:
    """Return each element's height, from covers sorted by upper end in a linear extension."""
    heights = [0] * n
    for lower, upper in covers.tolist():
        heights[upper] = max(heights[upper], heights[lower] + 1)
    return np.array(heights, np.int64)


def order_closure(
    pairs: Iterable[tuple[Hashable, Hashable]], elements: Iterable[Hashable] = ()
) -> tuple[list[Hashable], sparse.csc_array]:
    """Return a linear extension, in order of first mention where free, and ζ. No ⊥ is needed."""
    import networkx as nx  # slow to import, and posets from data do without

    graph = nx.DiGraph()
    graph.add_nodes_from(elements)
    for pair in pairs:
        if isinstance(pair, str) or not hasattr(pair, "__len__") or len(pair) != 2:
            raise InputError(f"{pair!r} is not a pair. Give each edge as (lower, upper).")
        graph.add_edge(*pair)
    if len(graph) > MAX_ELEMENTS:
        raise TooLargeError(
            f"The poset has {len(graph):,} elements; the limit is {MAX_ELEMENTS:,}."
        )
    mention = {label: rank for rank, label in enumerate(graph)}
    try:
        labels = list(nx.lexicographical_topological_sort(graph, key=mention.get))
    except nx.NetworkXUnfeasible:
        raise CycleError([lower for lower, _ in nx.find_cycle(graph)]) from None

    down: dict[Hashable, Integers] = {}
    total = 0
    for x, label in enumerate(labels):
        parts = [down[lower] for lower in graph.pred[label]]
        down[label] = np.unique(np.concatenate([*parts, np.array([x], np.int32)]))
        total += len(down[label])
        if total > MAX_PAIRS:
            raise TooLargeError(f"The poset has over {MAX_PAIRS:,} comparable pairs, the limit.")
    start = offsets_of(np.array([len(members) for members in down.values()])).astype(np.int32)
    below = np.concatenate([np.empty(0, np.int32), *down.values()])
    shape = (len(labels), len(labels))
    return labels, sparse.csc_array((np.ones(total, np.int8), below, start), shape=shape)
