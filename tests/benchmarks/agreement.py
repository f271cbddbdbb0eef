"""Whether a peer's result is ours. Each check returns None, or the difference in words."""

from io import BytesIO

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster
from scipy.spatial.distance import squareform
from sklearn.metrics.cluster import contingency_matrix

from .calls import LINKAGES
from .table_calls import JOBS


def close(a, b):
    return np.shape(a) == np.shape(b) and np.allclose(a, b, rtol=1e-8, atol=1e-9)


def misplaced(ours, theirs):
    """Count the rows outside the best match of their cluster, whichever way gives more."""
    if len(ours) == 0:
        return 0
    table = contingency_matrix(ours, theirs, sparse=True)
    return int(len(ours) - min(table.max(axis=0).sum(), table.max(axis=1).sum()))


def labels(ours, theirs):
    count = max(misplaced(ours, theirs), np.count_nonzero((ours == -1) != (theirs == -1)))
    return f"{count} of {len(ours)} labels differ" if count else None


def heights(ours, theirs):
    return None if close(np.sort(ours), np.sort(theirs)) else "heights differ"


def conserved(Z, method):
    """Return a total that every valid tree of the same points shares, however ties fall."""
    if method == "ward":
        return np.sum(Z[:, 2] ** 2)  # twice the ESS of all the points
    if method == "average":
        sizes = np.concatenate([np.ones(len(Z) + 1), Z[:, 3]])
        return Z[:, 2] @ sizes[Z[:, :2].astype(int)].prod(axis=1)  # the sum of all distances
    return Z[:, 2].sum() if method == "single" else Z[-1, 2]  # complete: the diameter


def trees(ours, theirs, method, tied):
    if theirs.ndim == 1:  # a spanning tree's edge lengths
        return heights(ours[:, 2], theirs)
    if tied:
        return (
            None if close(conserved(ours, method), conserved(theirs, method)) else "totals differ"
        )
    cuts = (fcluster(Z, 100, "maxclust") for Z in (ours, theirs))
    return heights(ours[:, 2], theirs[:, 2]) or labels(*cuts)


def dbscan(ours, theirs, X, eps, min_samples, metric):
    """Compare cores, their clusters and the noise. A shared border point may go either way."""
    (our_labels, cores), (their_labels, their_cores) = ours, theirs
    disputed = np.setxor1d(cores, their_cores)
    if len(disputed) == 0:
        noise = np.count_nonzero((our_labels < 0) != (their_labels < 0))
        return labels(our_labels[cores], their_labels[cores]) or (
            f"{noise} of {len(our_labels)} points differ in being noise" if noise else None
        )
    difference = f"{len(disputed)} core points differ"
    if metric is not None:
        return difference
    sample = disputed[:20]
    counts = np.array([np.sum(np.linalg.norm(X - X[row], axis=1) <= eps) for row in sample])
    right = np.sum((counts >= min_samples) == np.isin(sample, cores))
    return f"{difference}; counting directly confirms lib on {right} of {len(sample)} tried"


def optics(ours, theirs):
    if not close(ours[2], theirs[2]):
        return "core distances differ"
    if not np.array_equal(ours[0], theirs[0]):
        # However ties fall, these are the heights of HDBSCAN's tree.
        tree = heights(*(np.maximum(reach, core) for _, reach, core in (ours, theirs)))
        return tree or f"the same tree, but ties move {np.sum(ours[0] != theirs[0])} in the order"
    return None if close(ours[1], theirs[1]) else "reachabilities differ"


def tables(work, ours, theirs):
    if work == "gower" and theirs.dtype == np.float32:
        return None if np.allclose(ours, theirs, rtol=0, atol=1e-6) else "values differ"
    if work == "gower":
        return None if close(squareform(ours, checks=False), theirs) else "values differ"
    if work == "save xlsx":
        ours, theirs = (pd.read_excel(BytesIO(file)) for file in (ours, theirs))
    ours, theirs = (table.astype(object).where(table.notna(), "") for table in (ours, theirs))
    return None if np.array_equal(ours, theirs) else "cells differ"


def difference(row, X, ours, theirs):
    if row.work in JOBS:
        return tables(row.work, ours, theirs)
    if row.work in LINKAGES:
        tied = row.shape in ("lattice", "duplicates", "growing gaps", "tf-idf")
        return trees(ours, theirs, row.work, tied)
    if row.work.startswith("dbscan"):
        return dbscan(ours, theirs, X, **row.settings())
    if row.work in ("cophenetic", "dendrogram"):
        return None if close(ours, theirs) else "values differ"
    return {"diana": heights, "optics": optics}.get(row.work, labels)(ours, theirs)
