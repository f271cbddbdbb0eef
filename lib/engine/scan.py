"""DBSCAN's three steps on pairs of neighbours, a block of them at a time, in O(n) memory."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from lib.data.checks import widened, within
from lib.data.spaces.space import ALL, Pairs, Space
from lib.hierarchy.nodes import tops

KEPT = 64  # neighbours a row, on average: up to here, no pair is measured again


@dataclass
class Scan:
    """`lib.fast.dbscan.Search` takes the same steps on a k-d tree."""

    n: int
    neighbours: Callable[[np.ndarray, np.ndarray], Iterable[Pairs]]  # between two masks of rows

    @classmethod
    def of(cls, space: Space, eps: float) -> "Scan":
        def neighbours(askers: np.ndarray, targets: np.ndarray) -> Iterator[Pairs]:
            columns = np.flatnonzero(targets)
            for rows, D in space.blocks(np.flatnonzero(askers), ALL if targets.all() else columns):
                i, j = np.divmod(np.flatnonzero(within(D, eps)), len(columns) or 1)
                yield rows[i], columns[j], D[i, j]

        pairs = space.pairs()
        return cls.of_pairs(len(space), pairs, eps) if pairs else cls(len(space), neighbours)

    @classmethod
    def of_pairs(cls, n: int, pairs: Pairs, eps: float) -> "Scan":
        near = np.flatnonzero(within(pairs[2], eps))
        return cls(n, partial(_among, *(part[near] for part in pairs)))

    @classmethod
    def of_half(cls, n: int, pairs: Pairs, eps: float) -> "Scan":
        """From pairs of different rows that are listed once. Any beyond eps are dropped."""
        (p, q, apart), every = pairs, np.arange(n, dtype=pairs[0].dtype)
        parts = (p, q, every), (q, p, every), (apart, apart, np.zeros(n))
        first, second, distances = map(np.concatenate, parts)
        return cls.of_pairs(n, (first, second, distances), eps)

    def cores(self, enough: float, weights: np.ndarray | None = None) -> np.ndarray:
        """Which rows have neighbours, themselves included, that weigh at least `enough`."""
        every, mass = np.ones(self.n, bool), np.zeros(self.n)
        kept, room = [], KEPT * self.n
        for p, q, d in self.neighbours(every, every):
            mass += np.bincount(p, None if weights is None else weights[q], self.n)
            if (room := room - len(p)) >= 0:
                kept.append((p, q, d))
        if room >= 0 and len(kept) > 1:
            self.neighbours = partial(_among, *map(np.concatenate, zip(*kept)))
        return mass >= enough

    def leaders(self, core: np.ndarray) -> np.ndarray:
        """For each core row, the lowest core row that is linked to it; for the others, -1."""
        leaders = np.arange(self.n)
        for p, q, _ in self.neighbours(core, core):
            leaders = joined(leaders, p, q)
        return np.where(core, leaders, -1)

    def attach(self, labels: np.ndarray, border: str) -> np.ndarray:
        """Give each row labelled -1 the lowest label in reach, or the lowest of the nearest."""
        no_offer = np.iinfo(int).max
        best = np.full(self.n, no_offer)
        for p, q, d in self.neighbours(labels < 0, labels >= 0):
            nearest = np.full(self.n, np.inf)
            if border == "nearest":
                np.minimum.at(nearest, p, d)
            offered = d <= widened(nearest[p])
            np.minimum.at(best, p[offered], labels[q[offered]])
        return np.where(best == no_offer, labels, best)


def _among(
    p: np.ndarray, q: np.ndarray, d: np.ndarray, askers: np.ndarray, targets: np.ndarray
) -> Iterator[Pairs]:
    asked = slice(None) if askers.all() and targets.all() else askers.take(p) & targets.take(q)
    yield p[asked], q[asked], d[asked]


def joined(leaders: np.ndarray, p: np.ndarray, q: np.ndarray) -> np.ndarray:
    """Union-find on whole arrays: the leaders once each p[i] is in the set of q[i]."""
    while (apart := leaders[p] != leaders[q]).any():
        p, q, leaders = leaders[p[apart]], leaders[q[apart]], leaders.copy()
        np.minimum.at(leaders, np.maximum(p, q), np.minimum(p, q))
        leaders = tops(leaders)
    return leaders
