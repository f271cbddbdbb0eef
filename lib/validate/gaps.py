"""The gap statistic of Tibshirani, Walther and Hastie (2001)."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from lib.data import arrays
from lib.data.distances import space_of
from lib.data.parameters import whole_number
from lib.engine.trees import linkage
from lib.hierarchy import ess
from lib.progress import progress
from lib.validate.inputs import checked_labels, could_be_distances

Method = str | Callable[[np.ndarray, int], Any]


class Gap(NamedTuple):
    """The chosen k. In each array, entry 0 is for one cluster, entry 1 for two, and so on."""

    k: int
    gaps: np.ndarray  # expected - observed
    errors: np.ndarray  # how far chance moves a gap: one standard error
    observed: np.ndarray  # log ESS of the data
    expected: np.ndarray  # its mean over the references


def gap(
    X: Any,
    method: Method = "ward",
    *,
    max_k: int = 8,
    references: int = 50,
    exact: bool = False,
    seed: int = 0,
) -> Gap:
    """Choose k by how much tighter the clusters are than those of uniform points in a like box.

    `method` is a linkage's name, or a function ``(X, k) -> labels`` that leaves no noise. It runs
    on X and on each reference; one tree serves every k. Distances are Euclidean.

    ``k == 1`` means that no clusters were found, and ``k == max_k`` that there may be more. Evenly
    spaced groups that outnumber `max_k` can pass for one or two, so leave room.

    Of samples with no groups, a Gaussian cloud hardly ever gets a k above 1, a uniform one up to
    one time in four, and a lognormal one up to three in five. It sees compact groups, not rings.

    If a quarter of the rows are repeats, values on a grid are taken to be rounded, and are first
    spread over their step. Piles at 0, 10 and 20 are then one group, since an even spread from -5
    to 25 rounds to just that. If you know that nothing was rounded, give ``exact=True``.

    Returns
    -------
    Gap
        `k`, and for 1 to `max_k` clusters the `gaps`, `errors`, `observed` and `expected`.

    Examples
    --------
    >>> gap([0, 1, 2, 3, 20, 21, 22, 23]).k, gap([0, 1, 2, 3, 4, 5, 6, 7]).k
    (2, 1)
    >>> piles = [0, 10, 20] * 10 + [0]
    >>> gap(piles, references=5).k, gap(piles, references=5, exact=True).k
    (1, 3)
    """
    X, max_k = _checked(X, max_k)
    rng = np.random.default_rng(seed)
    X = X if exact else unrounded(X, rng)
    observed, imitate = log_ess(X, method, max_k), _imitator(X)
    with progress(whole_number("references", references, least=2), "Gap statistic") as each:
        by_chance = np.array([log_ess(imitate(rng), method, max_k) for _ in each])
    return compare_curves(observed, by_chance)


def compare_curves(observed: np.ndarray, by_chance: np.ndarray) -> Gap:
    """From the data's log ESS at each k, and a row of the same for each imitation."""
    m, expected = len(by_chance), by_chance.mean(axis=0)
    gaps = expected - observed
    errors = by_chance.std(axis=0) * np.sqrt(1 + 1 / m)
    return Gap(first_good_k(gaps, errors), gaps, errors, observed, expected)


def uniform_like(X: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """As many points as X has, uniform in the box that fits X along its principal axes."""
    return _imitator(X)(rng)


def _imitator(X: np.ndarray) -> Callable[[np.random.Generator], np.ndarray]:
    """The box is fitted once, since in many dimensions that takes as long as building a tree."""
    centre = X.mean(axis=0)
    axes = np.linalg.svd(X - centre, full_matrices=False).Vh
    turned = (X - centre) @ axes.T
    low, high = turned.min(axis=0), turned.max(axis=0)
    return lambda rng: centre + rng.uniform(low, high, turned.shape) @ axes


def unrounded(X: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """X with each value on a grid moved by up to half a step, if many rows are repeats.

    Rounding piles the rows on a few spots, and each pile would pass for a perfect cluster. Unlike
    HDBSCAN, this counts three or four values as a grid: one narrow cloud rounds to no more.
    """
    if len(np.unique(X, axis=0)) > 0.75 * len(X):
        return X
    jumps = [np.diff(np.unique(column)) for column in X.T]
    jumps = [jump[jump > 1e-9 * jump.sum()] for jump in jumps]  # 0.1 + 0.2 is a repeat of 0.3
    steps, counts = np.array([*map(_grid_step, jumps)]), np.array([*map(len, jumps)])
    # Two values do not show their grid: the jump may be a true gap. Among several columns, as in
    # a list of votes, take it to be the finest grid that any of them has.
    steps[counts == 1] = steps[counts > 0].min() if np.count_nonzero(counts) > 2 else 0
    return X + steps * rng.uniform(-0.5, 0.5, X.shape)


def _grid_step(jumps: np.ndarray) -> float:
    """The least jump between a column's values if the rest are multiples of it, and otherwise 0."""
    if not len(jumps):
        return 0.0
    multiples = jumps / jumps.min()
    return jumps.min() if np.allclose(multiples, multiples.round(), rtol=0.05) else 0.0


def first_good_k(gaps: np.ndarray, errors: np.ndarray, far: float = 5) -> int:
    """The least k that the next gap beats by at most one error, and no later one by over `far`.

    The paper has only the first condition, as here with ``far=np.inf``. That stops at 1 on most
    samples of six clear groups in a grid, where no cut in two is much better than chance.
    """
    for k in range(1, len(gaps)):
        leads = (gaps[k:] - gaps[k - 1]) / errors[k:]  # gaps[0] is for one cluster
        if leads[0] <= 1 and leads.max() <= far:
            return k
    return len(gaps)


def log_ess(X: np.ndarray, method: Method, max_k: int) -> np.ndarray:
    """The logarithm of the sum of squares within the clusters, for k from 1 to `max_k`."""
    if method == "ward":  # its tree has recorded what each merge added
        totals = np.cumsum([0, *linkage(X, "ward", "euclidean").delta_ess])[::-1][:max_k]
    else:
        cut = _cutter(method, X)
        totals = np.array([_total_ess(X, cut(k)) for k in range(1, max_k + 1)])
    with np.errstate(divide="ignore"):  # clusters of copies have no spread, and an infinite gap
        return np.log(totals)


def _total_ess(X: np.ndarray, labels: np.ndarray) -> float:
    return sum(ess(X[labels == label]) for label in range(labels.max() + 1))


def _cutter(method: Method, X: np.ndarray) -> Callable:
    if isinstance(method, str):
        return linkage(X, method, "euclidean").cut
    if not callable(method):
        raise TypeError("method must be the name of a linkage, or a function (X, k) -> labels.")

    def cut(k: int) -> np.ndarray:
        labels = checked_labels(method(X, k), len(X)) if k > 1 else np.zeros(len(X), int)
        if labels.min() < 0:
            raise ValueError("The gap statistic needs each row in a cluster. With noise, use dbcv.")
        return labels

    return cut


def _checked(X: Any, max_k: int) -> tuple[np.ndarray, int]:
    if could_be_distances(X):
        raise ValueError(
            "X could be distances, and the gap statistic needs coordinates to fit its box to. "
            "Give a row for each point; for points on a line, np.reshape(X, (-1, 1))."
        )
    try:
        values = arrays.numeric_array(X)
    except ValueError as error:  # it offers Gower for text, and a box needs coordinates
        advice = str(error).replace(", leave it out, or use metric='gower'", " or leave it out")
        raise ValueError(advice) from None
    points = np.array(space_of(values, "euclidean", flat_is_line=True).given)
    distinct = len(np.unique(points, axis=0))
    if distinct < 2 or len(points) < 3:
        raise ValueError("The gap statistic needs at least three rows, not all the same.")
    return points, min(whole_number("max_k", max_k, least=2), distinct, len(points) - 1)
