"""Chapter 6: drag the cut."""

import numpy as np

from lib import Tree, linkage
from lib.frontend import charts
from lib.frontend.markup import counted
from lib.hierarchy.rules import RULES
from lib.playgrounds.base import Picture, Playground, sizes_of
from lib.playgrounds.board import Menu, Slider
from lib.playgrounds.challenge import Challenge

GROUPS = [
    [(0.4, 1.2), (0.8, 0.5), (1, 1.8), (1.3, 1.1), (1.8, 0.6), (1.9, 1.5)],
    [(3.9, 1), (4.2, 1.7), (4.6, 0.4), (4.8, 1.1), (5.3, 1.6)],
    [(1.5, 4.2), (1.9, 4.9), (2.1, 3.6), (2.4, 4.3), (2.9, 4.8), (3, 3.8)],
]


def largest_gap(tree: Tree) -> tuple[int, float, float]:
    """The number of clusters in the largest gap, and the heights at its two ends."""
    k, levels = tree.largest_gap(), np.maximum.accumulate(tree.heights)
    return k, levels[-k], levels[-max(k - 1, 1)]


def gap_cuts_off_one(X: np.ndarray, height: float, method: str) -> bool:
    tree = linkage(X, method, "euclidean")
    sizes = np.bincount(tree.cut(height=height))
    return len(sizes) == tree.largest_gap() == 2 and sizes.min() == 1


class Cut(Playground):
    """Three groups of points beside their dendrogram. A dashed line cuts it, and the largest gap
    between merges is shaded."""

    opening = [point for group in GROUPS for point in group]
    controls = {
        "height": Slider("height", 2.2, 0, 200, 0.05),
        "method": Menu("linkage", "average", list(RULES)),
    }
    challenges = [
        Challenge(
            "Under average linkage, add one point so that a cut in the largest gap parts your "
            "point from all the rest, and nothing else. Then drag the cut there.",
            gap_cuts_off_one,
            "One stray point can own the largest gap. The three groups are still in the tree, "
            "lower down, which is why one reads the tree and does not leave the cut to a rule.",
            may_add=1,
            keeping=["method"],
            added=[(9.6, 6.5)],
            settings={"height": 5.0},
        )
    ]

    def draw(self, X: np.ndarray, height: float, method: str) -> Picture:
        tree = linkage(X, method, "euclidean")
        top = max(float(np.ceil(1.05 * tree.heights.max())), 1)
        height = min(height, top)
        labels = self.steady(tree.cut(height=height))
        branches = charts.dendrogram(tree, labels, "Drag the dashed line", reach=top)
        k, low, high = largest_gap(tree)
        left, right = branches.limits[0]
        band = [(left, low), (right, low), (right, high), (left, high)]
        branches.polygon(band, "#e69f00", fill_opacity=0.15)
        charts.level(branches, height, "height")
        caption = (
            f"A cut at {height:g} leaves {counted(len(set(labels)), 'cluster')}, "
            f"of size {sizes_of(labels)}."
        )
        if k > 1:
            caption += (
                f" The largest gap, shaded, runs from {low:.2f} to {high:.2f} and leaves {k}."
            )
        return Picture([[self.canvas("Your points", labels)], [branches]], caption, {"height": top})
