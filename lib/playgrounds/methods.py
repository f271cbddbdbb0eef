"""Every method of the book on the same points."""

from functools import cache
from typing import Any

import numpy as np

from lib import dbscan, hdbscan, linkage
from lib.data import shapes
from lib.data.distances import distance_matrix
from lib.density.optics import optics_steps, valleys
from lib.density.reachability import core_distances
from lib.frontend import charts
from lib.frontend.colours import matched
from lib.frontend.plot import WIDTH, Plot
from lib.hierarchy import divide
from lib.hierarchy.rules import RULES
from lib.playgrounds.base import Picture, Playground, census, sizes_of
from lib.playgrounds.board import Menu, Slider
from lib.playgrounds.challenge import Challenge

METHODS = [*RULES, "DIANA", "DBSCAN", "OPTICS", "HDBSCAN"]
ALWAYS_SHOWN = ["single", "complete", "average", "ward", "DIANA", "DBSCAN", "OPTICS", "HDBSCAN"]
MOONS, SIDES = shapes.moons(60, spread=0.03)
OPENING = MOONS * 3 + (3.5, 2.8)


def clustered(X: np.ndarray, method: str, k: int, eps: float, min_samples: int) -> tuple:
    """The labels, and DBSCAN's core rows."""
    if method == "DBSCAN":
        return dbscan(X, eps, min_samples, "euclidean")[:2]
    if method == "OPTICS":
        return optics_cut(distance_matrix(X, "euclidean"), eps, min_samples), None
    if method == "HDBSCAN":
        return hdbscan(X, max(min_samples, 2), min_samples, "euclidean").labels, None
    if method == "DIANA":
        return first_splits(distance_matrix(X, "euclidean"), k), None
    return linkage(X, method, "euclidean").cut(k=min(k, len(X))), None


def optics_cut(D: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """`optics(...).cut(eps)`, without the time that `optics` takes to choose labels of its own."""
    ordering, bars = map(np.array, zip(*optics_steps(D, min_samples)))
    return valleys(ordering, bars[ordering.argsort()], core_distances(D, min_samples), eps)


def first_splits(D: np.ndarray, k: int) -> np.ndarray:
    """DIANA's k clusters. Working from the top, it need not finish the tree."""
    labels = np.zeros(len(D), int)
    for label, split in zip(range(1, k), divide(D)):
        labels[split.group] = label
    return labels


def only_single_is_fooled(X: np.ndarray, method: str, **settings: Any) -> bool:
    def keeps_the_moons(method: str) -> bool:
        return np.array_equal(clustered(X, method, **settings)[0][: len(SIDES)], SIDES)

    return keeps_the_moons("DBSCAN") and not keeps_the_moons("single")


class Methods(Playground):
    """Two interlocking half moons, clustered by eight methods side by side. Single linkage and the
    density methods follow the moons, and the others cut across them."""

    opening = OPENING.tolist()
    shapes = {**Playground.shapes, "": "two moons, 60 points"}
    controls = {
        "method": Menu("large panel", "DBSCAN", METHODS),
        "k": Slider("k", 2, 1, 9),
        "eps": Slider("eps", 0.8, 0.1, 3, 0.05),
        "min_samples": Slider("MinPts", 4, 1, 12),
    }
    challenges = [
        Challenge(
            "Leave the sliders alone, and add one point so that single linkage loses the two "
            "moons while DBSCAN keeps them.",
            only_single_is_fooled,
            "Single linkage must put every point in a cluster, so a far stray uses up one of its "
            "two. DBSCAN calls the stray noise.",
            may_add=1,
            keeping=["k", "eps", "min_samples"],
            added=[(9.6, 6.7)],
        )
    ]

    def draw(self, X: np.ndarray, method: str, **settings: Any) -> Picture:
        results = {name: clustered(X, name, **settings) for name in {method, *ALWAYS_SHOWN}}
        labels, core = results[method]
        shades = self.steady(labels)
        kinds = None if core is None else charts.kinds_of(labels, core)
        small = [
            self.thumbnail(
                _title(name), matched(results[name][0], shades), charts.kinds_of(*results[name]), 3
            )
            for name in ALWAYS_SHOWN
        ]
        caption = f"{_title(method)} finds {census(labels)}."
        if labels.max() >= 0:
            caption += f" Sizes: {sizes_of(labels)}."
        return Picture([[self.canvas(_title(method), shades, kinds)], [*small, key()]], caption)


@cache
def key() -> Plot:
    plot = Plot(
        "",
        "Dots are core, triangles border, crosses noise.",
        (0, 3),
        (-0.5, 2.5),
        size=(WIDTH / 3, 90),
    )
    kinds, places = np.array(["noise", "border", "core"]), np.array([(0.7, y) for y in range(3)])
    charts.scatter(plot, places, np.array([-1, 0, 0]), kinds, 4)
    for place, kind in zip(places, kinds):
        plot.text(place, kind, (12, 0), text_anchor="start")
    return plot


def _title(method: str) -> str:
    return method[0].upper() + method[1:]
