"""Clusters of Euclidean points with no matrix: their centres sit in the k-d tree.

The gap between two centres gives Ward, centroid and median linkage exactly. For average, weighted
and complete linkage it is a lower bound, so only the few clusters that pass it are measured.
"""

from typing import NamedTuple

import numpy as np

from lib.fast import kdtree
from lib.fast.kdtree import LEAF, KDTree
from lib.fast.lanes import load, lowest, pop, where
from lib.fast.lengths import EUCLIDEAN, point_to_box, point_to_leaf
from lib.fast.merging import COMPLETE, MEDIAN, WARD, WEIGHTED, Merges, record
from lib.fast.runtime import inline


class Members(NamedTuple):
    points: np.ndarray
    shift: np.ndarray  # centre a is points[a] + shift[a], which keeps its digits far from 0
    following: np.ndarray  # (n,) the members of a cluster form a ring
    share: np.ndarray  # (n,) a point's weight in its cluster's mean
    spread: np.ndarray  # (n,) the mean squared distance of a cluster's points from its centre


class Centres(NamedTuple):
    log: Merges
    method: int
    members: Members
    tree: KDTree
    cluster: np.ndarray  # the cluster at each position in the tree
    position: np.ndarray  # and the reverse
    extra: np.ndarray  # at each position, 1 / size for Ward and the spread for complete linkage
    least: np.ndarray  # the size of the smallest cluster under each node; infinity if none is left
    stack: np.ndarray  # scratch space, which each thread needs its own copy of

    @inline
    def nearest(self, a: int) -> tuple[int, float, int]:
        """The cluster nearest to a, its distance and the work done."""
        tree, stack, method = self.tree, self.stack, self.method
        here, d = np.int64(self.position[a]), tree.lower.shape[1]
        own, blur = self.extra[here], 1e-150
        for axis in range(d):  # how far rounding can have moved a centre in the tree
            blur += 1e-15 * abs(tree.columns[here // LEAF, axis, here % LEAF])
        blur *= np.sqrt(2 / own) if method == WARD else 1
        partner, best, reach, work = 0, np.inf, np.inf, 0
        stack[0], depth = 0, 1
        while depth:
            node, depth = stack[depth - 1], depth - 1
            leaf = tree.first[node]
            if not leaf <= here // LEAF < tree.last[node]:
                gap, work = point_to_box(tree, EUCLIDEAN, here, node), work + d + 5
                if method == WARD:
                    gap *= 2 / (own + 1 / self.least[node])
                if gap + (own if method == COMPLETE else 0) >= reach or self.least[node] == np.inf:
                    continue
            if not kdtree.is_leaf(tree, node):
                near, far = kdtree.near_and_far(tree, node, here // LEAF)
                stack[depth], stack[depth + 1], depth = far, near, depth + 2
                continue
            extra, work = own + load(self.extra, leaf * LEAF), work + 9 * d + 30
            bounds = point_to_leaf(tree, EUCLIDEAN, here, leaf)
            if method == WARD:
                bounds = bounds * (2 / extra)
            elif method == COMPLETE:  # the largest squared distance is at least the mean one
                bounds = bounds + extra
            if leaf == here // LEAF:
                bounds = where(1 << here % LEAF, np.inf, bounds)
            while bounds < reach:
                slot, _ = pop(bounds == lowest(bounds))
                b, bounds = self.cluster[leaf * LEAF + slot], where(1 << slot, np.inf, bounds)
                height, spent = _height(self, min(a, b), max(a, b), best)
                work += spent + 40
                # Both ends of a tied pair see the same a ^ b, so on a lattice many pairs agree.
                if height < best or (height == best and a ^ b < a ^ partner):
                    partner, best, reach = b, height, (height * (1 + 1e-12) + blur) ** 2
        return partner, best, work

    @inline
    def merge(self, a: int, b: int, height: float) -> None:
        """Move a's centre, strike out b's, and mend the nodes above them both."""
        join(self.log, self.method, self.members, a, b, height)
        tree, here, gone = self.tree, self.position[a], self.position[b]
        tree.columns[gone // LEAF, 0, gone % LEAF] = np.inf
        self.extra[here] = (
            self.members.spread[a] if self.method == COMPLETE else 1 / self.log.size[a]
        )
        for axis in range(tree.lower.shape[1]):
            x = self.members.points[a, axis] + self.members.shift[a, axis]
            tree.columns[here // LEAF, axis, here % LEAF] = x
        for position in gone, here:
            depth = self.stack[0] = 0
            while not kdtree.is_leaf(tree, self.stack[depth]):
                below, _ = kdtree.near_and_far(tree, self.stack[depth], position // LEAF)
                self.stack[depth + 1], depth = below, depth + 1
            for node in self.stack[depth::-1]:
                _find_least(self, node)
                for axis in range(tree.lower.shape[1] if position == here else 0):
                    x = tree.columns[here // LEAF, axis, here % LEAF]  # the box stretches to it
                    tree.lower[node, axis] = min(tree.lower[node, axis], x)
                    tree.upper[node, axis] = max(tree.upper[node, axis], x)


def file_centres(log: Merges, method: int, members: Members, live: np.ndarray) -> Centres:
    """Put the centres of the live clusters in a new tree."""
    tree = kdtree.build(members.points.take(live, axis=0) + members.shift.take(live, axis=0))
    position, extra = np.empty(len(log.size), np.int32), np.zeros(len(tree.columns) * LEAF)
    cluster = live[tree.order]
    size, position[cluster] = log.size[cluster], np.arange(len(live))
    extra[: len(live)] = members.spread[cluster] if method == COMPLETE else 1 / size
    places = cluster, position, extra, kdtree.over_nodes(tree, np.minimum, size)
    return own_scratch(Centres(log, method, members, tree, *places, extra))


def own_scratch(centres: Centres) -> Centres:
    return centres._replace(stack=np.empty(kdtree.MAX_DEPTH, int))


@inline
def _find_least(centres: Centres, node: int) -> None:
    tree, size, least = centres.tree, centres.log.size, np.inf
    if kdtree.is_leaf(tree, node):
        for a in centres.cluster[tree.first[node] * LEAF : tree.last[node] * LEAF]:
            least = min(least, size[a] if size[a] else np.inf)
    else:
        left, right = kdtree.children(tree, node)
        least = min(centres.least[left], centres.least[right])
    centres.least[node] = least


@inline
def apart(points: np.ndarray, shift: np.ndarray, a: int, b: int, axis: int) -> float:
    return (points[b, axis] - points[a, axis]) + (shift[b, axis] - shift[a, axis])


@inline
def join(log: Merges, method: int, members: Members, a: int, b: int, height: float) -> None:
    """Merge b into a: add the sizes, take the weighted mean of the means, and join the rings."""
    halves = method in (WEIGHTED, MEDIAN)
    part, gap = 0.5 if halves else log.size[b] / (log.size[a] + log.size[b]), 0.0
    for axis in range(members.points.shape[1]):
        step = apart(members.points, members.shift, a, b, axis)
        members.shift[a, axis] += part * step
        gap += step * step
    if method < WARD:
        following, spread = members.following, members.spread
        spread[a] = (1 - part) * (spread[a] + part * gap) + part * spread[b]
        for p, factor in (a, 1 - part), (b, part):
            q = following[p]
            members.share[q] *= factor
            while q != p:
                q = following[q]
                members.share[q] *= factor
        following[a], following[b] = following[b], following[a]
    record(log, a, b, height)


@inline
def _height(centres: Centres, a: int, b: int, limit: float) -> tuple[float, int]:
    """The linkage distance, or anything above the limit if it is that far, and the work done."""
    members, d = centres.members, centres.members.points.shape[1]
    n_A, n_B, total = centres.log.size[a], centres.log.size[b], 0.0
    if centres.method >= WARD:
        for axis in range(d):
            total += apart(members.points, members.shift, a, b, axis) ** 2
        return np.sqrt(total * (2 * n_A * n_B / (n_A + n_B) if centres.method == WARD else 1)), d
    p, q, work = np.uint32(a), np.uint32(b), 0
    while True:
        gap, work = 0.0, work + d + 4
        for axis in range(d):
            gap += (members.points[p, axis] - members.points[q, axis]) ** 2
        if centres.method == COMPLETE:
            total = max(total, np.sqrt(gap))
        else:
            total += members.share[p] * members.share[q] * np.sqrt(gap)
        q = members.following[q]
        if q == b:
            p = members.following[p]
            if p == a or total > limit:
                return total, work
