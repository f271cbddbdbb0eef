"""How each library is asked to do each job.

A function here takes the job, the points and the settings, and returns the call to be timed.
It imports its library itself, so that a worker loads only the one that it measures.
"""

import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from . import table_calls

LINKAGES = ("ward", "average", "complete", "single", "weighted", "centroid", "median")
TREE_JOBS = ("cut k", "cut height", "cophenetic", "dendrogram")
MIN_CLUSTER_SIZE, MIN_SAMPLES = 25, 10  # for HDBSCAN; OPTICS takes the second
CUT_K, CUT_HEIGHT = 10, 5.0
EARTH_RADIUS_KM = 6371.0088


class SelfTimed(NamedTuple):
    """A result from another program, with the time that it spent on the job alone."""

    result: Any
    seconds: float


def as_given(X, metric):
    if metric == "precomputed":
        from scipy.spatial.distance import pdist

        return pdist(X)
    return X


def labels_and_cores(model):
    return model.labels_, model.core_sample_indices_


def optics_result(model):
    return model.ordering_, model.reachability_, model.core_distances_


def drawn_heights(ax):
    lines = [path.vertices for group in ax.collections for path in group.get_paths()]
    return np.unique(np.concatenate(lines)[:, 1])


def rendered(draw):
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    figure = Figure()
    result = draw(figure.subplots())
    FigureCanvasAgg(figure).draw()
    return result


def ours(work, X, metric, min_cluster_size=MIN_CLUSTER_SIZE, **density):
    import lib

    if work in table_calls.JOBS:
        return table_calls.ours(work, X)
    if work in LINKAGES:
        X = as_given(X, metric)
        return lambda: np.asarray(lib.linkage(X, work, metric or "euclidean"))
    if work in TREE_JOBS:
        return our_tree_job(work, lib.linkage(X, "ward"))
    if work == "diana":
        return lambda: lib.diana(X).heights
    if work == "hdbscan":
        return lambda: lib.HDBSCAN(min_cluster_size, MIN_SAMPLES, metric).fit(X).labels_
    if work == "optics":
        return lambda: optics_result(lib.OPTICS(MIN_SAMPLES, metric).fit(X))
    return lambda: labels_and_cores(lib.DBSCAN(metric=metric, **density).fit(X))


def our_tree_job(work, tree):
    from lib.show.trees import dendrogram

    def draw(ax):
        dendrogram(ax, tree)
        return drawn_heights(ax)

    return {
        "cut k": lambda: tree.cut(k=CUT_K),
        "cut height": lambda: tree.cut(height=CUT_HEIGHT),
        "cophenetic": tree.cophenetic,
        "dendrogram": lambda: rendered(draw),
    }[work]


def scipy(work, X, metric):
    from scipy.cluster import hierarchy

    if work in LINKAGES:
        return lambda: hierarchy.linkage(X, work, metric or "euclidean")
    import lib

    Z = np.array(lib.linkage(X, "ward"))

    def draw(ax):
        hierarchy.dendrogram(Z, ax=ax, no_labels=len(X) > 100)
        return drawn_heights(ax)

    return {
        "cut k": lambda: hierarchy.fcluster(Z, CUT_K, "maxclust"),
        "cut height": lambda: hierarchy.fcluster(Z, CUT_HEIGHT, "distance"),
        "cophenetic": lambda: hierarchy.cophenet(Z),
        "dendrogram": lambda: rendered(draw),
    }[work]


def fastcluster(work, X, metric):
    import fastcluster

    # Without a matrix, most distances are computed several times: that pays only in few dimensions.
    no_matrix = work == "single" or (work in ("ward", "centroid", "median") and X.shape[1] <= 10)
    if metric == "precomputed":
        X, metric, no_matrix = as_given(X, metric), None, False
    function = fastcluster.linkage_vector if no_matrix else fastcluster.linkage
    return lambda: function(X, work, metric or "euclidean")


def by_product(X, metric):
    """The square matrix of cosine distances, or of squared Euclidean ones, made in place."""
    if hasattr(X, "toarray"):
        from sklearn.metrics import pairwise_distances

        return pairwise_distances(X, metric=metric)
    X = X.astype(float)
    if metric == "cosine":
        X /= np.linalg.norm(X, axis=1, keepdims=True)
    D = X @ (-X.T if metric == "cosine" else -2 * X.T)
    if metric == "cosine":
        D += 1
    else:
        D += (squares := np.einsum("ij,ij->i", X, X))
        D += squares[:, np.newaxis]
    return D


def product_then_fastcluster(work, X, metric):
    import fastcluster
    from scipy.spatial.distance import squareform

    def call():
        D = squareform(by_product(X, metric), checks=False)
        D[D < 1e-14] = 0  # between copies, whose rounding errors a root would magnify
        return fastcluster.linkage(D if metric else np.sqrt(D, out=D), work, preserve_input=False)

    return call


def quitefastmst(work, X, metric):
    from quitefastmst import mst_euclid

    return lambda: mst_euclid(X)[0]


def scikit_learn(work, X, metric, min_cluster_size=MIN_CLUSTER_SIZE, **density):
    from sklearn import cluster

    if work == "hdbscan":
        options = {"metric": metric or "euclidean", "copy": False}
        return lambda: cluster.HDBSCAN(min_cluster_size, MIN_SAMPLES, **options).fit(X).labels_
    if work == "optics":
        model = cluster.OPTICS(min_samples=MIN_SAMPLES, metric=metric or "minkowski")
        return lambda: optics_result(model.fit(X.astype(float)))
    if metric == "great_circle_km":
        X = np.radians(X)
        density |= {"eps": density["eps"] / EARTH_RADIUS_KM, "metric": "haversine"}
    elif metric:
        density |= {"metric": metric}
    jobs = 2 if X.shape[0] > 10_000 else 1  # its threads cost more than they save on small inputs
    return lambda: labels_and_cores(cluster.DBSCAN(n_jobs=jobs, **density).fit(X))


def intelex(work, X, metric, **density):
    from sklearnex.cluster import DBSCAN

    if metric == "cosine":  # only its Euclidean search is tuned, and the rows have length 1
        density["eps"] = (2 * density["eps"]) ** 0.5
    return lambda: labels_and_cores(DBSCAN(**density).fit(X))


def dbscan(work, X, metric, **density):
    from dbscan import DBSCAN

    def call():
        labels, is_core = DBSCAN(X, **density)
        return labels, np.flatnonzero(is_core)

    return call


# These two leave a point out of its own count of neighbours.
def fast_hdbscan(work, X, metric, min_cluster_size=MIN_CLUSTER_SIZE):
    from fast_hdbscan import fast_hdbscan

    sizes = {"min_cluster_size": min_cluster_size, "min_samples": MIN_SAMPLES - 1}
    return lambda: fast_hdbscan(X, metric=metric or "euclidean", **sizes)[0]


def hdbscan(work, X, metric):
    from hdbscan import HDBSCAN

    return lambda: HDBSCAN(MIN_CLUSTER_SIZE, MIN_SAMPLES - 1, core_dist_n_jobs=2).fit(X).labels_


R_JOBS = {
    "diana": (
        'x <- as.matrix(read.table("given"))',
        "cluster::diana(x, keep.diss = FALSE, keep.data = FALSE)",
        "found$height",
    ),
    "gower": (
        'x <- read.csv("given", stringsAsFactors = TRUE, na.strings = "")',
        'cluster::daisy(x, metric = "gower")',
        "as.vector(found)",
    ),
    "optics": (
        'x <- structure(readBin("given", "double", n * (n - 1) / 2), Size = n, class = "dist", '
        "Diag = FALSE, Upper = FALSE)",
        f"dbscan::optics(x, minPts = {MIN_SAMPLES})",
        "c(found$order - 1, found$reachdist, found$coredist)",
    ),
}
R_SCRIPT = """
n <- {n}; {read}; invisible(loadNamespace("{package}"))
began <- Sys.time()
found <- {job}
writeBin(c(as.numeric(Sys.time() - began, units = "secs"), {result}), "found")
"""


def r(work, X, metric):
    """The files that pass between Python and R are not timed. OPTICS gets a product by NumPy."""
    from scipy.spatial.distance import squareform

    read, job, result = R_JOBS[work]
    parts = {"read": read, "job": job, "result": result, "package": job.partition("::")[0]}

    def write(path):
        if work != "optics":
            X.to_csv(path, index=False) if work == "gower" else np.savetxt(path, X)
            return 0
        began = time.perf_counter()
        D = np.maximum(squareform(by_product(X, metric), checks=False), 0)
        seconds = time.perf_counter() - began
        D.tofile(path)
        return seconds

    def call():
        with tempfile.TemporaryDirectory() as folder:
            before = write(Path(folder, "given"))
            script = R_SCRIPT.format(n=len(X), **parts)
            subprocess.run(["Rscript", "-e", script], cwd=folder, check=True)
            found = np.fromfile(Path(folder, "found"))
        return SelfTimed(
            np.split(found[1:], 3) if work == "optics" else found[1:], before + found[0]
        )

    return call


LIBRARIES = {
    "lib": ours,
    "SciPy": scipy,
    "fastcluster": fastcluster,
    "quitefastmst": quitefastmst,
    "scikit-learn": scikit_learn,
    "scikit-learn-intelex": intelex,
    "dbscan": dbscan,
    "fast_hdbscan": fast_hdbscan,
    "fast_hdbscan, approximate": fast_hdbscan,  # as it is under any metric but the Euclidean
    "hdbscan": hdbscan,
    "product, then fastcluster": product_then_fastcluster,
    "gower": table_calls.gower,
    "pandas": table_calls.pandas,
    "R": r,
}
