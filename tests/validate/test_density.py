import numpy as np
import pytest
from hdbscan.validity import all_points_core_distance, validity_index
from scipy import sparse
from scipy.spatial.distance import pdist, squareform

from lib import hdbscan, linkage
from lib.data import shapes
from lib.validate import dbcv

MOONS, MOON = shapes.moons(80)


def test_by_hand():
    # Core distances are 4/3, 1, 4/3. Only the middle rows are interior, and they are 10 apart.
    X = np.c_[[0, 1, 2, 10, 11, 12, 50]]
    assert dbcv(X[:6], [0, 0, 0, 1, 1, 1]) == pytest.approx((10 - 4 / 3) / 10)
    for last in (-1, 2):  # noise, or a cluster of one
        assert dbcv(X, [0, 0, 0, 1, 1, 1, last]) == pytest.approx(6 / 7 * (10 - 4 / 3) / 10)
    assert dbcv(np.c_[[0, 1, 5, 7]], [0, 0, 1, 1]) == pytest.approx((3 / 4 + 2 / 4) / 2)


@pytest.mark.parametrize("metric", ["euclidean", "cityblock"])
def test_equals_hdbscans_index_of_the_rows_densest_first(metric):
    for seed in range(12):
        X = np.random.default_rng(seed).normal(size=(70, 2 + seed % 4))
        X[-3:] = X[:3]
        D = squareform(pdist(X, metric))  # its own Euclidean distances part copies, by rounding
        labels = linkage(X).cut(2 + seed % 3)
        labels[5:9], core = -1, np.zeros(70)
        for rows in (labels == label for label in range(labels.max() + 1)):
            core[rows] = all_points_core_distance(D[np.ix_(rows, rows)], X.shape[1])
        order = np.argsort(core)
        expected = validity_index(D[np.ix_(order, order)], labels[order], "precomputed", X.shape[1])
        assert dbcv(X, labels, metric) == pytest.approx(expected)


@pytest.mark.parametrize("X", [MOONS, MOONS.round(1), (3 * MOONS).round()])
def test_the_order_of_the_rows_plays_no_part(X):
    orders = [np.random.default_rng(seed).permutation(80) for seed in range(5)]
    assert {dbcv(X[rows], MOON[rows]) for rows in orders} == {dbcv(X, MOON)}


@pytest.mark.filterwarnings("error")
def test_units_play_no_part_even_in_many_dimensions():
    labels = np.arange(30) % 2
    X = np.random.default_rng(0).normal(size=(30, 500)) + 3 * labels[:, np.newaxis]
    assert 0.5 < dbcv(X, labels) == pytest.approx(dbcv(X * 1e-9, labels))
    assert dbcv(X, labels) == pytest.approx(dbcv(X * 1e9, labels))


@pytest.mark.filterwarnings("error")
def test_copies_and_too_few_clusters():
    assert dbcv(np.c_[[0, 0, 0, 1, 1]], [0, 0, 0, 1, 1]) == 1
    assert dbcv(np.ones((4, 1)), [0, 0, 1, 1]) == 0
    assert dbcv(MOONS, 0 * MOON) == dbcv(MOONS, MOON - 1) == dbcv(MOONS, 0 * MOON - 1) == 0


def test_sparse_rows_mixed_rows_and_words():
    X = np.c_[MOONS, np.zeros((80, 98))]
    assert dbcv(sparse.csr_array(X), MOON) == pytest.approx(dbcv(X, MOON))
    mixed, x = [[0, "a"], [1, "a"], [5, "a"], [7, "a"]], [0, 0, 1, 1]
    assert dbcv(mixed, x, "gower") == pytest.approx(5 / 8)
    words = ["", "a", "apple", "apricot"]
    assert dbcv(words, x, lambda a, b: abs(len(a) - len(b)), dimensions=1) == pytest.approx(5 / 8)


def test_distances_need_their_dimensions():
    assert dbcv(pdist(MOONS), MOON, "precomputed", dimensions=2) == pytest.approx(dbcv(MOONS, MOON))
    with pytest.raises(ValueError, match="dimensions="):
        dbcv(pdist(MOONS), MOON, "precomputed")


@pytest.mark.parametrize("draw", ["uniform", "normal"])
def test_structureless_data_score_low(draw):
    samples = [getattr(np.random.default_rng(s), draw)(size=(80, 2 + s % 3)) for s in range(15)]
    assert np.median([dbcv(X, linkage(X).cut(2)) for X in samples]) < 0
    assert sum(dbcv(X, hdbscan(X).labels) > 0.5 for X in samples) <= 1


def test_true_groups_of_any_shape_score_high():
    for seed in range(5):
        X, ring = shapes.rings(240, seed=seed)
        assert dbcv(X, X[:, 0] > 0) < 0 < 0.3 < dbcv(X, ring)
        assert dbcv(*shapes.blobs(90, spread=0.5, seed=seed)) > 0.5


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("metric", ["euclidean", "cosine", "cityblock"])
def test_the_shortcuts_for_large_clusters_change_nothing(metric, monkeypatch):
    rng, labels = np.random.default_rng(0), np.arange(160) % 2
    X = rng.normal(size=(160, 100)) + labels[:, np.newaxis]
    X[100:130] = X[:30] + rng.normal(size=(30, 100)) * 10.0 ** rng.integers(-9, 0, (30, 1))
    X[130:] = X[20:50]
    X[:10] += 1e4
    samples = X, X + 1e7, X.round(), 1 + (X > 1)
    expected = [dbcv(X, labels, metric) for X in samples]
    monkeypatch.setattr("lib.validate.density.MATRIX_ROWS", 8)
    assert [dbcv(X, labels, metric) for X in samples] == pytest.approx(expected, abs=1e-10)
