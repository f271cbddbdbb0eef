"""Linkage on a square matrix, which each merge updates by its Lance-Williams rule."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from lib.data.matrices import mirror
from lib.data.memory import NO_MATRIX, require_memory
from lib.fast import merging
from lib.fast.merging import Merges, no_merges, one_at_a_time, record, smallest
from lib.fast.runtime import in_chunks, inline
from lib.hierarchy.rules import RULES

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
        b = max(smallest(row, np.inf), 0)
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
    matrix = Matrix(no_merges(size), method, D)
    one_at_a_time(matrix, len(D) - 1, bar, by_chain=method < merging.CENTROID)
    return matrix.log
