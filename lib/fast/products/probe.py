"""Products or the k-d tree? Dimension alone cannot say, since clumps and surfaces prune well.

So a few searches are tried on a tree of a sample. They count leaves and use no clock, and the
choice is the same on every machine.
"""

from typing import NamedTuple

import numpy as np

from lib.fast import kdtree

THINNING = 8  # the sample has one row in so many
TRIED = 16
EVEN = 10  # measuring all pairs on so many axes, one by one, takes as long as their product
LEEWAY = 0.35  # how far a head must outspan a radius, for few far pairs to look near in it
CROWDED = 0.1  # if this share of what a search opens is in reach, DBSCAN's sweeps soon stop


class Trial(NamedTuple):
    opened: float  # the share of the leaves that a search must open
    met: float  # the share of the points that are within its radius
    span: float  # the squared radius, as a share of the mean squared distance


def products_find_nearest(points: np.ndarray) -> bool:
    d = points.shape[1]
    return d > EVEN and _trial(points).opened * d > EVEN


def head_for_pairs(points: np.ndarray, radius: float, enough: float, room: int) -> float | None:
    """The share of the variance that a sketch's head should hold, or None if the tree is better.

    Each axis costs a product about an eighth of what it costs a leaf that is opened.
    """
    n, d = points.shape
    if d <= EVEN:
        return None
    opened, met, span = _trial(points, radius)
    is_better = opened * d > EVEN + d / 8 and met < CROWDED * opened
    fits = min(met * n / 2, enough) * n < room
    return min(span + LEEWAY, 1) if is_better and fits else None


def _trial(points: np.ndarray, radius: float | None = None) -> Trial:
    """Search within a radius or, with none, for about the two dozen nearest."""
    n, random = len(points), np.random.default_rng(0)
    rows = random.choice(n, min(n, max(n // THINNING, 1024)), replace=False)
    sample = points[rows]
    tree, opened, met, span = kdtree.build(sample), 0, 0, 0.0
    lower, upper = tree.lower[tree.leaf_node], tree.upper[tree.leaf_node]
    for x in sample[:TRIED]:
        lengths = _squares(sample - x)
        rank = min(3, len(sample) - 1)
        reach = np.partition(lengths, rank)[rank] if radius is None else min(radius, 1e150) ** 2
        opened += int(np.sum(_squares(np.clip(x, lower, upper) - x) <= reach))
        met += int(np.sum(lengths <= reach)) - 1
        span += 1 if reach >= (mean := lengths.mean()) else reach / mean
    return Trial(opened / (TRIED * len(lower)), met / (TRIED * len(sample)), span / TRIED)


def _squares(gaps: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", gaps, gaps)
