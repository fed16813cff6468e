"""Edge lists whose direction comes only from the order in which a program wrote each pair."""

from dataclasses import replace

from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ..data.matrix import NO_REVERSE, Matrix
from ..data.reading import ReadWarning

EDGES_A_NODE = 1.5  # with fewer, a truly directed network may well have no cycle
FITTED_UNDIRECTED = ReadWarning(
    "No path of edges returns to its start, as when each pair is listed once, so they are fitted as"
    " undirected. If they have a direction, read them as directed."
)


def without_false_direction(matrix: Matrix) -> Matrix:
    """Return a network as undirected if its file states no direction and its edges make no cycle.

    Programs write an undirected edge from its earlier node to its later one. Taken for a direction,
    that would cut every group into its early and its late nodes.
    """
    if NO_REVERSE not in matrix.notes or not matrix.is_sparse:
        return matrix
    edges = matrix.stored
    n_nodes = edges.shape[0]
    has_cycle = connected_components(edges, connection="strong", return_labels=False) < n_nodes
    if has_cycle or edges.nnz < EDGES_A_NODE * n_nodes:
        return matrix
    both_ways = sparse.csr_array(edges + sparse.tril(edges, -1).T + sparse.triu(edges, 1).T)
    both_ways.sort_indices()
    notes = tuple(FITTED_UNDIRECTED if note == NO_REVERSE else note for note in matrix.notes)
    return replace(matrix, stored=both_ways, notes=notes)
