"""Rows that are mostly zeros, such as counts of words. They are never filled in."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from lib.data import arrays
from lib.data.spaces.points import (
    FLAT_METRICS,
    blur_of,
    chord_to_cosine,
    require_directions,
)
from lib.data.spaces.space import ALL, Metric, Space

SPARSE_METRICS = (*FLAT_METRICS, "cosine", "hamming", "jaccard")
BY_PRODUCT = ("euclidean", "cosine", "jaccard")
CANCELLED = 1e-4  # a difference below this share of its terms has lost too many digits
LONG_ROW = 24  # stored values; with more, SciPy's product beats gathering a row's columns

# A metric that sums over columns is the sum of two rows' sizes, less their overlaps in the columns
# that both hold. These are the overlaps of two values, neither of which is zero.
OVERLAPS: dict[Metric, Callable] = {
    "cityblock": lambda a, b: 2 * np.minimum(abs(a), abs(b)) * ((a > 0) == (b > 0)),
    "hamming": lambda a, b: 1.0 + (a == b),
    **dict.fromkeys(BY_PRODUCT, lambda a, b: 2 * a * b),
}


def is_mostly_zeros(X: Any) -> bool:
    """Whether X is sparse, and would be the worse for filling in."""
    is_wide = arrays.is_sparse(X) and X.ndim == 2 and X.shape[1] > 32
    return is_wide and 4 * X.nnz < X.shape[0] * X.shape[1]


class SparseRows(Space):
    """SciPy's compressed rows: of unit length for the cosine, and of ones for Jaccard's metric."""

    @classmethod
    def checked(cls, X: Any, metric: str) -> "SparseRows":
        from scipy.sparse import csr_array

        X = X if arrays.is_sparse(X) else np.atleast_2d(arrays.numeric_array(X))
        if X.dtype.kind not in "biuf":
            raise ValueError(f"X is a sparse array of {X.dtype}; give real numbers.")
        rows = csr_array(X, dtype=float, copy=True)
        rows.sum_duplicates()
        rows.eliminate_zeros()
        peaks = abs(rows).max(axis=1).toarray().ravel()
        _, largest = arrays.finite_floats(peaks, None)
        stored = np.diff(rows.indptr)
        if metric == "cosine":
            require_directions(peaks, metric)
            rows.data /= np.repeat(peaks, stored)
            rows.data /= np.repeat(np.sqrt(rows.power(2).sum(axis=1)), stored)
        if metric == "jaccard":
            rows.data[:] = 1
        counts = metric in ("hamming", "jaccard")
        blur = 0 if counts else blur_of(metric, arrays.precision(X), largest, 2 * stored.max())
        return cls(rows, metric, blur=blur)

    def between(self, rows: Any, columns: Any = ALL) -> np.ndarray:
        i, j = self._every[rows], self._every[columns]
        if self.metric not in OVERLAPS:
            first, second = np.repeat(i, len(j)), np.tile(j, len(i))
            return self._by_differences(first, second).reshape(len(i), len(j))
        D, sizes = np.empty((len(i), len(j))), self._sizes[columns]
        by_product = self.metric in BY_PRODUCT and self.given.nnz > LONG_ROW * len(self)
        all_overlaps = (
            (2 * self.given[i] @ self._transposed).toarray()
            if by_product
            else map(self._overlaps, i.tolist())
        )
        for row, overlaps, out in zip(i.tolist(), all_overlaps, D):
            out[:] = self._from(row, j, self._sizes[row] + sizes, overlaps[columns])
        return D

    def joined(self, X: Any) -> "SparseRows":
        from scipy.sparse import vstack

        new = SparseRows.checked(X, str(self.metric))
        return self._followed_by(new.given, vstack, blur=max(self.blur, new.blur))

    def keys(self) -> np.ndarray:
        return self._kinds[:, np.newaxis]

    def measurements(self) -> Iterator[np.ndarray]:
        columns = _runs(self._transposed) if self.metric in FLAT_METRICS else []
        for _, values in columns:  # more zeros than the other values together would tell no more
            yield np.append(values, np.zeros(min(len(self) - len(values), len(values) + 1)))

    def _overlaps(self, row: int) -> np.ndarray:
        """The row's overlap with every row. Only the values in its own columns are visited."""
        own, T = slice(*self.given.indptr[row : row + 2]), self._transposed
        if not len(held := self.given.indices[own]):
            return np.zeros(len(self))
        first, last = T.indptr.take(held), T.indptr[1:].take(held)
        runs = [*map(slice, first.tolist(), last.tolist())]
        ours = self.given.data[own].repeat(last - first)
        overlaps = OVERLAPS[self.metric](ours, np.concatenate([T.data[run] for run in runs]))
        return np.bincount(np.concatenate([T.indices[run] for run in runs]), overlaps, len(self))

    def _from(self, row: int, to: np.ndarray, both: np.ndarray, overlaps: np.ndarray) -> np.ndarray:
        """The distances from one row to others, given their summed sizes and their overlaps."""
        if self.metric == "jaccard":
            return jaccard(overlaps / 2, both)
        D = both - overlaps
        if self.metric == "hamming":
            return D / self.given.shape[1]
        (near,) = (CANCELLED * both > D).nonzero()
        D[near] = 0
        if self.metric != "cityblock":
            np.sqrt(D, out=D)
        if len(apart := near[self._kinds[to[near]] != self._kinds[row]]):
            D[apart] = self._by_differences(np.full(len(apart), row), to[apart])
        return chord_to_cosine(D) if self.metric == "cosine" else D

    def _by_differences(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """The distance of each pair, from the difference between its rows."""
        found, step = np.empty(len(first)), 1 + 2**20 * len(self) // (self.given.nnz + len(self))
        for start in range(0, len(first), step):
            part = slice(start, start + step)
            gaps = abs(self.given[first[part]] - self.given[second[part]])
            if self.metric == "chebyshev":
                found[part] = gaps.max(axis=1).toarray().ravel()
            elif self.metric == "cityblock":
                found[part] = gaps.sum(axis=1)
            else:
                found[part] = np.sqrt(gaps.power(2) @ np.ones(gaps.shape[1]))  # summed in order
        return found

    @cached_property
    def _every(self) -> np.ndarray:
        return np.arange(len(self))

    @cached_property
    def _transposed(self) -> Any:
        return self.given.T.tocsr()

    @cached_property
    def _sizes(self) -> np.ndarray:
        """Half of each row's overlap with itself."""
        halves = self.given.copy()
        halves.data = OVERLAPS[self.metric](halves.data, halves.data) / 2
        return halves.sum(axis=1)

    @cached_property
    def _kinds(self) -> np.ndarray:
        """A number for each row, which only its copies share."""
        seen: dict[bytes, int] = {}
        rows = (places.tobytes() + values.tobytes() for places, values in _runs(self.given))
        return np.array([seen.setdefault(row, len(seen)) for row in rows])


def jaccard(shared: np.ndarray, both: np.ndarray) -> np.ndarray:
    """From the features that two rows share, and the sum of their counts. Empty rows are alike."""
    either = both - shared
    return (either - shared) / np.maximum(either, 1)


def _runs(rows: Any) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each row's stored places and values."""
    for start, stop in zip(rows.indptr.tolist(), rows.indptr[1:].tolist()):
        yield rows.indices[start:stop], rows.data[start:stop]
