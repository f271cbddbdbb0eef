"""Figures of points: scatters, number lines, distance matrices, discs and arrows."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection, LineCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from lib.frontend.colours import INK, MUTED, PALETTE, colour
from lib.show.quick_axes import label_ticks
from lib.show.style import legend

MARKERS = {"core": "o", "border": "^", "noise": "x"}


def _marks(kind: str, shade: str, size: float, points: np.ndarray) -> Line2D:
    # One line of markers for each colour draws several times faster than Axes.scatter.
    return Line2D(
        points[:, 0],
        points[:, 1],
        linestyle="",
        marker=MARKERS[kind],
        markersize=size * {"core": 1, "border": 1.1, "noise": 0.85}[kind],
        color=shade,
        markerfacecolor="white" if kind == "border" else shade,
        markeredgewidth=0 if kind == "core" else min(1.3, size / 4),
        rasterized=len(points) > 1500,
        zorder=2.5 if kind == "noise" else 3,
    )


def _add_points(
    ax: Axes, X: np.ndarray, labels: ArrayLike | None, core: ArrayLike | None, size: float
) -> None:
    labels = np.zeros(len(X), int) if labels is None else np.asarray(labels)
    is_core = np.zeros(len(X), bool)
    is_core[slice(None) if core is None else np.asarray(core)] = True
    shades = np.where(labels < 0, -1, labels % len(PALETTE))
    for shade in np.unique(shades):
        kinds = {"noise": True} if shade < 0 else {"border": ~is_core, "core": is_core}
        for kind, chosen in kinds.items():
            if len(points := X[(shades == shade) & chosen]):
                ax.add_line(_marks(kind, colour(shade), size, points))
    ax.autoscale_view()


def scatter(
    ax: Axes,
    X: ArrayLike,
    labels: ArrayLike | None = None,
    core: ArrayLike | None = None,
    axis_names: Sequence[str] = ("x", "y"),
    size: float | None = None,
) -> None:
    """Draw the first two columns on equal axes, coloured by cluster.

    Noise (label -1) is a grey cross. Given ``core``, as a mask or as row numbers, the other
    clustered points are border points and are drawn as hollow triangles.
    """
    X = np.asarray(X, dtype=float)
    _add_points(ax, X, labels, core, size or float(np.clip(19 / max(len(X), 1) ** 0.25, 1, 8)))
    ax.set_aspect("equal")
    ax.locator_params(nbins=5, steps=[1, 2, 5, 10])
    ax.set_xlabel(axis_names[0], parse_math=False)
    ax.set_ylabel(axis_names[1], parse_math=False)


def kinds_legend(ax: Axes, loc: str = "upper right", columns: int = 1) -> None:
    """A key to the three shapes of point."""
    handles = [_marks(kind, INK, 6, np.empty((0, 2))) for kind in MARKERS]
    handles[-1].set_color(MUTED)
    legend(ax, loc, handles=handles, labels=list(MARKERS), ncols=columns)


def number_line(
    ax: Axes, x: ArrayLike, labels: ArrayLike | None = None, core: ArrayLike | None = None
) -> None:
    """Draw points on a line, each over its value. The line is at height 0 in a view of -1 to 1."""
    x = np.asarray(x, dtype=float).ravel()
    repeats = np.array([np.sum(x[:i] == value) for i, value in enumerate(x)])
    _add_points(ax, np.column_stack([x, 0.25 * repeats]), labels, core, 9)
    ax.set_ylim(-1, 1)
    ax.yaxis.set_visible(False)
    ax.spines["left"].set_visible(False)
    ax.spines["bottom"].set(position=("data", 0), color=MUTED, zorder=1)
    values = np.unique(x)
    label_ticks(ax.xaxis, values, [f"{value:g}" for value in values])
    ax.tick_params(axis="x", length=0, pad=9)


def matrix(
    ax: Axes,
    D: ArrayLike,
    names: Sequence[str],
    marked: tuple[int, int] | None = None,
    size: int | None = None,
) -> None:
    """Write out the lower triangle of a distance matrix, with one pair marked.

    ``size`` keeps room for that many rows, so that a shrinking matrix visibly shrinks.
    """
    D = np.asarray(D)
    size = size or len(D)
    heading = {"weight": "bold", "fontsize": 9, "parse_math": False}
    for i, name in enumerate(names):
        ax.text(-0.6, i, name, heading, ha="right", va="center")
        ax.text(i, -0.6, name.replace(",", ",\n"), heading, ha="center", va="bottom")
        for j in range(i + 1):
            entry, shade = (f"{round(D[i, j], 2):g}", INK) if j < i else ("0", MUTED)
            ax.text(j, i, entry, ha="center", va="center", color=shade)
    if marked is not None:
        corner = (min(marked) - 0.45, max(marked) - 0.45)
        ax.add_patch(Rectangle(corner, 0.9, 0.9, facecolor="#fdeec9", edgecolor=INK))
    ax.set(xlim=(-1, size - 0.5), ylim=(size - 0.5, -2))
    ax.set_axis_off()


def discs(ax: Axes, centres: ArrayLike, radius: float, shade: str = MUTED) -> None:
    """Draw a faint disc around each centre, without changing the view."""
    centres, diameter = np.reshape(centres, (-1, 2)), 2 * radius
    strength = 1 if len(centres) <= 20 else 0.5  # many overlapping discs would hide the points
    circles = EllipseCollection(
        diameter,
        diameter,
        0,
        units="xy",
        offsets=centres,
        offset_transform=ax.transData,
        facecolor=(shade, 0.09 * strength),
        edgecolor=(shade, 0.45 * strength),
        linewidth=0.7,
    )
    ax.add_collection(circles, autolim=False)


def arrows(ax: Axes, path: ArrayLike, shade: str = INK) -> None:
    """Draw an arrow from each point of a path to the next. Its head stops short of the point."""
    for tail, tip in pairwise(np.asarray(path, dtype=float).tolist()):
        look = {"arrowstyle": "-|>", "color": shade, "linewidth": 1.3, "mutation_scale": 12}
        ax.annotate("", tip, tail, arrowprops=look | {"shrinkA": 0, "shrinkB": 4}, zorder=4)


def spokes(ax: Axes, X: ArrayLike, centre: ArrayLike, shade: str = MUTED) -> None:
    """Join each point to a centre, which is marked with a plus."""
    X, centre = np.asarray(X, dtype=float), np.asarray(centre, dtype=float)
    ax.add_collection(LineCollection([[x, centre] for x in X], colors=shade, linewidths=0.8))
    ax.plot(*centre, marker="P", markersize=9, color=INK, markeredgecolor="white", zorder=5)
