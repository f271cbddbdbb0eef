"""Ward's method on the clusters' means, which the path without Numba takes for many rows."""

import tracemalloc

import numpy as np
import pytest
from scipy.cluster import hierarchy

from lib import Tree, linkage
from lib.engine import paths
from lib.engine.chain import ward_merges
from lib.hierarchy.ward import merge_cost


@pytest.mark.parametrize(
    "X",
    [np.random.default_rng(d).normal(size=(n, d)) for n, d in [(2, 1), (3, 2), (300, 1), (300, 20)]]
    + [1e9 + np.random.default_rng(0).random((100, 2)), np.geomspace(1e6, 1, 200)[:, None]],
    ids=lambda X: str(X.shape),
)
def test_the_tree_is_scipys(X):
    np.testing.assert_allclose(Tree.from_edges(*ward_merges(X)).matrix, hierarchy.ward(X), 1e-9)


@pytest.mark.parametrize("seed", range(10))
def test_among_ties_and_copies_each_merge_is_a_cheapest(seed):
    X = np.random.default_rng(seed).integers(0, 4, (16, 2)) / 10
    tree, clusters = Tree.from_edges(*ward_merges(X)), set(range(16))
    for node, ((a, b), height) in enumerate(zip(tree.children, tree.heights), start=16):
        members = {c: X[tree.leaves(c)] for c in clusters}
        costs = {
            (c, d): merge_cost(members[c], members[d]) for c in members for d in members if c < d
        }
        assert [costs[a, b], height**2 / 2] == pytest.approx([min(costs.values())] * 2)
        clusters = clusters - {a, b} | {node}


def test_without_numba_many_rows_need_no_matrix(monkeypatch):
    monkeypatch.setattr(paths, "COMPILED_ABOVE", np.inf)
    X = np.random.default_rng(0).normal(size=(2000, 3))
    linkage(X[:5])  # so that imports are not counted
    tracemalloc.start()
    tree, (_, peak) = linkage(X), tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 8 * 2000**2 / 10
    np.testing.assert_allclose(tree.matrix, hierarchy.ward(X), 1e-9)
