"""The book's colours, and which cluster gets which. Label i is drawn in colour i % 9."""

from collections import Counter

import numpy as np
from numpy.typing import ArrayLike

# Okabe and Ito's colours for colour-blind readers, with wine, indigo and olive for their yellow.
PALETTE = [
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#56b4e9",
    "#d55e00",
    "#332288",
    "#882255",
    "#999933",
]
INK = "#222222"
MUTED = "#8a8a8a"
PALE = "#cccccc"
COLOURS = len(PALETTE)
CLEAREST_FIRST = [0, 1, 2, 3, 7, 5, 4, 6, 8]  # the second and third blues wait until needed


def colour(label: int) -> str:
    """The colour of a cluster; grey for noise."""
    return MUTED if label < 0 else PALETTE[label % len(PALETTE)]


def matched(labels: ArrayLike, groups: ArrayLike) -> np.ndarray:
    """Renumber clusters so that each takes the colour of the fixed group that it most resembles.

    The largest choose first, and the rest get the spare colours. A cluster made of several
    groups takes the lowest-numbered of its main ones. This sees one labelling and no positions:
    for several of the same points, or for more than nine clusters, use `together`.

    >>> matched([0, 0, 1, 1, -1], groups=[2, 2, 0, 0, 0]).tolist()
    [2, 2, 0, 0, -1]
    """
    labels, groups = largest_first(labels), np.asarray(groups)
    shades = np.full(labels.max(initial=-1) + 1, -1)
    for cluster in range(len(shades)):
        shared = np.bincount(groups[(labels == cluster) & (groups >= 0)], minlength=1)
        main = np.argmax(2 * shared > shared.max()) % COLOURS
        if shared.any() and main not in shades:
            shades[cluster] = main
    uses, reserved = Counter(shades.tolist()), groups.max(initial=-1)
    for cluster in np.flatnonzero(shades < 0).tolist():
        shade = min(CLEAREST_FIRST, key=lambda shade: (uses[shade], shade <= reserved))
        shades[cluster] = shade
        uses[shade] += 1
    return painted(labels, shades)


def largest_first(labels: ArrayLike) -> np.ndarray:
    """Number the clusters from 0 by falling size, and equal ones by their first rows."""
    labels = np.asarray(labels)
    if labels.ndim != 1:
        raise ValueError("A labelling has one label for each row. Put a lone labelling in a list.")
    clustered = labels >= 0
    _, first_rows, cluster, sizes = np.unique(
        labels[clustered], return_index=True, return_inverse=True, return_counts=True
    )
    result = np.full(len(labels), -1)
    result[clustered] = np.argsort(np.lexsort((first_rows, -sizes)))[cluster]
    return result


def painted(labels: np.ndarray, shades: np.ndarray) -> np.ndarray:
    """Labels that are drawn in the given shades, and differ even where the shades do not."""
    worn: Counter[int] = Counter()
    numbers = np.append(shades, -1)  # noise looks up the last place
    for cluster, shade in enumerate(shades.tolist()):
        numbers[cluster] += COLOURS * worn[shade]
        worn[shade] += 1
    return numbers[labels]
