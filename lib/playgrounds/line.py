"""Chapter 3: points on a line, with the matrix and the tree of complete linkage."""

from collections import Counter
from typing import Any

import numpy as np

from lib import linkage
from lib.data.distances import distance_matrix
from lib.frontend import charts
from lib.frontend.colours import INK, MUTED
from lib.frontend.plot import WIDTH, Plot
from lib.hierarchy import agglomerate
from lib.hierarchy.agglomeration import Step
from lib.playgrounds.base import Picture, Playground
from lib.playgrounds.board import Slider
from lib.playgrounds.challenge import Challenge


def skips_the_widest_gap(X: np.ndarray, **settings: Any) -> bool:
    x = np.sort(X[:, 0])
    is_border = np.diff(linkage(x, "complete", "euclidean").cut(k=2)) != 0
    return 4 in x and np.diff(x)[is_border].max() < np.diff(x).max()


class Line(Playground):
    """Five points on a line, their matrix of distances with its smallest entry boxed, and the
    dendrogram of complete linkage."""

    opening = [(2, 0), (4, 0), (10, 0), (12, 0), (18, 0)]
    corner, grain, key_step, most = (24, 0), 1, 1, 8
    controls = {"merges": Slider("merges", 2, 0, most - 1)}
    tools = {"move": "Move", "remove": "Remove"}
    keys = [key for key in Playground.keys if key != "s"]
    help = [
        line.replace("Spray or ", "").replace(" S sprays a cloud,", "") for line in Playground.help
    ]
    shapes = {}
    challenges = [
        Challenge(
            "Leave the house at 4 alone. Move one other, so that the widest empty stretch lies "
            "inside one of the last two clusters, and the stretch between them is narrower.",
            skips_the_widest_gap,
            "Complete linkage never looks at empty stretches. It keeps the far ends of each "
            "cluster close, even if that means reaching across the widest gap.",
            may_move=1,
            moved={4: (19, 0)},
            settings={"merges": 3},
        )
    ]

    def draw(self, X: np.ndarray, merges: int) -> Picture:
        x, n = X[:, 0], len(X)
        merges, names = min(merges, n - 1), [f"{value:g}" for value in x]
        tree = linkage(x, "complete", "euclidean")
        steps = list(agglomerate(distance_matrix(x, "euclidean"), "complete"))
        labels = self.steady(tree.cut(k=n - merges))
        branches = charts.dendrogram(tree, labels, names=names, reach=20, size=(WIDTH, 170))
        if merges == n - 1:
            step = Step([list(range(n))], np.zeros((1, 1)), (0, 0), 0)
            caption = f"One cluster is left. The last merge was at {tree.heights[-1]:g}."
        else:
            step = steps[merges]
            a, b = (",".join(names[row] for row in step.clusters[side]) for side in step.pair)
            caption = f"The smallest entry is {step.height:g}, so {{{a}}} and {{{b}}} merge next."
        heights = ", ".join(f"{height:g}" for height in tree.heights)
        blocks = [[self.canvas("Your points", labels), branches], [matrix(step, names)]]
        return Picture(blocks, f"{caption} The heights are {heights}.", {"merges": n - 1})

    def canvas(self, title: str, labels: np.ndarray, kinds: np.ndarray | None = None) -> Plot:
        plot = Plot(title, "", (-1, self.corner[0] + 1), (-1.4, 1.6), size=(WIDTH, 90))
        plot.lines([[(0, 0), self.corner]], MUTED)
        plot.stamps([(x, 0) for x in range(int(self.corner[0]) + 1)], "m0 -2v4", stroke=MUTED)
        copies: Counter = Counter()
        at = self.board.X
        for place in at:  # copies are stacked, so that each can be taken
            place[1] = copies[place[0]]
            copies[place[0]] += 1
        at[:, 1] *= 1.35 / at[:, 1].max(initial=3)
        for x in copies:
            is_crowded = x % 2 and (x - 1 in copies or x + 1 in copies)
            plot.text((x, 0), f"{x:g}", (0, 26 if is_crowded else 15), font_size=11)
        self.offer(plot, at, labels)
        return plot

    def on_tap(self, plot: str, x: float, y: float, near: list[float]) -> None:
        super().on_tap(plot, x, 0, near)


def matrix(step: Step, names: list[str]) -> Plot:
    """The lower triangle, with room for as many rows as there are points."""
    heads = [",".join(names[row] for row in rows) for rows in step.clusters]
    heads = [head if len(head) < 12 else head[:8].rpartition(",")[0] + ",…" for head in heads]
    size = max(len(names), 5)
    alt = f"A table of the distances between the clusters {'; '.join(heads)}."
    plot = Plot("Distances", alt, (-0.5 - size / 3.5, size - 0.5), (-size, 1), size=(WIDTH, 260))
    if len(heads) > 1:
        corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * 0.45
        plot.polygon(corners + (step.pair[0], -step.pair[1]), "#fdeec9", stroke=INK)
    for i, head in enumerate(heads):
        plot.text((-0.6, -i), head, text_anchor="end", font_weight="bold")
        first = head if len(head) * size < 30 else head.partition(",")[0] + ",…"
        plot.text((i, 0.7), first, font_weight="bold", font_size=11)
        for j in range(i + 1):
            plot.text((j, -i), f"{step.matrix[i, j]:g}", fill=INK if j < i else MUTED, font_size=14)
    return plot
