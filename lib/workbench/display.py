"""The last result as the reader explores it: its colours, a chosen cluster and a named row."""

from functools import cached_property

import numpy as np

from lib.frontend.markup import Html, button, joined, tag, text_box
from lib.frontend.plot import sheet
from lib.workbench.analysis import Result
from lib.workbench.choices import GLOBE
from lib.workbench.pictures import Pictures
from lib.workbench.plane import Plane
from lib.workbench.profile import cluster_name, leave_out
from lib.workbench.shades import shades_of
from lib.workbench.tables import short


class Display:
    """It takes over what it can from the display `before`, of the same file."""

    plane: Plane
    shades: np.ndarray

    def __init__(self, result: Result, before: "Display | None") -> None:
        self.result, labels, worn = result, result.labels, None
        self.chosen: int | None = None  # a cluster
        self.pinned: int | None = None  # a point, by a click or the keys
        self.hovered: int | None = None
        is_same = before and before.result.points is result.points
        self.plane = before.plane if before and is_same else Plane(result.points, result.choices)
        if before:
            earlier = before.labels_of(result.points.numbers)
            worn = earlier, before.shades
            if before.chosen is not None and (heirs := labels[earlier == before.chosen]).size:
                self.chosen = int(np.bincount(heirs + 1).argmax()) - 1
            if before.pinned is not None:
                self.pinned = self.point_of(before.result.points.numbers[before.pinned])
        places = result.structure.places if result.choices.cuts_tree else None
        self.shades = shades_of(labels, self.plane.nearby, places, worn)

    def labels_of(self, rows: np.ndarray) -> np.ndarray:
        """The labels of these rows of the file, and -2 for those that have none."""
        numbers = self.result.points.numbers
        by_row = np.full(max(rows[-1], numbers[-1]) + 1, -2)
        by_row[numbers] = self.result.labels
        return by_row[rows]

    def point_of(self, row: int) -> int | None:
        return next(iter(np.flatnonzero(self.result.points.numbers == row).tolist()), None)

    @cached_property
    def pictures(self) -> Pictures:
        result, plane = self.result, self.plane
        if self.chosen is not None and result.choices.metric == GLOBE:
            plane = Plane(result.points, result.choices, result.labels == self.chosen)
        return Pictures(result, plane, self.shades, self.chosen)

    def stage(self, is_live: bool) -> Html:
        """Until the workbench is used, a passing mouse must not start Python."""
        for plot in self.pictures.rows, self.pictures.structure:
            plot.attributes["data_hover"] = is_live and "data_keys" in plot.attributes
        note = self.plane.note
        return joined(sheet(self.pictures.blocks), bool(note) and tag("p", note, class_="aside"))

    def choose(self, label: int) -> None:
        """Choosing a cluster again lets it go."""
        self.chosen = None if label == self.chosen else label
        vars(self).pop("pictures", None)

    def walk(self, plot: str, key: str) -> None:
        """Go to the row that an arrow key, Home or End leads to."""
        order = self.pictures.in_order(plot)
        place = {"End": -1}.get(key, 0)
        if self.pinned is not None and key.startswith("Arrow"):
            place = int(np.argmax(order == self.pinned)) + (1 if key == "ArrowRight" else -1)
        self.pinned, self.hovered = int(order[place % len(order)]), None

    def find(self, words: str) -> None:
        """Name the row with this number, or else the one whose name is nearest to these words."""
        result, words = self.result, words.strip().casefold().removeprefix("row ")
        point = self.point_of(int(words)) if words.isdecimal() else None
        if (
            point is None
            and words
            and (column := result.table.columns.get(result.choices.name or ""))
        ):
            names = column.texts[result.points.rows]
            hits = [i for i, name in enumerate(names) if words in name.casefold()]
            point = min(hits, key=lambda i: len(names[i]), default=None)
        if point is None and words:
            raise ValueError(f"No row that was clustered has the number or name {words!r}.")
        self.pinned, self.hovered = point, None

    @property
    def pointed(self) -> int | None:
        return self.pinned if self.hovered is None else self.hovered

    def about_pointed(self) -> Html:
        result, point, actions = self.result, self.pointed, []
        if point is None:
            words = joined(
                f"Click or tap a dot{' or a leaf' * self.pictures.has_tree} to name its row."
            )
        else:
            label, row = int(result.labels[point]), int(result.points.numbers[point])
            cells = (result.table.columns[name] for name in result.choices.columns[:4])
            at = int(result.points.rows[point])
            values = (
                f"{short(c.name, 24)} {short(c.cells.tidied(at, at + 1)[0], 40) or '–'}"
                for c in cells
            )
            name = tag("b", "R" + short(result.name(point), 60)[1:])
            words = joined(
                name, f", {'in ' * (label >= 0)}{cluster_name(label)} ({'; '.join(values)})."
            )
            offer = f"Show {cluster_name(label)}"
            show = button("cluster", offer, value=label, aria_pressed=label == self.chosen)
            actions = [show, leave_out(row)] * (point == self.pinned)
        finder = text_box("find", "Find a row", "", placeholder="number or name")
        return joined(
            tag("p", words, aria_live="polite"), tag("div", finder, actions, class_="strip")
        )
