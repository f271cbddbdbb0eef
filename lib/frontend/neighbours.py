"""Which clusters a reader sees next to each other, and colours that tell them apart."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import permutations

import numpy as np
from numpy.typing import ArrayLike

from lib.data.globe import unit_vectors
from lib.data.spaces.points import Points
from lib.frontend.colours import CLEAREST_FIRST, COLOURS

NEAREST = 3 * COLOURS  # clusters beyond so many others may as well share a colour
MOST_MEASURED = 2_000  # more points are thinned to about this many
LOOKALIKES = [(0, 4), (0, 6), (1, 5), (1, 8), (5, 8)]  # the blues; orange, vermilion and olive


def picture_of(X: ArrayLike, on_globe: bool) -> np.ndarray:
    """Points whose distances rank as they do in a scatter of X, or on the globe."""
    X = np.asarray(X, dtype=float)
    X = X[:, None] if X.ndim == 1 else X[:, :2]
    return unit_vectors(X[:, ::-1]) if on_globe else X


def nearness(
    labels: np.ndarray, picture: np.ndarray | None, order: ArrayLike | None
) -> Iterator[tuple[int, int, float]]:
    """Pairs of clusters, with 1 for next-door neighbours, 1/2 for the next but one, and so on.

    Clusters are numbered from 0 without gaps. A pair may come more than once.
    """
    count = labels.max(initial=-1) + 1
    if picture is not None and count:
        yield from _in_picture(labels, picture)
    if order is not None:
        in_order = labels[np.asarray(order)]
        in_order = in_order[in_order >= 0]
        yield from _in_a_row(in_order[np.diff(in_order, prepend=-1) != 0].tolist())
    if count <= COLOURS:  # there are colours enough, so even distant clusters should differ
        yield from ((a, b, 1 / 2) for a in range(count) for b in range(a))
    elif picture is None and order is None:
        yield from _in_a_row(list(range(count)))


def rivals_of(count: int, pairs: Iterable[tuple[int, int, float]]) -> list[dict[int, float]]:
    """For each of so many clusters, its neighbours, each with the greatest nearness of the pair."""
    rivals: list[dict[int, float]] = [{} for _ in range(count)]
    for a, b, near in pairs:
        rivals[a][b] = rivals[b][a] = max(near, rivals[a].get(b, 0))
    return rivals


def fill_shades(shades: np.ndarray, rivals: list[dict[int, float]], turns: Iterable[int]) -> None:
    """In turn, give each cluster whose shade is -1 the colour that clashes least."""
    uses = Counter(shades.tolist())
    for cluster in turns:
        if shades[cluster] < 0:
            clash = clashes(rivals[cluster], shades)
            shades[cluster] = shade = min(CLEAREST_FIRST, key=lambda s: (clash[s], uses[s]))
            uses[shade] += 1


def clashes(rivals: dict[int, float], shades: np.ndarray) -> np.ndarray:
    """For each colour, the nearness of the nearest rival that has it."""
    clash = np.zeros(COLOURS + 1)  # the last place takes the rivals with no colour yet
    np.maximum.at(clash, shades[list(rivals)], list(rivals.values()))
    for pair in LOOKALIKES:
        for shade, twin in permutations(pair):
            if clash[twin] == 1:  # a like colour next door is as bad as the same four doors away
                clash[shade] = max(clash[shade], 1 / 4)
    return clash


def _in_a_row(clusters: list[int]) -> Iterator[tuple[int, int, float]]:
    for steps in range(1, COLOURS):
        yield from ((a, b, 1 / steps) for a, b in zip(clusters, clusters[steps:]) if a != b)


def _in_picture(labels: np.ndarray, picture: np.ndarray) -> Iterator[tuple[int, int, float]]:
    rows = np.argsort(labels, kind="stable")[np.sum(labels < 0) :]
    stride = -(-len(rows) // MOST_MEASURED)
    ends = np.bincount(labels[rows]).cumsum()
    parts = [picture[part[::stride]] for part in np.split(rows, ends[:-1])]
    points, starts = np.concatenate(parts), np.cumsum([0, *map(len, parts[:-1])])
    space = Points(points, "euclidean")
    for cluster, (start, own) in enumerate(zip(starts, parts)):
        to_own = space.between(slice(start, start + len(own))).min(axis=0)
        gaps = np.minimum.reduceat(to_own, starts)
        gaps[cluster] = -1
        for rank, other in enumerate(np.argsort(gaps, kind="stable")[1 : NEAREST + 1], start=1):
            yield cluster, other, 1 / rank
