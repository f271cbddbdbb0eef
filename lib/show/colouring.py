"""Colours for several labellings of the same points.

Figures draw label i in colour i % 9, so clusters are coloured by renumbering them. The result
depends on which rows go together and never on the numbers that they came with. Two clusters may
have to share a colour, but they never share a label, and noise stays -1.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, triu

from lib.frontend.colours import COLOURS, largest_first, painted
from lib.frontend.neighbours import fill_shades, nearness, picture_of, rivals_of


def together(
    labellings: Mapping[Any, ArrayLike] | Iterable[ArrayLike],
    X: ArrayLike | None = None,
    *,
    groups: ArrayLike | None = None,
    order: ArrayLike | None = None,
    on_globe: bool = False,
) -> Any:
    """Renumber several labellings of the same points, so that their colours can be compared.

    Give those of every panel and every frame at once, as a list or a dict, and get the same
    back. A cluster has one colour wherever it appears, and hands it on to the cluster most like
    it where it does not. Clusters take the colours of the fixed ``groups`` that they resemble.

    There are nine colours. When they must be used again, clusters that lie near each other in
    the first two columns of ``X`` are kept different, and so are those side by side in ``order``,
    the rows of a tree or a reachability plot from left to right. With ``on_globe``, X holds
    longitude and latitude in degrees, and clusters are neighbours across the date line too.

    >>> two, three = together([[1, 1, 1, 0], [2, 0, 0, 1]])
    >>> two.tolist(), three.tolist()
    ([0, 0, 0, 1], [2, 0, 0, 1])
    """
    if isinstance(labellings, Mapping):
        results = together(labellings.values(), X, groups=groups, order=order, on_globe=on_globe)
        return dict(zip(labellings, results))
    given = [largest_first(labels) for labels in labellings]
    if not given:
        return []
    everything = given if groups is None else [*given, largest_first(groups)]
    lengths = {np.shape(rows)[0] for rows in (*everything, X, order) if rows is not None}
    if len(lengths) > 1:
        raise ValueError(f"These describe {sorted(lengths)} rows; give the same rows throughout.")

    families, weights = _families(everything)
    picture = None if X is None else picture_of(X, on_globe)
    pairs = (
        (family[a], family[b], near)
        for labels, family in zip(given, families)
        for a, b, near in nearness(labels, picture, order)
    )
    rivals = rivals_of(len(weights), pairs)

    shades = np.full(len(weights), -1)
    if groups is not None:
        groups = np.asarray(groups)
        own_colour = (groups >= 0) & (groups < COLOURS)
        shades[families[-1][everything[-1][own_colour]]] = groups[own_colour]
    fill_shades(shades, rivals, np.argsort(-weights, kind="stable"))
    return [painted(labels, shades[family]) for labels, family in zip(given, families)]


def steady(labels: ArrayLike) -> np.ndarray:
    """Label each cluster by its first row, so that it keeps its colour while others merge.

    This suits up to nine points. For more, use `together`.
    """
    _, first_rows, cluster = np.unique(labels, return_index=True, return_inverse=True)
    return np.where(np.asarray(labels) < 0, -1, first_rows[cluster])


def steady_cuts(cuts: Iterable[ArrayLike]) -> dict[int, np.ndarray]:
    """Relabel nested cuts, coarsest first, so that each split changes the colour of one part.

    The result is keyed by the number of clusters. To compare several trees, use `together`.

    >>> steady_cuts([[0, 0, 1], [0, 1, 2]])[3].tolist()
    [0, 2, 1]
    """
    seen: dict[int, int] = {}
    relabelled = [[seen.setdefault(row, len(seen)) for row in steady(cut)] for cut in cuts]
    return {len(set(labels)): np.array(labels) for labels in relabelled}


def _families(labellings: list[np.ndarray]) -> tuple[list[np.ndarray], np.ndarray]:
    """Gather the clusters that should share a colour, at most one from each labelling.

    This is single linkage on the share of rows that two clusters have in common, so equal
    clusters join before any others. Returns the family of each cluster of each labelling, and
    the number of points in each family.
    """
    counts = [labels.max(initial=-1) + 1 for labels in labellings]
    starts, stacked = np.cumsum([0, *counts]), np.array(labellings)
    labelling, row = np.nonzero(stacked >= 0)
    cluster = starts[labelling] + stacked[labelling, row]
    members = csr_array((np.ones(len(row)), (cluster, row)), shape=(starts[-1], stacked.shape[1]))
    sizes, common = members.sum(axis=1), triu(members @ members.T, 1)
    likeness = common.data / (sizes[common.row] + sizes[common.col] - common.data)
    most_alike = np.lexsort((common.col, common.row, -likeness))

    family = np.arange(starts[-1])
    seen_in = [{index} for index, count in enumerate(counts) for _ in range(count)]
    for one, other in zip(common.row[most_alike], common.col[most_alike]):
        kept, joining = sorted((family[one], family[other]))
        if seen_in[kept].isdisjoint(seen_in[joining]):
            family[family == joining] = kept
            seen_in[kept] |= seen_in[joining]
    family = np.unique(family, return_inverse=True)[1]
    return np.split(family, starts[1:-1]), np.bincount(family, sizes)
