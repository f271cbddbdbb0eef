"""DBSCAN as a function, the labelling of new points, and help with choosing eps."""

from datetime import timedelta
from typing import Any, NamedTuple

import numpy as np

from lib.data.checks import allowing, widened
from lib.data.distances import space_of
from lib.data.labels import numbered
from lib.data.parameters import checked_min_samples, positive_number, whole_number
from lib.data.spaces.space import Metric, Space
from lib.data.times import in_seconds
from lib.density.knee import knee
from lib.engine.paths import path_for


class DBSCANResult(NamedTuple):
    """What `dbscan` finds."""

    labels: np.ndarray
    core_sample_indices: np.ndarray
    cores: Space  # what new points are measured against


def dbscan(
    X: Any,
    eps: Any = 0.5,
    min_samples: int = 5,
    metric: Metric | None = None,
    border: str = "first",
    sample_weight: Any = None,
) -> DBSCANResult:
    """`DBSCAN` as a function, which needs only NumPy.

    Returns
    -------
    DBSCANResult
        A named tuple of ``labels``, ``core_sample_indices``, and the ``cores`` themselves.

    Examples
    --------
    >>> dbscan([[0], [1], [2], [9]], eps=1, min_samples=3).labels.tolist()
    [0, 0, 0, -1]
    """
    enough = checked_parameters(eps, min_samples, border)
    space = space_of(X, metric, far_pairs=True)
    weights = _checked_weights(sample_weight, len(space))
    core, leaders = _of_rows(space, _reach(space, eps), enough, weights, border)
    rows = np.flatnonzero(core)
    cores = space.detached() if metric == "precomputed" else space.take(rows)
    return DBSCANResult(numbered(leaders), rows, cores)


def checked_parameters(eps: Any, min_samples: int, border: str) -> float:
    """Refuse bad parameters, and return the weight that is enough to make a point core."""
    if border not in ("first", "nearest", "none"):
        raise ValueError(f"border is {border!r}; choose 'first', 'nearest' or 'none'.")
    positive_number("eps", in_seconds(eps))
    return whole_number("min_samples", min_samples) / widened(1)  # ten weights of 0.1 make 1


def _reach(space: Space, eps: Any) -> float:
    length = space.length("eps", eps)
    return allowing(length if space.timed else eps, space.blur)  # which minds the type of eps


def _of_rows(
    space: Space, eps: float, enough: float, weights: np.ndarray | None, border: str
) -> tuple[np.ndarray, np.ndarray]:
    spare, original = space.spare_copies()
    if not len(spare):
        return _three_steps(space, eps, enough, weights, border)
    # One row stands for all its copies, with their weight.
    kept, place = np.delete(np.arange(len(space)), spare), np.empty(len(space), int)
    place[kept] = np.arange(len(kept))
    place[spare] = place[original]
    core, leaders = _three_steps(space.take(kept), eps, enough, np.bincount(place, weights), border)
    return core[place], np.where(leaders < 0, -1, kept[leaders])[place]


def _three_steps(
    space: Space, eps: float, enough: float, weights: np.ndarray | None, border: str
) -> tuple[np.ndarray, np.ndarray]:
    """Which rows are core, and the leader of each row's cluster: the lowest of its core rows."""
    search = path_for(len(space), space).search(space, eps, enough, weights)
    core = search.cores(enough, weights)
    leaders = search.leaders(core)
    return core, leaders if border == "none" else search.attach(leaders, border)


def _checked_weights(sample_weight: Any, n: int) -> np.ndarray | None:
    if sample_weight is None:
        return None
    weights = np.array(sample_weight, dtype=float)
    if weights.shape != (n,):
        raise ValueError(f"sample_weight has shape {weights.shape}; give {n} weights, one a row.")
    for row in np.flatnonzero(~np.isfinite(weights) | (weights < 0))[:1]:
        raise ValueError(f"sample_weight is {weights[row]} in row {row}; give a number, 0 or more.")
    if not weights.any():
        raise ValueError("Every sample_weight is zero; give some row a weight above zero.")
    return weights


def borders(found: DBSCANResult, X: Any, eps: Any, rule: str) -> np.ndarray:
    """The label that each row of X would take as a border point of the clusters found."""
    both, old = found.cores.joined(X), len(found.cores)
    labels, rows = np.full(len(both), -1), found.core_sample_indices
    labels[rows if both.metric == "precomputed" else slice(old)] = found.labels[rows]
    # A k-d tree costs about as much to build as a few dozen rows cost to scan.
    path = path_for(min((len(both) - old) ** 2, len(both)), both)
    return path.search_on_demand(both, _reach(both, eps)).attach(labels, rule)[old:]


def k_distances(X: Any, min_samples: int = 5, metric: Metric | None = None) -> np.ndarray:
    """Each point's distance to its k-th nearest other point, k = min_samples - 1, ascending.

    These are the sorted core distances: the entries within eps are DBSCAN's core points.
    Takes O(n) memory, and O(n^2) time at worst.

    Returns
    -------
    array of shape (n,)

    Examples
    --------
    >>> k_distances([[0], [1], [2], [9]], min_samples=3).tolist()
    [1.0, 2.0, 2.0, 8.0]
    """
    return _k_distances(space_of(X, metric, far_pairs=True), min_samples)


def _k_distances(space: Space, min_samples: int) -> np.ndarray:
    min_samples = checked_min_samples(min_samples, len(space))
    return np.sort(path_for(len(space), space).core_distances(space, min_samples))


def suggest_eps(X: Any, min_samples: int = 5, metric: Metric | None = None) -> Any:
    """The knee of the positive k-distances: where they lie farthest below their chord.

    The top 1% of them are left out. The knee is only a place to start: it presumes clusters of
    like density among sparser noise, and gives a number even when there are none.

    Returns
    -------
    float
        Or a time span, if X holds times.

    Examples
    --------
    >>> suggest_eps([[0], [1], [2], [9]], min_samples=3)
    2.0
    """
    space = space_of(X, metric, far_pairs=True)
    curve = _k_distances(space, min_samples)
    if curve[0] == np.inf:
        raise ValueError(f"No point is core at any eps; lower min_samples below {min_samples}.")
    curve = curve[(curve > 0) & (curve < np.inf)]
    if not len(curve):
        raise ValueError(f"Every point is core at any eps; raise min_samples above {min_samples}.")
    return timedelta(seconds=knee(curve)) if space.timed else knee(curve)
