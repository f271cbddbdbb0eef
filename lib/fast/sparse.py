"""Euclidean and cosine distances between sparse rows, as `lib.data.spaces.sparse` finds them."""

from typing import NamedTuple

import numpy as np

from lib.fast.lanes import WIDTH, load, pop, store, where
from lib.fast.runtime import inline, kernel


class Compressed(NamedTuple):
    """Line i holds the values from ``starts[i]`` up to ``starts[i + 1]``, at rising places."""

    starts: np.ndarray
    places: np.ndarray
    values: np.ndarray


class Rows(NamedTuple):
    by_row: Compressed
    by_column: Compressed
    squares: np.ndarray  # each row's squared norm, padded with NaN to whole lanes
    kinds: np.ndarray  # a number for each row, which only its copies share
    cancelled: float  # a length below this share of two squares has lost digits
    least_chord: float  # under the cosine, the longest that counts as none; otherwise -1


@inline
def _by_differences(rows: Compressed, p: int, q: int) -> float:
    (starts, places, values), length = rows, 0.0
    i, j = starts[p], starts[q]
    while i < starts[p + 1] or j < starts[q + 1]:
        in_p = i < starts[p + 1] and (j == starts[q + 1] or places[i] <= places[j])
        in_q = j < starts[q + 1] and (i == starts[p + 1] or places[j] <= places[i])
        gap = (values[i] if in_p else 0.0) - (values[j] if in_q else 0.0)
        i, j, length = i + in_p, j + in_q, length + gap * gap
    return length


@inline
def measure_row(rows: Rows, p: int, out: np.ndarray) -> None:
    """Write the distances from row p into an array as long as `squares`."""
    own, (starts, places, values), squares = rows.by_row, rows.by_column, rows.squares
    for start in range(0, len(out), WIDTH):
        store(out, start, 0.0)
    for i in range(own.starts[p], own.starts[p + 1]):
        column, twice = own.places[i], 2 * own.values[i]
        for j in range(np.uint64(starts[column]), np.uint64(starts[column + 1])):
            out[places[j]] += twice * values[j]
    for start in range(0, len(out), WIDTH):
        both = squares[p] + load(squares, start)
        lengths = both - load(out, start)
        near = lengths < rows.cancelled * both
        store(out, start, lengths)
        while near:
            slot, near = pop(near)
            q = start + slot
            out[q] = 0.0 if rows.kinds[q] == rows.kinds[p] else _by_differences(own, p, q)
        apart = np.sqrt(load(out, start))
        if rows.least_chord >= 0:
            apart = where(apart <= rows.least_chord, 0.0, apart * apart * 0.5)
        store(out, start, apart)


@kernel
def fill(rows: Rows, chosen: np.ndarray, D: np.ndarray) -> None:
    for at in range(len(chosen)):
        measure_row(rows, chosen[at], D[at])
