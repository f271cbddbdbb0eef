"""The third sweep: each remaining point takes the lowest label of a core point within reach.

If the nearest core point is to decide, an earlier sweep measures how far away that is.
"""

from typing import NamedTuple

import numpy as np

from lib.fast.kdtree import LEAF, KDTree
from lib.fast.lanes import load, pop
from lib.fast.lengths import point_to_point
from lib.fast.runtime import inline
from lib.fast.sweeps import RangeQuery

NO_LABEL = 2**62  # above every cluster's


class Attaching(NamedTuple):
    askers: np.ndarray  # the points with no label
    targets: np.ndarray  # the core points
    lowest: np.ndarray  # by node: the lowest label of a core point inside
    reach: np.ndarray  # by position: no core point beyond this length counts
    label: np.ndarray  # by position
    measuring: bool  # shorten the reach to the nearest core point, and leave the label alone

    @inline
    def look(self, tree: KDTree, a: int, node: int, least: float, all_near: bool) -> int:
        """Open a node for the points that might find a lower label within their reach."""
        within, higher = (
            least <= load(self.reach, a * LEAF),
            self.lowest[node] < load(self.label, a * LEAF),
        )
        return within & higher & self.askers[a]

    @inline
    def meet(self, query: RangeQuery, p: int, b: int, found: int) -> None:
        while found:
            j, found = pop(found)
            q = b * LEAF + j
            if self.label[q] < self.label[p]:
                length = point_to_point(query.tree, query.norm, p, q)
                if self.measuring:
                    self.reach[p] = min(self.reach[p], length)
                elif length <= self.reach[p]:
                    self.label[p] = self.label[q]
