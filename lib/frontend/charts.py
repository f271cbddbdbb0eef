"""The book's usual pictures, for the front end."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from lib.frontend.colours import COLOURS, INK, MUTED, colour
from lib.frontend.layouts import node_shades, skeleton, valley_outlines
from lib.frontend.markup import tag
from lib.frontend.plot import Plot
from lib.hierarchy import Tree

DASHED = {"stroke_dasharray": "5 4"}


def circle(r: float) -> str:
    r = round(r, 1)  # or the two arcs might not be half circles
    return f"m{-r:.1f} 0a{r:.1f} {r:.1f} 0 1 0 {2 * r:.1f} 0a{r:.1f} {r:.1f} 0 1 0 {-2 * r:.1f} 0"


@cache
def marker(kind: str, shade: str, r: float) -> tuple[str, dict[str, Any]]:
    """The shape and look of a "core", "border", "noise" or "unseen" point of radius r."""
    line = {"stroke": shade, "stroke_width": round(min(r / 2.5, 1.6), 1), "fill": "white"}
    if kind == "border":
        return f"m0 {-1.2 * r:.1f}l{1.1 * r:.1f} {2 * r:.1f}h{-2.2 * r:.1f}z", line
    if kind == "noise":
        arm, span = f"{0.8 * r:.1f}", f"{1.6 * r:.1f}"
        return f"m-{arm} -{arm}l{span} {span}m0 -{span}l-{span} {span}", line
    return (circle(0.8 * r), line) if kind == "unseen" else (circle(r), {"fill": shade})


def kinds_of(labels: np.ndarray, core_rows: np.ndarray | None = None) -> np.ndarray:
    """Each point's kind. Where there are no core rows to go by, all but noise look like core."""
    is_core = core_rows is None or np.isin(np.arange(len(labels)), core_rows)
    return np.where(labels < 0, "noise", np.where(is_core, "core", "border"))


def scatter(plot: Plot, X: np.ndarray, labels: np.ndarray, kinds: np.ndarray, r: float) -> None:
    """Points, as one element for each colour and kind."""
    shades = np.where(labels < 0, -1, labels % COLOURS)
    for kind, shade in sorted(set(zip(kinds.tolist(), shades.tolist())), reverse=True):
        points = X[(kinds == kind) & (shades == shade)]
        if kind == "core":
            dots(plot, points, colour(shade), r)
        else:
            shape, look = marker(kind, colour(shade), r)
            plot.stamps(points, shape, **look)


def dots(plot: Plot, points: np.ndarray, shade: str, r: float) -> None:
    """The round end of a line of no length is far quicker to write and paint than a circle."""
    plot.stamps(points, "h0", stroke=shade, stroke_width=2 * r, stroke_linecap="round")


def discs(plot: Plot, centres: np.ndarray, radius: float, shade: str = MUTED) -> None:
    """The union of these discs, faintly, with the edge of each."""
    edge = 0.5 if len(centres) <= 30 else 0.2
    look = {"fill": shade, "fill_opacity": 0.1, "stroke": shade, "stroke_opacity": edge}
    plot.stamps(centres, circle(radius * plot.scale[0]), stroke_width=0.7, **look)


def rings(plot: Plot, centres: np.ndarray, r: float = 9) -> None:
    """Pick some points out."""
    plot.stamps(centres, circle(r), fill="none", stroke=INK)


def arrows(plot: Plot, path: np.ndarray, shade: str = INK) -> None:
    """An arrow from each point of a path to the next, on equal axes. Its head stops short."""
    tails, steps = path[:-1], np.diff(path, axis=0)
    lengths = np.linalg.norm(steps, axis=1, keepdims=True)
    pixel = steps / np.maximum(lengths, 1e-9) / plot.scale[0]
    tips, across = path[1:] - 6 * pixel, pixel[:, ::-1] * (1, -1)
    plot.lines(np.stack([tails, tips], axis=1), shade, 1.5)
    heads = np.stack([tips - 7 * pixel + 3 * across, tips, tips - 7 * pixel - 3 * across], axis=1)
    plot.lines(heads, shade, fill=shade)


def dendrogram(
    tree: Tree,
    labels: np.ndarray | None,
    title: str = "Dendrogram",
    *,
    names: Sequence[str] | None = None,
    most_tips: int = 300,
    reach: float = 0,
    **axes: Any,
) -> Plot:
    """A tree coloured by `labels`, in a view at least `reach` high. Inversions are dotted."""
    tips, _, y, elbows = skeleton(tree, most_tips)
    top = 1.1 * (max(y.max(), reach) or 1)
    alt = f"A tree of {tree.n_leaves:,} leaves, whose highest merge is at {y.max():.3g}."
    axes = {"y_name": "height"} | axes
    plot = Plot(title, alt, (-0.7, len(tips) - 0.3), (-top / (7 if names else 30), top), **axes)
    shades = node_shades(tree, labels)
    of_branch = np.repeat(shades[len(shades) - len(tips) + 1 :], 2)
    falls = elbows[:, 1, 1] < elbows[:, 0, 1]
    width = round(float(np.clip(plot.scale[0] / 4, 0.7, 2)), 1)
    for shade in sorted(set(of_branch.tolist())):
        plot.lines(elbows[(of_branch == shade) & ~falls], shade, width, stroke_linecap="round")
    plot.lines(elbows[falls], INK, max(width, 1.5), stroke_dasharray="2 2")
    feet, dot = np.c_[np.arange(len(tips)), np.zeros(len(tips))], circle(1.5 * width)
    for shade in sorted(set(shades[tips].tolist())):
        plot.stamps(feet[shades[tips] == shade], dot, fill=shade)
    for foot, tip in zip(feet, tips) if names else ():
        plot.text(foot, names[tip], (0, 13))  # type: ignore[index]
    return plot


def reachability_plot(bars: np.ndarray, in_order: np.ndarray, reach: float, **axes: Any) -> Plot:
    """OPTICS's bars, coloured by their labels. The first is infinitely tall."""
    top = 1.1 * (max(bars[1:].max(initial=0), reach) or 1)
    alt = "A bar for each point in the OPTICS order. Each valley is a cluster."
    limits = (-0.7, len(bars) - 0.3), (0, top)
    plot = Plot("Reachability plot", alt, *limits, y_name="reachability", **axes)
    for outline, shade in zip(*valley_outlines(np.minimum(bars, top), in_order)):
        plot.polygon(outline, shade)
    return plot


def level(plot: Plot, height: float, setting: str) -> None:
    """A dashed line that the reader can drag. The plot's events are named after the `setting`."""
    (left, y), (right, _) = plot.pixels([(x, height) for x in plot.limits[0]])
    line = tag("path", d=f"M{left:.1f} {y:.1f}H{right:.1f}", stroke=INK, **DASHED)
    knob = tag("path", d=f"M{right - 6:.1f} {y:.1f}{circle(6)}", stroke=INK, fill="white")
    plot.on_top.append(tag("g", line, knob, data_handle=setting, class_="level"))
    plot.attributes["data_plot"] = setting
