"""Which offers of reachability can never be the lowest, so that OPTICS need not make them.

If p and q join at height h in HDBSCAN's tree, a path of hops no dearer than h leads from p to q.
Until q is visited, one of those hops is on offer, so an offer above h from p to q never wins.
"""

from typing import NamedTuple

import numpy as np

from lib.fast.boruvka import boruvka
from lib.fast.kdtree import KDTree, over_nodes
from lib.fast.lengths import root
from lib.fast.merging import linkage_matrix
from lib.fast.runtime import inline
from lib.hierarchy import Tree


class Ceilings(NamedTuple):
    """The leaves of HDBSCAN's tree in a row. Two join at the highest of the joints between them."""

    place: np.ndarray  # by position
    span: np.ndarray  # (nodes, 2) the first and the last place of a k-d node's points
    joints: np.ndarray  # (2 n,) entry n + i follows place i; entry i is the higher of 2i and 2i + 1


NO_CEILINGS = Ceilings(np.empty(0, np.int64), np.empty((0, 2), np.int64), np.empty(0))


def find_ceilings(tree: KDTree, norm: int, min_samples: int) -> Ceilings:
    _, ends, lengths = boruvka(tree, norm, min_samples)
    n, rising = len(tree.order), np.argsort(lengths)
    joins = Tree(linkage_matrix(*ends.take(rising, axis=1), root(lengths[rising], norm)))
    place, joints = joins.places[:n], np.zeros(2 * n)
    joints[n - 1 + joins.places[joins.children].max(axis=1)] = joins.heights
    for _ in range(n.bit_length()):  # each pass gets one more level right
        joints[:n] = np.maximum(joints[::2], joints[1::2])
    span = np.c_[over_nodes(tree, np.minimum, place), over_nodes(tree, np.maximum, place)]
    return Ceilings(place, span, joints)


@inline
def is_too_high(ceilings: Ceilings, p: int, node: int, offer: float) -> bool:
    """Whether position p joins every point of a node below this height."""
    place, span, joints = ceilings
    if len(place) == 0:
        return False
    low = len(place) + min(place[p], span[node, 0])
    high = len(place) + max(place[p], span[node, 1])
    while low < high:
        if max(joints[low] * (low % 2), joints[high - 1] * (high % 2)) >= offer:
            return False
        low, high = (low + 1) // 2, high // 2
    return True
