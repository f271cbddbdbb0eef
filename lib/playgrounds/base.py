"""What every playground shows: tools, the points, settings, a caption and challenges."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from lib.frontend import charts
from lib.frontend.app import Still
from lib.frontend.colours import COLOURS, INK, PALE, colour, matched
from lib.frontend.markup import Html, alert, button, counted, joined, menu, tag
from lib.frontend.plot import WIDTH, Plot, sheet
from lib.playgrounds.board import Point
from lib.playgrounds.challenge import Challenge
from lib.playgrounds.editing import KEYS, SHAPES, Editor

SOLVED = "#00684a"
HELP = [
    "With Move, drag a point, or tap an empty place to add one. For a point close to others, add "
    "it farther off and drag it in. With Spray or Remove, tap or sweep across the board. On the "
    "site, the first thing that you do starts Python in your browser, which is a download of "
    "about 12 MB, once.",
    "By keyboard, Tab to a point. The arrow keys move it, and farther with Shift. N and B go to "
    "the next point and back, A adds one, S sprays a cloud, Delete removes one, and Ctrl+Z undoes.",
]


class Picture(NamedTuple):
    blocks: Sequence[Sequence[Plot]]
    caption: str
    ends: Mapping[str, float] = {}  # of the sliders whose range depends on the points


class Playground(Editor):
    """A subclass gives its opening points, controls and challenges, and `draw`.

    Its docstring is the alt text of its still.
    """

    kind = "playground"
    challenges: Sequence[Challenge]
    tools = {"move": "Move", "spray": "Spray", "remove": "Remove"}
    keys, help = KEYS, HELP
    shapes = {"": "this chapter's", **{name: name for name in SHAPES}}
    _last_picture: tuple[Sequence[Point], list[int]] = (), []  # its points, and their colours

    def draw(self, X: np.ndarray, *settings: Any, **by_name: Any) -> Picture:
        """The picture of at least two points, and of at least ``min_samples`` if that is set."""
        raise NotImplementedError

    def picture(self) -> Picture:
        X, settings = self.board.X, self.board.settings
        fewest = max(2, settings.get("min_samples", 0))
        reason = f"This needs at least {fewest} points."
        if len(X) >= fewest:
            try:
                return self.draw(X, **settings)
            except ValueError as error:  # such as a reader's rule that fails on these points
                reason = str(error)
        blank = Plot("", "Nothing to show yet.", (0, 1), (0, 1))  # keeps the sliders in place
        blank.text((0.5, 0.5), "Nothing to show yet")
        return Picture([[self.canvas("Your points", np.zeros(len(X), int))], [blank]], reason)

    def steady(self, labels: np.ndarray) -> np.ndarray:
        """Labels to draw by, so that each cluster keeps its colour from one picture to the next."""
        points, (before, worn) = self.board.points, self._last_picture
        if len(points) != len(before):
            by_place = dict(zip(before, worn))
            worn = [by_place.get(point, -1) for point in points]
        shades = matched(labels, worn)
        self._last_picture = points, np.where(shades < 0, -1, shades % COLOURS).tolist()
        return shades

    def frame(self, title: str, alt: str, **layout: Any) -> Plot:
        """Empty axes that hold the board."""
        x, y = ((-0.3, side + 0.3) for side in self.corner)
        return Plot(title, alt, x, y, equal=True, **layout)

    def canvas(self, title: str, labels: np.ndarray, kinds: np.ndarray | None = None) -> Plot:
        """The plot in which the reader takes hold of the points."""
        plot = self.frame(title, "", x_name="x", y_name="y")
        self.offer(plot, self.board.X, labels, kinds)
        return plot

    def offer(self, plot: Plot, at: np.ndarray, labels: np.ndarray, kinds: Any = None) -> None:
        """Draw each point as an element of its own, which pointer and keys can take."""
        plot.attributes = {
            "role": "application",
            "aria_label": f"{plot.title}. Arrow keys move a point; N goes to the next.",
            "data_plot": "points",
            "data_grab": self.tool in ("spray", "remove"),
            "data_keys": " ".join(self.keys),
            "tabindex": None if len(at) else 0,
        }
        radius = round(float(np.clip(13 / max(len(at), 1) ** 0.25, 3.5, 7)), 1)
        words = (charts.kinds_of(labels) if kinds is None else kinds).tolist()
        looks: dict[tuple, str] = {}  # filling in a pattern is far quicker than `tag`
        places = zip(self.board.points, plot.pixels(at).tolist(), labels.tolist(), words)
        for row, ((x, y), (left, top), label, kind) in enumerate(places):
            if (kind, label) not in looks:
                shape, look = charts.marker(kind, colour(label), radius)
                group = (
                    kind if label < 0 else f"cluster {label}" + f", {kind}" * (kinds is not None)
                )
                looks[kind, label] = tag(
                    "path",
                    d="M{:.1f} {:.1f}" + shape,
                    class_="point",
                    role="img",
                    aria_label="Point {} at {:g}, {:g}: " + group,
                    tabindex="{}",
                    data_handle="{}",
                    data_label=label,
                    **look,
                )
            stop = 0 if row == self.chosen else -1
            plot.on_top.append(Html(looks[kind, label].format(left, top, row, x, y, stop, row)))

    def scatter(self, plot: Plot, labels: np.ndarray, kinds: np.ndarray) -> None:
        """The points again, in a full-sized plot that is only for looking at."""
        charts.scatter(plot, self.board.X, labels, kinds, 5 if len(labels) < 40 else 3.5)

    def thumbnail(self, title: str, labels: np.ndarray, kinds: Any = None, across: int = 2) -> Plot:
        """A small copy of the points, under other labels."""
        plot = self.frame(title, f"{census(labels)}.", size=(WIDTH / across, 270 / across))
        (left, right), (low, high) = plot.limits
        plot.polygon([(left, low), (right, low), (right, high), (left, high)], "none", stroke=PALE)
        kinds = charts.kinds_of(labels) if kinds is None else kinds
        radius = round(float(np.clip(18 / across / len(labels) ** 0.3, 1.4, 4)), 1)
        charts.scatter(plot, self.board.X, labels, kinds, radius)
        if self.holding:
            charts.rings(plot, self.board.X[[self.chosen]], radius + 3)
        return plot

    def name_point(self, plot: Plot, row: int, name: str) -> None:
        charts.rings(plot, self.board.X[[row]])
        look = {"font_size": 14, "font_weight": "bold", "font_style": "italic", "fill": INK}
        halo = {"stroke": "white", "stroke_width": 3, "paint_order": "stroke"}
        plot.text(self.board.points[row], name, (12, -13), **look, **halo)

    def parts(self) -> dict[str, Html]:
        blocks, caption, ends = self.picture()
        challenges = []
        for number, challenge in enumerate(self.challenges):
            is_met = challenge.is_met(self.board, self.start)
            fault = challenge.broken_rule(self.board, self.start)
            challenges.append(challenge.markup(number, is_met, fault))
            if is_met:  # on a phone, the challenge itself is out of sight
                plot, look = blocks[0][0], {"fill": SOLVED, "font_weight": "bold"}
                plot.text(plot.limits[:, 1], "✓ Solved", (-30, -11), **look)
        return {
            "tools": self._tools(),
            "stage": tag("div", sheet(blocks), class_="stage"),
            "settings": tag("div", self.fields(ends), class_="strip"),
            "caption": joined(tag("p", caption, role="status"), alert(self.problem)),
            "challenges": joined(challenges),
            "more": self._more(),
        }

    def fields(self, ends: Mapping[str, float]) -> list[Html]:
        controls: dict[str, Any] = dict(self.controls)
        controls |= {name: controls[name]._replace(high=end) for name, end in ends.items()}
        return [controls[name].markup(name, value) for name, value in self.board.settings.items()]

    def still(self) -> Still:
        blocks, caption, _ = self.picture()
        tasks = "".join(f" Challenge: {challenge.task}" for challenge in self.challenges)
        return Still(blocks, caption + tasks, " ".join((self.__doc__ or "").split()))

    def on_press(self, name: str, value: str = "") -> None:
        if name == "answer":
            self.change(self.challenges[int(value)].answer(self.start))
        super().on_press(name, value)

    def _tools(self) -> Html:
        tools = [
            button("tool", words, value=tool, aria_pressed=tool == self.tool)
            for tool, words in self.tools.items()
        ]
        edits = [
            button("undo", "Undo", aria_disabled=not self.history),
            button("reset", "Reset"),
            button("clear", "Clear"),
        ]
        choice = tag("div", tools, class_="strip", role="group", aria_label="What the pointer does")
        return tag("div", choice, tag("div", edits, class_="strip"), class_="strip bar")

    def _more(self) -> Html:
        query = self.board.query(self.key)
        if self.in_notebook:
            code = f"playground({self.name!r}, link={query!r})"
            share = tag("button", "Copy as code", type="button", data_copy=code)
        else:
            share = tag("a", "Link to these points", href=f"?{query}#{self.key}", data_copy=True)
        shape = self.loaded.get(self.board.points, "own")
        options = self.shapes | ({"own": "your own"} if shape == "own" else {})
        shapes = menu("shape", "Points", shape, options) if self.shapes else None
        fold = tag("details", tag("summary", "How to use it"), (tag("p", p) for p in self.help))
        return joined(tag("div", shapes, share, class_="strip foot"), fold)


def census(labels: np.ndarray) -> str:
    """As in "2 clusters and 1 noise point"."""
    count, noise = len(set(labels.tolist()) - {-1}), int(np.sum(labels < 0))
    return counted(count, "cluster") + (f" and {counted(noise, 'noise point')}" if noise else "")


def sizes_of(labels: np.ndarray) -> str:
    """The sizes of the clusters, largest first, as in "12, 9 and 1"."""
    sizes = [str(size) for size in sorted(np.bincount(labels[labels >= 0]), reverse=True) if size]
    if len(sizes) > 6:
        return f"{sizes[0]} " + ("each" if sizes[0] == sizes[-1] else f"down to {sizes[-1]}")
    return " and ".join(filter(None, [", ".join(sizes[:-1]), *sizes[-1:]]))
