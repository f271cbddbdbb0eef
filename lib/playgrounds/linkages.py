"""Chapter 4: linkages side by side, and a rule of the reader's own."""

from functools import lru_cache
from typing import Any

import numpy as np

from lib import Tree, linkage
from lib.data.distances import distance_matrix
from lib.frontend import charts
from lib.frontend.colours import matched
from lib.frontend.markup import counted
from lib.frontend.plot import WIDTH
from lib.hierarchy import agglomerate
from lib.playgrounds.base import Picture, Playground, sizes_of
from lib.playgrounds.board import Slider, TextBox
from lib.playgrounds.challenge import Challenge
from lib.playgrounds.formula import rule_from

METHODS = ["single", "complete", "average"]


def tree_by(formula: str, X: np.ndarray) -> Tree:
    return _tree_by(formula, X.tobytes())


@lru_cache(1)  # the picture and a challenge both ask, and the textbook's loop is the slow one
def _tree_by(formula: str, points: bytes) -> Tree:
    D, merges = distance_matrix(np.frombuffer(points).reshape(-1, 2), "euclidean"), []
    with np.errstate(all="ignore"):
        for clusters, _, (a, b), height in agglomerate(D, rule_from(formula)):
            if not 0 <= height < 1e100:
                raise ValueError(f"Your rule gives a distance of {height:.3g} on these points.")
            merges.append((clusters[a][0], clusters[b][0], height))
    return Tree.from_edges(*zip(*merges))


def inversions(tree: Tree) -> int:
    return int(np.sum(np.diff(tree.heights) < -1e-9 * tree.heights.max()))


def disagree(X: np.ndarray, k: int, **settings: Any) -> bool:
    single, complete = (linkage(X, method, "euclidean").cut(k=k) for method in METHODS[:2])
    return bool((single != complete).any())


def inverts(X: np.ndarray, rule: str, **settings: Any) -> bool:
    try:
        return len(X) > 2 and inversions(tree_by(rule, X)) > 0
    except ValueError:
        return False


class Linkages(Playground):
    """Two groups of points, coloured by the reader's own linkage rule, beside that rule's tree and
    the clusters of single, complete and average linkage."""

    opening = [(1.2, 3.1), (1.6, 4.2), (1.9, 2.2), (2.4, 3.3), (2.8, 4.5), (3.1, 2.4), (3.6, 3.6)]
    opening += [(5.7, 3), (6, 4.3), (6.5, 2.1), (6.8, 3.4), (7.3, 4.5), (7.7, 2.6), (8, 3.7)]
    most = 150
    controls = {
        "k": Slider("k", 2, 1, 9),
        "rule": TextBox("your rule", "(AC + BC) / 2"),
    }
    challenges = [
        Challenge(
            "With k = 2, move one point so that single and complete linkage disagree.",
            disagree,
            "Single linkage cuts the widest gap, even to cut off one stray point. Complete "
            "linkage asks how wide the clusters would be.",
            may_move=1,
            keeping=["k"],
            moved={13: (9.7, 6.6)},
        ),
        Challenge(
            "Change your rule so that its tree has an inversion: a merge below the one before.",
            inverts,
            "A rule can invert only if it may put the union nearer to C than both A and B were.",
            any_points=True,
            settings={"rule": "(AC + BC) / 2 - AB / 2"},
        ),
    ]

    def draw(self, X: np.ndarray, k: int, rule: str) -> Picture:
        k, tree = min(k, len(X)), tree_by(rule, X)
        own = self.steady(tree.cut(k=k))
        cuts = {method: linkage(X, method, "euclidean").cut(k=k) for method in METHODS}
        small = [self.thumbnail(m.capitalize(), matched(cut, own)) for m, cut in cuts.items()]
        branches = charts.dendrogram(tree, own, "Your rule's tree", size=(WIDTH / 2, 135))
        sizes = "; ".join(f"{name} {sizes_of(cut)}" for name, cut in {**cuts, "yours": own}.items())
        caption = (
            f"Sizes at k = {k}: {sizes}. Your tree has {counted(inversions(tree), 'inversion')}."
        )
        return Picture([[self.canvas("Your rule", own)], [*small, branches]], caption)
