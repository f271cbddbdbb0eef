"""Axes and marks in SVG. Sizes are in pixels, as they come out on a phone."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lib.frontend.colours import INK, MUTED
from lib.frontend.markup import Html, joined, tag

WIDTH = 360  # of a block of plots. Blocks stand two abreast on a desk, and are stacked on a phone
Limits = tuple[float, float]


class Plot:
    """One panel, whose marks are placed in the units of the data.

    An axis with a name gets numbers too. With ``equal``, the limits are widened until a unit is
    as long on both axes. ``attributes`` are those of its element, for view.js to read.
    """

    def __init__(
        self,
        title: str,
        alt: str,
        x: Limits,
        y: Limits,
        *,
        x_name: str = "",
        y_name: str = "",
        size: tuple[float, float] = (WIDTH, 270),
        equal: bool = False,
    ) -> None:
        self.title, self.size, self.names = title, size, (x_name, y_name)
        self._frame(x, y, 44 if y_name else 6, equal)
        if y_name and (digits := max((len(w) for _, w in self._ticks(1)), default=0)) > 4:
            self._frame(x, y, 22 + 6 * digits, equal)
        self.attributes: dict[str, Any] = {"role": "img", "aria_label": f"{title}. {alt}"}
        self.marks: list[Html] = []  # cut off at the edge of the data's area
        self.on_top: list[Html] = []  # not cut off

    def _frame(self, x: Limits, y: Limits, margin: int, equal: bool) -> None:
        self.corner = np.array([margin, 22])  # the top left of the data's area
        self.extent = np.array(self.size) - self.corner - (6, 34 if self.names[0] else 6)
        limits = np.array([x, y], dtype=float)
        if equal:
            half = (np.ptp(limits, axis=1) / self.extent).max() * self.extent / 2
            limits = limits.mean(axis=1, keepdims=True) + np.outer(half, [-1, 1])
        self.limits = limits
        self.scale = self.extent / (limits[:, 1] - limits[:, 0]) * (1, -1)

    def _ticks(self, axis: int) -> list[tuple[float, str]]:
        return ticks(self.limits[axis], self.extent[axis] / (60, 40)[axis])

    def pixels(self, points: ArrayLike) -> np.ndarray:
        """Where points go. The last axis of the array holds x and y."""
        top_left = self.limits[0, 0], self.limits[1, 1]
        return self.corner + (np.asarray(points, dtype=float) - top_left) * self.scale

    def lines(self, strokes: ArrayLike, shade: str = INK, width: float = 1, **look: Any) -> None:
        """Lines of the same number of corners: an array of shape (lines, corners, 2)."""
        if np.size(strokes):
            corners = self.pixels(strokes)
            outline = traced("M" + "%.1f %.1f " * corners.shape[1], corners)
            self.path(outline, **{"fill": "none", "stroke": shade, "stroke_width": width} | look)

    def polygon(self, corners: ArrayLike, shade: str, **look: Any) -> None:
        self.path(f"M{traced('%.1f %.1f ', self.pixels(corners))}z", fill=shade, **look)

    def stamps(self, points: ArrayLike, shape: str, **look: Any) -> None:
        """The same shape, given as a path from its centre, at each point."""
        if np.size(points):
            self.path(traced(f"M%.1f %.1f{shape}", self.pixels(points)), **look)

    def path(self, outline: str, **look: Any) -> None:
        self.marks.append(tag("path", d=outline, **look))

    def text(self, place: ArrayLike, words: str, shift: Limits = (0, 0), **look: Any) -> None:
        """Words centred on a point, and then shifted by some pixels."""
        x, y = self.pixels(place) + shift
        self.on_top.append(_text(x, y + 4, words, **look))

    def markup(self, left: float = 0, top: float = 0) -> Html:
        (x, y), (width, height) = self.corner, self.extent
        box = {"x": x, "y": y, "width": width, "height": height}
        view = " ".join(f"{limit:.12g}" for limit in self.limits.ravel())
        return tag(
            "g",
            _text(x + width / 2, 15, self.title, font_size=13),
            tag("rect", class_="area", data_view=view, fill="white", **box),
            tag("g", self._axes()),
            tag("svg", self.marks, viewBox=f"{x} {y} {width} {height}", **box),
            tag("g", self.on_top),
            class_="plot",
            transform=f"translate({left:g} {top:g})",
            **self.attributes,
        )

    def _axes(self) -> Iterable[Html]:
        (left, top), (right, bottom) = self.corner, self.corner + self.extent
        strokes = ""
        if self.names[0]:
            strokes += f"M{left} {bottom}H{right}"
            yield _text((left + right) / 2, bottom + 30, self.names[0])
            for value, words in self._ticks(0):
                strokes += f"M{(x := self.pixels((value, 0))[0]):.1f} {bottom}v3"
                yield _text(x, bottom + 15, words, font_size=11)
        if self.names[1]:
            strokes += f"M{left} {top}V{bottom}"
            yield _text(-(top + bottom) / 2, 12, self.names[1], transform="rotate(-90)")
            for value, words in self._ticks(1):
                strokes += f"M{left} {(y := self.pixels((0, value))[1]):.1f}h-3"
                yield _text(left - 5, y + 4, words, font_size=11, text_anchor="end")
        yield tag("path", d=strokes or None, stroke=MUTED, fill="none")


def traced(pattern: str, numbers: np.ndarray) -> str:
    """The pattern once for each row of numbers. One call formats them all, for speed."""
    flat = numbers.ravel().tolist()
    return (pattern * (len(flat) // pattern.count("%"))) % tuple(flat)


def ticks(limits: ArrayLike, most: float) -> list[tuple[float, str]]:
    """Round numbers within the limits, with their words.

    >>> [words for _, words in ticks((-0.1, 1.2), 4)]
    ['0', '0.5', '1']
    """
    low, high = np.sort(limits).tolist()
    rough = (high - low) / max(most, 2)
    power = 10 ** math.floor(math.log10(rough))
    step = next(times * power for times in (1, 2, 5, 10) if times * power >= 0.8 * rough)
    values = [i * step for i in range(math.ceil(low / step), math.floor(high / step) + 1)]
    return [(value, f"{value:.12g}") for value in values]


def block(plots: Sequence[Plot]) -> tuple[Html, float]:
    """Plots set like words in lines, and the height that they take."""
    placed, left, top, bottom = [], 0.0, 0.0, 0.0
    for plot in plots:
        if left + plot.size[0] > WIDTH:
            left, top = 0, bottom
        placed.append(plot.markup(left, top))
        left, bottom = left + plot.size[0], max(bottom, top + plot.size[1])
    return tag("g", placed, fill=INK, font_size=12, text_anchor="middle"), bottom


def sheet(blocks: Iterable[Sequence[Plot]]) -> Html:
    """Blocks of plots for a page, which arranges them to suit its width."""
    drawn = map(block, blocks)
    pictures = (tag("svg", plots, viewBox=f"0 0 {WIDTH} {height:g}") for plots, height in drawn)
    return tag("div", pictures, class_="sheet")


def picture(blocks: Sequence[Sequence[Plot]]) -> Html:
    """Blocks of plots as one SVG file, two abreast."""
    rows, top = [], 0.0
    for start in range(0, len(blocks), 2):
        drawn, heights = zip(*map(block, blocks[start : start + 2]))
        rows += [
            tag("g", b, transform=f"translate({i * WIDTH} {top:g})") for i, b in enumerate(drawn)
        ]
        top += max(heights)
    size = {"width": min(len(blocks), 2) * WIDTH, "height": f"{top:g}"}
    paper = tag("rect", fill="white", **size)
    svg = {"xmlns": "http://www.w3.org/2000/svg", "font_family": "sans-serif"}
    return tag("svg", paper, joined(rows), **svg, **size)


def _text(x: float, y: float, words: str, **look: Any) -> Html:
    return tag("text", words, x=f"{x:.1f}", y=f"{y:.1f}", **look)
