"""The k-d tree that every fast path shares, held in a few arrays.

The tree puts the points in a new order. *Position* p holds row ``order[p]`` of the input, in
slot ``p % LEAF`` of leaf ``p // LEAF``. Nodes are numbered depth first from the root, 0.
"""

from typing import NamedTuple

import numpy as np

from lib.fast.lanes import WIDTH, count_slots, load, store
from lib.fast.runtime import in_chunks, inline, kernel

LEAF = WIDTH  # so that the points of a leaf are measured at once
MAX_DEPTH = 64  # a stack this long is enough for any search
_BRANCH = 512  # leaves in a subtree that one thread builds alone


class KDTree(NamedTuple):
    order: np.ndarray  # (n,) the input row at each position
    columns: np.ndarray  # (leaves, d, LEAF) coordinates; infinity pads the last leaf
    first: np.ndarray  # (nodes,) a node holds leaves first[node] up to, but not, last[node]
    last: np.ndarray
    lower: np.ndarray  # (nodes, d) the corners of each node's bounding box
    upper: np.ndarray
    leaf_node: np.ndarray  # (leaves,) the node that each leaf is


def build(points: np.ndarray) -> KDTree:
    """Halve one or more finite points along the widest axis, again and again: O(n log n + n d)."""
    points = np.require(points, np.float64, ["C", "W"])
    n, d = points.shape
    leaves = -(-n // LEAF)
    first, last = np.zeros((2, 2 * leaves - 1), np.int64)
    lower, upper = np.empty((2, 2 * leaves - 1, d))
    columns, leaf_node = np.empty((leaves, d, LEAF)), np.empty(leaves, np.int64)
    tree = KDTree(np.arange(n), columns, first, last, lower, upper, leaf_node)
    last[0] = leaves
    keys, level = np.empty(n), np.zeros(1, np.int64)
    while last[level[0]] - first[level[0]] > _BRANCH:
        in_chunks(_grow, len(level), 1, level, False, tree, (points, keys))
        level = np.r_[level + 1, level + 2 * (last[level + 1] - first[level + 1])]
    in_chunks(_grow, len(level), 1, level, True, tree, (points, keys))
    _fit_inner_boxes(tree)
    return tree


def over_nodes(tree: KDTree, combine: np.ufunc, by_position: np.ndarray) -> np.ndarray:
    """For each node, the sum, minimum or the like of the values at its positions."""
    by_leaf = combine.reduceat(by_position, np.arange(0, len(by_position), LEAF))
    spans = np.column_stack([tree.first, tree.last]).ravel()
    return combine.reduceat(np.append(by_leaf, by_leaf[:1]), spans)[::2].copy()


@inline
def is_leaf(tree: KDTree, node: int) -> bool:
    return tree.last[node] - tree.first[node] == 1


@inline
def after(tree: KDTree, node: int) -> int:
    """The next node outside this one's subtree, where a search goes on when it prunes."""
    return node + 2 * (tree.last[node] - tree.first[node]) - 1


@inline
def children(tree: KDTree, node: int) -> tuple[int, int]:
    return node + 1, after(tree, node + 1)


@inline
def near_and_far(tree: KDTree, node: int, leaf: int) -> tuple[int, int]:
    """A node's children, starting with the one on a leaf's side of the split."""
    left, right = children(tree, node)
    return (left, right) if leaf < tree.last[left] else (right, left)


@inline
def leaf_size(tree: KDTree, leaf: int) -> int:
    return min(LEAF, len(tree.order) - leaf * LEAF)


@inline
def _pivot(keys: np.ndarray, start: int, stop: int, middle: int, sample: np.ndarray) -> float:
    """Of some scattered keys, the one whose rank among them is as that of ``middle`` among all."""
    size, pivot, draw = min(LEAF, stop - start), -np.inf, stop
    step = (stop - start) // size
    store(sample, 0, np.inf)
    for i in range(size):  # one from each stretch, at random, so that no order is a slow one
        draw = (draw * 1103515245 + 12345) & 0x7FFFFFFF
        sample[i] = keys[start + i * step + (draw * step >> 31)]
    rank, lanes = size * (middle - start) // (stop - start), load(sample, 0)
    for i in range(size):
        pivot = max(pivot, sample[i] if count_slots(lanes < sample[i]) <= rank else -np.inf)
    return pivot


@inline
def _select(
    keys: np.ndarray, order: np.ndarray, start: int, stop: int, middle: int, sample: np.ndarray
) -> None:
    """Quickselect: move the smallest keys, with their rows, in front of ``middle``."""
    floor = -np.inf
    while start < middle < stop:
        pivot = _pivot(keys, start, stop, middle, sample)
        tied = pivot == floor  # nothing is smaller, so split off the pivot's equals instead
        edge = np.uint64(start)
        for at in range(np.uint64(start), np.uint64(stop)):
            # Swapping every time is quicker than a branch that the processor cannot predict.
            key, row = keys[at], order[at]
            keys[at], order[at] = keys[edge], order[edge]
            keys[edge], order[edge] = key, row
            edge += np.uint64((key < pivot) | (tied & (key == pivot)))
        if np.int64(edge) <= middle:
            start, floor = int(np.int64(edge)), pivot
        elif tied:
            return
        else:
            stop = int(np.int64(edge))


@inline
def _split(
    tree: KDTree, node: int, points: np.ndarray, keys: np.ndarray, sample: np.ndarray
) -> None:
    """Split a node at the median of the axis on which its points are most spread out."""
    first, last, order = tree.first[node], tree.last[node], tree.order
    start, stop = first * LEAF, min(last * LEAF, len(order))
    widest, widest_span = 0, -1.0
    for axis in range(points.shape[1]):
        low, high = np.inf, -np.inf
        for at in range(start, stop, 3 + (stop - start) // 64):  # a sample is enough
            low, high = min(low, points[order[at], axis]), max(high, points[order[at], axis])
        if high - low > widest_span:
            widest, widest_span = axis, high - low
    for at in range(start, stop):
        keys[at] = points[order[at], widest]
    middle = (first + last + 1) // 2
    _select(keys, order, start, stop, middle * LEAF, sample)
    right = node + 2 * (middle - first)
    tree.first[node + 1], tree.last[node + 1] = first, middle
    tree.first[right], tree.last[right] = middle, last


@inline
def _fill_leaf(tree: KDTree, node: int, points: np.ndarray) -> None:
    leaf = tree.first[node]
    tree.leaf_node[leaf] = node
    for axis in range(points.shape[1]):
        low, high = np.inf, -np.inf
        for slot in range(LEAF):
            x = np.inf
            if slot < leaf_size(tree, leaf):
                x = points[tree.order[leaf * LEAF + slot], axis]
                low, high = min(low, x), max(high, x)
            tree.columns[leaf, axis, slot] = x
        tree.lower[node, axis], tree.upper[node, axis] = low, high


@kernel
def _grow(start: int, stop: int, tops: np.ndarray, fully: bool, tree: KDTree, work: tuple) -> None:
    """Split some nodes once, or all the way down to their leaves."""
    (points, keys), sample = work, np.empty(LEAF, np.float64)
    for top in tops[start:stop]:
        for node in range(top, after(tree, top) if fully else top + 1):
            if is_leaf(tree, node):
                _fill_leaf(tree, node, points)
            else:
                _split(tree, node, points, keys, sample)


@kernel
def _fit_inner_boxes(tree: KDTree) -> None:
    """Give each node the smallest box around the boxes of its children."""
    for node in range(len(tree.first) - 1, -1, -1):
        if not is_leaf(tree, node):
            a, b = children(tree, node)
            for axis in range(tree.lower.shape[1]):
                tree.lower[node, axis] = min(tree.lower[a, axis], tree.lower[b, axis])
                tree.upper[node, axis] = max(tree.upper[a, axis], tree.upper[b, axis])
