"""The pairs of neighbours that DBSCAN needs, in one pass.

A pair is listed if it counts towards a row that is not yet known to be core, or joins two groups of
core rows. That leaves about MinPts pairs a row, however wide the radius. Threads race to count, and
one may overwrite another's sum. That can only lengthen the list, and never changes a label.
"""

from typing import NamedTuple

import numpy as np

from lib.fast.products.sketch import TILE, Sketch, Tile, length, scaled, sift, tiles
from lib.fast.runtime import in_chunks, kernel, one_blas_thread
from lib.fast.unionfind import find, union


class Known(NamedTuple):
    """What the pairs that are listed so far prove, by row."""

    sure: float  # a longer pair may be dropped from the list later, so it proves nothing
    enough: float
    weight: np.ndarray
    mass: np.ndarray  # of its listed neighbours
    is_core: np.ndarray
    parent: np.ndarray  # the union-find of core rows

    @classmethod
    def at_first(cls, sure: float, enough: float, weight: np.ndarray) -> "Known":
        n = len(weight)
        return cls(sure, enough, weight, weight.copy(), np.zeros(n, bool), np.arange(n))


@one_blas_thread()
def within(sketch: Sketch, limit: float, known: Known, room: int) -> tuple[np.ndarray, ...] | None:
    """Each pair's two rows and its length, once. None as soon as they outgrow the room."""
    n, counts = len(sketch.row), list[int]()  # threads can append to a list with no lock

    def collect(start: int, stop: int) -> list[tuple[np.ndarray, ...]]:
        found: list[tuple[np.ndarray, ...]] = []
        scratch = *np.empty((2, TILE * TILE), np.int32), np.empty(TILE * TILE)
        others, own = sum(counts), 0
        for tile in tiles(sketch, slice(start, stop), start, n) if others <= room else []:
            own += (count := _list(sketch, tile, start, limit, known, scratch))
            if others + own > room:
                break
            if count or not found:
                found.append(tuple(column[:count].copy() for column in scratch))
        counts.append(own)
        return found

    strips = in_chunks(collect, n, TILE, label="Listing neighbours")
    parts = (part for strip in strips for part in strip)
    return tuple(map(np.concatenate, zip(*parts))) if sum(counts) <= room else None


@kernel
def _list(sketch: Sketch, tile: Tile, start: int, limit: float, known: Known, found: tuple) -> int:
    (first, second, lengths), count = found, 0
    sure, enough, weight, mass, is_core, parent = known
    reach, width = scaled(sketch, limit), tile.products.shape[1]
    for at in range(len(tile.products)):
        later = max(start + at + 1 - tile.first, 0)
        for column in tile.passed[: sift(sketch, tile, at, start + at, reach, later, width)]:
            p, q = sketch.row[start + at], sketch.row[tile.first + column]
            both_core = is_core[p] and is_core[q]
            if both_core and find(parent, p) == find(parent, q):
                continue
            apart = length(sketch.exact, p, q)
            if apart <= sure and both_core:
                union(parent, p, q)
            elif apart <= sure:
                for a, b in (p, q), (q, p):
                    mass[a] += weight[b]
                    if mass[a] >= enough:
                        is_core[a] = True
            first[count], second[count], lengths[count] = p, q, apart
            count += apart <= limit
    return count
