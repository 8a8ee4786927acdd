"""Diameter, clustering and assortativity of a network, taken as a simple undirected graph."""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

# Searches that share one pass over the edges, as the bits of so many 64-bit words.
WORDS = 8


def simple_graph(sources: NDArray, targets: NDArray, nodes: int) -> sparse.csr_array:
    """The symmetric adjacency matrix, without self-loops and with mutual edges merged."""
    apart = sources != targets
    ends = sources[apart], targets[apart]
    one_way = sparse.csr_array((np.ones(apart.sum(), dtype=bool), ends), shape=(nodes, nodes))
    return sparse.csr_array(one_way + one_way.T)


def components_and_diameter(graph: sparse.csr_array) -> tuple[int, int]:
    """The number of components, and the longest shortest path in the largest. Exact."""
    count, component = connected_components(graph, directed=False)
    starts = np.flatnonzero(component == np.bincount(component).argmax())
    batches = np.array_split(starts, -(-len(starts) // (64 * WORDS)))
    return count, max(_farthest(graph.indptr, graph.indices, batch) for batch in batches)


@njit(cache=True, nogil=True)
def _farthest(offsets: NDArray, neighbours: NDArray, starts: NDArray) -> int:
    """Breadth-first search from all `starts` at once, one bit each. The last level reached."""
    nodes = len(offsets) - 1
    seen = np.zeros((nodes, WORDS), np.uint64)
    for search, node in enumerate(starts):
        seen[node, search // 64] = np.uint64(1) << np.uint64(search % 64)
    arriving = np.zeros_like(seen)
    frontier, touched = np.empty(nodes, np.int64), np.empty(nodes, np.int64)
    touched_at = np.full(nodes, -1)
    frontier[: len(starts)] = starts
    size, level = len(starts), -1
    while size:
        level += 1
        count = 0
        for node in frontier[:size]:
            for other in neighbours[offsets[node] : offsets[node + 1]]:
                for word in range(WORDS):
                    arriving[other, word] |= seen[node, word]
                if touched_at[other] != level:
                    touched_at[other] = level
                    touched[count] = other
                    count += 1
        size = 0
        for node in touched[:count]:
            news = np.uint64(0)
            for word in range(WORDS):
                news |= arriving[node, word] & ~seen[node, word]
                seen[node, word] |= arriving[node, word]
            if news:
                frontier[size] = node
                size += 1
    return level


def mean_clustering(graph: sparse.csr_array) -> float:
    """The mean share of a node's pairs of neighbours that are linked; 0 below two neighbours."""
    degree = np.diff(graph.indptr).astype(np.int64)
    # With edges pointing up the order of degree, hubs have few to look through.
    order = np.argsort(degree, kind="stable")
    upward = sparse.csr_array(sparse.triu(graph[order][:, order]))
    pairs = np.maximum(degree * (degree - 1) / 2, 1)[order]
    return float(np.mean(_triangles(upward.indptr, upward.indices) / pairs))


@njit(cache=True, nogil=True)
def _triangles(offsets: NDArray, higher: NDArray) -> NDArray:
    nodes = len(offsets) - 1
    triangles, linked_to = np.zeros(nodes, np.int64), np.full(nodes, -1)
    for low in range(nodes):
        middles = higher[offsets[low] : offsets[low + 1]]
        for middle in middles:
            linked_to[middle] = low
        for middle in middles:
            for high in higher[offsets[middle] : offsets[middle + 1]]:
                if linked_to[high] == low:
                    triangles[low] += 1
                    triangles[middle] += 1
                    triangles[high] += 1
    return triangles


def assortativity(graph: sparse.csr_array) -> float | None:
    """Pearson's correlation of the degrees at an edge's two ends. None if they never vary."""
    degree = np.diff(graph.indptr)
    near, far = np.repeat(degree, degree), degree[graph.indices]
    return float(np.corrcoef(near, far)[0, 1]) if len(near) and np.ptp(near) else None
