"""The record of merges, and the two loops that choose merges one at a time.

A cluster goes by its lowest member. The loops work on any ``clusters`` with two methods:
``nearest(a)`` gives a's nearest cluster, its distance and the work done (in rough nanoseconds),
and ``merge(a, b, height)`` joins b to a. Each loop is compiled for each kind of clusters.
If ``nearest`` knows only a lower bound, it gives that with the cluster -1. Should the bound be the
lowest of all, a is *stuck*, and the caller must find out more.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from tqdm import tqdm

from lib.fast.runtime import inline, kernel
from lib.hierarchy import nodes

METHODS = ("average", "complete", "weighted", "ward", "centroid", "median")
AVERAGE, COMPLETE, WEIGHTED, WARD, CENTROID, MEDIAN = range(6)
SLICE = 200_000_000  # the work after which a loop returns, so that Ctrl-C is heard

linkage_matrix = kernel(nodes.linkage_matrix)


class Merges(NamedTuple):
    made: np.ndarray  # (1,) how many there have been
    pairs: np.ndarray  # (n - 1, 2) the cluster that stayed, and the one that joined it
    heights: np.ndarray
    size: np.ndarray  # (n,) points in each cluster; 0 once it has joined another
    partner: np.ndarray  # (n,) its nearest cluster when it last looked
    partner_size: np.ndarray  # (n,) the size of that one then
    distance: np.ndarray  # (n,) and how far it was


def no_merges(size: np.ndarray) -> Merges:
    n = len(size)
    pairs, heights = np.empty((n - 1, 2), np.int32), np.empty(n - 1)
    nobody = np.zeros(n, np.int32), np.full(n, -1.0), np.zeros(n)
    return Merges(np.zeros(1, int), pairs, heights, size, *nobody)


@inline
def record(log: Merges, a: int, b: int, height: float) -> None:
    step = log.made[0]
    log.pairs[step, 0], log.pairs[step, 1], log.heights[step] = a, b, height
    log.size[a], log.size[b] = log.size[a] + log.size[b], 0
    log.partner_size[a] = -1
    log.made[0] += 1


@inline
def remember(log: Merges, a: int, b: int, distance: float) -> None:
    log.partner[a], log.partner_size[a], log.distance[a] = b, log.size[b], distance


@inline
def up_to_date(log: Merges, a: Any) -> Any:
    """Whether neither a nor its partner has merged since a looked. Takes arrays too."""
    return log.size[log.partner[a]] == log.partner_size[a]


@cache
def _chain(kind: Any) -> Callable:
    nearest, merge = kind.nearest, kind.merge

    @kernel
    def follow(clusters: Any, goal: int, budget: int, path: tuple, depth: int) -> int:
        """The nearest-neighbour chain. ``link`` is the length of the arrow to each cluster."""
        log, work, (chain, link) = clusters.log, 0, path
        while log.made[0] < goal and work < budget:
            if depth == 0:
                chain[0], link[0], depth = 0, np.inf, 1
            a = chain[depth - 1]
            b, height, spent = nearest(clusters, a)
            work += spent
            if height < link[a] and link[b] < 0:
                chain[depth], link[b], depth = b, height, depth + 1
            else:  # in a tie the previous cluster wins, so the chain cannot run in a circle
                b = chain[depth - 2]
                merge(clusters, min(a, b), max(a, b), link[a])
                link[a], link[b], depth = -1, -1, depth - 2
        return depth

    return follow


@inline
def _enter(tournament: np.ndarray, a: int, height: float) -> None:
    node = len(tournament) // 2 + a
    tournament[node] = height
    while node > 1:
        node //= 2
        tournament[node] = min(tournament[2 * node], tournament[2 * node + 1])


@cache
def _closest_first(kind: Any) -> Callable:
    nearest, merge = kind.nearest, kind.merge

    @kernel
    def take_closest(clusters: Any, goal: int, budget: int, tournament: np.ndarray) -> int:
        """Merge the closest pair. An entry that is out of date is renewed only when it wins.

        Of any two clusters, the one that looked last saw the other, so no pair is closer than the
        winning entry. This needs no reducibility. Returns the cluster that is stuck, or else -1.
        """
        log, work, n = clusters.log, 0, len(tournament) // 2
        while log.made[0] < goal and work < budget:
            node = 1
            while node < n:
                node = 2 * node + (tournament[2 * node + 1] < tournament[2 * node])
            a, b = node - n, int(np.int64(log.partner[node - n]))
            if log.size[a] == 0:
                _enter(tournament, a, np.inf)
            elif not up_to_date(log, a):
                b, height, spent = nearest(clusters, a)
                if b >= 0:
                    remember(log, a, b, height)
                elif height <= tournament[node]:
                    return a
                _enter(tournament, a, height)
                work += spent
            elif tournament[node] < 0:
                _enter(tournament, a, log.distance[a])
            else:
                a, b = min(a, b), max(a, b)
                merge(clusters, a, b, tournament[node])
                _enter(tournament, b, np.inf)
                _enter(tournament, a, -1.0)
        return -1

    return take_closest


def one_at_a_time(
    clusters: Any,
    goal: int,
    bar: tqdm,
    by_chain: bool,
    patience: float = np.inf,
    when_stuck: Any = None,
) -> bool:
    """Go on to ``goal`` merges, unless each step costs more work than ``patience`` allows."""
    log, n, depth = clusters.log, len(clusters.log.size), 0
    kind: Any = type(clusters)
    if by_chain:
        path = np.empty(n, int), np.full(n, -1.0)
    else:
        tournament = np.full(2 * n, -1.0)  # an entry that is not known yet wins at once
    while True:
        before, old_depth = log.made[0], depth
        if by_chain:
            depth = _chain(kind)(clusters, goal, SLICE, path, depth)
        elif (stuck := _closest_first(kind)(clusters, goal, SLICE, tournament)) >= 0:
            when_stuck(stuck)
        bar.update(made := log.made[0] - before)
        if log.made[0] == goal or SLICE / max(made, depth - old_depth, 1) > patience:
            return bool(log.made[0] == goal)


@kernel
def _lift(pairs: np.ndarray, heights: np.ndarray) -> None:
    """Keep rounding from putting a merge below one that it rests on."""
    level = np.zeros(len(pairs) + 1)
    for step in range(len(pairs)):
        a, b = pairs[step, 0], pairs[step, 1]
        heights[step] = level[a] = max(heights[step], level[a], level[b])


def rising(heights: np.ndarray) -> np.ndarray:
    """A stable argsort, which is left to the far quicker unstable one where nothing ties."""
    order = np.argsort(heights)
    return order if np.diff(heights[order]).all() else np.argsort(heights, kind="stable")


def in_order(log: Merges, method: int) -> tuple[np.ndarray, np.ndarray]:
    """The pairs and heights in the order in which the textbook loop finds them."""
    if method >= CENTROID:
        return log.pairs, log.heights
    _lift(log.pairs, log.heights)
    order = rising(log.heights)
    return log.pairs.take(order, axis=0), log.heights[order]
