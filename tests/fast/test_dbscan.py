"""The tree sweeps, forced on small inputs, against the scan of all distances."""

from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
import pytest
import sklearn.cluster

from lib import DBSCAN
from lib.data import memory
from lib.data.distances import distance_matrix
from lib.engine import paths
from lib.fast import dbscan

SHAPES = {
    "blobs": lambda rng, n, d: rng.normal(size=(n, d)) + 4 * rng.integers(3, size=(n, 1)),
    "lattice": lambda rng, n, d: 0.1 * rng.integers(2 + 14 // d, size=(n, d)),
    "copies": lambda rng, n, d: rng.normal(size=(9, d))[rng.integers(9, size=n)],
    "heavy tails": lambda rng, n, d: rng.standard_cauchy((n, d)) ** 3,
    "far away": lambda rng, n, d: 1.7e9 * rng.integers(2, size=(n, 1)) + rng.random((n, d)),
    "tiny": lambda rng, n, d: 1e-90 * rng.random((n, d)),
    "huge": lambda rng, n, d: 1e90 * rng.random((n, d)),
}


def outcome(monkeypatch, tree_above, X, new, weights, **parameters):
    monkeypatch.setattr(paths, "COMPILED_ABOVE", tree_above)
    model = DBSCAN(**parameters).fit(X, sample_weight=weights)
    return model.core_sample_indices_.tolist(), model.labels_.tolist(), model.predict(new).tolist()


def check(monkeypatch, rng, X, metric):
    new, X = X[::5], np.delete(X, np.s_[::5], axis=0)
    k = int(rng.choice([1, 2, 4, 9, 50]))
    kth = np.sort(distance_matrix(X, metric), axis=1)[:, min(k, len(X) - 1)]
    eps = np.quantile(kth, rng.random() * 0.8, method="lower") or 0.1  # some pair is at exactly eps
    weights = rng.choice([0, 0.1, 1, 2.5], len(X)) + (np.arange(len(X)) == 0)
    weights = weights if rng.random() < 0.3 else None
    border = rng.choice(["first", "nearest", "none"], p=[0.4, 0.5, 0.1])
    parameters = {"eps": eps, "min_samples": k, "metric": metric, "border": border}
    fast, slow = (outcome(monkeypatch, n, X, new, weights, **parameters) for n in (0, 10**9))
    assert fast == slow


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("listed", [False, True])
@pytest.mark.parametrize("metric", ["euclidean", "cityblock", "chebyshev"])
def test_every_path_gives_the_answer_of_the_scan(monkeypatch, shape, listed, metric):
    monkeypatch.setattr(dbscan, "LIST_FROM", 1 if listed else 99)
    rng = np.random.default_rng([list(SHAPES).index(shape), listed, len(metric)])
    for d in (1, 2, 2, 3, 6, 20):
        X = SHAPES[shape](rng, rng.choice([2, 40, 81, 300, 400]), d)
        check(monkeypatch, rng, X, metric)


@pytest.mark.parametrize("metric", ["cosine", "correlation", "great_circle_km"])
def test_metrics_on_the_sphere(monkeypatch, metric):
    rng = np.random.default_rng(1)
    for d in (3, 4, 8, 30) * 2:
        places = rng.integers([-9, -18], [10, 19], (300, 2)) * 10.0  # poles and date line too
        X = places if metric == "great_circle_km" else rng.normal(size=(300, d))
        check(monkeypatch, rng, X, metric)


@pytest.mark.parametrize("d, eps, min_samples", [(2, 0.03, 5), (3, 0.4, 60), (6, 0.7, 5)])
def test_scikit_learn_agrees_on_any_number_of_threads(d, eps, min_samples):
    X = SHAPES["blobs"](np.random.default_rng(d), 35_000 if d < 6 else 6_000, d)
    expected = sklearn.cluster.DBSCAN(eps, min_samples=min_samples, algorithm="kd_tree").fit(X)

    def fit(threads):
        numba.set_num_threads(threads)
        return DBSCAN(eps, min_samples).fit(X).labels_

    with ThreadPoolExecutor(2) as callers:
        for labels in callers.map(fit, [1, numba.config.NUMBA_NUM_THREADS]):
            assert np.array_equal(labels, expected.labels_)


@pytest.mark.parametrize("columns", [1, 2, 16])
@pytest.mark.parametrize(
    "motif, eps, labels",
    [([0, 1, 5, 6], 2, [0, 0, 1, 1]), ([0, 1, 5], 2, [0, 0, -1]), ([0, 3], 3, [0, 0])],
)
def test_far_from_the_origin(columns, motif, eps, labels):
    X = np.zeros((600 * len(motif), columns))
    X[:, 0] = (1.7e9 + 100 * np.arange(600)[:, None] + motif).ravel()
    expected = (max(labels) + 1) * np.arange(600)[:, None] + labels
    expected[:, np.array(labels) < 0] = -1
    assert np.array_equal(DBSCAN(eps, 2).fit(X).labels_, expected.ravel())


def test_decimals_at_exactly_eps_in_a_read_only_strided_array():
    X = np.repeat(np.arange(3000)[:, None] / 10, 2, axis=1)[:, :1]
    X.flags.writeable = False
    assert not DBSCAN(0.1, 3).fit(X).labels_.any()


@pytest.mark.parametrize("d", [2, 16])
def test_many_copies(d):
    X = np.repeat([[0.0] * d, [5.0] * d], [60_001, 40_000], axis=0)
    assert np.array_equal(DBSCAN(1, 5).fit(X).labels_, X[:, 0] / 5)
    assert np.array_equal(DBSCAN(1, 60_001).fit(X).labels_, -X[:, 0] / 5)


@pytest.mark.parametrize("eps, label", [(2, 0), (1e300, 0), (1e-300, -1)])
def test_one_huge_neighbourhood_and_none(eps, label):
    X = np.random.default_rng(0).random((100_001, 2))
    assert (DBSCAN(eps, 5).fit(X).labels_ == label).all()


def test_a_list_that_overflows_is_dropped():
    X = np.random.default_rng(0).random((2000, 5))
    sparse, dense = dbscan.Search(X, 0.2), dbscan.Search(X, 0.8)
    for search, radius, enough in (sparse, 0.2, 3), (dense, 0.8, 800):
        counts = (distance_matrix(X) <= radius).sum(axis=1)
        assert np.array_equal(search.cores(enough), counts >= enough)
    assert sparse._pairs is not None and dense._pairs is None


def test_a_job_that_cannot_fit_is_refused(monkeypatch):
    monkeypatch.setattr(memory, "_memory_allowances", lambda: iter([10**7]))
    with pytest.raises(MemoryError, match="DBSCAN on 200,000 rows needs .* GB"):
        DBSCAN().fit(np.arange(400_000).reshape(-1, 2))
