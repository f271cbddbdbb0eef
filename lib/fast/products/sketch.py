"""Rough copies of points, whose products bound their lengths, and the exact lengths.

A *length* is a squared distance. The rows may also stand for clusters, by their centres. The length
between two is then (squared gap + both spreads) / (both weights). With every weight 1/2 that is
the mean over their pairs of points; with no spread and weights of 1 / (2 size) it is Ward's.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from lib.fast.centres import apart
from lib.fast.lanes import pop
from lib.fast.products.axes import leading_axes
from lib.fast.runtime import in_chunks, inline, kernel, one_blas_thread, summing

TILE = 512  # a square of so many products stays in the cache
UNDERFLOW = 1e-30  # covers what is too small for float32


class Exact(NamedTuple):
    """By row, in float64."""

    points: np.ndarray
    shift: np.ndarray  # a centre is its point plus this; empty if the rows are plain points
    spread: np.ndarray
    weight: np.ndarray


class Sketch(NamedTuple):
    """By slot, in float32. Rows change slots, so that those still in play stay at the front."""

    exact: Exact
    origin: np.ndarray  # centred and scaled, the points lose least in rounding
    scale: float
    head: int  # how many of the columns are multiplied; the rest wait for the pairs that pass
    rough: np.ndarray  # (n, d)
    square: np.ndarray  # squared norm plus spread, less all that rounding could add to a length
    head_square: np.ndarray  # the same without the later columns
    weight: np.ndarray
    reach: np.ndarray  # the greatest length that the slot wants to hear of, scaled
    row: np.ndarray  # in each slot
    slot: np.ndarray  # of each row


class Tile(NamedTuple):
    first: int  # the slot of its first column
    products: np.ndarray
    flags: np.ndarray  # scratch space for `sift`: a byte for each column
    words: np.ndarray  # the same memory, eight flags at a time
    passed: np.ndarray  # the columns that it has listed


def plain_points(points: np.ndarray) -> Exact:
    (n, d), frozen = points.shape, np.ascontiguousarray(points).view()
    frozen.flags.writeable = False  # or Numba would compile everything twice
    return Exact(frozen, np.empty((0, d)), np.zeros(n), np.full(n, 0.5))


@one_blas_thread()
def sketch_of(exact: Exact, held: float = 0.88) -> Sketch:
    """The head holds this share of the variance."""
    X, (n, d) = exact.points, exact.points.shape
    row = np.random.default_rng(0).permutation(n)  # so that no order of the rows is a slow one
    origin = np.median(X[row[:101]], axis=0)
    scale = max((X.max(axis=0) - origin).max(), (origin - X.min(axis=0)).max(), 1e-150)
    # Centres move, and turning each new one would cost more than it saves.
    turn, head = (not len(exact.shift) and leading_axes(X, row, held)) or (None, d)
    rough, (square, head_square, weight, reach) = np.empty((n, d), "f4"), np.full((4, n), -1, "f4")
    by_slot = rough, square, head_square, weight, reach, row
    sketch = Sketch(exact, origin, float(scale), head, *by_slot, np.argsort(row))

    def draw_some(start: int, stop: int) -> None:
        centred = X[row[start:stop]] - origin
        _draw_some(sketch, start, centred if turn is None else centred @ turn)

    in_chunks(draw_some, n, 2**17 // d + 64)
    return sketch


@kernel
def _draw_some(sketch: Sketch, first: int, centred: np.ndarray) -> None:
    for at in range(len(centred)):
        draw(sketch, first + at, centred[at])


@inline
def product_error(d: int) -> float:
    """Four times the share of |x|^2 + |y|^2 by which float32 can miss |x|^2 + |y|^2 - 2 x.y."""
    return (d + 8) * 2.0**-22


@summing
def draw(sketch: Sketch, slot: int, centred: np.ndarray) -> None:
    """Fill a slot, given its centre less the origin."""
    a, rough, shrink = sketch.row[slot], sketch.rough[slot], 1 / sketch.scale
    whole, head = sketch.exact.spread[a] * shrink * shrink, 0.0
    for axis in range(len(rough)):
        y = rough[axis] = centred[axis] * shrink
        whole, head = whole + y * y, head + (y * y if axis >= sketch.head else 0.0)
    sketch.square[slot] = whole * (1 - product_error(len(rough))) - UNDERFLOW
    sketch.head_square[slot] = sketch.square[slot] - head
    sketch.weight[slot] = sketch.exact.weight[a]


def tiles(sketch: Sketch, slots: Any, start: int, stop: int) -> Iterator[Tile]:
    """The products of some slots with a range of others: as many at a time as the cache holds."""
    rows = sketch.rough[slots, : sketch.head]
    width = TILE * min(max(TILE // len(rows), 1), 16)
    flags, passed = np.zeros(width, np.uint8), np.empty(width, np.int64)
    for first in range(start, stop, width):
        products = rows @ sketch.rough[first : min(first + width, stop), : sketch.head].T
        yield Tile(first, products, flags, flags.view(np.int64), passed)


@inline
def length(exact: Exact, a: int, b: int) -> float:
    """Between points the axes are added in order, so that ties fall as on the other paths."""
    (points, shift, spread, weight), gap = exact, 0.0
    if len(shift):
        return (_gap(points, shift, a, b) + spread[a] + spread[b]) / (weight[a] + weight[b])
    for axis in range(points.shape[1]):
        gap += (points[a, axis] - points[b, axis]) ** 2
    return gap


@summing
def _gap(points: np.ndarray, shift: np.ndarray, a: int, b: int) -> float:
    gap = 0.0
    for axis in range(points.shape[1]):
        gap += apart(points, shift, a, b, axis) ** 2
    return gap


@inline
def bound(sketch: Sketch, i: int, j: int, product: float) -> float:
    """A length, scaled, that is below the one between two slots."""
    gap = sketch.square[i] + sketch.square[j] - (product + product)
    return gap / (sketch.weight[i] + sketch.weight[j])


@inline
def scaled(sketch: Sketch, true_length: float) -> float:
    return true_length / sketch.scale**2


@inline
def move_to(sketch: Sketch, a: int, slot: int) -> None:
    """Let row a change places with the row in a slot."""
    i, j = sketch.slot[a], slot
    here, there = sketch.rough[i], sketch.rough[j]
    for axis in range(len(here)):
        here[axis], there[axis] = there[axis], here[axis]
    for values in sketch.square, sketch.head_square, sketch.weight, sketch.reach:
        values[i], values[j] = values[j], values[i]
    sketch.row[i], sketch.row[j] = sketch.row[j], a
    sketch.slot[sketch.row[i]], sketch.slot[a] = i, j


@inline
def sift(sketch: Sketch, tile: Tile, at: int, i: int, reach: float, start: int, stop: int) -> int:
    """List the columns in a range that may be within this reach of slot i, or their own.

    The tile's row `at` is that of slot i. Returns their count, and completes their products.
    """
    (first, _, flags, words, passed), products, count = tile, tile.products[at, start:stop], 0
    squares, weights = sketch.head_square[first + start :], sketch.weight[first + start :]
    square, weight, reaches = sketch.head_square[i], sketch.weight[i], sketch.reach[first + start :]
    own = np.float32(reach)
    for j in range(len(products)):
        gap = square + squares[j] - (products[j] + products[j])
        flags[j] = gap <= (own if own > reaches[j] else reaches[j]) * (weight + weights[j])
    for run in range((len(products) + 7) // 8):
        word = words[run]
        while word:
            bit, word = pop(word)
            passed[count] = start + 8 * run + bit // 8
            count += passed[count] < start + len(products)
    if sketch.head == sketch.rough.shape[1]:
        return count
    kept, tail = 0, sketch.rough[i, sketch.head :]
    for column in passed[:count]:
        j = first + column
        tile.products[at, column] += _dot(tail, sketch.rough[j, sketch.head :])
        passed[kept] = column
        kept += bound(sketch, i, j, tile.products[at, column]) <= max(own, sketch.reach[j])
    return kept


@summing
def _dot(x: np.ndarray, y: np.ndarray) -> np.float32:
    total = np.float32(0)
    for axis in range(len(x)):
        total += x[axis] * y[axis]
    return total
