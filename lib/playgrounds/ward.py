"""Chapter 5: Ward's cost as spokes."""

from itertools import combinations

import numpy as np

from lib import linkage
from lib.frontend import charts
from lib.frontend.colours import INK, colour
from lib.frontend.plot import Plot
from lib.hierarchy import ess, merge_cost
from lib.playgrounds.base import Picture, Playground
from lib.playgrounds.board import Slider
from lib.playgrounds.challenge import Challenge


def clusters_at(X: np.ndarray, k: int) -> tuple[np.ndarray, tuple[int, int]]:
    """The labels of Ward's k clusters, and those of the two that it merges next."""
    tree = linkage(X, "ward", "euclidean")
    labels = tree.cut(k=k)
    a, b = (labels[tree.leaves(node)[0]] for node in tree.children[1 - k])
    return labels, (a, b)


def passes_over_the_nearest(X: np.ndarray, k: int) -> bool:
    labels, pair = clusters_at(X, k)
    means = [X[labels == label].mean(axis=0) for label in range(k)]
    gaps = {(a, b): np.linalg.norm(means[a] - means[b]) for a, b in combinations(range(k), 2)}
    return bool(gaps[min(pair), max(pair)] > min(gaps.values()) + 1e-9)


def spokes(plot: Plot, points: np.ndarray, shade: str, width: float = 1) -> None:
    mean = points.mean(axis=0)
    plot.lines(np.stack([points, np.broadcast_to(mean, points.shape)], axis=1), shade, width)
    plot.stamps([mean], "m-5 0h10m-5 -5v10", stroke=INK, stroke_width=2)


class Ward(Playground):
    """Three clusters, with a spoke from each point to its cluster's mean. Beside them are the
    longer spokes that Ward's next merge would leave."""

    opening = [(0.8, 2.4), (1.4, 4), (2.3, 2.6), (3.9, 3.9), (4.3, 2.3), (5.3, 3.1), (9, 3.6)]
    controls = {"k": Slider("k", 3, 2, 12)}
    challenges = [
        Challenge(
            "With k = 3, add one point so that the next merge passes over the two nearest means.",
            passes_over_the_nearest,
            "The cost is the squared distance between the means times a factor that grows with "
            "the sizes. The nearest pair has the larger factor, so a farther pair is cheaper.",
            may_add=1,
            keeping=["k"],
            added=[(1, 3.2)],
        )
    ]

    def draw(self, X: np.ndarray, k: int) -> Picture:
        k = min(k, len(X))
        labels, pair = clusters_at(X, k)
        shades, merging = self.steady(labels), np.isin(labels, pair)
        total = sum(ess(X[labels == label]) for label in range(k))
        A, B = (X[labels == label] for label in pair)
        cost = merge_cost(A, B)
        now = self.canvas(f"{k} clusters: ESS = {total:.2f}", shades)
        alt = "The spokes of the two merging clusters run to their joint mean."
        title = f"After the next merge: ESS = {total + cost:.2f}"
        after = self.frame(title, alt, x_name="x", y_name="y")
        for label in range(k):
            points, shade = X[labels == label], colour(shades[labels == label][0])
            spokes(now, points, shade)
            if label not in pair:
                spokes(after, points, shade)
        means = np.array([A.mean(axis=0), B.mean(axis=0)])
        now.lines([means], INK, 1.2, **charts.DASHED)
        spokes(after, X[merging], INK)
        self.scatter(after, shades, charts.kinds_of(shades))
        a, b, gap = len(A), len(B), np.linalg.norm(means[0] - means[1])
        caption = (
            f"The cheapest merge joins clusters of sizes {a} and {b}, whose means are {gap:.2f} "
            f"apart. It costs {a} × {b} / ({a} + {b}) × {gap:.2f}² ≈ {cost:.2f}, the rise in ESS."
        )
        return Picture([[now], [after]], caption)
