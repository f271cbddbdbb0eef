"""Where the parts of a dendrogram, a reachability plot and a condensed tree go.

Matplotlib's figures and the front end's charts both draw from these.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lib.engine.density_trees import HDBSCANResult
from lib.frontend.colours import INK, PALE, PALETTE, colour
from lib.hierarchy import Tree


class Skeleton(NamedTuple):
    """A dendrogram whose tips stand at 0, 1, 2, ..."""

    tips: np.ndarray  # the lowest nodes that are shown, from left to right
    x: np.ndarray  # of each node
    y: np.ndarray
    elbows: np.ndarray  # two for each merge: up from a child, then across to the merge's middle


def skeleton(tree: Tree, most_tips: int, order: ArrayLike | None = None) -> Skeleton:
    """The top of a tree. `order` lists the rows from left to right in place of the tree's own."""
    n = tree.n_leaves
    hidden = max(n - most_tips, 0)  # merges too low to be shown
    children = tree.children[hidden:]
    tips = children[children < n + hidden] if len(children) else np.array([2 * n - 2])
    place_of_row = np.argsort(tree.leaf_order if order is None else order)
    tips = tips[np.argsort(place_of_row[tree.leaf_order[tree.places[tips]]])]
    x, y = np.zeros(2 * n - 1), np.concatenate([np.zeros(n + hidden), tree.heights[hidden:]])
    x[tips] = np.arange(len(tips))
    for node, (a, b) in enumerate(children.tolist(), start=n + hidden):
        x[node] = (x[a] + x[b]) / 2
    child, parent = children.ravel(), n + hidden + np.arange(children.size) // 2
    elbows = np.array([[x[child], y[child]], [x[child], y[parent]], [x[parent], y[parent]]])
    return Skeleton(tips, x, y, elbows.transpose(2, 0, 1))


def node_shades(tree: Tree, labels: ArrayLike | None) -> np.ndarray:
    """Each node's colour: its cluster's if all its leaves share a label, otherwise ink."""
    if labels is None:
        return np.full(len(tree.sizes), INK)
    in_order = np.asarray(labels)[tree.leaf_order]
    changes = np.cumsum(np.diff(in_order, prepend=in_order[0]) != 0)
    pure = changes[tree.places] == changes[tree.places + tree.sizes - 1]
    shades = np.array([*PALETTE, colour(-1)])[np.where(in_order < 0, -1, in_order % len(PALETTE))]
    return np.where(pure, shades[tree.places], INK)


def height_for(tree: Tree, k: int) -> float | None:
    """The middle of the range of heights that give k clusters, if any do."""
    levels = np.maximum.accumulate(np.concatenate([[0], tree.heights]))
    middle = float(levels[-k] + (levels[-k + 1] if k > 1 else 1.1 * levels[-1])) / 2
    return middle if tree.cut(height=middle).max() + 1 == k else None


def valley_outlines(bars: np.ndarray, in_order: np.ndarray) -> tuple[list[np.ndarray], list[str]]:
    """The outline and the colour of each run of bars that share a label."""
    outlines, shades = [], []
    for run in np.split(np.arange(len(bars)), np.flatnonzero(np.diff(in_order)) + 1):
        x = np.repeat(np.r_[run, run[-1] + 1] - 0.5, 2)
        outlines.append(np.c_[x, np.r_[0, np.repeat(bars[run], 2), 0]])
        shades.append(colour(in_order[run[0]]) if in_order[run[0]] >= 0 else PALE)
    return outlines, shades


def condensed_outlines(
    model: HDBSCANResult, labels: ArrayLike | None, most: int | None = None
) -> tuple[list, list, list, float]:
    """Each cluster's outline and colour, the lines from parent to child, and the whole width.

    With `most`, only so many of the largest clusters are drawn.
    """
    tree = model.condensed_tree
    labels = model.labels if labels is None else np.asarray(labels)
    count = len(tree.parent)
    room = tree.size + 0.06 * tree.size[0] / np.sqrt(count)
    below = np.zeros(count)  # the width that a cluster's children need
    first_row = np.full(count, tree.size[0])
    np.minimum.at(first_row, tree.last_cluster, np.arange(tree.size[0]))
    for c in range(count - 1, 0, -1):
        room[c] = max(room[c], below[c])
        below[tree.parent[c]] += room[c]
        first_row[tree.parent[c]] = first_row[[c, tree.parent[c]]].min()
    room[0] = max(room[0], below[0])
    centre, filled = np.zeros(count), np.zeros(count)
    found, first_members = np.unique(model.labels, return_index=True)
    label_of = dict(zip(model.chosen, labels[first_members[found >= 0]]))
    drawn = set(np.argsort(-tree.size, kind="stable")[:most].tolist())
    outlines, forks, shades = [], [], []
    for c in np.argsort(first_row, kind="stable"):  # parents first, and siblings in row order
        if c:
            up = tree.parent[c]
            centre[c] = centre[up] - below[up] / 2 + filled[up] + room[c] / 2
            filled[up] += room[c]
            if c not in drawn:
                continue
            forks.append([(centre[up], tree.birth[c]), (centre[c], tree.birth[c])])
        exits = np.sort(tree.leaves_at[tree.last_cluster == c])
        y = np.repeat(np.r_[tree.birth[c], exits, tree.death[c]], 2)[1:-1]
        half = np.repeat(tree.size[c] - np.arange(len(exits) + 1), 2) / 2
        outlines.append(np.c_[centre[c] + np.r_[half, -half[::-1]], np.r_[y, y[::-1]]])
        shades.append(colour(label_of[c]) if c in label_of else PALE)
    return outlines, shades, forks, room[0]
