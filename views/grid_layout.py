"""Places a graph's nodes on a grid, so that no two labels can overlap.

Each node in turn goes to the free cell where its edges are shortest, cross fewest others and pass
no node. Odd rows are shifted by half a cell, as bricks are.
"""

import networkx as nx
import numpy as np

from ._engine import Floats, Integers

SPARE = 1.45  # cells a node
CANDIDATES = 20  # cells near a node's neighbours that are costed in full
CROSSING, NEAR_MISS = 0.8, 3.0  # costs, in cell widths of edge
CLEARANCE = 0.2


def grid_layout(n: int, edges: Integers, n_columns: int, least_rows: int, aspect: float) -> Floats:
    """Give each node (x, y), in cells from the top left. `aspect` is a cell's height/width.

    Nodes should be numbered by importance, since the first are placed at the top.
    """
    n_rows = max(least_rows, int(np.ceil(SPARE * (1.3 if n > 60 else 1) * n / (n_columns - 0.5))))
    spots = [
        (c + 0.5 + r % 2 / 2, r + 0.5) for r in range(n_rows) for c in range(n_columns - r % 2)
    ]
    cells = np.array(spots) @ [1, 1j * aspect]
    graph = nx.empty_graph(n)
    graph.add_edges_from(edges.tolist())
    order = [
        v
        for part in sorted(nx.connected_components(graph), key=min)
        for v in _placing_order(graph, part)
    ]
    careful = len(edges) <= 150
    attempts = (
        _Layout(graph, edges, cells, seed).run(order, 3 if careful else 1)
        for seed in range(3 if careful else 1)
    )
    _, place = min(attempts, key=lambda attempt: attempt[0])
    return np.array(spots)[place]


def _placing_order(graph: nx.Graph, part: set[int]) -> list[int]:
    """Order the nodes: the best-linked first, then the one with most links to those before."""
    links, order = {max(sorted(part), key=graph.degree): 0}, {}
    while links:
        v = max(links, key=links.__getitem__)
        order[v] = links.pop(v)
        links |= {u: links.get(u, 0) + 1 for u in graph[v] if u not in order}
    return list(order)


class _Layout:
    """One attempt at a layout.

    Points are complex numbers, and `place` is each node's cell, or −1.
    """

    def __init__(self, graph: nx.Graph, edges: Integers, cells: Floats, seed: int) -> None:
        self.graph, self.edges, self.cells = graph, edges, cells
        self.place = np.full(len(graph), -1)
        self.jitter = np.random.default_rng(seed).random(len(cells)) * 0.3 * bool(seed)

    def run(self, order: list[int], sweeps: int) -> tuple[float, Integers]:
        """Place every node, then move each to its best cell a few times. Gives the cost too."""
        for _ in range(1 + sweeps):
            cost = sum(self._move(v) for v in order)
        return cost, self.place

    def _move(self, v: int) -> float:
        place, cells = self.place, self.cells
        before, place[v] = place[v], -1
        taken = place[place >= 0]
        free = np.setdiff1d(np.arange(len(cells)), taken, assume_unique=True)
        ends = cells[[place[u] for u in self.graph[v] if place[u] >= 0]]
        if not len(ends):
            place[v] = (
                before
                if before >= 0
                else self._free_area(free, len(nx.node_connected_component(self.graph, v)))
            )
            return 0.0
        length = (np.abs(cells[free, None] - ends) ** 1.5).sum(axis=1) + self.jitter[free]
        best = np.argsort(length, kind="stable")[:CANDIDATES]
        points = cells[free[best]]
        drawn = cells[place[self.edges[(place[self.edges] >= 0).all(axis=1)]]]
        top = min(points.imag.min(), ends.imag.min()) - 1
        bottom = max(points.imag.max(), ends.imag.max()) + 1
        drawn = drawn[(drawn.imag.max(axis=1) > top) & (drawn.imag.min(axis=1) < bottom)]
        others = cells[taken][(cells[taken].imag > top) & (cells[taken].imag < bottom)]
        lower, upper = drawn.T
        start, end = points[:, None, None], ends[None, :, None]
        misses = _passes(start, end, others).sum(axis=(1, 2)) + _passes(
            lower, upper, points[:, None]
        ).sum(axis=1)
        crossings = (
            _straddles(start, end, lower, upper) & _straddles(lower, upper, start, end)
        ).sum(axis=(1, 2))
        cost = length[best] + NEAR_MISS * misses + CROSSING * crossings
        place[v] = free[best[np.argmin(cost)]]
        return float(cost.min())

    def _free_area(self, free: Integers, size: int) -> int:
        """Return the first free cell with room around it for a connected part of this size."""
        points = self.cells[free[: 120 + 2 * size]]
        radius = max(1.05, np.sqrt(size * self.cells[0].imag * 2 / np.pi))
        room = (np.abs(points[:, None] - points) < radius).sum(axis=1)
        return int(free[np.argmax(np.minimum(room, min(2 * size - 1, 0.8 * room.max())))])


def _passes(start: Floats, end: Floats, point: Floats) -> Integers:
    """Return whether a segment runs close by a point that is not one of its ends."""
    along = np.conj(end - start) * (point - start) / np.abs(end - start)
    return (
        (along.real > 0.05)
        & (along.real < np.abs(end - start) - 0.05)
        & (np.abs(along.imag) < CLEARANCE)
    )


def _straddles(start: Floats, end: Floats, first: Floats, second: Floats) -> Integers:
    direction = np.conj(end - start)
    return (direction * (first - start)).imag * (direction * (second - start)).imag < -1e-9
