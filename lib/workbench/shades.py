"""Colours that stay with their clusters while a slider moves, and differ between neighbours."""

import numpy as np

from lib.frontend.colours import COLOURS
from lib.frontend.neighbours import fill_shades, nearness, rivals_of

MOST_COMPARED = 60  # clusters; the rest are specks
SAMPLE = 400  # rows, which are enough to tell which clusters are neighbours


def shades_of(
    labels: np.ndarray, picture: np.ndarray, places: np.ndarray | None, before: tuple | None
) -> np.ndarray:
    """Each cluster's place in the palette, and last -1, which is what noise looks up.

    `places` says where each row stands in a tree, and `before` holds each row's last label and the
    last shades.
    """
    sizes = np.bincount(labels + 1)[1:]
    shades = np.append(np.arange(len(sizes)) % COLOURS, -1)
    largest = np.argsort(-sizes, kind="stable")[:MOST_COMPARED]
    rank = np.full(len(shades), -1)
    rank[largest] = np.arange(len(largest))
    ranked = rank[labels]

    by_rank, counts = np.argsort(ranked, kind="stable"), sizes[largest]
    groups = np.split(by_rank[len(labels) - counts.sum() :], counts.cumsum()[:-1])
    each = SAMPLE // max(len(largest), 3)
    few = np.concatenate([rows[:: len(rows) // each + 1] for rows in groups])
    order = None if places is None else np.argsort(places[few])
    rivals = rivals_of(len(largest), nearness(ranked[few], picture[few], order))

    chosen = np.full(len(largest), -1)
    if before and len(largest):
        earlier, unclaimed = before[0], before[1].copy()
        for cluster, rows in enumerate(groups):  # of a cluster's heirs, the largest gets its colour
            shares = np.bincount(earlier[rows] + 2, minlength=3)[2:]
            parent = shares.argmax()
            shade = unclaimed[parent] if shares.any() else -1
            if shade >= 0 and not any(
                chosen[b] == shade for b, near in rivals[cluster].items() if near >= 1 / 2
            ):
                chosen[cluster], unclaimed[parent] = shade, -1
    fill_shades(chosen, rivals, range(len(chosen)))
    shades[largest] = chosen
    return shades
