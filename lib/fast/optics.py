"""The OPTICS walk on the k-d tree, which doubles as its priority queue."""

from typing import NamedTuple

import numpy as np

from lib.fast.ceilings import NO_CEILINGS, Ceilings, find_ceilings, is_too_high
from lib.fast.kdtree import LEAF, KDTree, after, children, is_leaf, over_nodes
from lib.fast.lanes import count_slots, load, pop, store
from lib.fast.lengths import point_to_box, point_to_leaf, root
from lib.fast.runtime import inline, kernel
from lib.progress import progress

MANY_OFFERS = 100  # taken up for each point; along a curve, every visit betters every offer
_VISITED = -1.0  # below every distance, so no offer replaces it


class Queue(NamedTuple):
    core: np.ndarray  # by position: the least that it can offer
    waiting: np.ndarray  # by position: the best offer of reachability so far
    worst: np.ndarray  # by node: the largest of these; an offer no lower need not look inside
    best: np.ndarray  # by node: the position that would be visited next, or -1


def walk(
    tree: KDTree, norm: int, core: np.ndarray, min_samples: int, limit: float
) -> tuple[np.ndarray, ...]:
    """The positions in order, and for each its reachability and the position that offered it.

    No offer above the limit is made. A position that has had none was offered by -1.
    """
    n, no_offer = len(tree.order), np.nextafter(limit, np.inf)
    waiting = np.r_[np.full(n, no_offer), np.full(-n % LEAF, _VISITED)]
    position = np.empty(n, np.int64)
    position[tree.order] = np.arange(n)
    lowest_rows = position[over_nodes(tree, np.minimum, tree.order)]
    queue = Queue(core, waiting, np.full(len(tree.first), no_offer), lowest_rows)
    results = np.empty(n, np.int64), np.empty(n), np.full(n, -1)
    ceilings, offers = NO_CEILINGS, 0
    with progress(n, "OPTICS") as bar:
        for start in range(0, n, 64):
            offers += _visit(start, min(start + 64, n), tree, norm, queue, ceilings, results)
            if ceilings is NO_CEILINGS and offers > MANY_OFFERS * n:
                ceilings = find_ceilings(tree, norm, min_samples)
            bar.update(64)
    return results


@inline
def _sooner(tree: KDTree, waiting: np.ndarray, p: int, q: int) -> int:
    """Of two positions, or -1 for none, the one of lower reachability, and then of lower row."""
    if min(p, q) < 0:
        return max(p, q)
    if waiting[p] == waiting[q]:
        return p if tree.order[p] < tree.order[q] else q
    return p if waiting[p] < waiting[q] else q


@kernel
def _visit(
    start: int, stop: int, tree: KDTree, norm: int, queue: Queue, ceilings: Ceilings, results: tuple
) -> int:
    """Visit the point of lowest reachability, which makes its offers. Count those taken up."""
    (core, waiting, worst, best), offers = queue, 0
    ordering, reachability, predecessor = results
    opened = np.empty(len(best), np.int64)
    for step in range(start, stop):
        p, node, count = best[0], 0, 0
        ordering[step], reachability[p], waiting[p], home = p, waiting[p], _VISITED, p // LEAF
        while node < len(best):
            holds_p = tree.first[node] <= home < tree.last[node]
            least = max(core[p], root(point_to_box(tree, norm, p, node), norm))
            if not holds_p and (least >= worst[node] or is_too_high(ceilings, p, node, least)):
                node = after(tree, node)
                continue
            if is_leaf(tree, node):
                leaf = tree.first[node]
                hops = max(root(point_to_leaf(tree, norm, p, leaf), norm), core[p])
                so_far = load(waiting, leaf * LEAF)
                better = hops < so_far
                if better or leaf == home:
                    store(waiting, leaf * LEAF, min(so_far, hops))
                    worst[node], best[node], offers = _VISITED, -1, offers + count_slots(better)
                    while better:
                        slot, better = pop(better)
                        predecessor[leaf * LEAF + slot] = p
                    for q in range(leaf * LEAF, (leaf + 1) * LEAF):
                        if waiting[q] != _VISITED:
                            worst[node] = max(worst[node], waiting[q])
                            best[node] = _sooner(tree, waiting, best[node], q)
            else:
                opened[count], count = node, count + 1
            node += 1
        for at in range(count - 1, -1, -1):  # children before parents
            a, b = children(tree, opened[at])
            worst[opened[at]] = max(worst[a], worst[b])
            best[opened[at]] = _sooner(tree, waiting, best[a], best[b])
    return offers
