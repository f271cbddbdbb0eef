"""The second sweep: core points that are neighbours go into one group of the union-find.

Points that are in one group already need not be compared. Groups only grow, so what has once
been seen to be joined stays joined, whatever the other threads do.
"""

from typing import NamedTuple

import numpy as np

from lib.fast.kdtree import LEAF, KDTree, children, is_leaf
from lib.fast.lanes import pop
from lib.fast.runtime import inline
from lib.fast.sweeps import RangeQuery
from lib.fast.unionfind import find, union


class Linking(NamedTuple):
    askers: np.ndarray  # the core points
    targets: np.ndarray  # the same
    has_core: np.ndarray  # by node
    parent: np.ndarray  # by position: the union-find
    delegate: np.ndarray  # by node: a core point that is joined to all the others inside, or -1

    @inline
    def look(self, tree: KDTree, a: int, node: int, least: float, all_near: bool) -> int:
        """Skip later leaves, which will find leaf a themselves, and points of our own group."""
        if tree.first[node] > a or not self.has_core[node]:
            return 0
        if self.delegate[node] < 0 and tree.last[node] <= a:
            _seek_delegate(self, tree, node)
        p = self.delegate[node]
        return self.askers[a] if p < 0 else _apart_from(self, a, p)

    @inline
    def meet(self, query: RangeQuery, p: int, b: int, found: int) -> None:
        """Join p to its neighbours."""
        while found:
            j, found = pop(found)
            if self.parent[p] != self.parent[b * LEAF + j]:
                union(self.parent, p, b * LEAF + j)


@inline
def _apart_from(linking: Linking, leaf: int, p: int) -> int:
    """The core slots of a leaf that are not in the group of position p."""
    left, apart, root = linking.targets[leaf], 0, find(linking.parent, p)
    while left:
        j, left = pop(left)
        above = linking.parent[leaf * LEAF + j]
        apart |= int(above != root and find(linking.parent, above) != root) << j
    return apart


@inline
def _seek_delegate(linking: Linking, tree: KDTree, node: int) -> None:
    """Give a node a delegate, if all its core points are seen to be in one group."""
    if is_leaf(tree, node):
        p = tree.first[node] * LEAF + pop(linking.targets[tree.first[node]])[0]
        joined = not _apart_from(linking, tree.first[node], p)
    else:
        left, right = children(tree, node)
        p = linking.delegate[left if linking.has_core[left] else right]
        q = linking.delegate[right if linking.has_core[right] else left]
        joined = min(p, q) >= 0 and find(linking.parent, p) == find(linking.parent, q)
    if joined:
        linking.delegate[node] = p
