"""Borůvka's spanning tree from the lists. A row searches again only if its floor leaves doubt."""

import numpy as np

from lib.fast.products.lists import Lists
from lib.fast.products.sketch import Sketch, Tile, bound, length, scaled, sift, tiles
from lib.fast.runtime import in_chunks, kernel, one_blas_thread
from lib.fast.unionfind import flatten, union

MARGIN = 1.2  # looking this much beyond the lightest edge spares most rows the next round's search


@one_blas_thread()
def spanning_tree(sketch: Sketch, lists: Lists) -> tuple[np.ndarray, np.ndarray]:
    """Each edge's two rows, and its weight: the most of its length and the cores of its ends."""
    n, core = len(lists.floor), lists.last_needed
    component, floor = np.arange(n), np.maximum(lists.floor, core)
    p, q = np.arange(n).repeat(lists.rows.shape[1]), lists.rows.ravel().astype(np.int64)
    weight = np.maximum(lists.lengths.ravel(), np.maximum(core[p], core[q]))
    tree, edges = (np.empty((2, n - 1), np.int64), np.empty(n - 1)), 0

    def search(start: int, stop: int) -> tuple[np.ndarray, ...]:
        rows, ours = askers[start:stop], lightest.copy()  # so that threads leave no trace
        found = rows.copy(), np.full(len(rows), np.inf), ours
        for tile in tiles(sketch, sketch.slot[rows], 0, n):
            _seek(sketch, tile, rows, core, component, found)
        floor[rows] = np.maximum(np.minimum(found[1], MARGIN * ours[component[rows]]), floor[rows])
        return rows, *found[:2]

    while edges < n - 1:
        lightest, best = np.full(n, np.inf), np.full(n, -1)
        count = _lightest((p, q, weight), component, lightest, best)
        p, q, weight = p[:count], q[:count], weight[:count]
        in_doubt = floor < lightest[component]
        best[component[in_doubt]] = -1
        if len(settled := best[best >= 0]):
            edges = _join(component, settled, (p, q, weight), tree, edges)
            flatten(component)
            continue
        # The largest component need not search: the others will find it.
        askers = np.flatnonzero(in_doubt & (component != np.bincount(component).argmax()))
        askers = askers[np.argsort(component[askers], kind="stable")]
        size = int(np.clip(len(askers) // 4, 64, 512))
        more = in_chunks(search, len(askers), size, label=f"Joining {n - edges} parts")
        p, q, weight = map(np.concatenate, zip((p, q, weight), *more))
    return tree


@kernel
def _lightest(known: tuple, component: np.ndarray, lightest: np.ndarray, best: np.ndarray) -> int:
    """Find each component's lightest edge. Move those between two to the front, and count them."""
    (p, q, weight), count = known, 0
    for at in range(len(p)):
        ends = component[p[at]], component[q[at]]
        if ends[0] != ends[1]:
            p[count], q[count], weight[count] = p[at], q[at], weight[at]
            for end in ends:
                if weight[count] < lightest[end]:
                    lightest[end], best[end] = weight[count], count
            count += 1
    return count


@kernel
def _seek(
    sketch: Sketch,
    tile: Tile,
    askers: np.ndarray,
    core: np.ndarray,
    component: np.ndarray,
    found: tuple,
) -> None:
    """Look in one tile for each asker's lightest edge to another component."""
    (outsider, weight, lightest), width = found, tile.products.shape[1]
    for at in range(len(askers)):
        p, i, ours = askers[at], sketch.slot[askers[at]], component[askers[at]]
        limit = min(weight[at], MARGIN * lightest[ours])
        count = sift(sketch, tile, at, i, scaled(sketch, limit), 0, width) if core[p] < limit else 0
        for column in tile.passed[:count]:
            q = sketch.row[tile.first + column]
            least = bound(sketch, i, tile.first + column, tile.products[at, column])
            if component[q] != ours and core[q] < limit and least < scaled(sketch, limit):
                edge = max(length(sketch.exact, p, q), core[p], core[q])
                if edge < limit:
                    outsider[at], weight[at], lightest[ours] = q, edge, min(lightest[ours], edge)
                    limit = min(edge, MARGIN * lightest[ours])


@kernel
def _join(parent: np.ndarray, chosen: np.ndarray, known: tuple, tree: tuple, edges: int) -> int:
    """Add the chosen edges, but none twice. Return how many the tree has."""
    (p, q, weight), (ends, weights) = known, tree
    for at in chosen:
        if union(parent, p[at], q[at]):
            ends[0, edges], ends[1, edges], weights[edges] = p[at], q[at], weight[at]
            edges += 1
    return edges
