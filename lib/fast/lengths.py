"""From a point, a leaf or a box of the k-d tree to another.

Kernels compare *lengths*: distances under the chosen norm, but squared under the Euclidean one.
A length to a box is a lower bound on the length to any point inside it.
"""

import numpy as np

from lib.fast.kdtree import LEAF, KDTree
from lib.fast.lanes import Lanes, copies, load
from lib.fast.runtime import inline

EUCLIDEAN, CITYBLOCK, CHEBYSHEV = range(3)
NORMS = {"euclidean": EUCLIDEAN, "cityblock": CITYBLOCK, "chebyshev": CHEBYSHEV}


@inline
def root(lengths: np.ndarray, norm: int) -> np.ndarray:
    """Lengths, or a single one, as distances."""
    return np.sqrt(lengths) if norm == EUCLIDEAN else lengths


@inline
def _add(length: float, gap: float, norm: int) -> float:
    """Take one more axis into a length."""
    if norm == EUCLIDEAN:
        return length + gap * gap
    return length + abs(gap) if norm == CITYBLOCK else max(length, abs(gap))


@inline
def _add_miss(length: float, x: float, low: float, high: float, norm: int) -> float:
    """Take in the gap by which x misses a box on one axis."""
    return _add(length, x - min(max(x, low), high), norm)


@inline
def point_to_box(tree: KDTree, norm: int, p: int, node: int) -> float:
    length = 0.0
    for axis in range(tree.columns.shape[1]):
        x = tree.columns[p // LEAF, axis, p % LEAF]
        length = _add_miss(length, x, tree.lower[node, axis], tree.upper[node, axis], norm)
    return length


@inline
def leaf_to_box(tree: KDTree, norm: int, leaf: int, node: int) -> Lanes:
    """`point_to_box` for all the slots of a leaf."""
    lengths, d = copies(0.0), tree.columns.shape[1]
    for axis in range(d):
        xs = load(tree.columns, (leaf * d + axis) * LEAF)
        lengths = _add_miss(lengths, xs, tree.lower[node, axis], tree.upper[node, axis], norm)
    return lengths


@inline
def box_to_box(tree: KDTree, norm: int, a: int, b: int) -> tuple[float, float]:
    """The least and the greatest length that the boxes of two nodes allow."""
    least = greatest = 0.0
    for axis in range(tree.lower.shape[1]):
        ahead = tree.lower[a, axis] - tree.upper[b, axis]
        behind = tree.lower[b, axis] - tree.upper[a, axis]
        least = _add(least, max(ahead, behind, 0.0), norm)
        greatest = _add(greatest, min(ahead, behind), norm)
    return least, greatest


@inline
def point_to_leaf(tree: KDTree, norm: int, p: int, leaf: int) -> Lanes:
    """`point_to_point` from position p to all the slots of a leaf."""
    lengths, d = copies(0.0), tree.columns.shape[1]
    for axis in range(d):
        xs = load(tree.columns, (leaf * d + axis) * LEAF)
        lengths = _add(lengths, xs - tree.columns[p // LEAF, axis, p % LEAF], norm)
    return lengths


@inline
def point_to_point(tree: KDTree, norm: int, p: int, q: int) -> float:
    columns, length = tree.columns, 0.0
    for axis in range(columns.shape[1]):
        gap = columns[q // LEAF, axis, q % LEAF] - columns[p // LEAF, axis, p % LEAF]
        length = _add(length, gap, norm)
    return length
