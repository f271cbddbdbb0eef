import numpy as np
import pytest

from lib.fast import lanes
from lib.fast.lanes import WIDTH, load, store
from lib.fast.runtime import kernel


@kernel
def by_lanes(xs, ys, whole, out):
    x, y = load(xs, 1), load(ys, 1)
    store(out, 0, np.sqrt(abs(max(x, 0.25) * 3 - min(0.5, y) / (y + 9))))
    store(out, WIDTH, lanes.where(load(whole, 0) == 2, -1.0, x))
    return x < y, x <= y, y == 1.0, lanes.lowest(x)


@kernel
def argmin(values):
    return lanes.smallest(values)


def as_set(flags):
    return sum(1 << int(slot) for slot in np.flatnonzero(flags))


@pytest.mark.parametrize("seed", range(5))
def test_lanes_reckon_as_numpy_does(seed):
    random, out = np.random.default_rng(seed), np.empty((2, WIDTH))
    xs, ys = random.normal(size=(2, WIDTH + 1)).round()
    whole, x, y = random.integers(3, size=WIDTH, dtype=np.int32), xs[1:], ys[1:]
    assert by_lanes(xs, ys, whole, out) == (as_set(x < y), as_set(x <= y), as_set(y == 1), x.min())
    assert np.array_equal(out[0], np.sqrt(abs(x.clip(min=0.25) * 3 - y.clip(max=0.5) / (y + 9))))
    assert np.array_equal(out[1], np.where(whole == 2, -1, x))


def test_the_first_of_the_smallest_is_found_at_every_length():
    random = np.random.default_rng(0)
    for n in range(1, 4 * WIDTH):
        for values in random.normal(size=n), random.normal(size=n).round(), np.full(n, np.inf):
            assert argmin(values) == values.argmin()
