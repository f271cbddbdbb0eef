"""Nearest neighbours on the k-d tree. The points of one leaf walk the tree together."""

import numpy as np

from lib.fast.kdtree import LEAF, MAX_DEPTH, KDTree, children, is_leaf, leaf_size, near_and_far
from lib.fast.lanes import copies, load, pop, store, where
from lib.fast.lengths import EUCLIDEAN, box_to_box, leaf_to_box, point_to_leaf
from lib.fast.runtime import in_chunks, inline, kernel

_MOST_KEPT = 24  # neighbours kept for each point, so that memory stays O(n) for any k


def neighbours(tree: KDTree, norm: int, k: int) -> tuple[np.ndarray, np.ndarray]:
    """For each position, lengths to its k nearest points, itself included, and their positions.

    The farthest comes first. Beyond 24, only some of the others follow it, in no order.
    """
    shape = tree.columns.shape[0] * LEAF, min(k, _MOST_KEPT)
    lengths, positions = np.empty(shape), np.empty(shape, np.int32)
    job = tree, norm, k, lengths, positions
    size = 1 + chunk_size(tree) // (1 + k // 32)  # Ctrl-C waits for a chunk to end
    in_chunks(_fill_heaps, len(tree.columns), size, *job, label="Nearest neighbours")
    return lengths[: len(tree.order)], positions[: len(tree.order)]


def chunk_size(tree: KDTree) -> int:
    """Leaves for a thread to take at once: more where each is quick."""
    return max(8, 256 // tree.columns.shape[1])


@inline
def push_children(tree: KDTree, leaf: int, node: int, stack: np.ndarray, depth: int) -> int:
    """Stack a node's children with the one nearer to a leaf on top, and return the new depth."""
    near, far = children(tree, node)
    home = tree.leaf_node[leaf]
    if tree.first[node] <= leaf < tree.last[node]:
        near, far = near_and_far(tree, node, leaf)
    elif box_to_box(tree, EUCLIDEAN, home, far)[0] < box_to_box(tree, EUCLIDEAN, home, near)[0]:
        near, far = far, near
    stack[depth], stack[depth + 1] = far, near
    return depth + 2


@inline
def replace_top(heaps: np.ndarray, who: np.ndarray, row: int, length: float, new: int) -> None:
    """Drop the largest length from one row's heap, and sink a new one into place."""
    at, k, one = np.uint64(0), np.uint64(heaps.shape[1]), np.uint64(1)  # unsigned: no wrap-round
    while True:
        child = at + one
        if k > _MOST_KEPT:  # a short list is quicker kept sorted: a heap with one child a node
            child += at
            child += np.uint64(child + one < k and heaps[row, child + one] > heaps[row, child])
        if child >= k or heaps[row, child] <= length:
            break
        heaps[row, at], who[row, at], at = heaps[row, child], who[row, child], child
    heaps[row, at], who[row, at] = length, new


@inline
def _sort_home(
    tree: KDTree, norm: int, leaf: int, lengths: np.ndarray, positions: np.ndarray
) -> None:
    """For all of a leaf's slots at once, sort its points into a column, nearest first.

    Most of a heap's changes come from the home leaf, and here they cost no branch. Each point
    falls through the ranks, and leaves behind it the lower of each pair.
    """
    for rank in range(len(lengths)):
        store(lengths, rank * LEAF, np.inf)
    for at in range(leaf_size(tree, leaf)):
        falling = point_to_leaf(tree, norm, leaf * LEAF + at, leaf)
        whose = copies(np.int32(leaf * LEAF + at))
        for row in range(0, min(at + 1, len(lengths)) * LEAF, LEAF):
            held, holder = load(lengths, row), load(positions, row)
            lower = falling < held
            store(lengths, row, min(held, falling))
            store(positions, row, where(lower, whose, holder))
            falling, whose = max(falling, held), where(lower, holder, whose)


@kernel
def _fill_heaps(
    start: int, stop: int, tree: KDTree, norm: int, k: int, lengths: np.ndarray, kept: np.ndarray
) -> None:
    """Keep each point's k nearest in a heap, whose top bounds the rest of its search."""
    stack = np.empty(MAX_DEPTH, np.int64)
    radius, out = np.empty(LEAF, np.float64), np.empty(LEAF, np.float64)
    heaps, who = np.empty((LEAF, k), np.float64), np.empty((LEAF, k), np.int32)
    home, at_home = np.empty((k, LEAF), np.float64), np.empty((k, LEAF), np.int32)
    for leaf in range(start, stop):
        _sort_home(tree, norm, leaf, home, at_home)
        for slot in range(LEAF):
            for rank in range(k):
                heaps[slot, k - 1 - rank] = home[rank, slot]
                who[slot, k - 1 - rank] = at_home[rank, slot]
        store(radius, 0, load(home, (k - 1) * LEAF))
        stack[0], depth = 0, 1
        while depth:
            node, depth = stack[depth - 1], depth - 1
            asking = leaf_to_box(tree, norm, leaf, node) < load(radius, 0)
            if not asking or node == tree.leaf_node[leaf]:
                continue
            if not is_leaf(tree, node):
                depth = push_children(tree, leaf, node, stack, depth)
                continue
            b = tree.first[node]
            while asking:
                slot, asking = pop(asking)
                found = point_to_leaf(tree, norm, leaf * LEAF + slot, b)
                nearer = found < radius[slot]
                store(out, 0, found)
                while nearer:
                    other, nearer = pop(nearer)
                    if out[other] < heaps[slot, 0]:
                        replace_top(heaps, who, slot, out[other], b * LEAF + other)
                radius[slot] = heaps[slot, 0]
        for slot in range(leaf_size(tree, leaf)):
            for j in range(kept.shape[1]):
                lengths[leaf * LEAF + slot, j] = heaps[slot, j]
                kept[leaf * LEAF + slot, j] = who[slot, j]
