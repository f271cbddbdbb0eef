"""The OPTICS walk from the lists.

A row that is visited makes offers only to those on its list. Its offers to the rest are at least
its floor, so they are *owed* until the walk is about to take a hop that long. Then a batch of rows
pays in full, by one product with the rows not yet visited. No row pays twice.
"""

from typing import NamedTuple

import numpy as np

from lib.fast.lanes import smallest
from lib.fast.products.lists import Lists
from lib.fast.products.sketch import Sketch, Tile, length, move_to, scaled, sift, tiles
from lib.fast.runtime import in_chunks, inline, kernel, one_blas_thread
from lib.progress import progress

BATCH = 256  # the most rows that pay together
_RUN = 128  # rows that share an entry of `lowest`


class Walk(NamedTuple):
    """By row, in distances."""

    core: np.ndarray
    waiting: np.ndarray  # the best offer so far; infinite once visited
    lowest: np.ndarray  # by run of rows: the least of those
    predecessor: np.ndarray  # who made it
    step: np.ndarray  # at which it was visited
    reachability: np.ndarray
    owed: np.ndarray  # the least offer that it has yet to make


def walk(sketch: Sketch, lists: Lists, limit: float) -> tuple[np.ndarray, ...]:
    """The rows in order, and for each its reachability and the row that offered it.

    No offer above the limit is made. A row that has had none was offered by -1.
    """
    n, no_offer = len(sketch.row), np.nextafter(min(limit, 1e150), np.inf)
    waiting = np.r_[np.full(n, no_offer), np.full(-n % _RUN, np.inf)]
    runs, unknown = waiting.reshape(-1, _RUN), (np.full(n, -1), np.full(n, n), np.empty(n))
    core, owed = np.sqrt(lists.last_needed), np.full(n, np.inf)
    state, left = Walk(core, waiting, runs.min(axis=1), *unknown, owed), n
    with np.errstate(over="ignore"):
        sketch.reach[:] = scaled(sketch, no_offer**2)

    def pay(start: int, stop: int, debtors: np.ndarray) -> None:
        for tile in tiles(sketch, sketch.slot[debtors], start, stop):
            _offer_tile(sketch, tile, state, debtors)

    with progress(n, "OPTICS") as bar, one_blas_thread():
        while left := _visit(sketch, lists, state, left, owed.min()):
            bar.update(n - left - bar.n)
            owing = np.flatnonzero(owed <= no_offer)
            debtors = owing[np.argsort(owed[owing], kind="stable")[:BATCH]]
            in_chunks(pay, left, max(left // 4 + 1, 2048), debtors)
            owed[debtors], state.lowest[:] = np.inf, runs.min(axis=1)
    return np.argsort(state.step), state.reachability, state.predecessor


@inline
def _offer(sketch: Sketch, state: Walk, p: int, q: int, apart: float) -> None:
    """Of equal offers the one from the earliest row stands, though it may be the last to come."""
    hop, best, last = max(np.sqrt(apart), state.core[p]), state.waiting[q], state.predecessor[q]
    if hop < best or (hop == best and last >= 0 and state.step[p] < state.step[last]):
        state.waiting[q], state.predecessor[q] = hop, p
        sketch.reach[sketch.slot[q]] = scaled(sketch, hop * hop)


@kernel
def _visit(sketch: Sketch, lists: Lists, state: Walk, left: int, owed: float) -> int:
    """Go on until an offer that is owed could matter. Return how many rows are left."""
    waiting, lowest, n = state.waiting, state.lowest, len(state.step)
    while left:
        run = smallest(lowest)
        if lowest[run] >= owed:
            break
        rows = waiting[run * _RUN : (run + 1) * _RUN]
        p = run * _RUN + smallest(rows)
        state.step[p], state.reachability[p], waiting[p] = n - left, waiting[p], np.inf
        lowest[run], left = rows[smallest(rows)], left - 1
        move_to(sketch, p, left)
        for j in range(lists.rows.shape[1]):
            q = lists.rows[p, j]
            if state.step[q] == n:
                _offer(sketch, state, p, q, lists.lengths[p, j])
                lowest[q // _RUN] = min(lowest[q // _RUN], waiting[q])
        state.owed[p] = max(np.sqrt(lists.floor[p]), state.core[p])
        owed = min(owed, state.owed[p])
    return left


@kernel
def _offer_tile(sketch: Sketch, tile: Tile, state: Walk, debtors: np.ndarray) -> None:
    for at in range(len(debtors)):
        p = debtors[at]
        count = sift(sketch, tile, at, sketch.slot[p], -1.0, 0, tile.products.shape[1])
        for column in tile.passed[:count]:
            q = sketch.row[tile.first + column]
            if state.core[p] <= state.waiting[q]:
                _offer(sketch, state, p, q, length(sketch.exact, p, q))
