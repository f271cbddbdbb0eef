"""Exact DBSCAN on a Dask array that no one machine holds.

Space is cut into parts. Each part owns the points inside it and borrows a *halo*: copies of the
points within eps of it. Only the row numbers of copied points and of cluster leaders are pooled.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from lib.data.checks import allowing, widened
from lib.data.distances import space_of
from lib.data.parameters import whole_number
from lib.data.spaces.points import FLAT_METRICS, SPHERE_METRICS, Points
from lib.engine.dbscan import checked_parameters
from lib.engine.paths import path_for
from lib.engine.scan import joined

if TYPE_CHECKING:
    import dask.array as da


class Part(NamedTuple):
    rows: np.ndarray  # row numbers in X, ascending
    points: np.ndarray
    owned: np.ndarray  # false in the halo
    shared: np.ndarray  # whether another part holds the point too


def dbscan_by_parts(
    X: "da.Array",
    eps: float,
    min_samples: int = 5,
    metric: str = "euclidean",
    border: str = "first",
    parts: int | None = None,
    max_rows: int = 20_000_000,
) -> "tuple[da.Array, da.Array]":
    """The labels that ``DBSCAN`` gives and the mask of core rows, as lazy arrays chunked like X.

    X is read once now, to check and sample it, and again when the results are computed, on
    Dask's current scheduler. Compute both results in one call, or the work is done twice.
    Needs the package's ``dask`` extra.

    Parameters
    ----------
    eps, min_samples, border
        As for ``DBSCAN``.
    metric : str
        euclidean, cityblock, chebyshev, cosine, correlation or great_circle_km.
    parts : int, optional
        How many parts to cut space into. By default, as many as X has chunks of rows.
    max_rows : int
        The job is refused if the sample shows a part that is larger, with its halo. Halos are
        thin only when eps is small beside the parts, which is rare in many dimensions.

    Examples
    --------
    >>> import dask, dask.array as da
    >>> X = da.from_array(np.array([[0], [1], [2], [3], [9]]), chunks=2)
    >>> labels, core = dask.compute(*dbscan_by_parts(X, eps=1, min_samples=3))
    >>> labels.tolist(), core.tolist()
    ([0, 0, 0, 0, -1], [False, True, True, False, False])
    """
    import dask.array as da
    from dask import compute, delayed

    enough = checked_parameters(eps, min_samples, border)
    metric = "cityblock" if metric == "manhattan" else metric or "euclidean"
    if metric not in (names := FLAT_METRICS + SPHERE_METRICS):
        raise ValueError(f"metric is {metric!r}; to cut space, choose from {', '.join(names)}.")
    X = _in_row_chunks(X, metric)
    chunks, starts = X.to_delayed().ravel(), np.cumsum([0, *X.chunks[0]])
    count = len(chunks) if parts is None else whole_number("parts", parts)

    stride = max(1, len(X) // (256 * count))
    picks = compute(*(delayed(_sample)(*chunk, stride, metric) for chunk in zip(chunks, starts)))
    eps = allowing(eps, max(blur for _, blur in picks))
    sample, reach = _coordinates(np.concatenate([rows for rows, _ in picks]), metric, eps)
    cuts = _choose_cuts(sample, count)
    largest = max(len(rows) for rows, _ in _members(sample, cuts, reach)) * len(X) // len(sample)
    if largest > whole_number("max_rows", max_rows):
        raise ValueError(
            f"One part would hold about {largest:,} rows with its halo, and max_rows is "
            f"{max_rows:,}. Use more parts or a smaller eps, or give workers a higher max_rows."
        )

    deal = delayed(_deal, nout=count)
    hands = [deal(chunk, start, cuts, metric, eps) for chunk, start in zip(chunks, starts)]
    held = [delayed(_concatenate)(pieces) for pieces in zip(*hands)]
    cores = [delayed(_find_cores, nout=2)(part, metric, eps, enough) for part in held]
    shared_cores = delayed(np.concatenate)([shared for _, shared in cores])
    link = delayed(_link, nout=2)
    links = [link(part, core, shared_cores, metric, eps) for part, (core, _) in zip(held, cores)]
    numbers = delayed(_number_clusters)([seam for _, seam in links])
    label = delayed(_label, nout=len(chunks))
    answers = [
        label(part, leaders, numbers, starts, metric, eps, border)
        for part, (leaders, _) in zip(held, links)
    ]
    blocks = [
        da.from_delayed(delayed(_in_row_order)(pieces), (size, 2), np.int64)
        for pieces, size in zip(zip(*answers), X.chunks[0])
    ]
    result = da.concatenate(blocks)
    return result[:, 0], result[:, 1] == 1


def _in_row_chunks(X: "da.Array", metric: str) -> "da.Array":
    if not hasattr(X, "rechunk"):
        raise TypeError(f"X is a {type(X).__name__}; give a Dask array, or use DBSCAN().fit(X).")
    X = X.copy().compute_chunk_sizes() if np.isnan(X.size) else X
    if X.ndim != 2 or X.size == 0:
        raise ValueError(f"X has shape {X.shape}; give a table with at least one row and column.")
    if metric in FLAT_METRICS and X.dtype in (np.int64, np.uint64):
        X = (X - X.min(axis=0)).astype(np.uint64).astype(float)  # huge values keep their gaps
    return X.rechunk((tuple(size for size in X.chunks[0] if size), -1))


def _sample(chunk: np.ndarray, start: int, stride: int, metric: str) -> tuple[np.ndarray, float]:
    try:
        space = space_of(chunk, metric)
    except ValueError as fault:
        raise ValueError(f"In the chunk that starts at row {start}: {fault}") from None
    return space.given[np.random.default_rng(start).permutation(len(space))[::stride]], space.blur


def _coordinates(points: np.ndarray, metric: str, eps: float) -> tuple[np.ndarray, float]:
    """Coordinates to cut along, and a gap on any one of them that no neighbours exceed."""
    embedding = Points(points, metric).euclidean()
    coordinates, radius = (embedding[0], embedding[1](eps)) if embedding else (points, eps)
    return coordinates, widened(widened(radius))


def _choose_cuts(sample: np.ndarray, count: int) -> tuple:
    """A k-d tree of nested (axis, value, below, above) with `count` empty tuples for leaves."""
    if count == 1:
        return ()
    axis = int(np.ptp(np.quantile(sample, [0.1, 0.9], axis=0), axis=0).argmax())
    sample, below = sample[np.argsort(sample[:, axis])], count // 2
    at = len(sample) * below // count
    halves = _choose_cuts(sample[: at + 1], below), _choose_cuts(sample[at:], count - below)
    return axis, sample[at, axis], *halves


def _members(points: np.ndarray, cuts: tuple, reach: float) -> Iterator[tuple]:
    """For each part in turn, the rows that it holds and which of those it owns."""
    pending = [(cuts, np.arange(len(points)), np.ones(len(points), bool))]
    while pending:
        cut, rows, owned = pending.pop()
        if not cut:
            yield rows, owned
            continue
        axis, value, below, above = cut
        gap = points[rows, axis] - value
        for side, held, inside in (below, gap <= reach, gap < 0), (above, gap >= -reach, gap >= 0):
            pending.append((side, rows[held], (owned & inside)[held]))


def _deal(chunk: np.ndarray, start: int, cuts: tuple, metric: str, eps: float) -> list[Part]:
    points = space_of(chunk, metric).given
    coordinates, reach = _coordinates(points, metric, eps)
    members = list(_members(coordinates, cuts, reach))
    copies = np.bincount(np.concatenate([rows for rows, _ in members]))
    return [Part(start + rows, points[rows], owned, copies[rows] > 1) for rows, owned in members]


def _concatenate(pieces: tuple[Part, ...]) -> Part:
    return Part(*map(np.concatenate, zip(*pieces)))


def _search(part: Part, metric: str, eps: float) -> Any:
    space = Points(part.points, metric)
    return path_for(len(space), space).search(space, eps)


def _find_cores(part: Part, metric: str, eps: float, enough: float) -> tuple:
    """Only its owner sees a point's whole neighbourhood, so only the owner may call it core."""
    core = part.owned.copy()
    if core.any():
        core &= _search(part, metric, eps).cores(enough)
    return core, part.rows[core & part.shared]


def _link(part: Part, core: np.ndarray, shared_cores: np.ndarray, metric: str, eps: float) -> tuple:
    """Each core point's leader in this part; and (row, leader) for leaders and shared cores."""
    core, leaders = core | np.isin(part.rows, shared_cores), np.full(len(core), -1)
    if core.any():
        leaders[core] = part.rows[_search(part, metric, eps).leaders(core)[core]]
    reported = core & (part.shared | (leaders == part.rows))
    return leaders, np.stack([part.rows[reported], leaders[reported]])


def _number_clusters(seams: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Local clusters that share a core point are one. Gives sorted rows, and their labels."""
    rows, ends = np.unique(np.hstack(seams), return_inverse=True)
    leaders = joined(np.arange(len(rows)), *ends)
    return rows, np.unique(leaders, return_inverse=True)[1]


def _label(
    part: Part,
    leaders: np.ndarray,
    numbers: tuple[np.ndarray, np.ndarray],
    starts: np.ndarray,
    metric: str,
    eps: float,
    border: str,
) -> list[np.ndarray]:
    """(row, label, is core) for the points that this part owns, split by the chunks of X."""
    core, labels = leaders >= 0, leaders.copy()
    labels[core] = numbers[1][np.searchsorted(numbers[0], leaders[core])]
    if border != "none" and core.any():
        labels = _search(part, metric, eps).attach(labels, border)
    answer = np.column_stack([part.rows, labels, core])[part.owned]
    return np.split(answer, np.searchsorted(answer[:, 0], starts[1:-1]))


def _in_row_order(pieces: tuple[np.ndarray, ...]) -> np.ndarray:
    answer = np.concatenate(pieces)
    return answer[np.argsort(answer[:, 0], kind="stable"), 1:]
