"""Chapter 11: scatter, reachability plot and tree together."""

from typing import Any

import numpy as np

from lib import hdbscan, optics
from lib.data import shapes
from lib.data.checks import within
from lib.frontend import charts
from lib.frontend.plot import WIDTH
from lib.playgrounds.base import Picture, Playground, census
from lib.playgrounds.board import Menu, Slider
from lib.playgrounds.challenge import Challenge

COLOURINGS = ["the cut at eps", "HDBSCAN"]
LOOSE = [(5.7, 3.4), (7.6, 3.5), (9.6, 3.2), (6.5, 1.6), (8.6, 1.4), (6.6, 5.3), (8.8, 5.3)]


def no_eps_shows_all(X: np.ndarray, min_samples: int, **settings: Any) -> bool:
    """Whether one of HDBSCAN's clusters has no core point until two others have joined."""
    found = hdbscan(X, max(min_samples, 2), min_samples, "euclidean")
    if len(found.chosen) < 3:
        return False
    first_join = 1 / found.condensed_tree.birth[found.chosen].max()
    appearances = [found.core_distances[found.labels == c].min() for c in range(len(found.chosen))]
    return bool(within(first_join, max(appearances)))


class Skyline(Playground):
    """Two tight groups of points, their reachability plot with two valleys, and their tree. One
    dashed line at eps crosses both plots."""

    opening = shapes.blobs(24, [(1.7, 2.3), (1.9, 4.5)], 0.36, seed=2)[0].tolist()
    controls = {
        "eps": Slider("eps", 1.0, 0.05, 13, 0.05),
        "min_samples": Slider("MinPts", 4, 1, 12),
        "colours": Menu("colour by", COLOURINGS[0], COLOURINGS),
    }
    challenges = [
        Challenge(
            "Tap out a third group, a point at a time, so loose that no one eps shows all three "
            "at once, although HDBSCAN finds them all.",
            no_eps_shows_all,
            "One cluster is still all noise at every eps that keeps the others apart, so no level "
            "line shows them all. HDBSCAN cuts each branch at a height of its own.",
            may_add=Playground.most,
            keeping=["min_samples"],
            added=LOOSE,
            settings={"colours": "HDBSCAN"},
        )
    ]

    def draw(self, X: np.ndarray, eps: float, min_samples: int, colours: str) -> Picture:
        walk = optics(X, min_samples, "euclidean")
        found = hdbscan(X, max(min_samples, 2), min_samples, "euclidean")
        top = max(float(np.ceil(2.1 * found.tree.heights.max()) / 2), 0.5)
        eps = min(eps, top)
        cut = walk.cut(eps)
        labels = self.steady(found.labels if colours == "HDBSCAN" else cut)
        order, size = walk.ordering, (WIDTH, 135)
        bars = charts.reachability_plot(walk.reachability[order], labels[order], top, size=size)
        tree = charts.dendrogram(found.tree, labels, "Tree", reach=top, size=size)
        for plot in bars, tree:
            charts.level(plot, eps, "eps")
        if self.holding:  # show where the point in hand has gone
            for plot, rows in (bars, order), (tree, found.tree.leaf_order):
                plot.text((rows.tolist().index(self.chosen), top), "▼", font_size=10)
        caption = (
            f"The cut at eps = {eps:g} leaves {census(cut)}. HDBSCAN finds {census(found.labels)}."
        )
        canvas = self.canvas(f"Coloured by {colours}", labels)
        return Picture([[canvas], [bars, tree]], caption, {"eps": top})
