"""The path that needs only NumPy: the textbook's results, under any metric, in O(n^2) time."""

from collections.abc import Callable

import numpy as np

from lib.data.checks import widened
from lib.data.spaces.points import Points
from lib.data.spaces.space import Space
from lib.density import reachability
from lib.density.condensed import condense as condense
from lib.engine import graph
from lib.engine.chain import ward_merges
from lib.engine.scan import Scan
from lib.engine.submatrix import submatrix_or_view
from lib.hierarchy import divide
from lib.hierarchy.nodes import linkage_matrix as linkage_matrix
from lib.hierarchy.rules import CAN_INVERT, RULES
from lib.progress import progress

MATRIX_ROWS = 1024  # up to here, one call for all the distances beats one call a row
FAR = 1e300  # beyond every finite distance
search_on_demand = Scan.of  # measures nothing until it is asked


def search(
    space: Space, eps: float, enough: float = np.inf, weights: np.ndarray | None = None
) -> Scan:
    """For DBSCAN's three steps. If told what makes a row core, it need serve for nothing else."""
    return Scan.of(space, eps)


def merges(space: Space, method: str) -> tuple[np.ndarray, ...]:
    """For each merge of `agglomerate`: a row of one cluster, a row of the other, and the height.

    Each row remembers the distance to its nearest later row. A merge can leave that figure too
    low but never too high, so only the row that claims the minimum has to be searched again.
    """
    if method == "single" and len(space) > MATRIX_ROWS:  # the edges of a spanning tree will do
        return spanning_tree(space, min_samples=1)[1:]
    if method == "ward" and len(space) > MATRIX_ROWS and isinstance(space, Points):
        return ward_merges(space.given)
    n, D, rule = len(space), space.matrix(), RULES[method]
    pairs, heights, sizes = np.empty((2, n - 1), int), np.empty(n - 1), np.ones(n)
    np.fill_diagonal(D, np.inf)
    nearest = np.array([D[row, row:].min() for row in range(n)])
    for step in progress(n - 1, "Merging") if n > MATRIX_ROWS else range(n - 1):
        while True:
            a = int(nearest.argmin())
            b = a + int(D[a, a:].argmin())
            if D[a, b] == nearest[a]:
                break
            nearest[a] = D[a, b]
        pairs[:, step], heights[step] = (a, b), D[a, b]

        merged = rule(D[a], D[b], D[a, b], sizes[a], sizes[b], sizes)
        merged[a] = merged[b] = np.inf
        D[a, :] = D[:, a] = merged
        D[:, b] = nearest[b] = np.inf  # nothing is near a cluster that is gone
        sizes[a] += sizes[b]
        nearest[:a] = np.minimum(nearest[:a], merged[:a])
        nearest[a] = merged[a:].min()
    # Rounding must not pass for an inversion.
    return *pairs, heights if method in CAN_INVERT else np.maximum.accumulate(heights)


def splits(space: Space) -> np.ndarray:
    """The splits of `divide` in the form of `merges`, from the bottom up."""
    steps = divide(space.matrix(), submatrix_or_view)
    found = [(group[0], rest[0], height) for group, rest, height in steps]
    return np.reshape(found[::-1], (-1, 3)).T


def core_distances(space: Space, min_samples: int) -> np.ndarray:
    """The least eps at which each row is core."""
    if min_samples == 1:
        return np.zeros(len(space))
    if pairs := space.pairs():
        return graph.core_distances(len(space), pairs, min_samples)
    strips = space.blocks(np.arange(len(space)))
    return np.concatenate([reachability.core_distances(D, min_samples) for _, D in strips])


def prim(
    space: Space, leaving: np.ndarray, arriving: np.ndarray, limit: float
) -> tuple[np.ndarray, ...]:
    """Prim's walk from row 0, where a hop costs max(d(p, q), leaving[p], arriving[q]).

    When no hop within the limit is left, it starts afresh from the lowest row not yet visited.
    """
    if pairs := space.pairs():
        return graph.prim(pairs, leaving, arriving, limit)
    n = len(space)
    order, cost, source = np.empty(n, int), np.empty(n), np.full(n, -1)
    waiting, floor = np.full(n, np.nextafter(limit, np.inf)), arriving.copy()
    distances_from = space.matrix().__getitem__ if n <= MATRIX_ROWS else space.row_reader()
    for position in progress(n, "Prim's walk"):
        p = order[position] = int(waiting.argmin())
        cost[p], waiting[p], floor[p] = waiting[p], np.inf, np.inf
        hops = np.maximum(distances_from(p), leaving[p])
        np.maximum(hops, floor, out=hops)
        source[hops < waiting] = p
        np.minimum(waiting, hops, out=waiting)
    return order, np.where(source < 0, np.inf, cost), source


def spanning_tree(
    space: Space, min_samples: int, core_distances: Callable = core_distances, prim: Callable = prim
) -> tuple[np.ndarray, ...]:
    """Core distances, then the ends and lengths of a minimum spanning tree, shortest edge first.

    Edges are weighed by mutual reachability, which at ``min_samples=1`` is plain distance. Parts
    that nothing links are joined to row 0 by edges of infinite length.
    """
    core = core_distances(space, min_samples)
    order, cost, source = prim(space, core, core, FAR)
    rows = order[1:][np.argsort(cost[order[1:]], kind="stable")]
    return core, np.maximum(source[rows], 0), rows, cost[rows]


def optics(
    space: Space,
    min_samples: int,
    max_eps: float = np.inf,
    core_distances: Callable = core_distances,
    prim: Callable = prim,
) -> tuple[np.ndarray, ...]:
    """Core distances, the OPTICS ordering, and by row the reachability and the predecessor.

    What is beyond `max_eps` counts as infinite. A row that nothing reaches has predecessor -1.
    """
    core, limit = core_distances(space, min_samples), min(widened(max_eps), FAR)
    core[core > limit] = np.inf
    order, cost, source = prim(space, core, np.zeros(len(space)), limit)
    return core, order, cost + 0.0, source  # adding zero turns a precomputed -0 into 0
