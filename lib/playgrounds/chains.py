"""Chapter 8: discs, the three kinds of point, and the chain between any two."""

import numpy as np

from lib import dbscan
from lib.data.distances import distance_matrix
from lib.density.reachability import chain, directly_reachable, point_kinds, reachable, witness
from lib.frontend import charts
from lib.frontend.colours import PALE
from lib.frontend.markup import counted
from lib.playgrounds.base import Picture, Playground
from lib.playgrounds.board import Slider
from lib.playgrounds.challenge import Challenge

P, Q = 0, 1  # the two chosen points are kept in the first two rows
LEFT = [
    (4, 3.3),
    (0.4, 4.9),
    (1.4, 3.9),
    (1.6, 2.6),
    (2.7, 3.9),
    (2.8, 2.9),
    (4.2, 2.1),
    (0.9, 1.4),
]
RIGHT = [(6.1, 3.4), (6.8, 4.6), (7.1, 2.5), (7.4, 3.5), (8.2, 4.5), (8.5, 2.5), (9.5, 1.5)]
STRAYS = [(4.6, 6.2), (5.8, 0.4)]


def connected_but_unreachable(X: np.ndarray, eps: float, min_samples: int) -> bool:
    rule = distance_matrix(X, "euclidean"), eps, min_samples
    neither = chain(*rule, P, Q) is None and chain(*rule, Q, P) is None
    return neither and witness(*rule, P, Q) is not None


def one_cluster(X: np.ndarray, eps: float, min_samples: int) -> bool:
    return dbscan(X, eps, min_samples, "euclidean").labels.max() == 0


class Chains(Playground):
    """Two clusters of core and border points among noise, with a disc around each point and
    arrows along a chain from p to q. Beside them is all that can be reached from p."""

    opening = LEFT + RIGHT + STRAYS
    controls = {"eps": Slider("eps", 1.5, 0.1, 3, 0.05), "min_samples": Slider("MinPts", 4, 1, 12)}
    tools = {**Playground.tools, "p": "Pick p", "q": "Pick q"}
    keys = [*Playground.keys, "p", "q"]
    help = [*Playground.help, "To choose the ends of the chain, use Pick, or the keys P and Q."]
    challenges = [
        Challenge(
            "Move nothing, but pick p and q so that they are connected although neither "
            "is reachable from the other.",
            connected_but_unreachable,
            "Both are border points, so no chain can start at either. A core point reaches both.",
            keeping=["eps", "min_samples"],
            moved={P: LEFT[7], 7: LEFT[P]},
        ),
        Challenge(
            "Leave eps and MinPts alone, and add one point that joins the two clusters.",
            one_cluster,
            "Only a core point passes a chain on, so it was not enough to touch both clusters. "
            "Your point had to be core itself, with three other points in its disc.",
            may_add=1,
            keeping=["eps", "min_samples"],
            added=[(5.1, 2.8)],
        ),
    ]

    def draw(self, X: np.ndarray, eps: float, min_samples: int) -> Picture:
        rule = distance_matrix(X, "euclidean"), eps, min_samples
        kinds = point_kinds(*rule)
        labels = self.steady(dbscan(X, eps, min_samples, "euclidean").labels)
        plot = self.canvas("Discs, and a chain", labels, kinds)
        charts.discs(plot, X[kinds == "core"], eps)
        charts.discs(plot, X[[P, Q]], eps, "#e69f00")

        there, back = chain(*rule, P, Q), chain(*rule, Q, P)
        chains = [rows for rows in (there or back,) if rows]
        if there:
            words = f"q is reachable from p in {counted(len(there) - 1, 'hop')}, "
            words += "and p from q." if back else "but p is not reachable from q."
        elif back:
            words = (
                f"q is not reachable from p, but p is from q, in {counted(len(back) - 1, 'hop')}."
            )
        elif (o := witness(*rule, P, Q)) is not None:
            words = "Neither is reachable from the other, but both are from o: they are connected."
            chains = [chain(*rule, o, end) or [] for end in (P, Q)]
            self.name_point(plot, o, "o")
        else:
            words = "No point reaches both, so they are not connected."
        for rows in chains:
            charts.arrows(plot, X[rows])

        reached = reachable(*rule, P)
        title = f"Reachable from p: {counted(int(reached.sum()), 'point')}"
        hops = self.frame(title, "They are coloured, and the rest grey.", x_name="x", y_name="y")
        direct = directly_reachable(*rule)
        pairs = np.argwhere(np.triu(direct | direct.T, 1))
        if len(pairs) <= 1500:  # more would be a solid blot
            hops.lines(X[pairs], PALE, 0.8)
        self.scatter(hops, np.where(reached, labels[P], -1), np.where(reached, kinds, "unseen"))
        for panel in plot, hops:
            self.name_point(panel, P, "p")
            self.name_point(panel, Q, "q")
        core, border, noise = (np.sum(kinds == kind) for kind in ("core", "border", "noise"))
        tally = f"{core} core (dots), {border} border (triangles), {noise} noise (crosses)."
        return Picture([[plot], [hops]], f"{tally} p is {kinds[P]} and q is {kinds[Q]}. {words}")

    def pick(self, end: str) -> None:
        points, row = list(self.board.points), {"p": P, "q": Q}[end]
        if len(points) >= 2:
            points[row], points[self.chosen] = points[self.chosen], points[row]
            self.place(points)
            self.chosen, self.holding = row, False

    def on_down(self, plot: str, handle: str, x: float, y: float, near: list[float]) -> None:
        super().on_down(plot, handle, x, y, near)
        if self.tool in ("p", "q") and self.holding:
            self.pick(self.tool)

    def on_key(self, handle: str, key: str, shift: bool = False) -> None:
        super().on_key(handle, key, shift)
        if key in ("p", "q"):
            self.pick(key)
