import numpy as np
import pytest
from scipy.spatial.distance import cdist

from lib.fast import kdtree
from lib.fast.kdtree import LEAF
from lib.fast.lanes import store
from lib.fast.lengths import (
    NORMS,
    box_to_box,
    leaf_to_box,
    point_to_box,
    point_to_leaf,
    point_to_point,
    root,
)
from lib.fast.runtime import kernel

rng = np.random.default_rng(0)
SHAPES = {
    "one point": np.ones((1, 3)),
    "one leaf": rng.normal(size=(32, 2)),
    "normal": rng.normal(size=(1001, 5)),
    "copies": np.ones((500, 2)),
    "ties": rng.integers(3, size=(700, 2)).astype(float),
    "sorted, built by several threads": np.arange(40_000.0)[:, None] ** 2,
}


@pytest.mark.parametrize("name", SHAPES)
def test_boxes_are_tight_and_siblings_do_not_overlap(name):
    X = SHAPES[name]
    tree = kdtree.build(X)
    assert np.array_equal(np.sort(tree.order), np.arange(len(X)))
    stored = tree.columns.transpose(0, 2, 1).reshape(-1, X.shape[1])
    assert np.array_equal(stored[: len(X)], X[tree.order])
    assert np.isinf(stored[len(X) :]).all()
    for node, (first, last) in enumerate(zip(tree.first, tree.last)):
        inside = X[tree.order[first * LEAF : last * LEAF]]
        assert np.array_equal(tree.lower[node], inside.min(axis=0))
        assert np.array_equal(tree.upper[node], inside.max(axis=0))
        if last - first == 1:
            assert tree.leaf_node[first] == node
        else:
            right = node + 2 * (tree.last[node + 1] - first)
            assert (tree.upper[node + 1] <= tree.lower[right]).any()


@pytest.mark.parametrize("name", SHAPES)
def test_values_are_combined_over_each_node(name):
    tree = kdtree.build(SHAPES[name])
    inside = [tree.order[first * LEAF : last * LEAF] for first, last in zip(tree.first, tree.last)]
    for combine in np.add, np.minimum:
        expected = [combine.reduce(rows) for rows in inside]
        assert kdtree.over_nodes(tree, combine, tree.order).tolist() == expected


@kernel
def measure(tree, norm, p, leaf, to_points, to_box):
    home, node = p // LEAF, tree.leaf_node[leaf]
    store(to_points, 0, point_to_leaf(tree, norm, p, leaf))
    store(to_box, 0, leaf_to_box(tree, norm, home, node))
    least, greatest = box_to_box(tree, norm, tree.leaf_node[home], node)
    to_first = point_to_point(tree, norm, p, leaf * LEAF)
    return least, greatest, point_to_box(tree, norm, p, node), to_first


@pytest.mark.parametrize("metric", NORMS)
@pytest.mark.parametrize("d", [1, 2, 3, 6])
def test_lengths_are_right_and_boxes_bound_them(metric, d):
    X, norm = np.random.default_rng(d).normal(size=(320, d)), NORMS[metric]
    tree, (to_points, to_box) = kdtree.build(X), np.empty((2, LEAF))
    X = X[tree.order]
    for p in range(0, 320, 7):
        for leaf in range(10):
            least, greatest, gap, to_first = measure(tree, norm, p, leaf, to_points, to_box)
            points = X[leaf * LEAF : (leaf + 1) * LEAF]
            nearest_in_box = X[p].clip(points.min(axis=0), points.max(axis=0))
            assert np.allclose(root(to_points, norm), cdist(X[[p]], points, metric))
            assert np.allclose(root(gap, norm), cdist(X[[p]], [nearest_in_box], metric))
            assert (gap, to_first) == (to_box[p % LEAF], to_points[0])
            assert least <= gap <= to_points.min() <= to_points.max() <= greatest
