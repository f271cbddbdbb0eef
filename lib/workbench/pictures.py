"""A result's two pictures: the rows, and the structure that the sliders act on."""

from copy import copy
from functools import cached_property

import numpy as np

from lib.frontend import charts
from lib.frontend.colours import INK, MUTED, PALETTE, colour, painted
from lib.frontend.layouts import condensed_outlines, skeleton
from lib.frontend.markup import Html, tag
from lib.frontend.plot import WIDTH, Plot
from lib.workbench.analysis import Result
from lib.workbench.plane import SIZE, Plane
from lib.workbench.profile import cluster_name
from lib.workbench.tables import short

DRAG = ": drag the dashed line"
KEYS = "ArrowLeft ArrowRight Home End Enter Delete Escape"
NAMED_LEAVES, ALL_LEAVES, SOME_LEAVES = 30, 400, 150
HALO = {"stroke": "white", "stroke_width": 4, "paint_order": "stroke", "stroke_linejoin": "round"}


class Pictures:
    """`shades` gives each label's colour. The `chosen` cluster stands out from the rest."""

    def __init__(
        self, result: Result, plane: Plane, shades: np.ndarray, chosen: int | None
    ) -> None:
        self.result, self.plane, labels = result, plane, result.labels
        self.has_tree = result.choices.cuts_tree
        self.painted = painted(labels, shades[:-1])
        self.rows = self._rows(shades[labels], chosen)
        draw = {"dbscan": self._k_distances, "hdbscan": self._condensed}
        self.structure = draw.get(result.choices.method, self._tree)()
        for plot, name in [(self.rows, "rows"), (self.structure, "k")][: 1 + self.has_tree]:
            plot.attributes |= {"role": "application", "tabindex": 0, "data_keys": KEYS}
            plot.attributes |= {"data_plot": name, "data_keys_for": name}
            plot.attributes["aria_label"] += " The left and right arrow keys go from row to row."

    @property
    def blocks(self) -> list[list[Plot]]:
        return [[self.rows], [self.structure]]

    def point_at(self, plot: str, x: float, y: float, near: list[float]) -> int | None:
        """The row under a pointer, if there is one."""
        if plot == "rows":
            gaps = (((self.plane.at - (x, y)) / near) ** 2).sum(axis=1)
            return int(gaps.argmin()) if gaps.min() <= 1 else None
        if not self.has_tree or not -0.5 < x < len(self.tips) - 0.5:
            return None
        leaves = self.result.structure.leaves(self.tips[int(x + 0.5)])
        return int(leaves[int((x + 0.5) % 1 * len(leaves))])

    def in_order(self, plot: str) -> np.ndarray:
        """The rows from left to right."""
        if plot == "k" and self.has_tree:
            return self.result.structure.leaf_order
        return np.argsort(self.plane.at[:, 0], kind="stable")

    def for_paper(self) -> list[list[Plot]]:
        """With a key to the colours, and no invitation to drag."""
        labels, structure = self.result.labels, copy(self.structure)
        structure.title = structure.title.removesuffix(DRAG)
        key = Plot("", "Which cluster has which colour.", (0, 4), (3, 0), size=(WIDTH, 85))
        found, first_rows, sizes = np.unique(labels, return_index=True, return_counts=True)
        for i, j in enumerate(np.sort(np.argsort(-sizes, kind="stable")[:12]).tolist()):
            spot = i % 4 + 0.1, i // 4 + 0.5
            key.stamps([spot], charts.circle(4), fill=colour(self.painted[first_rows[j]]))
            key.text(spot, cluster_name(found[j]), (8, 0), text_anchor="start", font_size=11)
        return [[self.rows, key], [structure]]

    def marks(self, point: int | None, level: float | None) -> Html:
        """A clear sheet to lay over the pictures, with one row named or a line being dragged."""
        frame, box = {"class_": "sheet marks", "aria_hidden": "true"}, f"0 0 {WIDTH} {SIZE[1]}"
        if level is not None:
            left, y = self.structure.pixels((self.structure.limits[0, 0], level))
            line = tag("path", d=f"M{left:.1f} {y:.1f}H{WIDTH}", stroke=MUTED)
            return tag("div", tag("svg", viewBox=box), tag("svg", line, viewBox=box), **frame)
        if point is None:
            return Html()
        spots = [self.rows.pixels(self.plane.at[point])]
        if self.has_tree:
            places = self.result.structure.places
            tip = np.searchsorted(places[self.tips], places[point], "right") - 1
            spots.append(self.structure.pixels((tip, 0)))
        words, sheets = short(self.result.name(point), 34), []
        for x, y in spots:
            ring = tag("circle", cx=f"{x:.1f}", cy=f"{y:.1f}", r=6, fill="none", stroke=INK)
            middle = np.clip(x, 3.6 * len(words), WIDTH - 3.6 * len(words))
            name = tag("text", words, x=f"{middle:.1f}", y=f"{y - 12:.1f}", **HALO)
            sheets.append(tag("svg", ring, name, viewBox=box))
        return tag("div", sheets, **frame)

    @cached_property
    def tips(self) -> np.ndarray:
        """The nodes along the foot of the tree, which are rows if there is room for all."""
        return skeleton(self.result.structure, self._most_tips).tips

    @property
    def _most_tips(self) -> int:
        n, k = len(self.result.labels), self.result.choices.k
        return n if n <= ALL_LEAVES else int(np.clip(2 * k, SOME_LEAVES, 2 * ALL_LEAVES))

    def _rows(self, shades: np.ndarray, chosen: int | None) -> Plot:
        plot, labels = self.plane.plot(), self.result.labels
        radius = round(float(np.clip(11 / len(labels) ** 0.25, 1.3, 5)), 1)
        is_faint = np.zeros(len(labels), bool) if chosen is None else labels != chosen
        is_core = np.full(len(labels), self.result.core is None)
        is_core[[] if self.result.core is None else self.result.core] = True
        looks = np.where(is_faint, 0, 1 + 2 * (shades + 1) + (is_core & (labels >= 0)))
        # Of the dots of one look that would cover each other, one is enough.
        pixels = plot.pixels(self.plane.at)
        seen = np.flatnonzero(((pixels >= 0) & (pixels < SIZE)).all(axis=1))
        column, row = (pixels[seen] / min(radius, 1.5)).astype(int).T
        seen = seen[np.unique((looks[seen] * 512 + row) * 512 + column, return_index=True)[1]]
        for look in np.unique(looks[seen]).tolist():
            at, shade = self.plane.at[seen[looks[seen] == look]], (look - 1) // 2 - 1
            if look % 2:
                kind = "noise" if shade < 0 else "border"
                shape, style = charts.marker(kind, colour(shade), max(radius, 2.2))
                plot.stamps(at, shape, **style)
            else:
                charts.dots(plot, at, colour(shade) if look else "#dddddd", radius)
        return plot

    def _tree(self) -> Plot:
        tree, k, n = self.result.structure, self.result.choices.k, len(self.painted)
        title = ("Tree" if n <= ALL_LEAVES else "Top of the tree") + DRAG
        is_named = n <= NAMED_LEAVES
        size = WIDTH, SIZE[1] - 70 * is_named
        plot = charts.dendrogram(tree, self.painted, title, most_tips=self._most_tips, size=size)
        plot.size = SIZE
        for place, leaf in enumerate(tree.leaf_order) if is_named else ():
            x, y = plot.pixels((place, 0)).round(1) + (3, 8)
            words = short(self.result.name(leaf).split(": ", 1)[-1], 11)
            turned = {"transform": f"translate({x:g} {y:g}) rotate(-90)", "text_anchor": "end"}
            plot.on_top.append(tag("text", words, font_size=10, **turned))
        levels = np.r_[0, tree.heights, 1.1 * tree.heights[-1]]
        charts.level(plot, (levels[-k] + levels[-k - 1]) / 2, "k")
        return plot

    def _k_distances(self) -> Plot:
        curve, eps, n = self.result.structure, self.result.choices.eps, len(self.painted)
        # A few far strays would flatten the knee. The top moves in steps, to hold still in a drag.
        top = 1.1 * (min(2 * np.quantile(curve, 0.95), curve[-1]) or curve[-1] or eps)
        top *= 2 ** max(np.ceil(np.log2(eps / top)), 0)
        alt = "Each row's k-distance in rising order. Those under the dashed line at eps are core."
        names = {"x_name": "rows, densest first", "y_name": "k-distance"}
        title = "k-distances" + DRAG
        plot = Plot(title, alt, (0, 1.02 * n), (0, top), size=SIZE, **names)  # type: ignore[arg-type]
        some = np.linspace(0, n - 1, min(n, 600)).astype(int)
        plot.lines([np.c_[some + 1, np.minimum(curve[some], 9 * top)]], PALETTE[0], 2)
        charts.level(plot, eps, "eps")
        return plot

    def _condensed(self) -> Plot:
        found = self.result.structure
        outlines, shades, forks, width = condensed_outlines(found, self.painted, ALL_LEAVES)
        alt = "Each cluster is as wide as its size. The coloured ones are chosen."
        limits = (-width / 2, width / 2), (1.05 * np.vstack(outlines)[:, 1].max() or 1, 0)
        is_whole = len(outlines) == len(found.condensed_tree.size)
        title = "Condensed tree" if is_whole else "Top of the condensed tree"
        plot = Plot(title, alt, *limits, y_name="λ = 1 / ε", size=SIZE)
        for outline, shade in zip(outlines, shades):  # each has corners for every row
            moves = np.diff(plot.pixels(outline).round(), axis=0, prepend=np.nan).any(axis=1)
            plot.polygon(outline[moves], shade, stroke=MUTED, stroke_width=0.5)
        plot.lines(forks, INK, 0.8)
        return plot
