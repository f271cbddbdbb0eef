"""The walk that DBSCAN's sweeps share, in which the points of a leaf search the tree together.

What a sweep is for is up to its *stage*, a named tuple with two arrays and two methods:

- ``askers`` holds the slots of each leaf that search, and ``targets`` those that they search for.
- ``look(tree, a, node, least, all_near)`` gives the askers of leaf a that must open a node. None
  of its points is nearer than ``least``, and ``all_near`` says that every one is within reach.
- ``meet(query, p, b, found)`` is told of targets in leaf b that are neighbours of position p.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from lib.fast.kdtree import LEAF, MAX_DEPTH, KDTree, is_leaf, near_and_far
from lib.fast.lanes import pop
from lib.fast.lengths import box_to_box, leaf_to_box, point_to_leaf
from lib.fast.runtime import kernel


class RangeQuery(NamedTuple):
    tree: KDTree
    norm: int
    limit: float  # the greatest length between neighbours


@cache
def walker(kind: Any) -> Callable:
    """The kernel that takes one kind of stage through the tree."""
    look, meet = kind.look, kind.meet

    @kernel
    def walk(start: int, stop: int, query: RangeQuery, stage: Any) -> None:
        """From each of some leaves, go down into the nodes within reach, home first."""
        (tree, norm, limit), askers, targets = query, stage.askers, stage.targets
        first, leaf_node, stack = tree.first, tree.leaf_node, np.empty(MAX_DEPTH, np.int64)
        for a in range(start, stop):
            stack[0], depth = 0, 1
            while depth and askers[a]:
                node, depth = stack[depth - 1], depth - 1
                least, greatest = box_to_box(tree, norm, leaf_node[a], node)
                b, all_near = first[node], greatest <= limit
                asking = look(stage, tree, a, node, least, all_near) if least <= limit else 0
                if not asking:
                    continue
                if not is_leaf(tree, node):
                    stack[depth + 1], stack[depth] = near_and_far(tree, node, a)
                    depth += 2
                    continue
                if not all_near:
                    asking &= leaf_to_box(tree, norm, a, node) <= limit
                while asking:
                    slot, asking = pop(asking)
                    p, found = a * LEAF + slot, targets[b]
                    if not all_near:
                        found &= point_to_leaf(tree, norm, p, b) <= limit
                    meet(stage, query, p, b, found)

    return walk


@cache
def replayer(kind: Any) -> Callable:
    """The kernel that takes one kind of stage through a list of pairs, with no search."""
    meet = kind.meet

    @kernel
    def replay(pairs: np.ndarray, query: RangeQuery, stage: Any) -> None:
        """Let each point of a listed pair meet the other."""
        askers, targets = stage.askers, stage.targets
        for at in range(len(pairs)):
            for side in range(1 + (pairs[at, 0] != pairs[at, 1])):
                p, q = np.int64(pairs[at, side]), np.int64(pairs[at, 1 - side])
                asks = askers[p // LEAF] >> p % LEAF & 1
                meet(stage, query, p, q // LEAF, targets[q // LEAF] & asks << q % LEAF)

    return replay
