"""Density-based clustering validation (DBCV), of Moulavi and others (2014)."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lib.data.checks import widened
from lib.data.distances import space_of
from lib.data.parameters import whole_number
from lib.data.spaces.points import Points
from lib.data.spaces.space import Metric, Space
from lib.engine.plain import MATRIX_ROWS
from lib.engine.screening import short_blocks
from lib.progress import progress
from lib.validate.inputs import checked_labels

MANY_COLUMNS = 64  # from here on, products save more than their corrections cost


def dbcv(
    X: Any, labels: Any, metric: Metric | None = None, *, dimensions: int | None = None
) -> float:
    """Compare the sparsest place within each cluster with the densest way out of it.

    The index runs from -1 to 1, and suits clusters of any shape. Noise, and a cluster of one row,
    score 0, so they pull it towards 0; with fewer than two clusters it is 0. `dimensions` is the
    number of columns unless given. Takes O(n^2) time and O(n) memory.

    Use it to rank clusterings of the same data. A positive value is no proof: HDBSCAN's clusters
    in uniform points score 0.2 or 0.3. Noise seldom passes 0.5, but nor do some true clusters.
    A cluster of nothing but copies scores 1, so keep eps above the step of rounded data.

    The `hdbscan` package breaks ties by row order. It gives this value if each cluster's rows come
    densest first, and about 0.1 to 0.2 less if they are shuffled. In a cluster of two it counts
    the first row as interior, and here both are.

    Returns
    -------
    float
        The mean over the rows of their clusters' scores.

    Examples
    --------
    >>> round(dbcv([[0], [1], [2], [10], [11], [12]], [0, 0, 0, 1, 1, 1]), 2)
    0.87
    """
    space, clusters, d = _checked(X, labels, metric, dimensions)
    if len(clusters) < 2:
        return 0.0
    sizes = [len(rows) for rows in clusters]
    return float(np.dot(sizes, cluster_scores(space, clusters, d)) / len(space))


def cluster_scores(space: Space, clusters: list[np.ndarray], d: int) -> list[float]:
    """The score of each cluster, given the rows that it holds."""
    core, interiors, sparseness = np.zeros(len(space)), [], []
    for rows in clusters:
        core[rows] = all_points_core(space, rows, d)
        inner, longest_edge = interior(*spanning_tree(space, rows, core))
        interiors.append(inner)
        sparseness.append(longest_edge)
    scores, all_inner = [], np.concatenate(interiors)
    for inner, a in zip(interiors, sparseness):
        others = np.setdiff1d(all_inner, inner, assume_unique=True)
        b = separation(space, inner, others, core)
        scores.append((b - a) / (max(a, b) or 1))
    return scores


def all_points_core(space: Space, rows: np.ndarray, d: int) -> np.ndarray:
    """Each row's core distance in its cluster: (the mean of 1 / distance^d) ^ (-1 / d)."""
    cores, among = [], _by_products(space, rows) or _among(space, rows)
    for strip in progress(-(-len(rows) // 64), "Core distances"):
        D = among(slice(64 * strip, 64 * (strip + 1)))
        D[D == 0] = np.inf  # the row itself and its copies add nothing
        nearest = D.min(axis=1, keepdims=True)  # as the unit, it keeps the powers from overflowing
        nearest[np.isinf(nearest)] = 0  # there is nothing but copies
        mean = ((nearest / D) ** d).sum(axis=1).clip(min=1) / (len(rows) - 1)
        cores.append(nearest[:, 0] * mean ** (-1 / d))
    return np.concatenate(cores)


def spanning_tree(space: Space, rows: np.ndarray, core: np.ndarray) -> tuple[np.ndarray, ...]:
    """Prim's tree under mutual reachability, as pairs of rows and their distances.

    Ties are common, since one core distance is the length of many edges. The denser row wins.
    """
    rows = rows[np.argsort(core[rows], kind="stable")]
    floor, cost, source = core[rows], np.full(len(rows), np.inf), np.zeros(len(rows), int)
    ranks, among = np.arange(len(rows)), _among(space, rows)  # the rows that are still measured
    p, edges, lengths = 0, [], []
    for done in progress(len(rows) - 1, "Spanning tree"):
        if len(ranks) > max(1.25 * (len(rows) - done), MATRIX_ROWS):  # drop those in the tree
            kept = floor < np.inf
            ranks, floor, cost, source = ranks[kept], floor[kept], cost[kept], source[kept]
            p, among = int(kept[:p].sum()), _among(space, rows[ranks])
        hops = np.maximum(among(slice(p, p + 1))[0], np.maximum(floor, floor[p]))
        floor[p] = cost[p] = hops[p] = np.inf  # no hop leads back into the tree
        source[(hops < cost) | ((hops == cost) & (ranks[p] < source))] = ranks[p]
        cost = np.minimum(cost, hops)
        p = int(cost.argmin())
        edges.append((source[p], ranks[p]))
        lengths.append(cost[p])
    return rows[np.array(edges)], np.array(lengths)


def interior(edges: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, float]:
    """The rows that are not leaves of a tree, and the longest edge between two of them."""
    rows, degrees = np.unique(edges, return_counts=True)
    inner = rows[degrees > 1] if len(rows) > 2 else rows
    is_inner = np.isin(edges, inner).all(axis=1)
    return inner, lengths[is_inner].max() if is_inner.any() else lengths.max()


def separation(space: Space, rows: np.ndarray, others: np.ndarray, core: np.ndarray) -> float:
    """The least mutual reachability between one of the rows and one of the others."""

    def least(block: np.ndarray, D: np.ndarray) -> float:
        return np.maximum(D, np.maximum.outer(core[block], core[others])).min()

    return min(least(*strip) for strip in short_blocks(space, rows, others, least))


def _among(space: Space, rows: np.ndarray) -> Callable[[slice], np.ndarray]:
    """A way to the distances from some of a cluster's rows to all of them."""
    if not isinstance(space, Points):
        return lambda some: space.between(rows[some], rows)
    own = space.take(rows)  # gathered once, and in a matrix each pair is measured only once
    return own.matrix().__getitem__ if len(rows) <= MATRIX_ROWS else own.between


def _by_products(space: Space, rows: np.ndarray) -> Callable[[slice], np.ndarray] | None:
    """`_among` to ten digits, if the cluster is large and wide enough to gain by it."""
    if not isinstance(space, Points) or len(rows) <= MATRIX_ROWS:
        return None
    if not (embedding := space.euclidean()) or embedding[0].shape[1] < MANY_COLUMNS:
        return None
    points = embedding[0][rows] - embedding[0][rows[0]]  # so whole numbers stay whole
    squares, to_distance = np.einsum("ij,ij->i", points, points), embedding[2]

    def among(some: slice) -> np.ndarray:
        both = squares[some, np.newaxis] + squares
        rough = both - 2 * points[some] @ points.T
        has_cancelled = rough <= both / 1000
        rough[has_cancelled] = np.inf
        # A nearest neighbour alone can set the core distances of two rows, which must then tie.
        wanted = has_cancelled | (rough <= widened(rough.min(axis=1, keepdims=True)))
        D = to_distance(np.sqrt(rough))
        for i, row in enumerate(rows[some]):
            D[i, wanted[i]] = space.between([row], rows[wanted[i]])[0]
        return D

    return among


def _checked(X: Any, labels: Any, metric: Metric | None, d: int | None) -> tuple[Space, list, int]:
    """The points, the rows of each cluster of two or more, and the number of dimensions."""
    space = space_of(X, metric, flat_is_line=True)
    labels = checked_labels(labels, len(space))
    has_columns = space.metric != "precomputed" and space.given.ndim == 2
    if d is None and not has_columns:
        raise ValueError("X has no columns to count, so say how many: dimensions=2, for a map.")
    order = np.argsort(labels, kind="stable")
    _, *clusters = np.split(order, np.searchsorted(labels[order], range(labels.max() + 1)))
    clusters = [rows for rows in clusters if len(rows) > 1]
    if has_columns and isinstance(space.given, np.ndarray) and space.given.dtype != object:
        # Taking the rows in the order of their values leaves nothing to the order they came in.
        clusters = [rows[np.lexsort(space.given[rows].T)] for rows in clusters]
    return space, clusters, space.given.shape[1] if d is None else whole_number("dimensions", d)
