"""The first sweep: a point is core once enough neighbours have turned up, and it stops there."""

from typing import NamedTuple

import numpy as np

from lib.fast.kdtree import LEAF, KDTree
from lib.fast.lanes import count_slots, load, pop, store
from lib.fast.runtime import inline
from lib.fast.sweeps import RangeQuery


class Counting(NamedTuple):
    askers: np.ndarray  # the points that are not core yet
    targets: np.ndarray  # all the points
    enough: float
    weight: np.ndarray  # by position; empty when all are 1
    mass: np.ndarray  # by node: the weight inside
    total: np.ndarray  # by position: the weight of the neighbours found

    @inline
    def look(self, tree: KDTree, a: int, node: int, least: float, all_near: bool) -> int:
        """A node that lies wholly within reach is counted without being opened."""
        if not all_near:
            return self.askers[a]
        total = load(self.total, a * LEAF) + self.mass[node]
        store(self.total, a * LEAF, total)
        self.askers[a] &= total < self.enough
        return 0

    @inline
    def meet(self, query: RangeQuery, p: int, b: int, found: int) -> None:
        """Add the neighbours to p's total, and end its search if it has enough."""
        if len(self.weight) == 0:
            self.total[p] += count_slots(found)
        else:
            while found:
                j, found = pop(found)
                self.total[p] += self.weight[b * LEAF + j]
        self.askers[p // LEAF] &= ~(int(self.total[p] >= self.enough) << p % LEAF)
