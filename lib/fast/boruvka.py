"""Borůvka's minimum spanning tree: each round, every component takes its lightest edge out.

An edge weighs its length or the core length of either end, whichever is most.
"""

from typing import NamedTuple

import numpy as np

from lib.fast.kdtree import LEAF, MAX_DEPTH, KDTree, children, is_leaf
from lib.fast.lanes import load, lowest, pop, store, where
from lib.fast.lengths import leaf_to_box, point_to_leaf
from lib.fast.nearest import chunk_size, neighbours, push_children
from lib.fast.runtime import in_chunks, inline, kernel
from lib.fast.unionfind import union


class Forest(NamedTuple):
    """What is known of each position. An *outsider* is a point of another component.

    The padding of the last leaf goes with the last point, and has no edges.
    """

    core: np.ndarray
    component: np.ndarray  # numbered from 0 in every round
    outsider: np.ndarray  # the best one found so far
    weight: np.ndarray  # of the edge to that outsider
    floor: np.ndarray  # no outsider left to find weighs less
    owner: np.ndarray  # by node: the component of all its points, or -1 if they are mixed
    listed: tuple[np.ndarray, np.ndarray]  # the lengths to its nearest points, and their positions


def boruvka(tree: KDTree, norm: int, min_samples: int) -> tuple[np.ndarray, ...]:
    """Return core lengths by position, then each edge's two positions and its weight."""
    n, (leaves, d, _) = len(tree.order), tree.columns.shape
    # A list of near neighbours settles most of the early rounds with no search.
    k = min(n, max(min_samples, min(2 + d, 16)))
    lengths, near = neighbours(tree, norm, k)
    core, weight, floor = np.full((3, leaves * LEAF), np.inf)
    core[:n], weight[:n], floor[:n] = lengths[:, k - min_samples], 0, lengths[:, 0]
    own, mixed = np.arange(leaves * LEAF, dtype=np.int32), np.full(len(tree.first), -1)
    own[n:] = n - 1
    forest = Forest(core, own, own.copy(), weight, floor, mixed, (lengths, near))
    ends, weights, work = np.empty((2, n - 1), np.int64), np.empty(n - 1), np.empty((2, n), int)
    bound, count, resting = np.full(n, np.inf), n, 0
    while count > 1:
        job = tree, norm, forest, bound[:count], resting
        in_chunks(_search, leaves, chunk_size(tree), *job, label=f"Joining {count} parts")
        count, resting = _join(tree, forest, bound[:count], resting, (ends, weights), work)
    return core[:n], ends, weights


@inline
def _known(forest: Forest, leaf: int) -> int:
    """The slots that have an outsider."""
    return load(forest.weight, leaf * LEAF) < np.inf


@inline
def _recall(forest: Forest, p: int) -> None:
    """If a point's outsider has joined its component, take the best left in its list."""
    core, component, outsider, weight, _, _, (lengths, near) = forest
    if component[outsider[p]] == component[p]:
        least, best = np.inf, p
        for j in range(near.shape[1]):
            q = near[p, j]
            edge = max(lengths[p, j], core[p], core[q]) if component[q] != component[p] else np.inf
            least, best = (edge, q) if edge < least else (least, best)
        weight[p], outsider[p] = least, best


@inline
def _radius(forest: Forest, bound: np.ndarray, p: int) -> float:
    """How far a point must look to better its component's lightest edge."""
    limit = bound[forest.component[p]]
    return limit if forest.floor[p] < limit else 0.0


@kernel
def _search(
    start: int, stop: int, tree: KDTree, norm: int, forest: Forest, known: np.ndarray, resting: int
) -> None:
    """Find, for some leaves' points, every edge that could be their component's lightest."""
    core, component, outsider, weight, floor, owner, _ = forest
    # Each chunk has its own bounds, so the order in which chunks run leaves no trace.
    bound, stack = np.empty(len(known), np.float64), np.empty(MAX_DEPTH, np.int64)
    radius = np.empty(LEAF, np.float64)
    for p in range(start * LEAF, stop * LEAF):
        bound[component[p]] = known[component[p]]
    for leaf in range(start, stop):
        slots = _known(forest, leaf)
        while slots:
            slot, slots = pop(slots)
            p = leaf * LEAF + slot
            _recall(forest, p)
            bound[component[p]] = min(bound[component[p]], weight[p])
    bound[resting] = 0.0  # the largest component need not search: the others will find it
    for leaf in range(start, stop):
        mine, stack[0], depth = owner[tree.leaf_node[leaf]], 0, 1
        for slot in range(LEAF):
            radius[slot] = _radius(forest, bound, leaf * LEAF + slot)
        while depth:
            node, depth = stack[depth - 1], depth - 1
            if owner[node] == mine != -1:
                continue
            asking = leaf_to_box(tree, norm, leaf, node) < load(radius, 0)
            asking &= ~(load(component, leaf * LEAF) == owner[node])
            if asking and not is_leaf(tree, node):
                depth = push_children(tree, leaf, node, stack, depth)
                continue
            b = tree.first[node]
            while asking:
                slot, asking = pop(asking)
                p = leaf * LEAF + slot
                edges = max(point_to_leaf(tree, norm, p, b), max(load(core, b * LEAF), core[p]))
                edges = where(load(component, b * LEAF) == component[p], np.inf, edges)
                if edges < bound[component[p]]:
                    weight[p] = bound[component[p]] = lowest(edges)
                    outsider[p] = b * LEAF + pop(edges == weight[p])[0]
                radius[slot] = _radius(forest, bound, p)
        for p in range(leaf * LEAF, (leaf + 1) * LEAF):
            floor[p] = max(floor[p], bound[component[p]])


@kernel
def _join(
    tree: KDTree, forest: Forest, bound: np.ndarray, resting: int, found: tuple, work: np.ndarray
) -> tuple[int, int]:
    """Add each component's lightest edge. Return the new components' count, and the largest.

    ``bound`` then starts with the lightest edge that each is known to have.
    """
    (_, component, outsider, weight, _, _, _), (ends, weights) = forest, found
    lightest, parent, count = work[0], work[1], len(bound)
    _find_lightest(forest, bound, lightest)
    for c in range(count):
        parent[c] = c
    edges = len(tree.order) - count
    for c in range(count):
        p = lightest[c]
        # Tied edges can close a cycle. All its edges weigh the same, so any one may be left out.
        if c != resting and union(parent, c, component[outsider[p]]):
            ends[0, edges], ends[1, edges], weights[edges] = p, outsider[p], weight[p]
            edges += 1
    number, roots = lightest, 0
    for c in range(count):
        number[c] = roots if parent[c] == c else number[parent[c]]  # parents come first
        roots += parent[c] == c
    largest = _renumber(tree, forest, number, parent[:roots])
    _find_lightest(forest, bound[:roots], lightest)
    return roots, largest


@inline
def _find_lightest(forest: Forest, bound: np.ndarray, lightest: np.ndarray) -> None:
    """For each component, the weight of the lightest edge out that is known, and its point."""
    component, outsider, weight = forest.component, forest.outsider, forest.weight
    for c in range(len(bound)):
        bound[c] = np.inf
    for leaf in range(len(weight) // LEAF):
        slots = _known(forest, leaf)
        while slots:
            slot, slots = pop(slots)
            p = leaf * LEAF + slot
            c = component[p]
            edge = weight[p] if component[outsider[p]] != c else np.inf
            lightest[c], bound[c] = p if edge < bound[c] else lightest[c], min(bound[c], edge)


@inline
def _renumber(tree: KDTree, forest: Forest, number: np.ndarray, sizes: np.ndarray) -> int:
    """Give points and nodes their new components, and return the one that starts most leaves."""
    component, owner, largest = forest.component, forest.owner, 0
    for c in range(len(sizes)):
        sizes[c] = 0
    for node in range(len(owner) - 1, -1, -1):
        if not is_leaf(tree, node):
            a, b = children(tree, node)
            owner[node] = owner[a] if owner[a] == owner[b] else -1
            continue
        start = tree.first[node] * LEAF
        ours = number[component[start]]
        if owner[node] != -1:
            store(component, start, ours)
        else:
            for p in range(start, start + LEAF):
                component[p] = number[component[p]]
        owner[node] = ours if (load(component, start) == ours) == 2**LEAF - 1 else -1
        sizes[ours] += 1
        largest = ours if sizes[ours] >= sizes[largest] else largest
    return largest
