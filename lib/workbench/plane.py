"""Where each row lies in the picture of the rows."""

import numpy as np

from lib.data.datasets import standardise
from lib.data.spaces.points import SPHERE_METRICS
from lib.data.spaces.space import Space
from lib.frontend.maps import Projection
from lib.frontend.plot import WIDTH, Plot
from lib.workbench.analysis import Points
from lib.workbench.choices import GLOBE, GOWER, Choices
from lib.workbench.tables import short

SIZE = (WIDTH, 290)
LANDMARKS = 300
ALT = "Each row is a dot in the colour of its cluster, and noise is a grey cross."


class Plane:
    """The rows as the method sees them, in two dimensions. A map may be closed in on some."""

    def __init__(self, points: Points, c: Choices, closer: np.ndarray | None = None) -> None:
        X, self.title = points.X, "Rows"
        self.names = [short(name, 32) + " (scaled)" * (c.scaling != "none") for name in c.columns]
        self.is_equal, self.projection, self.note = X.shape[1] > 1, None, ""
        framed = slice(None) if closer is None else closer
        on_sphere = points.space.euclidean() if c.metric in SPHERE_METRICS else None
        if c.metric == GLOBE:
            self.projection = Projection(X[framed])
            self.at, self.title = self.projection(X), self.projection.title
            self.names = ["", ""] if self.projection.is_world else ["km", "km"]
        elif c.metric == GOWER:
            self.at, self.title = classical_scaling(points.space), "Rows, by classical scaling"
            self.names, self.is_equal = ["coordinate 1", "coordinate 2"], True
            some = f" to {LANDMARKS} landmark rows" * (len(X) > LANDMARKS)
            self.note = f"The dots' distances approximate the rows' Gower dissimilarities{some}."
        elif X.shape[1] == 1:
            self.at, self.names = np.c_[X, points.numbers], [*self.names, "row of the file"]
        elif X.shape[1] == 2:
            self.at = X
        else:
            self.at, shares = principal_components(on_sphere[0] if on_sphere else X)
            self.names = [f"component {j + 1} ({share:.0%})" for j, share in enumerate(shares)]
        # Neighbours on the globe are so even where the map is cut open.
        self.nearby = on_sphere[0] if on_sphere and c.metric == GLOBE else self.at
        self.nearby = self.nearby if self.is_equal else standardise(self.at)
        low, high = self.at[framed].min(axis=0), self.at[framed].max(axis=0)
        spans = np.full(2, (high - low).max()) if self.is_equal else high - low
        margin = np.maximum(0.04 * spans, 1e-9 * np.abs(high).max()) if spans.any() else np.ones(2)
        self.limits = np.c_[low - margin, high + margin].tolist()
        self._background: list = []
        if self.projection:
            self.projection.draw_coast(plot := self.plot())
            self._background = plot.marks

    def plot(self) -> Plot:
        """Empty axes, but for the coast."""
        x, y = self.names
        plot = Plot(
            self.title, ALT, *self.limits, x_name=x, y_name=y, size=SIZE, equal=self.is_equal
        )
        plot.marks += self._background
        return plot


def classical_scaling(space: Space) -> np.ndarray:
    """A plane that fits some landmark rows, with every row placed by its distances to them."""
    marks = np.sort(np.random.default_rng(0).permutation(len(space))[:LANDMARKS])
    squares = space.between(marks, marks) ** 2
    means = squares.mean(axis=0)
    sizes, axes = np.linalg.eigh((means + means[:, np.newaxis] - means.mean() - squares) / 2)
    sizes, axes = sizes[:-3:-1], _upright(axes[:, :-3:-1])
    axes /= np.sqrt(np.where(sizes > 1e-9 * sizes[0], sizes, np.inf))  # rows may lie on a line
    blocks = space.blocks(np.arange(len(space)), marks)
    return np.vstack([(means - D**2) @ axes / 2 for _, D in blocks])


def _upright(axes: np.ndarray) -> np.ndarray:
    """Two directions, the same way up each time."""
    return axes * np.sign(axes[np.abs(axes).round(9).argmax(axis=0), [0, 1]])


def principal_components(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows along the two directions of greatest variance, and each one's share of it."""
    X = X - X.mean(axis=0)
    if X.shape[1] <= 30:
        basis = np.eye(X.shape[1])
    else:  # a few rounds of the power method find where to look, without a d by d matrix
        basis = np.random.default_rng(0).normal(size=(X.shape[1], 12))
        for _ in range(4):
            basis = np.linalg.qr(X.T @ (X @ basis))[0]
    Y = X @ basis
    variances, directions = np.linalg.eigh(Y.T @ Y)
    axes = _upright(basis @ directions[:, :-3:-1])
    return X @ axes, np.abs(variances[:-3:-1]) / ((X**2).sum() or 1)
