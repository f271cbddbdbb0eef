"""Merge every pair of reciprocal nearest neighbours at once, round after round.

Each round tries a few searches first, counts their work, and chooses its route from the count.
That does not depend on the machine or its threads, so neither does the tree.
"""

import numpy as np
from tqdm import tqdm

from lib.data.memory import require_memory
from lib.fast import kdtree, matrix
from lib.fast.centres import Centres, Members, file_centres, join, own_scratch
from lib.fast.merging import (
    CENTROID,
    COMPLETE,
    WARD,
    Merges,
    no_merges,
    one_at_a_time,
    remember,
    up_to_date,
)
from lib.fast.pairwise import cluster_distances
from lib.fast.products.matrix import distances
from lib.fast.runtime import in_chunks, kernel

FEW = 600  # so few clusters are not worth a round
STALL = 0.01  # nor is a round that merges a smaller share of them
COSTLY = 3000  # the work of a search that is worth putting off
PRODUCTS_FROM = 13  # columns at which a product fills a matrix sooner than differences do
DEAR = 30  # how many times the work we put up with to avoid a large matrix

_nearest = Centres.nearest  # a kernel cannot look a method up


def merge_points(points: np.ndarray, size: np.ndarray, method: int, bar: tqdm) -> Merges:
    """All the merges of Euclidean points of these weights, each after those that it rests on."""
    (n, d), effort, gave_up = points.shape, 0, False
    require_memory(n * (150 + 40 * d), f"Linkage of {n:,} rows", "Use a sample of the rows.")
    rows = kdtree.build(points).order  # neighbours in space become neighbours in memory
    ringed = 0 if method == WARD else n
    rings = np.arange(ringed, dtype=np.uint32), np.ones(ringed), np.zeros(ringed)
    members = Members(points.take(rows, axis=0), np.zeros((n, d)), *rings)
    log, live = no_merges(size[rows]), np.arange(n)
    while (m := len(live := live[log.size[live] > 0])) > 1:
        bar.update(n - m - bar.n)
        centres, first_round = file_centres(log, method, members, live), not effort
        asking = _worth_asking(centres, effort > COSTLY and method < CENTROID)
        sample = asking[:: 1 + len(asking) // 24].copy()
        effort = 1 + _find_nearest(0, len(sample), sample, centres) // max(len(sample) - 1, 1)
        if gave_up or _matrix_is_better(method, m, d, effort, first_round):
            if m == n and d >= PRODUCTS_FROM:
                D = distances(members.points)
            else:
                D = cluster_distances(members, live, method == COMPLETE)
            rest = matrix.merge_all(D, log.size[live], method, bar)
            log.pairs[n - m :], log.heights[n - m :] = live[rest.pairs], rest.heights
            break
        if m > FEW:
            _find_all_nearest(asking, centres, effort)
        if m > FEW and method < CENTROID:
            del centres  # two trees at once would set the peak of memory
            if _join_reciprocal(log, method, members, live) > STALL * m:
                continue
            centres = file_centres(log, method, members, live[log.size[live] > 0])
        # Big clusters are slow to measure. A chain makes them early, and closest first late.
        patience = DEAR * m if method < WARD else np.inf
        goal = n - (m // 2 if m > FEW else 1)
        gave_up = not one_at_a_time(centres, goal, bar, method == WARD, patience)
    log.pairs[:] = rows[log.pairs]
    return log


def _matrix_is_better(method: int, m: int, d: int, effort: int, first_round: bool) -> bool:
    """A search on the matrix costs about m, but a large matrix is dear in memory."""
    if method >= WARD:  # a matrix of points serves only before the first merge
        return method > WARD and first_round and effort > m and m <= 23_000  # 4 GB
    if m <= 4_000:  # 128 MB
        return m <= FEW or effort > m
    # A job that will come to need a huge matrix should ask for it, and be refused, at once.
    return effort > m * (DEAR if d <= 10 else 4 if m <= 23_000 else 1 if first_round else DEAR)


def _worth_asking(centres: Centres, thrifty: bool) -> np.ndarray:
    """By reducibility, a nearest neighbour stays nearest until one of the two merges."""
    log, clusters = centres.log, centres.cluster
    stale = ~up_to_date(log, clusters)
    if thrifty:  # a remote cluster can wait until another one points to it
        soon = log.distance[clusters] <= np.quantile(log.distance[clusters], 0.25)
        stale &= soon | np.isin(clusters, log.partner[clusters[~stale]], kind="table")
    return clusters[stale]


@kernel
def _find_nearest(start: int, stop: int, asking: np.ndarray, centres: Centres) -> int:
    """Find the nearest neighbours of some clusters, and return the work of all but the dearest.

    That one may be a rare giant, which would make a sample speak falsely for the rest.
    """
    work = most = 0
    for i in range(start, stop):
        b, distance, spent = _nearest(centres, asking[i])
        remember(centres.log, asking[i], b, distance)
        work, most = work + spent, max(most, spent)
    return work - most


def _find_all_nearest(asking: np.ndarray, centres: Centres, effort: int) -> None:
    def ask(start: int, stop: int) -> None:
        _find_nearest(start, stop, asking, own_scratch(centres))

    in_chunks(ask, len(asking), 1 + 2_000_000 // effort, label="Neighbours")


@kernel
def _join_reciprocal(log: Merges, method: int, members: Members, live: np.ndarray) -> int:
    """Merge every reciprocal pair, and count them."""
    before = log.made[0]
    for a in live:
        b = np.int64(log.partner[a])
        if a < b and log.partner[b] == a and up_to_date(log, a) and up_to_date(log, b):
            join(log, method, members, a, b, log.distance[a])
    return log.made[0] - before
