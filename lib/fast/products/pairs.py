"""Every pair within a radius, for DBSCAN."""

import numpy as np

from lib.fast.products.sketch import TILE, Sketch, Tile, length, scaled, sift, tiles
from lib.fast.runtime import in_chunks, kernel, one_blas_thread

HELD = 0.65  # of the variance in the sketch's head, which is enough to rule out all but near pairs


@one_blas_thread()
def within(sketch: Sketch, limit: float, room: int) -> tuple[np.ndarray, ...] | None:
    """Each pair's two rows and its length, once. None as soon as they outgrow the room."""
    n, counts = len(sketch.row), list[int]()  # threads can append to a list with no lock

    def collect(start: int, stop: int) -> list[tuple[np.ndarray, ...]]:
        found: list[tuple[np.ndarray, ...]] = []
        scratch = *np.empty((2, TILE * TILE), np.int32), np.empty(TILE * TILE)
        others, own = sum(counts), 0
        for tile in tiles(sketch, slice(start, stop), start, n) if others <= room else []:
            own += (count := _list(sketch, tile, start, limit, scratch))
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
def _list(sketch: Sketch, tile: Tile, start: int, limit: float, found: tuple) -> int:
    (first, second, lengths), count = found, 0
    for at in range(len(tile.products)):
        passed = sift(
            sketch, tile, at, start + at, scaled(sketch, limit), 0, tile.products.shape[1]
        )
        for column in tile.passed[:passed]:
            if tile.first + column > start + at:
                p, q = sketch.row[start + at], sketch.row[tile.first + column]
                first[count], second[count], lengths[count] = p, q, length(sketch.exact, p, q)
                count += lengths[count] <= limit
    return count
