"""Linkage on a square matrix, which each merge updates by its Lance-Williams rule."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from lib.data.matrices import mirror
from lib.data.memory import NO_MATRIX, require_memory
from lib.fast import merging
from lib.fast.lanes import prefetch, smallest
from lib.fast.merging import Merges, no_merges, one_at_a_time, record
from lib.fast.runtime import in_chunks, inline, kernel
from lib.hierarchy.rules import RULES

FEW = 600  # so few clusters stay in the cache, and are not worth a round
STALL = 0.08  # nor is a round in which a smaller share of them merge

_average, _complete, _weighted, _ward, _centroid, _median = (
    inline(RULES[name]) for name in merging.METHODS
)


@inline
def _rule(method: int, *old: float) -> float:
    if method == merging.AVERAGE:
        return _average(*old)
    if method == merging.COMPLETE:
        return _complete(*old)
    if method == merging.WEIGHTED:
        return _weighted(*old)
    if method == merging.WARD:
        return _ward(*old)
    return _centroid(*old) if method == merging.CENTROID else _median(*old)


class Matrix(NamedTuple):
    log: Merges
    method: int
    D: np.ndarray  # infinity on the diagonal

    @inline
    def nearest(self, a: int) -> tuple[int, float, int]:
        row, size = self.D[a], self.log.size
        for c in range(len(row)):  # striking out a column would cost a cache miss for each entry
            row[c] = row[c] if size[c] else np.inf
        b = smallest(row)
        return b, row[b], len(row)

    @inline
    def merge(self, a: int, b: int, height: float) -> None:
        A, B, size = self.D[a], self.D[b], self.log.size
        n_A, n_B = size[a], size[b]
        for c in range(len(A)):
            A[c] = _rule(self.method, A[c], B[c], height, n_A, n_B, size[c])
        record(self.log, a, b, height)
        for c in range(len(A)):
            if size[c]:
                self.D[c, a] = A[c]


def require_matrix(n: int) -> None:
    require_memory(8 * n * n, f"The matrix of distances between {n:,} clusters", NO_MATRIX)


def symmetric(n: int, fill: Callable[[int, int, np.ndarray], None], strip: int) -> np.ndarray:
    """A matrix whose upper half ``fill(start, stop, D)`` writes, a strip of rows at a time."""
    require_matrix(n)
    D = np.zeros((n, n))
    in_chunks(fill, n, strip, D, label="Distances")
    in_chunks(mirror, n, 64, D)
    return D


def merge_all(D: np.ndarray, size: np.ndarray, method: int, bar: tqdm) -> Merges:
    """Merge clusters of the given sizes down to one. Overwrites both arrays."""
    np.fill_diagonal(D, np.inf)
    n, log = len(D), no_merges(size)
    live = _rounds(D, log, method, bar) if method < merging.WARD and n > FEW else np.arange(n)
    m = len(live)
    rest = D.reshape(-1)[: m * m].reshape(m, m)
    for at in range(m if m < n else 0):
        rest[at] = D[live[at], :m]
    matrix = Matrix(no_merges(size[live]), method, rest)
    one_at_a_time(matrix, m - 1, bar, by_chain=method < merging.CENTROID)
    log.pairs[n - m :], log.heights[n - m :] = live[matrix.log.pairs], matrix.log.heights
    return log


def _rounds(D: np.ndarray, log: Merges, method: int, bar: tqdm) -> np.ndarray:
    """Merge all reciprocal pairs at once while they are many, and return the clusters left.

    One merge at a time writes down a column, which misses the cache at every entry. A round goes
    along the rows. Each cluster keeps its row of D, but the columns close up.
    """
    n, live = len(D), np.arange(len(D))
    nearest = np.concatenate(in_chunks(lambda start, stop: D[start:stop].argmin(axis=1), n, 256))
    while (m := len(live)) > FEW:
        every = np.arange(m)
        mate = np.where(nearest[nearest] == every, nearest, every)
        staying, lower = np.flatnonzero(mate >= every), np.flatnonzero(mate > every)
        if 2 * len(lower) < STALL * m:
            break
        a, b, made = live[lower], live[mate[lower]], slice(n - m, n - len(staying))
        log.pairs[made], log.heights[made] = np.c_[a, b], D[a, mate[lower]]
        columns = staying, lower, mate[lower]
        plan = Round(a, b, log.size[a], log.size[b], *(c.astype(np.uint32) for c in columns))
        live, nearest = live[staying], np.empty(len(staying), int)
        in_chunks(_close_up, len(live), 2**19 // m + 1, D, m, method, plan, live, nearest)
        log.size[a] += log.size[b]
        bar.update(len(a))
    return live


class Round(NamedTuple):
    """The merges of one round: each b joins its a."""

    a: np.ndarray
    b: np.ndarray
    n_A: np.ndarray
    n_B: np.ndarray
    staying: np.ndarray  # for each new column, the old one
    column_a: np.ndarray  # these are old columns too
    column_b: np.ndarray


@kernel
def _close_up(
    start: int,
    stop: int,
    D: np.ndarray,
    width: int,
    method: int,
    plan: Round,
    live: np.ndarray,
    nearest: np.ndarray,
) -> None:
    """Bring some rows through a round, and find the nearest in each."""
    (a, b, n_A, n_B, staying, column_a, column_b), old, i = plan, np.empty(width), 0
    for at in range(start, stop):
        row = D[live[at]]
        while i < len(a) - 1 and a[i] < live[at]:
            i += 1
        if a[i] == live[at]:
            other, ours, theirs = D[b[i]], n_A[i], n_B[i]
            for c in range(width):
                old[c] = _rule(method, row[c], other[c], 0.0, ours, theirs, 0.0)
        else:
            for c in range(width):  # in order, so that the jumps below stay in the cache
                old[c] = row[c]
        coming = live[min(at + 1, stop - 1)] * len(D)
        for j in range(len(a)):
            prefetch(D, coming + min(8 * j, width))  # memory can work while this loop does
            c = column_a[j]
            old[c] = _rule(method, old[c], old[column_b[j]], 0.0, n_A[j], n_B[j], 0.0)
        for c in range(len(staying)):
            row[c] = old[staying[c]]
        nearest[at] = smallest(row[: len(staying)])
