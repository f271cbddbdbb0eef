"""In many dimensions a sweep is dear, so one sweep lists the neighbours for the other three."""

from typing import NamedTuple

import numpy as np

from lib.fast.kdtree import LEAF, KDTree
from lib.fast.lanes import pop
from lib.fast.runtime import inline
from lib.fast.sweeps import RangeQuery


class Listing(NamedTuple):
    askers: np.ndarray  # all the points
    targets: np.ndarray  # the same
    pairs: np.ndarray  # (room, 2) positions p >= q
    used: np.ndarray  # (1,) how much of that room

    @inline
    def look(self, tree: KDTree, a: int, node: int, least: float, all_near: bool) -> int:
        """Skip later leaves, which will find leaf a themselves, and give up if the list is full."""
        return self.askers[a] if tree.first[node] <= a and self.used[0] < len(self.pairs) else 0

    @inline
    def meet(self, query: RangeQuery, p: int, b: int, found: int) -> None:
        while found and self.used[0] < len(self.pairs):
            j, found = pop(found)
            self.pairs[self.used[0], 0], self.pairs[self.used[0], 1] = p, b * LEAF + j
            self.used[0] += b * LEAF + j <= p
