"""Figures of the methods that the book compares with its own."""

from itertools import combinations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike

from lib.frontend.colours import INK


def territories(ax: Axes, centres: ArrayLike) -> None:
    """Star each centre, and draw the borders at which the nearest centre changes."""
    centres = np.asarray(centres, dtype=float)
    borders = []
    for i, j in combinations(range(len(centres)), 2):
        middle, (dx, dy) = (centres[i] + centres[j]) / 2, centres[j] - centres[i]
        along = np.array([-dy, dx])
        # The point middle + t * along is nearer to i than to a rival while t * slope <= slack.
        rivals = np.delete(centres, [i, j], axis=0)
        slope = 2 * (rivals - centres[i]) @ along
        slack = ((rivals - middle) ** 2).sum(axis=1) - along @ along / 4
        low = (slack[slope < 0] / slope[slope < 0]).max(initial=-50)
        high = (slack[slope > 0] / slope[slope > 0]).min(initial=50)
        if low < high and (slack[slope == 0] >= 0).all():
            borders.append([middle + low * along, middle + high * along])
    ax.add_collection(LineCollection(borders, colors=INK, linewidths=0.8), autolim=False)
    ax.plot(*centres.T, "*", color=INK, markersize=12, markeredgecolor="white", zorder=5)
