"""The small path gives plain.py's results bit for bit, so that nobody sees the change-over."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist, squareform

import lib
from lib.data.distances import space_of
from lib.engine import paths, plain, small
from lib.engine.sparse import quickened
from lib.hierarchy.rules import NEED_EUCLIDEAN, RULES


def samples(sizes=(1, 2, 3, 9, 40, 150)):
    rng = np.random.default_rng(0)
    for n in sizes:
        yield rng.normal(size=(n, 2))
        yield rng.normal(size=(n, 13)) + 1e6
        yield np.column_stack(np.divmod(rng.permutation(n), 7)) * 0.1  # a lattice
        yield rng.normal(size=(n, 3)).round(1)
        yield rng.normal(size=(n // 4 + 1, 2))[rng.integers(n // 4 + 1, size=n)]  # copies
    yield np.ones((6, 2))


def inputs():
    yield from ((X, "euclidean") for X in samples())
    for X in samples([30]):
        yield from ((X + 5, metric) for metric in ("cityblock", "cosine", "hamming"))
        yield from ((D, "precomputed") for D in (pdist(X), squareform(pdist(X))))
    D = squareform(pdist(np.arange(70)[:, np.newaxis] % 4))
    yield np.where(D == 0, -0.0, D), "precomputed"  # as -log(1) gives


def bits(result):
    """Every array in a result, with its type and shape."""
    if isinstance(result, tuple):
        return [bits(part) for part in result]
    if isinstance(result, np.ndarray | lib.Tree):
        return result.dtype, result.shape, result.tobytes()
    return None


@pytest.fixture
def assert_same(monkeypatch):
    def check(function, *args, **options):
        assert paths.path_for(2) is small
        compiled = function(*args, **options)
        with monkeypatch.context() as patch:
            patch.setattr(paths, "_if_it_can_run", lambda path: None)
            assert bits(compiled) == bits(function(*args, **options))

    return check


@pytest.mark.parametrize("method", RULES)
def test_linkage_is_the_same(method, assert_same):
    for X, metric in inputs():
        if method not in NEED_EUCLIDEAN or metric in ("euclidean", "precomputed"):
            assert_same(lib.linkage, X, method, metric)


def test_diana_is_the_same(assert_same):
    for X, metric in [*inputs(), *((X, None) for X in samples([200]))]:
        assert_same(lib.diana, X, metric)


def test_the_density_methods_are_the_same(assert_same):
    for X, metric in inputs():
        count = min(len(X), 4)
        weights = np.linspace(0.1, 2, len(space_of(X, metric)))
        assert_same(lib.dbscan, X, 0.3, 4, metric, "nearest", weights)
        assert_same(lib.hdbscan, X, 3, count, metric)
        assert_same(lib.hdbscan, X, 10**30, 1, metric, allow_single_cluster=True)
        assert_same(lib.optics, X, count, metric, max_eps=0.4)


@pytest.mark.parametrize("form", [np.asarray, squareform])
def test_many_precomputed_distances_are_walked_in_place(form, assert_same):
    D = form(pdist(np.random.default_rng(0).normal(size=(1100, 2)).round(1)))
    assert paths.path_for(1100, space_of(D, "precomputed")) is small
    assert_same(lib.linkage, D, "single", "precomputed")
    assert_same(lib.optics, np.where(D > 0.3, np.inf, D), 4, "precomputed", xi=0.1)
    tracemalloc.start()
    lib.linkage(D, "single", "precomputed")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < D.nbytes / 8


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
@pytest.mark.parametrize(("n", "share"), [(70, 0.2), (1100, 0.02)])
def test_sparse_rows_are_the_same(metric, n, share, assert_same):
    rng = np.random.default_rng(n)
    X = rng.normal(size=(n, 200)) * (rng.random((n, 200)) < share) + np.eye(1, 200)
    X[10:20] = X[0]
    X[20:40] = X[1] * (1 + np.logspace(-15, -2, 20)[:, np.newaxis] * rng.normal(size=(20, 200)))
    X = csr_array(X)
    assert paths.path_for(n, space_of(X, metric)) is small
    assert_same(lib.dbscan, X, 0.3, 4, metric, "nearest")
    assert_same(lambda: lib.hdbscan(X, 5, metric=metric).tree)
    assert_same(lib.optics, X, 3, metric)
    space = space_of(X, metric)
    assert bits(quickened(space).matrix()) == bits(space.matrix())


def test_a_readers_own_rule_is_not_compiled(monkeypatch):
    monkeypatch.setitem(RULES, "summed", lambda AC, BC, *_: np.sum([AC, BC], axis=0))
    assert lib.linkage([0, 1, 5, 20], "summed").heights.tolist() == [1, 9, 54]


def test_what_the_small_path_lacks_is_plain():
    assert small.FAR is plain.FAR


MANY_CALLS = """
import sys
from lib import linkage
from lib.engine import paths

for _ in range(20):
    linkage(range(100), "single")
assert "numba" not in sys.modules
paths.WORTH_LOADING = paths.rows_so_far + 1000
for _ in range(20):
    linkage([row**2 for row in range(100)], "single")
print(paths.path_for(100).__name__)
"""


@pytest.mark.parametrize(("switched_off", "path"), [("0", "small"), ("1", "plain")])
def test_numba_is_loaded_in_silence_once_it_pays(switched_off, path, tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("NUMBA_DISABLE_JIT", switched_off)
    done = subprocess.run([sys.executable, "-c", MANY_CALLS], capture_output=True, text=True)
    assert (done.stdout.strip(), done.stderr) == (f"lib.engine.{path}", "")
