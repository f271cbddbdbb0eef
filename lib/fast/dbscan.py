"""Exact DBSCAN in three sweeps over a k-d tree: `counting`, `linking` and `attaching`.

None of them keeps a neighbourhood. In many dimensions `listing` goes first, and keeps the pairs
that it finds if they fit in O(n) memory.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from lib.fast import kdtree
from lib.fast.attaching import NO_LABEL, Attaching
from lib.fast.counting import Counting
from lib.fast.kdtree import LEAF, over_nodes
from lib.fast.lanes import as_slots
from lib.fast.lengths import EUCLIDEAN, NORMS
from lib.fast.linking import Linking
from lib.fast.listing import Listing
from lib.fast.runtime import in_chunks
from lib.fast.sweeps import RangeQuery, replayer, walker
from lib.fast.unionfind import flatten

LIST_FROM = 5  # columns at which one sweep that lists the pairs beats three that do not


class Search:
    """The three steps of DBSCAN on one set of points. Arrays go in and come out in row order.

    Points are neighbours up to ``radius`` itself. Memory is O(n d) however many neighbours
    there are; time is near O(n log n) in few dimensions and O(n^2 d) at worst.
    """

    def __init__(
        self, points: np.ndarray, radius: float, metric: str = "euclidean", ties: Callable = np.copy
    ) -> None:
        (self.n, self.d), self.tree, self.ties = points.shape, kdtree.build(points), ties
        norm, radius = NORMS[metric], min(float(radius), 1e150)  # short of the padding's infinity
        self._power = 2 if norm == EUCLIDEAN else 1
        self._query = RangeQuery(self.tree, norm, radius**self._power)
        self._real = self._has_neighbours = self._by_position(np.ones(self.n, bool))
        self._pairs: list[np.ndarray] | None = None

    def cores(self, enough: float, weights: np.ndarray | None = None) -> np.ndarray:
        """Which rows have neighbours, themselves included, that weigh at least ``enough``."""
        self._pairs = self._list_pairs() if self.d >= LIST_FROM else None
        weight = np.empty(0) if weights is None else self._by_position(weights.astype(float))
        mass = over_nodes(self.tree, np.add, self._real if weights is None else weight) * 1.0
        slots, total = as_slots(self._real), np.zeros(len(self._real))
        self._sweep(Counting(slots.copy(), slots, float(enough), weight, mass, total))
        if weights is None and enough > 1:
            self._has_neighbours = total > 1
        return self._by_row(total >= enough)

    def leaders(self, core: np.ndarray) -> np.ndarray:
        """For each core row, the lowest core row that is linked to it; for the others, -1."""
        core = self._by_position(core)
        slots, has_core = as_slots(core), over_nodes(self.tree, np.logical_or, core)
        parent, delegate = np.arange(len(core)), np.full(len(has_core), -1)
        self._sweep(Linking(slots, slots, has_core, parent, delegate))
        flatten(parent)
        lowest_row = np.full(len(core), self.n)
        np.minimum.at(lowest_row, parent[: self.n], self.tree.order)
        return self._by_row(np.where(core, lowest_row[parent], -1))

    def attach(self, labels: np.ndarray, border: str = "first") -> np.ndarray:
        """Give each row labelled -1 the lowest label in reach.

        With the nearest rule, its reach ends at ``ties(distance to its nearest labelled row)``.
        """
        if labels.min() >= 0:
            return labels
        label = self._by_position(np.where(labels < 0, NO_LABEL, labels), NO_LABEL)
        asks, targets = (label == NO_LABEL) & self._has_neighbours, as_slots(label < NO_LABEL)
        lowest, reach = over_nodes(self.tree, np.minimum, label), np.full(len(label), np.inf)
        if border == "nearest":
            self._sweep(Attaching(as_slots(asks), targets, lowest, reach, label, measuring=True))
            asks = reach < np.inf
            tied = self.ties(reach[asks] ** (1 / self._power)) ** self._power
            reach[asks] = np.maximum(reach[asks], tied)
        self._sweep(Attaching(as_slots(asks), targets, lowest, reach, label, measuring=False))
        return self._by_row(np.where(label < NO_LABEL, label, -1))

    def _list_pairs(self) -> list[np.ndarray] | None:
        """Every pair of neighbours, or None as soon as they outgrow a room of O(n) entries."""
        slots, room = as_slots(self._real), min(16 * self.d * self.n, max(2**23, 32 * self.n))
        taken: list[int] = []  # by each chunk; threads can append to a list with no lock

        def collect(start: int, stop: int) -> np.ndarray:
            pairs = np.empty((np.clip(room - sum(taken), 0, 2**22), 2), np.int32)
            listing = Listing(slots, slots, pairs, used := np.zeros(1, np.int64))
            walker(Listing)(start, stop, self._query, listing)
            taken.append(used[0] if used[0] < len(pairs) else room)
            return pairs[: used[0] if sum(taken) < room else 0].copy()

        lists = self._over_leaves(collect, "Listing neighbours")
        return lists if sum(taken) < room else None

    def _sweep(self, stage: Any) -> None:
        kind: Any = type(stage)
        if self._pairs is None:
            self._over_leaves(walker(kind), kind.__name__, self._query, stage)
        for pairs in self._pairs or []:
            replayer(kind)(pairs, self._query, stage)

    def _over_leaves(self, work: Callable, label: str, *args: Any) -> list:
        size = 256 if self.d <= 3 else 32 if self.d <= 32 else 8
        return in_chunks(work, len(self.tree.columns), size, *args, label=label)

    def _by_position(self, by_row: np.ndarray, padding: int = 0) -> np.ndarray:
        return np.append(by_row[self.tree.order], np.full(-self.n % LEAF, padding, by_row.dtype))

    def _by_row(self, by_position: np.ndarray) -> np.ndarray:
        by_row = np.empty(self.n, by_position.dtype)
        by_row[self.tree.order] = by_position[: self.n]
        return by_row
