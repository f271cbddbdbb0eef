"""The path by float32 products against brute force, on points that float32 cannot tell apart."""

import tracemalloc

import numba
import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, squareform

from lib import dbscan, hdbscan, linkage, optics
from lib.data import datasets
from lib.data.checks import widened
from lib.data.distances import distance_matrix, space_of
from lib.engine import compiled, paths
from lib.engine.scan import Scan
from lib.fast.products import axes, matrix, pairs, probe, sketch
from lib.progress import watcher
from tests.fast.test_linkage import assert_replays, awkward
from tests.fast.test_spanning import check_spanning_tree, check_walk

D = 32


def flat(random, n):
    """Points near a few axes, so that only the leading columns are multiplied."""
    return random.normal(size=(n, 6)) @ random.normal(size=(6, D)) + random.normal(size=(n, D)) / 2


SHAPES = {
    "flat": flat,
    "near-duplicates": lambda random, n: (
        flat(random, 9)[random.integers(9, size=n)] + 1e-9 * random.normal(size=(n, D))
    ),
    "a few copies": lambda random, n: flat(random, n)[random.integers(n, size=n)],
    "ties": lambda random, n: 1.0 * (random.random((n, D)) < np.linspace(0.5, 0, D) ** 2),
    "far from the origin": lambda random, n: flat(random, n) + 1.7e9,
    "far apart": lambda random, n: flat(random, n) + random.choice([-1e9, 1e9], (n, 1)),
    "one outlier": lambda random, n: np.r_[flat(random, n - 1), np.full((1, D), 1e30)],
    "tiny": lambda random, n: flat(random, n) * 1e-90,
    "huge": lambda random, n: flat(random, n) * 1e90,
}
every_shape = pytest.mark.parametrize("shape", SHAPES)


@pytest.fixture
def by_products(monkeypatch):
    monkeypatch.setattr(paths, "COMPILED_ABOVE", 0)
    monkeypatch.setattr(axes, "FEWEST", D)
    monkeypatch.setattr(probe, "products_find_nearest", lambda points: True)
    monkeypatch.setattr(probe, "head_for_pairs", lambda *job: 0.65)


def points(shape, n=600):
    return SHAPES[shape](np.random.default_rng(list(SHAPES).index(shape)), n)


@every_shape
def test_no_bound_is_above_its_length(shape, by_products):
    drawn = sketch.sketch_of(sketch.plain_points(X := points(shape)))
    assert drawn.head < D or shape == "ties"
    true = cdist(X[drawn.row], X[drawn.row], "sqeuclidean") / drawn.scale**2
    for squares, rough in (
        (drawn.square, drawn.rough),
        (drawn.head_square, drawn.rough[:, : drawn.head]),
    ):
        assert (squares[:, None] + squares - 2 * (rough @ rough.T) < true).all()


@every_shape
@pytest.mark.parametrize("min_samples", [1, 7, 80])  # the last is too many to keep for every row
def test_spanning_trees_and_walks_are_exact(shape, min_samples, by_products):
    space = space_of(points(shape), "euclidean")
    check_spanning_tree(space, min_samples)
    check_walk(space, min_samples, np.median(space.matrix()) if min_samples == 7 else np.inf)


@every_shape
@pytest.mark.parametrize("border", ["first", "nearest"])
def test_dbscan_is_exact_at_a_radius_that_a_pair_has(shape, border, by_products, monkeypatch):
    X = points(shape)
    eps = np.quantile((gaps := cdist(X, X))[gaps > 0], 0.01, method="lower")
    assert isinstance(compiled.search(space_of(X, "euclidean"), eps), Scan)
    ours = dbscan(X, eps, 6, border=border)
    monkeypatch.setattr(paths, "COMPILED_ABOVE", np.inf)
    due = dbscan(X, eps, 6, border=border)
    assert np.array_equal(ours.core_sample_indices, due.core_sample_indices)
    assert np.array_equal(ours.labels, due.labels) and len(due.core_sample_indices) > 0


def test_optics_ends_when_every_hop_is_the_least_bit_too_long(by_products):
    limit = np.sqrt(2) / widened(1)
    for steps in range(-2, 3):
        check_walk(space_of(np.eye(60), "euclidean"), 5, limit + steps * np.spacing(limit))


@every_shape
@pytest.mark.parametrize("share", [0.03, 0.2, 0.6])
def test_dbscan_loses_nothing_with_the_pairs_that_it_skips(shape, share, by_products, monkeypatch):
    X, random = points(shape, 1100), np.random.default_rng(0)
    eps = np.quantile((gaps := cdist(X[:200], X))[gaps > 0], share, method="lower")
    weights = random.choice([0, 0.1, 1, 3], len(X)) if share == 0.2 else None
    job = X, eps, int(600 * share), None, "nearest", weights
    ours = dbscan(*job)
    monkeypatch.setattr(paths, "_if_it_can_run", lambda path: None)
    due = dbscan(*job)
    assert np.array_equal(ours.core_sample_indices, due.core_sample_indices)
    assert np.array_equal(ours.labels, due.labels) and len(due.core_sample_indices) > 0


def test_the_listing_is_short_or_gives_up_when_its_room_is_full():
    drawn, every = sketch.sketch_of(sketch.plain_points(points("flat"))), 600 * 599 // 2

    def listed(enough, room):
        return pairs.within(drawn, np.inf, pairs.Known.at_first(np.inf, enough, np.ones(600)), room)

    assert len(listed(np.inf, every)[0]) == every and listed(np.inf, every - 1) is None
    assert len(listed(5.0, every)[0]) < 7 * 600


@pytest.mark.parametrize(
    ("method", "metric"),
    [("ward", "euclidean"), ("average", "cosine"), ("weighted", "correlation")],
)
def test_linkages_merge_closest_pairs(method, metric, by_products):
    shapes = [points(shape, 150) for shape in SHAPES]
    for X in [*shapes, *awkward(0)] if method == "ward" else shapes:
        X = X + (metric != "euclidean") * (X == 0).all(axis=1, keepdims=True) * np.arange(
            X.shape[1]
        )
        X = X[np.ptp(X, axis=1) > 0] if metric == "correlation" else X
        assert_replays(linkage(X, method, metric), distance_matrix(X, metric), method)


@every_shape
def test_a_matrix_by_products_keeps_twelve_digits(shape):
    X = points(shape)
    np.testing.assert_allclose(matrix.distances(X), cdist(X, X), rtol=1e-12)


@pytest.fixture(scope="module")
def embeddings():
    """Real ones, and as many again that are each near two of them."""
    X = datasets.queries()[1]
    return np.r_[X, X + np.random.default_rng(0).permutation(X) / 2]


@pytest.mark.parametrize("method", ["single", "average", "complete", "weighted", "ward"])
def test_scipy_agrees_on_embeddings(method, embeddings):
    X, metric = embeddings[:1100], "euclidean" if method == "ward" else "cosine"
    due = hierarchy.linkage(squareform(cdist(X, X, metric), checks=False), method)
    found = linkage(X, method, metric).cophenetic()
    np.testing.assert_allclose(found, hierarchy.cophenet(due), rtol=1e-9, atol=1e-12)


def test_the_probe_minds_the_shape_and_not_only_the_dimension(embeddings):
    random = np.random.default_rng(0)
    sheet = random.uniform(size=(40_000, 2)) @ random.normal(size=(2, 50))
    assert probe.products_find_nearest(embeddings) and not probe.products_find_nearest(sheet)
    near, wide = (probe.head_for_pairs(embeddings, radius, 5, room=10**6) for radius in (0.7, 1.2))
    assert 0.5 < near < wide == 1
    assert not probe.head_for_pairs(embeddings, 1.2, 1000, room=10**4)
    assert not probe.head_for_pairs(embeddings, 2, 5, room=10**6)  # the tree is done at once
    assert not probe.head_for_pairs(sheet, 0.1, 5, room=10**6)


JOBS = {
    "ward": lambda X: linkage(X),
    "average": lambda X: linkage(X, "average", "cosine"),
    "hdbscan": lambda X: hdbscan(X, 5).tree,
    "optics": lambda X: np.c_[optics(X)[:5]],
    "dbscan": lambda X: dbscan(X, 1.0).labels,
}


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
def test_threads_leave_no_trace_and_no_matrix_is_made(job, by_products):
    X, threads, shares = np.c_[points("ties", 4000), np.ones(4000)], numba.get_num_threads(), []
    try:
        numba.set_num_threads(1)
        token = watcher.set(shares.append)
        alone = job(X)
    finally:
        numba.set_num_threads(threads)
        watcher.reset(token)
    tracemalloc.start()
    together = job(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.array_equal(alone, together)
    assert peak < 2 * len(X) ** 2 and len(set(shares)) > 3
