"""Set repeated rows aside. A k-d tree cuts through them blindly, and then prunes nothing."""

from functools import lru_cache

import numpy as np

from lib.data.arrays import strips


def spare_copies(points: np.ndarray, keep: int = 1) -> tuple[np.ndarray, np.ndarray]:
    """`repeats`, or none if a sample shows none. Those that it misses are too few to hurt."""
    sample = _sample(len(points))
    if (np.diff(np.sort(_hashes(points[sample]))) == 0).sum() < 3:
        return sample[:0], sample[:0]
    return repeats(points, keep)


def repeats(points: np.ndarray, keep: int = 1) -> tuple[np.ndarray, np.ndarray]:
    """The rows that come after `keep` equal ones, and for each the first of those."""
    # With the row number in its low bits, one sort groups equal rows and keeps them in order.
    rows, bits = np.arange(len(points)), len(points).bit_length()
    keys = np.sort(_hashes(points) >> bits << bits | rows)
    grouped, is_new = keys & (2**bits - 1), np.r_[True, np.diff(keys >> bits) != 0]
    start, is_copy = np.maximum.accumulate(rows * is_new), is_new.copy()
    alike = points[grouped[~is_new]] == points[grouped[start[~is_new]]]  # hashes may collide
    is_copy[~is_new] = alike.all(axis=1)
    counted = np.cumsum(is_copy)
    is_spare = is_copy & (counted - counted[start] >= keep)
    return grouped[is_spare], grouped[start[is_spare]]


# Resampling makes many small calls of one shape, and starting a generator is much of each.
@lru_cache(8)
def _sample(n: int) -> np.ndarray:
    return np.random.default_rng(0).choice(n, min(n, 4 * int(n**0.5)), replace=False)


@lru_cache(8)
def _odd_numbers(count: int) -> np.ndarray:
    return np.random.default_rng(0).integers(2**62, size=count) * 2 + 1


def _hashes(points: np.ndarray) -> np.ndarray:
    hashes, odd = np.empty(len(points), np.int64), _odd_numbers(points.shape[1])
    for rows in strips(points):
        bits = (points[rows] + 0.0).view(np.int64)  # adding zero turns -0 into 0
        hashes[rows] = (bits ^ bits >> 32) @ odd
    return hashes
