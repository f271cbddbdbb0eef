"""A hierarchy of clusters, and everything that can be read from one."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lib.data.checks import allowing, within
from lib.data.distances import space_of
from lib.data.matrices import later
from lib.data.memory import require_memory
from lib.data.parameters import positive_number, whole_number
from lib.data.spaces.space import Metric
from lib.data.times import in_seconds
from lib.hierarchy import nodes


class Tree:
    """The n - 1 merges that join n rows into one cluster, as built by `linkage` or `diana`.

    A tree can be read wherever SciPy's linkage matrix can: ``tree[:, 2]``, ``tree.shape`` and
    ``len(tree)``, the number of merges, all work. To change entries, take ``tree.copy()``.

    Attributes
    ----------
    matrix : array of shape (n - 1, 4)
        SciPy's linkage matrix, which ``np.asarray(tree)`` gives too. Row i holds the two
        clusters merged, the height, and the size of the union, which becomes cluster n + i.
    heights : array
        The heights in merge order.
    n_leaves, children
        The number of rows, and the first two columns of the matrix as integers.
    names : list of str, or None
        The names of the leaves, if the data had any.

    Examples
    --------
    >>> Tree([[0, 1, 2, 2], [2, 3, 6, 3]], "single", names=["ash", "elm", "oak"])
    Tree of 3 leaves (single)
    clusters    height  merge
           1         6  {ash, elm} + {oak}
           2         2  {ash} + {elm}
    """

    def __init__(
        self,
        matrix: ArrayLike,
        method: str = "",
        names: Sequence[str] | None = None,
        metric: Metric | None = None,
        blur: float = 0.0,
        check: bool = True,
    ) -> None:
        self.matrix = np.array(matrix, dtype=float).reshape(-1, 4)
        self.matrix.flags.writeable = False
        self.method, self.metric, self._blur = method, metric, blur
        self.names = None if names is None else [str(name) for name in names]
        self.n_leaves = len(self.matrix) + 1
        self.children = self.matrix[:, :2].astype(np.intp)
        self.heights = self.matrix[:, 2]
        if not check:  # the engine's own trees are sound, and small ones are wanted by the thousand
            return
        too_late = self.children >= self.n_leaves + np.arange(len(self.matrix))[:, None]
        for row in np.nonzero(too_late | (self.children < 0))[0][:1]:
            raise ValueError(f"Row {row} merges a cluster not yet made; give a linkage matrix.")
        for node in np.flatnonzero(np.bincount(self.children.ravel()) > 1)[:1]:
            raise ValueError(f"Cluster {node} is merged twice; give a linkage matrix.")
        if self.names is not None and len(self.names) != self.n_leaves:
            raise ValueError(f"There are {len(self.names)} names; give {self.n_leaves}.")

    @classmethod
    def from_edges(
        cls,
        first: ArrayLike,
        second: ArrayLike,
        heights: ArrayLike,
        method: str = "",
        names: Sequence[str] | None = None,
        metric: Metric | None = None,
    ) -> "Tree":
        """The tree whose merge i joins the clusters that hold rows first[i] and second[i]."""
        rows = np.array([first, second], dtype=np.intp)
        n = np.size(heights) + 1
        if rows.shape != (2, n - 1) or ((rows < 0) | (rows >= n)).any():
            raise ValueError(f"For each height, give two row numbers from 0 to {n - 1}.")
        matrix = nodes.linkage_matrix(rows[0], rows[1], np.array(heights, dtype=float))
        return cls(matrix, method, names, metric)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        # SciPy's compiled routines want an array that they could write to.
        return np.array(self.matrix, dtype=dtype, copy=copy is not False)

    def __len__(self) -> int:
        return len(self.matrix)

    def __getitem__(self, key: Any) -> Any:
        return self.matrix[key].copy()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(np.ndarray, name):
            raise AttributeError(f"A Tree has no attribute {name!r}.")
        return getattr(self.matrix, name)

    @property
    def delta_ess(self) -> np.ndarray:
        """The rise in the sum of squares at each merge of a Ward tree, height^2 / 2."""
        if self.method != "ward":
            raise ValueError("Only Ward's heights measure a rise in ESS; use method='ward'.")
        return self.heights**2 / 2

    @property
    def coefficient(self) -> float:
        """The mean over leaves of 1 - (height at which the leaf joins) / (greatest height).

        For DIANA this is the divisive coefficient. It grows with n even in structureless data,
        so compare it only between data sets of one size.
        """
        joins = self.heights[np.nonzero(self.children < self.n_leaves)[0]]
        return float(1 - joins.mean() / self.heights.max()) if self.heights.any() else 0.0

    @cached_property
    def sizes(self) -> np.ndarray:
        """The number of leaves under each node, for the n leaves and then for the merges."""
        return np.concatenate([np.ones(self.n_leaves), self.matrix[:, 3]]).astype(np.intp)

    @cached_property
    def places(self) -> np.ndarray:
        """Where in `leaf_order` each node's run of leaves starts."""
        return nodes.first_places(self.children, self.sizes)

    @cached_property
    def leaf_order(self) -> np.ndarray:
        """The rows from left to right. At each merge the branch with the lowest row is left."""
        return np.argsort(self.places[: self.n_leaves])

    def leaves(self, node: int) -> np.ndarray:
        """The rows under a node of the linkage matrix, from left to right."""
        return self.leaf_order[self.places[node] :][: self.sizes[node]].copy()

    def name(self, row: int) -> str:
        """A leaf's name, or else its row number."""
        return self.names[row] if self.names else str(row)

    def cut(self, k: int | None = None, *, height: float | None = None) -> np.ndarray:
        """A label for each row, from 0 in order of first appearance. Give `k` or `height`.

        `k` undoes the last k - 1 merges, so there are exactly k clusters even under ties.
        `height` keeps the merges at or below it; a merge that rests on a higher one (an
        inversion) is undone with it. Takes O(n log n) time at worst.

        Returns
        -------
        array of shape (n,)

        Examples
        --------
        >>> tree = Tree([[0, 1, 2, 2], [2, 3, 6, 3]])
        >>> tree.cut(k=2).tolist(), tree.cut(height=1).tolist()
        ([0, 0, 1], [0, 1, 2])
        """
        n = self.n_leaves
        if (k is None) == (height is None):
            raise ValueError("Give either k or height: cut(k=3) or cut(height=4.0).")
        if height is None:
            if (clusters := whole_number("k", k)) > n:
                raise ValueError(f"k is {k}, but the tree has {n} leaves; give k from 1 to {n}.")
            kept = np.arange(n - 1) < n - clusters
        else:
            if (height := in_seconds(height)) not in (0, np.inf):
                positive_number("height", height)
            limit = allowing(height, self._blur)
            kept = within(nodes.highest_below(self.children, self.heights), limit)
        return nodes.labels_after(self.children, kept)

    def largest_gap(self) -> int:
        """The k in the widest gap between successive heights: ``tree.cut(k=tree.largest_gap())``.

        The smallest such k in a tie, and 1 if there is no gap. This is a rule of thumb: it
        favours small k, and finds a gap in pure noise too.

        >>> Tree([[0, 1, 2, 2], [2, 3, 6, 3]]).largest_gap()
        2
        """
        levels = np.maximum.accumulate(self.heights)
        if len(levels) < 2 or within(levels[-1], levels[0]):
            return 1
        gaps = np.diff(levels)[::-1]
        return 2 + int(np.argmax(gaps >= gaps.max() - 1e-9 * levels[-1]))

    def cophenetic(self) -> np.ndarray:
        """The height at which each pair of rows first shares a cluster, in condensed order.

        That order is (0, 1), (0, 2), ..., (1, 2), ... Takes O(n^2) time and 4 n^2 bytes.

        Returns
        -------
        array of shape (n (n - 1) / 2,)

        Examples
        --------
        >>> Tree([[0, 1, 2, 2], [2, 3, 6, 3]]).cophenetic().tolist()
        [2.0, 6.0, 6.0]
        """
        n = self.n_leaves
        remedy = "Use a sample of the rows; cophenetic_correlation needs no such table."
        require_memory(4 * n * (n - 1), f"The cophenetic table of {n:,} rows", remedy)
        condensed = np.empty(n * (n - 1) // 2)
        for i, row in self._cophenetic_rows():
            later(condensed, n, i)[:] = row
        return condensed

    def cophenetic_correlation(self, X: Any, metric: Metric | None = None) -> float:
        """Pearson's correlation between the cophenetic distances and those between rows of X.

        The metric is the tree's own unless you name another. The result is NaN if either set
        of distances is constant. Takes O(n^2) time and O(n) memory.

        >>> round(Tree([[0, 1, 2, 2], [2, 3, 6, 3]]).cophenetic_correlation([[2], [4], [10]]), 3)
        0.945
        """
        space = space_of(X, metric or self.metric, flat_is_line=True)
        if len(space) != self.n_leaves:
            raise ValueError(
                f"X has {len(space)} rows and the tree {self.n_leaves}; give the tree's own data."
            )
        sums = np.zeros((3, 3))
        for i, row in self._cophenetic_rows():
            pairs = np.stack([space.between([i], slice(i + 1, None))[0], row, np.ones(len(row))])
            if not sums[2, 2]:  # measuring from one actual pair keeps the sums from cancelling
                origin = pairs[:2, :1].copy()
            pairs[:2] -= origin
            sums += pairs @ pairs.T
        (xx, xy), (_, yy) = sums[:2, :2] - np.outer(sums[2, :2], sums[2, :2] / max(sums[2, 2], 1))
        return float(xy / np.sqrt(xx) / np.sqrt(yy)) if xx > 0 and yy > 0 else np.nan

    def _cophenetic_rows(self) -> Iterator[tuple[int, np.ndarray]]:
        """Each row with its distances to the later rows, which the next step overwrites.

        The walk goes down the tree. Entering one branch fixes the distance to the other.
        """
        n, order = self.n_leaves, self.leaf_order
        starts, ends = self.places.tolist(), (self.places + self.sizes).tolist()
        children, heights = self.children.tolist(), self.heights.tolist()
        distances, waiting = np.empty(n), [(2 * n - 2, 0, 0.0)]
        while waiting:
            node, other, height = waiting.pop()
            distances[order[starts[other] : ends[other]]] = height
            if node >= n:
                (a, b), height = children[node - n], heights[node - n]
                waiting += (a, b, height), (b, a, height)
            elif node < n - 1:
                yield node, distances[node + 1 :]

    def newick(self) -> str:
        """The tree as Newick text, with every name quoted.

        A branch is as long as the difference in height, so an inversion makes it negative.

        >>> Tree([[0, 1, 2, 2], [2, 3, 6, 3]], names=["ash", "elm", "oak"]).newick()
        "(('ash':2.0,'elm':2.0):4.0,'oak':6.0);"
        """
        n = self.n_leaves
        levels = np.concatenate([np.zeros(n), self.heights])
        lengths = (levels[nodes.parents(self.children)] - levels).tolist()
        opened = np.bincount(self.places[n:], minlength=n)
        parts = [
            ["(" * count + "'" + self.name(row).replace("'", "''") + "'"]
            for row, count in zip(self.leaf_order.tolist(), opened.tolist())
        ]
        for node, last in enumerate((self.places + self.sizes - 1).tolist()):
            length = f":{lengths[node]}" if node < 2 * n - 2 else ";"
            parts[last].append(")" * (node >= n) + length)
        return ",".join(map("".join, parts))

    def __repr__(self) -> str:
        """The last eight merges, from the root down."""
        n = self.n_leaves
        kind = f" ({self.method})" if self.method else ""
        lines = [f"Tree of {n:,} {'leaves' if n > 1 else 'leaf'}{kind}"]
        lines += ["clusters    height  merge"] * (n > 1)
        for k in range(1, min(n, 9)):
            pair = sorted(self.children[-k], key=self.places.__getitem__)
            lines.append(f"{k:8} {self.heights[-k]:9.4g}  {' + '.join(map(self._members, pair))}")
        lines += [f"and {n - 9:,} more below"] * (n > 9)
        return "\n".join(lines)

    def _members(self, node: int) -> str:
        rows = np.sort(self.leaves(node))
        shown = ", ".join(self.name(row) for row in rows[: 3 if len(rows) == 3 else 2])
        return "{" + shown + (f" and {len(rows) - 2:,} more" if len(rows) > 3 else "") + "}"
