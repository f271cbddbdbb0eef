"""From what a caller hands over, and the name of a metric, to the distances."""

from typing import Any

import numpy as np

from lib.data import arrays
from lib.data.globe import EARTH_RADIUS_KM as EARTH_RADIUS_KM
from lib.data.spaces.formulas import Borrowed, Called, Sets
from lib.data.spaces.mixed import Mixed
from lib.data.spaces.points import FLAT_METRICS, SPHERE_METRICS, Points
from lib.data.spaces.precomputed import Distances, Graph
from lib.data.spaces.space import Metric, Space
from lib.data.spaces.sparse import SPARSE_METRICS, SparseRows, is_mostly_zeros

METRICS = (*FLAT_METRICS, *SPHERE_METRICS, "hamming", "jaccard", "gower", "precomputed")
ALIASES = {"manhattan": "cityblock", "l1": "cityblock", "l2": "euclidean"}


def distance_matrix(X: Any, metric: Metric | None = None) -> np.ndarray:
    """The n x n distances between the rows of X. Takes O(n^2 d) time and 8 n^2 bytes.

    Parameters
    ----------
    X : array, nested list, DataFrame or sparse matrix
        A flat list is points on a line. Timestamps are points in time, and their distances
        are in seconds.
    metric : str or function, optional
        euclidean (the default), cityblock (or manhattan), chebyshev, cosine, correlation,
        precomputed, any other name that SciPy's ``pdist`` knows, or one of these.

        great_circle_km
            A row is a latitude and a longitude in degrees, in that order unless a DataFrame's
            column names say otherwise.
        hamming
            The share of columns that differ. They may hold text, and a word is a row of letters.
        jaccard
            Of the columns in which either row is not zero, the share in which the other one is.
        gower
            The mean over the columns that both rows have. Numbers, times and ordered categories
            count by their range, and the rest by match. None and NaN are gaps.
        a symmetric function of two rows
            It gets words, sets and the like as they were given. The rows of a table of numbers
            come as arrays, of a type wide enough to subtract and square.

    Returns
    -------
    array of shape (n, n)

    Examples
    --------
    >>> distance_matrix([2, 4, 10]).tolist()
    [[0.0, 2.0, 8.0], [2.0, 0.0, 6.0], [8.0, 6.0, 0.0]]
    >>> distance_matrix([[10, "red"], [20, "red"], [30, None]], "gower")[0].tolist()
    [0.0, 0.25, 1.0]
    """
    is_flat = not hasattr(X, "columns") and np.iterable(X) and not any(map(np.iterable, X))
    return space_of(X, "euclidean" if metric is None and is_flat else metric, True).matrix()


def space_of(
    X: Any, metric: Metric | None, flat_is_line: bool = False, far_pairs: bool = False
) -> Space:
    """Check X and the metric.

    With `flat_is_line`, a flat list is points on a line. With `far_pairs`, a precomputed
    distance may be infinite, or absent from a sparse matrix.

    >>> space_of([[0, 0], [3, 4], [6, 8]], None).between([0]).tolist()
    [[0.0, 5.0, 10.0]]
    """
    if callable(metric):
        return Called.checked(X, metric, flat_is_line)
    name = _known(metric)
    if name == "precomputed" and arrays.is_sparse(X):
        if not far_pairs:
            raise ValueError(
                "X is a sparse matrix of distances, and this needs every pair. If the entries "
                "left out are really 0, pass X.toarray(). The density methods take it as it is."
            )
        return Graph.checked(X)
    if name == "precomputed":
        return Distances.checked(X, far_pairs)
    if name in SPARSE_METRICS and is_mostly_zeros(X):
        return SparseRows.checked(X, name)
    if name in ("gower", "hamming"):
        return Mixed.checked(X, name)
    if name == "jaccard":
        return Sets.checked(X)
    if name in METRICS:
        return Points.checked(X, metric and name, flat_is_line)
    return Borrowed.checked(X, name)


def _known(metric: Any) -> str:
    if not isinstance(metric, str | None):
        raise TypeError(f"metric is {metric!r}; give a name or a function of two rows.")
    if metric == "haversine":
        raise ValueError(
            "metric='haversine' means radians in other libraries. Use metric='great_circle_km': "
            "latitude and longitude in degrees in, kilometres out."
        )
    name = "euclidean" if metric is None else ALIASES.get(metric, metric)
    if name not in METRICS and not Borrowed.has(name):
        raise ValueError(
            f"metric is {metric!r}; choose from {', '.join(METRICS)}, SciPy's other metrics, "
            "or a function."
        )
    return name
