"""The path for small calls, precomputed distances and sparse rows: plain.py's results, bit for bit.

So nobody can tell when a process changes over. What is not defined here is plain.py's own.
"""

from functools import cache
from typing import Any

import numpy as np

from lib.data import matrices
from lib.data.checks import widened
from lib.data.spaces.points import Points, all_pairs
from lib.data.spaces.precomputed import Distances
from lib.data.spaces.space import BLOCK_ENTRIES, Space
from lib.density.condensed import CondensedTree, levels
from lib.density.rounding import enough_places
from lib.engine import plain
from lib.engine.scan import Scan
from lib.engine.sparse import CompiledRows, quickened
from lib.engine.submatrix import SMALL
from lib.fast import small as kernels
from lib.fast.lanes import WIDTH
from lib.fast.merging import linkage_matrix as linkage_matrix
from lib.fast.runtime import in_chunks
from lib.hierarchy import Tree, rules
from lib.hierarchy.rules import CAN_INVERT, RULES
from lib.progress import progress

STEPS = 1024  # of Prim's walk at a time, so that Ctrl-C is heard


def __getattr__(name: str) -> Any:
    return getattr(plain, name)


def merges(space: Space, method: str) -> tuple[np.ndarray, ...]:
    n = len(space)
    if method == "single":
        edges = spanning_tree(space, min_samples=1)[1:]
        # Where no two edges tie there is only one tree.
        if n > plain.MATRIX_ROWS or (edges[2][1:] > edges[2][:-1]).all():
            return edges
    if n > plain.MATRIX_ROWS or RULES[method].__module__ != rules.__name__:  # a reader's own rule
        return plain.merges(space, method)
    found = np.empty((3, n - 1))
    kernels.merger(RULES[method])(_matrix(space), np.empty((2, n), int), np.empty((2, n)), found)
    heights = found[2] if method in CAN_INVERT else np.maximum.accumulate(found[2])
    return found[0], found[1], heights


def splits(space: Space) -> np.ndarray:
    if (n := len(space)) > SMALL:
        return plain.splits(space)
    D, diameter, found = _matrix(space), np.full(n, -1.0), np.empty((3, n - 1))
    diameter[0] = D.max()
    kernels.divide(D, widened(1), (*np.zeros((2, n), int), diameter, *np.empty((3, n))), found)
    return found[:, ::-1]


def search(space: Space, eps: float, *what_makes_core: Any) -> Scan:
    if not _is_measured_here(space) or not (embedding := space.euclidean()):
        return plain.search(quickened(space), eps)
    (points, to_length, to_distance), n = embedding, len(space)
    p, q, lengths = found = *np.empty((2, n * n // 2), np.int32), np.empty(n * n // 2)
    radius = float(to_length(widened(widened(eps))))
    count = kernels.list_pairs(points.T.copy(), radius, np.empty(n + WIDTH), found)
    return Scan.of_half(n, (p[:count], q[:count], to_distance(lengths[:count])), eps)


def core_distances(space: Space, min_samples: int) -> np.ndarray:
    n, space = len(space), quickened(space)
    is_compiled = _is_measured_here(space) or isinstance(space, CompiledRows)
    if not 1 < min_samples <= n or not is_compiled:
        return plain.core_distances(space, min_samples)

    def of_strip(start: int, stop: int) -> np.ndarray:
        D = _matrix(space) if stop - start == n else space.between(slice(start, stop))
        D.partition(min_samples - 1)  # in place, since a copy would double the time
        return D[:, min_samples - 1].copy()

    size = n if n <= plain.MATRIX_ROWS else 1 + BLOCK_ENTRIES // n
    return np.concatenate(in_chunks(of_strip, n, size, label="Core distances"))


def prim(
    space: Space, leaving: np.ndarray, arriving: np.ndarray, limit: float
) -> tuple[np.ndarray, ...]:
    n = len(space)
    if not isinstance(space, Distances | CompiledRows) and (n > plain.MATRIX_ROWS or space.pairs()):
        return plain.prim(space, leaving, arriving, limit)
    rows, waiting, floor = np.arange(n), np.full(n, np.nextafter(limit, np.inf)), arriving.copy()
    left = rows, waiting, floor, np.full(n, -1), np.empty(n)
    found = order, cost, source = np.empty(n, int), np.empty(n), np.empty(n, int)
    given, parts = _for_walk(space), -(-n // STEPS)
    for part in progress(parts, "Prim's walk") if parts > 1 else range(parts):
        kernels.walk(part * STEPS, min(n, (part + 1) * STEPS), *given, leaving, left, found)
    cost[source < 0] = np.inf
    return order, cost, source


# Quickened here, so that the two stages share the kernel's arrays.
def spanning_tree(space: Space, min_samples: int) -> tuple[np.ndarray, ...]:
    return plain.spanning_tree(quickened(space), min_samples, core_distances, prim)


def optics(space: Space, min_samples: int, max_eps: float = np.inf) -> tuple[np.ndarray, ...]:
    return plain.optics(quickened(space), min_samples, max_eps, core_distances, prim)


def condense(
    tree: Tree, min_cluster_size: int, resolution: float = 0, repeats: Any = ()
) -> CondensedTree:
    n, nodes = tree.n_leaves, len(tree.sizes)
    level, has_density = levels(tree, resolution), enough_places(tree, min_cluster_size, repeats)
    found = tuple(np.zeros(nodes, kind) for kind in (int, float, float, int, float, int, float))
    shape, work = (tree.children, tree.sizes), tuple(np.full((4, nodes), -1))
    count = kernels.condense(shape, level, has_density, min(min_cluster_size, n), work, found)
    return CondensedTree(*(part[:count] for part in found[:5]), *(part[:n] for part in found[5:]))


def _for_walk(space: Space) -> tuple[tuple, tuple | None]:
    """The distances as `kernels.walk` reads them. Precomputed ones are not copied."""
    n, columns, D, sparse = len(space), np.empty((0, 0)), np.empty((0, 0)), None
    if isinstance(space, CompiledRows):
        sparse = space.arrays, np.empty_like(space.arrays.squares)
    elif space.metric == "euclidean" and _is_measured_here(space):
        columns = space.given.T.copy()
    else:
        D = space.given if isinstance(space, Distances) else _matrix(space)
    values = D.ravel()
    values.flags.writeable = False  # or Numba would compile once for each kind
    offsets = np.arange(0, n * n, n) if D.ndim == 2 else matrices.offset(n, np.arange(n))
    return (columns, values, offsets, D.ndim == 2), sparse


def _matrix(space: Space) -> np.ndarray:
    if not _is_measured_here(space) or not (embedding := space.euclidean()):
        return quickened(space).matrix()
    points, _, from_euclidean = embedding
    return from_euclidean(_distances(points))


def _is_measured_here(space: Space) -> bool:
    is_small = isinstance(space, Points) and len(space) <= plain.MATRIX_ROWS
    return is_small and space.euclidean() is not None and _rounds_as_scipy_does()


def _distances(points: np.ndarray) -> np.ndarray:
    D = np.empty((len(points), len(points)))
    kernels.fill_distances(points.T.copy(), D)
    return D


@cache
def _rounds_as_scipy_does() -> bool:
    """A SciPy that was built to multiply and add in one step gets other last digits."""
    X = np.random.default_rng(0).normal(size=(20, 20))
    return np.array_equal(_distances(X), all_pairs(X, X, "euclidean"))
