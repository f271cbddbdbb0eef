"""Checked points with a metric: the one place where distances are defined."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from lib.data import arrays, globe, matrices
from lib.data.globe import EARTH_RADIUS_KM as EARTH_RADIUS_KM
from lib.data.memory import NO_MATRIX, require_memory
from lib.lazy import optional

# Unit vectors this close differ only by rounding, which HDBSCAN would take for structure.
SAME_DIRECTION = 1e-13
FLAT_METRICS = ("euclidean", "cityblock", "chebyshev")
SPHERE_METRICS = ("cosine", "correlation", "great_circle_km")
METRICS = (*FLAT_METRICS, *SPHERE_METRICS, "precomputed")

Metric = str | Callable[[np.ndarray, np.ndarray], float]


@dataclass(frozen=True, eq=False)
class Space:
    """Rows that have passed every input check, and the distances between them.

    >>> Space.of([[0, 0], [3, 4], [6, 8]], None).between([0]).tolist()
    [[0.0, 5.0, 10.0]]
    """

    given: np.ndarray  # read-only: points, or square or condensed distances
    metric: Metric
    names: list[str] | None = None
    blur: float = 0.0  # how far storing the numbers in binary may have moved a distance

    @classmethod
    def of(cls, X: Any, metric: Metric | None, flat_is_line: bool = False) -> "Space":
        """Check X and the metric. With `flat_is_line`, a flat list is points on a line."""
        chosen = _known_metric(metric)
        array, names = arrays.numeric_array(X), arrays.row_names(X)
        if chosen == "precomputed":
            return cls._of_distances(array, names if array.ndim == 2 else None)
        if array.ndim == 1 and (not flat_is_line or chosen in SPHERE_METRICS):
            column = "" if chosen in SPHERE_METRICS else ", as in np.reshape(X, (-1, 1))"
            raise ValueError(
                f"X is a flat list. Reshape your data to a row for each point{column}, or, "
                "if these are condensed distances, name the metric: metric='precomputed'."
            )
        if chosen == "great_circle_km":
            array = globe.latitude_first(array, getattr(X, "columns", None))
        if chosen in FLAT_METRICS and array.dtype.kind in "iu" and _beyond_floats(array):
            array = (array - array.min(axis=0)).astype(np.uint64)  # moves no distance
        values, largest = arrays.finite_floats(array, names)
        _refuse_distances(values, array.dtype, metric)
        points = values.reshape(len(values), -1)
        blur = _blur(
            chosen, arrays.precision(X if hasattr(X, "iloc") else array), largest, points.shape[1]
        )
        space = cls(points, chosen, names, blur)
        space.euclidean()  # refuses rows that have no place on the sphere
        return space

    @classmethod
    def _of_distances(cls, array: np.ndarray, names: list[str] | None) -> "Space":
        D, largest = arrays.finite_floats(array, names, "Row" if array.ndim == 2 else "Entry")
        if fault := matrices.distance_fault(D, array.dtype):
            raise ValueError(
                f"X is not a distance matrix: {fault}. With metric='precomputed' give symmetric, "
                "non-negative distances with a zero diagonal; for points, name another metric."
            )
        if D.min() < 0 or (D.ndim == 2 and (D.diagonal().any() or not np.array_equal(D, D.T))):
            require_memory(D.nbytes, "Evening out the rounding in this matrix", NO_MATRIX)
            D = np.concatenate([D[i, i + 1 :] for i in range(len(D))] if D.ndim == 2 else [D])
            np.maximum(D, 0, out=D)
        return cls(D, "precomputed", names, arrays.precision(array) * largest)

    def __len__(self) -> int:
        if self.given.ndim == 2:
            return len(self.given)
        return matrices.condensed_rows(len(self.given)) or 1

    def between(self, rows: Any, columns: Any = slice(None)) -> np.ndarray:
        """A new block of distances; `rows` and `columns` are slices or lists of row numbers."""
        if self.metric in FLAT_METRICS:
            return _all_pairs(self.given[rows], self.given[columns], str(self.metric))
        if embedding := self.euclidean():
            points, _, from_euclidean = embedding
            return from_euclidean(_all_pairs(points[rows], points[columns], "euclidean"))
        n = len(self)
        i, j = np.ix_(np.arange(n)[rows], np.arange(n)[columns])
        if self.metric == "precomputed" and self.given.ndim == 2:
            return self.given[i, j]
        if self.metric == "precomputed":
            return matrices.looked_up(self.given, i, j)
        low, high = np.minimum(i, j), np.maximum(i, j)
        return np.vectorize(self._call_metric, otypes=[float])(low, high)

    def matrix(self) -> np.ndarray:
        """A new n x n matrix of all the distances, which the caller may overwrite."""
        n = len(self)
        require_memory(8 * n * n, f"The distance matrix of {n:,} rows", NO_MATRIX)
        D = np.zeros((n, n))
        for start in range(0, n, 64):
            self.fill_upper(start, min(start + 64, n), D)
            matrices.mirror(start, start + 64, D)
        return D

    def fill_upper(self, start: int, stop: int, D: np.ndarray) -> None:
        """Write into D the distances from some rows to the rows after them."""
        if self.metric != "precomputed":
            D[start:stop, start:] = self.between(slice(start, stop), slice(start, None))
        elif self.given.ndim == 2:
            D[start:stop, start:] = self.given[start:stop, start:]
        else:
            for i in range(start, stop):
                D[i, i + 1 :] = matrices.later(self.given, len(D), i)

    def euclidean(self) -> tuple[np.ndarray, Callable, Callable] | None:
        """Points whose Euclidean distances rank as ours do, and the maps to and from those."""
        if self.metric == "euclidean":
            return self.given, _unchanged, _unchanged
        if self.metric == "great_circle_km":
            return self._unit_vectors, globe.arc_to_chord, globe.chord_to_arc
        if self.metric in SPHERE_METRICS:
            return self._unit_vectors, _cosine_to_chord, _chord_to_cosine
        return None

    def require_euclidean(self, what: str) -> None:
        """Refuse distances that are not Euclidean. A matrix is judged by 128 of its rows."""
        if self.metric == "precomputed":
            sample = np.random.default_rng(0).permutation(len(self))[:128]
            if not matrices.clearly_not_euclidean(self.between(sample, sample)):
                return
        if self.metric != "euclidean":
            name = getattr(self.metric, "__name__", self.metric)
            raise ValueError(
                f"{what} needs Euclidean distances, and these ({name}) are not. "
                "Pass points with metric='euclidean', or use average, complete or single linkage."
            )

    def _call_metric(self, i: int, j: int) -> float:
        assert callable(self.metric)
        distance = 0.0 if i == j else float(self.metric(self.given[i], self.given[j]))
        if not -1e-14 <= distance < np.inf:
            raise ValueError(
                f"The metric gave {distance} for rows {i} and {j}; make it finite and not negative."
            )
        return max(distance, 0.0)

    @cached_property
    def _unit_vectors(self) -> np.ndarray:
        X = self.given
        if self.metric == "great_circle_km":
            return globe.unit_vectors(X)
        if self.metric == "correlation":
            X = X - X[:, :1]  # exact for a constant row, where subtracting the mean is not
            X = X - X.mean(axis=1, keepdims=True)
        scale = np.abs(X).max(axis=1, keepdims=True)
        if not scale.all():
            raise ValueError(
                f"Row {scale.argmin()} is {'all zeros' if self.metric == 'cosine' else 'constant'}"
                f", so its {self.metric} distance is undefined. Drop it or use another metric."
            )
        X = X / scale
        return X / np.linalg.norm(X, axis=1, keepdims=True)


def distance_matrix(X: Any, metric: Metric | None = None) -> np.ndarray:
    """The n x n distances between the rows of X. A flat list is points on a line.

    `metric` is euclidean (the default), cityblock (or manhattan), chebyshev, cosine,
    correlation, great_circle_km, precomputed, or a symmetric function of two rows. For
    great_circle_km a row is a latitude and a longitude in degrees, in that order unless a
    DataFrame's column names say otherwise. Takes O(n^2 d) time and 8 n^2 bytes.

    Returns
    -------
    array of shape (n, n)

    Examples
    --------
    >>> distance_matrix([2, 4, 10]).tolist()
    [[0.0, 2.0, 8.0], [2.0, 0.0, 6.0], [8.0, 6.0, 0.0]]
    """
    if metric is None and arrays.numeric_array(X).ndim == 1:
        metric = "euclidean"
    return Space.of(X, metric, flat_is_line=True).matrix()


def _all_pairs(A: np.ndarray, B: np.ndarray, metric: str) -> np.ndarray:
    """A flat metric between the rows of A and of B. SciPy gives the same numbers sooner."""
    if scipy := optional("scipy.spatial.distance"):
        return scipy.cdist(A, B, metric)
    total, gaps = np.zeros((len(A), len(B))), np.empty((len(A), len(B)))
    size = np.square if metric == "euclidean" else np.abs
    combine = np.maximum if metric == "chebyshev" else np.add
    for a, b in zip(A.T, np.ascontiguousarray(B.T)):
        np.subtract(a[:, np.newaxis], b, out=gaps)
        combine(total, size(gaps, out=gaps), out=total)
    return np.sqrt(total, out=total) if metric == "euclidean" else total


def _known_metric(metric: Any) -> Metric:
    if metric is None or callable(metric):
        return metric or "euclidean"
    if not isinstance(metric, str):
        raise TypeError(f"metric is {metric!r}; give a name or a function of two rows.")
    if metric == "haversine":
        raise ValueError(
            "metric='haversine' means radians in other libraries. Use metric='great_circle_km': "
            "latitude and longitude in degrees in, kilometres out."
        )
    if metric not in (*METRICS, "manhattan"):
        raise ValueError(f"metric is {metric!r}; choose from {', '.join(METRICS)}, or a function.")
    return "cityblock" if metric == "manhattan" else metric


def _refuse_distances(values: np.ndarray, dtype: np.dtype, metric: Metric | None) -> None:
    """Distances taken for points give a tree that looks fine and means nothing."""
    in_doubt = len(values) >= 3 and (values.ndim == 1 or (metric is None and values.any()))
    if not in_doubt or matrices.distance_fault(values, dtype):
        return
    if values.ndim == 1 and matrices.plainly_distances(values):
        raise ValueError(
            f"X looks like the distances between {matrices.condensed_rows(len(values))} points, "
            "as pdist gives them. Name the metric: metric='precomputed'. If these are points on "
            "a line after all, give them as a column: np.reshape(X, (-1, 1))."
        )
    if metric is None:
        raise ValueError(
            "X could be points or the distances between points. Name the metric: "
            "metric='euclidean' for points, or metric='precomputed' for distances."
        )


def _blur(metric: Metric, precision: float, largest: float, d: int) -> float:
    """The most by which a distance errs if each coordinate errs by half its last binary digit."""
    if metric in ("cosine", "correlation"):
        return 2 * precision
    if metric == "great_circle_km":
        return 2 * precision * largest * globe.KM_PER_DEGREE
    return precision * largest * {"euclidean": d**0.5, "chebyshev": 1}.get(str(metric), d)


def _beyond_floats(integers: np.ndarray) -> bool:
    return int(integers.max()) > 2**53 or int(integers.min()) < -(2**53)


def _unchanged(distance: Any) -> Any:
    return distance


def _cosine_to_chord(distance: Any) -> Any:
    return np.maximum(np.sqrt(2 * distance), SAME_DIRECTION)


def _chord_to_cosine(chord: Any) -> Any:
    return chord**2 / 2 * (chord > SAME_DIRECTION)  # for unit vectors, 1 - u.v = |u - v|^2 / 2
