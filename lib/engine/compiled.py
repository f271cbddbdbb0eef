"""The path through `lib.fast`: plain.py's functions for many rows, each described there."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lib.data.checks import widened
from lib.data.copies import spare_copies
from lib.data.memory import require_memory
from lib.data.spaces.space import Metric, Space
from lib.engine.finders import ByProducts, ByTree, finder_of
from lib.engine.plain import splits as splits
from lib.engine.scan import KEPT, Scan
from lib.engine.sparse import quickened
from lib.fast import matrix, rounds
from lib.fast.condensed import condense as condense
from lib.fast.dbscan import Search
from lib.fast.merging import METHODS, Merges, in_order, rising
from lib.fast.merging import linkage_matrix as linkage_matrix
from lib.fast.products import centres, pairs, probe
from lib.fast.products.sketch import plain_points, sketch_of
from lib.progress import progress


def merges(space: Space, name: str) -> tuple[np.ndarray, ...]:
    if name == "single":
        return spanning_tree(space, min_samples=1)[1:]
    spare, original = space.spare_copies()  # these merge first, and need no row of their own
    if not len(spare):
        pairs, heights = _merges_of_distinct(space, np.ones(len(space)), name)
        return *pairs.T, heights
    kept = np.delete(np.arange(len(space)), spare)
    size = 1.0 + np.bincount(original, minlength=kept[-1] + 1)[kept]
    pairs, heights = _merges_of_distinct(space.take(kept), size, name)
    first, second = kept[pairs].T
    return np.r_[original, first], np.r_[spare, second], np.r_[np.zeros(len(spare)), heights]


def _merges_of_distinct(space: Space, size: np.ndarray, name: str) -> tuple[np.ndarray, np.ndarray]:
    method, embedding = METHODS.index(name), space.euclidean()
    with progress(len(space) - 1, f"{name.capitalize()} linkage") as bar:
        if embedding and (merge := _merger(embedding[0], name, space.metric)):
            rows, heights = in_order(merge(embedding[0], size, method, bar), method)
            return rows, embedding[2](heights)
        fill = quickened(space).fill_upper
        D = matrix.symmetric(len(space), fill, 1 if callable(space.metric) else 32)
        return in_order(matrix.merge_all(D, size, method, bar), method)


def _merger(points: np.ndarray, name: str, metric: Metric) -> Callable[..., Merges] | None:
    """What merges these points without first measuring every pair, if anything can."""
    is_squared = metric in ("cosine", "correlation") and name in ("average", "weighted")
    if is_squared or (name == "ward" and probe.products_find_nearest(points)):
        return centres.merge_points
    # Complete linkage only compares distances, so any that rank alike will do.
    return rounds.merge_points if metric == "euclidean" or name == "complete" else None


def search(
    space: Space, eps: float, enough: float = np.inf, weights: np.ndarray | None = None
) -> Scan | Search:
    """In many dimensions list the neighbours by products, if they fit in O(n) memory."""
    points, norm, to_length, to_distance = _coordinates(space)
    n, room, listed = len(points), max(2**21, KEPT * len(points)), None
    # `Scan` has the last word on the pairs between these two.
    sure, radius = (min(float(to_length(e)), 1e150) for e in (eps, widened(widened(eps))))
    if norm == "euclidean" and (held := probe.head_for_pairs(points, radius, enough, room)):
        weights = np.ones(n) if weights is None else weights.astype(float)
        known = pairs.Known.at_first(sure**2, widened(enough), weights)
        listed = pairs.within(sketch_of(plain_points(points), held), radius**2, known, room)
    if not listed:
        return search_on_demand(space, eps)
    p, q, lengths = listed
    return Scan.of_half(n, (p, q, to_distance(np.sqrt(lengths))), eps)


def search_on_demand(space: Space, eps: float) -> Search:
    points, norm, to_length, to_distance = _coordinates(space)
    n, d = points.shape
    remedy = "Use lib.density.parts.dbscan_by_parts."
    require_memory(n * (18 * d + 100), f"DBSCAN on {n:,} rows", remedy)
    radius = float(to_length(widened(eps)))
    return Search(points, radius, norm, ties=lambda least: to_length(widened(to_distance(least))))


def core_distances(space: Space, min_samples: int) -> np.ndarray:
    index = Index.of(space, min_samples)
    return index.by_row(index.finder.cores(min_samples))


def spanning_tree(space: Space, min_samples: int) -> tuple[np.ndarray, ...]:
    index = Index.of(space, min_samples)
    core, ends, lengths = index.finder.spanning_tree(min_samples)
    (first, second), lengths = index.rows.take(ends), index.to_distance(lengths)
    if len(index.spare):
        first, second = np.r_[index.original, first], np.r_[index.spare, second]
        lengths = np.r_[np.zeros(len(index.spare)), lengths]
    order = rising(lengths)
    return index.by_row(core), first[order], second[order], lengths[order]


def optics(space: Space, min_samples: int, max_eps: float = np.inf) -> tuple[np.ndarray, ...]:
    index = Index.of(space, min_samples)
    limit = float(index.to_length(widened(max_eps)))
    core, visits, offers, offered_by = index.finder.optics(min_samples, limit)
    reachability, predecessor = index.by_row(offers), np.empty(len(space), int)
    predecessor[index.rows], predecessor[index.spare] = index.rows[offered_by], index.original
    unreached, core_distances = index.rows[offered_by < 0], index.by_row(core)
    reachability[unreached], predecessor[unreached] = np.inf, -1
    core_distances[index.rows[core > limit]] = np.inf
    step = np.empty(len(space), int)
    step[index.rows[visits]] = np.arange(len(visits))
    step[index.spare] = step[index.original] + min_samples - 1  # copies follow one another
    return core_distances, np.argsort(step, kind="stable"), reachability, predecessor


class Index(NamedTuple):
    """A finder for the rows, less the copies that can change no core distance."""

    finder: ByTree | ByProducts
    to_length: Callable  # from the space's own distances to the finder's
    to_distance: Callable  # and back
    rows: np.ndarray  # the row at each of the finder's positions
    spare: np.ndarray
    original: np.ndarray  # for each spare row, the first that equals it

    @classmethod
    def of(cls, space: Space, min_samples: int) -> "Index":
        points, norm, to_length, to_distance = _coordinates(space)
        spare, original = spare_copies(points, keep=min_samples)
        kept = np.delete(np.arange(len(points)), spare) if len(spare) else None
        finder = finder_of(points if kept is None else points[kept], norm)
        rows = finder.order if kept is None else kept[finder.order]
        return cls(finder, to_length, to_distance, rows, spare, original)

    def by_row(self, lengths: np.ndarray) -> np.ndarray:
        """Lengths by position as distances by row. Those of spare rows are 0."""
        distances = np.zeros(len(self.rows) + len(self.spare))
        distances[self.rows] = self.to_distance(lengths)
        return distances


def _coordinates(space: Space) -> tuple[np.ndarray, str, Callable, Callable]:
    """Points, their norm, and the maps from the space's distances to it and back."""
    if embedding := space.euclidean():
        return embedding[0], "euclidean", embedding[1], embedding[2]
    return space.given, str(space.metric), np.asarray, np.asarray
