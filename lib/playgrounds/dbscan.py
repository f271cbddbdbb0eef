"""Chapter 9: DBSCAN, a step at a time, on the reader's points."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from lib.data.distances import distance_matrix
from lib.density.dbscan import NOISE, UNSEEN, dbscan_steps
from lib.density.reachability import neighbourhoods, point_kinds
from lib.frontend import charts
from lib.frontend.colours import INK, colour
from lib.frontend.markup import Html, button, counted, tag
from lib.playgrounds.base import Picture, Playground, census
from lib.playgrounds.board import Slider
from lib.playgrounds.challenge import Challenge

LEFT = [(2.4, 3.6), (1.7, 3), (2.6, 2.8), (1.7, 4), (3.3, 3.3), (3.6, 2.6), (4, 3.5), (3.4, 4.2)]
RIGHT = [(5.5, 3.4), (6.1, 4), (6.1, 2.8), (6.4, 3.4), (7, 2.7), (7.2, 3.6), (6.9, 4.3), (8.1, 3.3)]


def is_contested(X: np.ndarray, eps: float, min_samples: int, **settings: Any) -> bool:
    """Whether some border point lies within eps of core points of two clusters."""
    D = distance_matrix(X, "euclidean")
    *_, last = dbscan_steps(D, eps, min_samples)
    core = point_kinds(D, eps, min_samples) == "core"
    return any(len(set(last.labels[near & core])) > 1 for near in neighbourhoods(D, eps))


class Stepped(Playground):
    """DBSCAN part of the way through its search, with a disc around the point in hand and squares
    around those in the queue. Beside it are the finished clusters."""

    opening = [(0.9, 2.6), (5, 6.1), *LEFT, *RIGHT, (8.8, 0.9)]
    controls = {
        "step": Slider("step", 3, 0, Playground.most),
        "eps": Slider("eps", 1.0, 0.1, 3, 0.05),
        "min_samples": Slider("MinPts", 4, 1, 12),
    }
    challenges = [
        Challenge(
            "Leave eps and MinPts alone, and add one point that is within eps of core points of "
            "both clusters, yet does not join them.",
            is_contested,
            "It is a border point of both, and the cluster that is grown first takes it. This is "
            "the one place where the order of the rows changes who is with whom.",
            may_add=1,
            keeping=["eps", "min_samples"],
            added=[(4.75, 3.45)],
            settings={"step": 20},
        )
    ]

    def draw(self, X: np.ndarray, step: int, eps: float, min_samples: int) -> Picture:
        D = distance_matrix(X, "euclidean")
        visits, kinds = list(dbscan_steps(D, eps, min_samples)), point_kinds(D, eps, min_samples)
        step, final = min(step, len(visits)), visits[-1].labels
        labels = visits[step - 1].labels if step else np.full(len(X), UNSEEN)
        looked = np.isin(np.arange(len(X)), [visit.point for visit in visits[:step]])
        so_far = np.where(looked, np.where(labels == NOISE, "noise", kinds), "unseen")
        plot = self.canvas(f"After step {step} of {len(visits)}", labels, so_far)
        caption = "No point has been looked at yet."
        if step:
            p, is_core, _, queue = visits[step - 1]
            charts.discs(plot, X[[p]], eps, colour(labels[p]))
            plot.stamps(X[queue], "m-8 -8h16v16h-16z", fill="none", stroke=INK, stroke_width=0.8)
            self.name_point(plot, p, "p")
            near = neighbourhoods(D, eps)[p]
            caption = f"The disc of p, row {p}, holds {counted(int(near.sum()), 'point')}, so p is "
            if is_core:
                caption += "core, and claims those that no cluster has yet."
            else:
                caption += "noise, for now." if labels[p] == NOISE else "a border point."
            caption += f" The queue, in squares, holds {len(queue) or 'none'}."
        title = f"At the end: {census(final)}"
        end = self.frame(title, "Core, border and noise points.", x_name="x", y_name="y")
        self.scatter(end, final, kinds)
        return Picture([[plot], [end]], caption, {"step": len(visits)})

    def fields(self, ends: Mapping[str, float]) -> list[Html]:
        step, *others = super().fields(ends)
        turns = button("step", "Back", value=-1), button("step", "Next", value=1)
        return [tag("div", step, turns, class_="strip stepper"), *others]

    def on_press(self, name: str, value: str = "") -> None:
        if name == "step":
            last = len(self.board.points)
            self.adjust(name, min(min(self.board.settings[name], last) + int(value), last), name)
        super().on_press(name, value)
