"""The measures' inputs: checking labels, telling points from distances, and taking some rows."""

from typing import Any

import numpy as np

from lib.data import arrays, matrices


def checked_labels(labels: Any, n: int) -> np.ndarray:
    """The clusters numbered 0, 1, 2, ... in the order of their labels. A negative label is -1."""
    if hasattr(labels, "_fields") or np.shape(labels) != (n,):
        raise ValueError(f"Give one label for each of the {n} rows, as .labels and .cut(k) do.")
    given = np.asarray(labels)
    if given.dtype.kind not in "biuf" or (given % 1 != 0).any():
        raise ValueError("Labels must be whole numbers, with -1 for noise.")
    numbers = np.full(n, -1)
    numbers[given >= 0] = np.unique(given[given >= 0], return_inverse=True)[1]
    return numbers


def indexable(X: Any, precomputed: bool | None) -> tuple[Any, int]:
    """X in a form that `take` can use, and the number of its points."""
    if precomputed and not hasattr(X, "shape"):
        X = np.asarray(X)
    shape = X.shape if hasattr(X, "shape") else (len(X),)
    if precomputed:
        n = matrices.condensed_rows(shape[0]) if len(shape) == 1 else shape[0]
        if not n or shape[1:] not in ((), (n,)):
            raise ValueError(f"X has shape {shape}; give square or condensed distances.")
        return X, n
    if precomputed is None and could_be_distances(X):
        raise ValueError(
            "X could be points or the distances between points, which are resampled differently. "
            "Say which: precomputed=False for points, or precomputed=True for distances."
        )
    return X, shape[0]


def could_be_distances(X: Any) -> bool:
    if arrays.is_sparse(X):
        return X.shape[0] == X.shape[1]
    try:
        values = arrays.numeric_array(X)
    except (TypeError, ValueError):  # words, or mixed columns
        return False
    if len(values) < 3 or values.shape[1:] not in ((), (len(values),)):
        return False
    finite = np.nan_to_num(values.astype(float), posinf=0)
    return not matrices.distance_fault(finite, values.dtype, finite.max())


def take(X: Any, rows: np.ndarray, precomputed: bool | None) -> Any:
    """Some of the points, in the kind of container that they came in."""
    if precomputed and X.ndim == 1:
        return matrices.looked_up(np.asarray(X), *rows[np.array(np.triu_indices(len(rows), 1))])
    part = arrays.rows_of(X, rows)
    if precomputed:
        return getattr(part, "iloc", part)[:, rows]
    if isinstance(X, arrays.NamedArray) and hasattr(X, "columns"):
        part = part.view(arrays.NamedArray)
        part.columns = X.columns  # they say which is the latitude
    return part
