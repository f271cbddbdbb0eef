"""The density methods as scikit-learn estimators, each a thin shell around its function."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from lib.data.arrays import is_sparse, numeric_array
from lib.data.distances import Metric
from lib.data.globe import latitude_first
from lib.engine.dbscan import borders_of_distances, borders_of_points, dbscan
from lib.engine.density_trees import hdbscan, optics


class DensityEstimator(ClusterMixin, BaseEstimator):
    """Calls a function with its parameters, and keeps the result's fields as attributes."""

    metric: Metric | None

    def _fit(self, function: Callable[..., Any], X: Any, **more: Any) -> Self:
        try:
            self.result_ = function(X, **self.get_params(deep=False), **more)
        except ValueError as ours:
            try:  # scikit-learn's own tools look for its error types and its wording
                check_array(X, accept_sparse=True, ensure_2d=False, ensure_all_finite=False)
            except (TypeError, ValueError) as theirs:
                kind = TypeError if "argument must be" in str(theirs) else ValueError
                raise kind(f"{ours} [{str(theirs).splitlines()[0]}]") from None
            raise
        validate_data(self, X, skip_check_array=True)  # records the names of the columns
        if self.metric == "precomputed":
            self.n_features_in_ = len(self.result_.labels)
        for name, value in self.result_._asdict().items():
            setattr(self, f"{name}_", value)
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.positive_only = self.metric == "precomputed"
        return tags


@dataclass(repr=False, eq=False)
class DBSCAN(DensityEstimator):
    """Clusters of any shape at one level of density, and noise.

    A point is core when at least ``min_samples`` points, itself included, lie within ``eps``.
    Core points within ``eps`` of each other share a cluster, and any other point within ``eps``
    of a core point is a border point. Takes O(n) memory, and O(n^2) time at worst. One ``eps``
    serves all clusters: where their densities differ, try HDBSCAN.

    Parameters
    ----------
    eps : float
        The radius of a neighbourhood, in the metric's units. See ``suggest_eps``.
    min_samples : int
        The points, or the total ``sample_weight``, that make a neighbourhood dense.
    metric : str or callable, optional
        As for ``distance_matrix``. With "precomputed", X may be a sparse matrix that stores
        every pair within ``eps``, in either direction or both. A stored zero is a distance.
    border : {"first", "nearest", "none"}
        A border point joins the lowest-numbered cluster in reach (as in scikit-learn), or that
        of its nearest core point (the lowest-numbered, in a tie), or none (DBSCAN*).

    Attributes
    ----------
    labels_ : array
        Clusters are numbered from 0 by their first core row. Noise is -1.
    core_sample_indices_ : array
        The row numbers of the core points.
    components_ : array
        Those points, or None for precomputed distances.

    Examples
    --------
    >>> model = DBSCAN(eps=1, min_samples=3).fit([[0], [1], [2], [9]])
    >>> model.labels_.tolist(), model.predict([[1.5], [2.5]]).tolist()
    ([0, 0, 0, -1], [0, -1])
    """

    eps: float = 0.5
    min_samples: int = 5
    metric: Metric | None = None
    border: str = "first"

    def fit(self, X: Any, y: None = None, sample_weight: Any = None) -> Self:
        """Cluster the rows of X. A row of weight w counts as w points in a neighbourhood.

        As in scikit-learn, a row of weight 0 adds no density but can still be a core point.
        """
        self._fit(dbscan, X, sample_weight=sample_weight)
        has_points, cores = self.metric != "precomputed", self.core_sample_indices_
        self.components_ = numeric_array(X).take(cores, axis=0) if has_points else None
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Label new points as border points or noise. Unlike a refit, this changes no cluster.

        With ``border="none"`` the nearest core point decides. With precomputed distances, X
        holds a row for each new point and a column for each fitted one.
        """
        check_is_fitted(self)
        if not is_sparse(X) and numeric_array(X).ndim == 1:
            shape = "(-1, 1)" if self.n_features_in_ == 1 else "(1, -1)"
            raise ValueError(
                f"X is a flat list. Reshape your data to a row for each new point: "
                f"np.reshape(X, {shape})."
            )
        rule = "first" if self.border == "first" else "nearest"
        labels, eps, blur = self.labels_[self.core_sample_indices_], self.eps, self.blur_
        if self.components_ is None:
            D = validate_data(self, X, accept_sparse=True, ensure_non_negative=True, reset=False)
            by_column = np.full(len(self.labels_), -1)
            by_column[self.core_sample_indices_] = labels
            return borders_of_distances(D, by_column, eps, blur, rule)
        new, cores = numeric_array(X), self.components_
        validate_data(self, X, skip_check_array=True, reset=False)
        if self.metric == "great_circle_km":
            fitted = getattr(self, "feature_names_in_", None)
            new = latitude_first(new, getattr(X, "columns", fitted))
            cores = latitude_first(cores, fitted)
        return borders_of_points(new, cores, labels, eps, blur, self.metric or "euclidean", rule)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = self.metric == "precomputed"
        return tags


@dataclass(repr=False, eq=False)
class OPTICS(DensityEstimator):
    """An order of the points whose plot shows the clusters of every eps as valleys.

    From row 0, it always visits next the point q of least reachability: the minimum, over the
    visited points p, of max(core(p), d(p, q)). Ties go to the lowest row. Takes O(n) memory,
    and O(n^2) time at worst. The plot's shape depends on the order of the rows; no cut does.

    Parameters
    ----------
    min_samples : int
        As for DBSCAN: the point itself counts.
    metric : str or callable, optional
        As for `distance_matrix`.
    xi : float, optional
        If given, labels follow scikit-learn's rule: the innermost valleys whose sides fall and rise
        by at least this share from one bar to the next.
    min_cluster_size : int or float, optional
        The fewest points in a labelled valley, or their share of all. By default, `min_samples`.
    resolution : float, optional
        As for `HDBSCAN`.

    Attributes
    ----------
    ordering_ : array
        The rows in the order visited.
    reachability_ : array
        By row, so ``reachability_[ordering_]`` is the reachability plot.
    core_distances_ : array
        The least eps at which each row is core.
    predecessor_ : array
        The row from which each row was reached, or -1 for the first.
    labels_ : array
        The most stable valleys, which are the clusters that `HDBSCAN` finds. Noise is -1.

    Examples
    --------
    >>> model = OPTICS(min_samples=2).fit([[0], [1], [5], [7]])
    >>> model.reachability_.tolist(), model.cut(eps=2).tolist()
    ([inf, 1.0, 4.0, 2.0], [0, 0, 1, 1])
    """

    min_samples: int = 5
    metric: Metric | None = None
    _: KW_ONLY
    xi: float | None = None
    min_cluster_size: float | None = None
    resolution: float | None = None

    def fit(self, X: Any, y: None = None) -> Self:
        """Order the rows of X."""
        return self._fit(optics, X)

    def cut(self, eps: float) -> np.ndarray:
        """The labels of ``DBSCAN(eps, min_samples, border="none")``, in O(n) time."""
        check_is_fitted(self)
        return self.result_.cut(eps)


@dataclass(repr=False, eq=False)
class HDBSCAN(DensityEstimator):
    """The most stable of the DBSCAN* clusters over every eps, each at its own density.

    Builds the single-linkage tree of max(core(p), core(q), d(p, q)) and chooses clusters to
    maximise their total stability: the sum, over a cluster's points, of the range of 1 / eps
    for which the point is in it. Takes O(n) memory, and O(n^2) time at worst.

    Equal merges count as one split, so the clusters never depend on row order; scikit-learn
    breaks such ties arbitrarily. As there, the whole data set is not a candidate: one lone blob
    comes out as noise or in pieces, unless its points cannot be told apart. Repeats of a row do
    not count as infinitely dense, and the gaps that rounding leaves do not split a cluster.

    Parameters
    ----------
    min_cluster_size : int
        A smaller part that splits off is not a cluster, only points leaving one.
    min_samples : int, optional
        As for DBSCAN: the point itself counts. By default, ``min_cluster_size``.
    metric : str or callable, optional
        As for `distance_matrix`.
    resolution : float, optional
        No gap this narrow splits a cluster. By default, the coarsest step to which a column is
        rounded. Give 0 if a column of five or more evenly spaced values holds categories.

    Attributes
    ----------
    labels_ : array
        Clusters are numbered from 0 by their first row. Noise is -1.
    core_distances_ : array
        The least eps at which each row is core.
    tree_ : Tree
        Single linkage on mutual reachability.
    condensed_tree_ : CondensedTree
        Every candidate cluster, with its parent, birth, death, size and stability.
    chosen_ : array
        For each label, its cluster in the condensed tree.
    stabilities_ : array
        For each label, that cluster's stability.
    resolution_ : float
        The resolution that was used.
    repeats_ : array
        The rows that equal an earlier one.

    Examples
    --------
    >>> X = [[0], [1], [2], [4], [5], [6], [20], [23], [26]]
    >>> HDBSCAN(min_cluster_size=3, min_samples=2).fit(X).labels_.tolist()
    [0, 0, 0, 1, 1, 1, 2, 2, 2]
    """

    min_cluster_size: int = 5
    min_samples: int | None = None
    metric: Metric | None = None
    _: KW_ONLY
    resolution: float | None = None

    def fit(self, X: Any, y: None = None) -> Self:
        """Cluster the rows of X."""
        return self._fit(hdbscan, X)
