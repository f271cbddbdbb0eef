"""The workloads: which job, on which points, beside which libraries."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import chi2
from sklearn.feature_extraction.text import TfidfVectorizer

from lib.data import datasets

from . import sentences, table_calls

SEED = 1000  # lib is tuned on seeds below 100
FASTCLUSTER, SCIPY, SKLEARN = "fastcluster", "SciPy", "scikit-learn"
INTELEX, MST = "scikit-learn-intelex", "quitefastmst"
PRODUCT, APPROXIMATE = "product, then fastcluster", "fast_hdbscan, approximate"


@dataclass(frozen=True)
class Row:
    group: str
    work: str
    n: int
    d: int = 2
    peers: tuple[str, ...] = ()
    shape: str = "blobs"
    target: float | None = None
    metric: str | None = None
    start: str | None = None  # "cold" or "warm": time a new process, from launch to result

    @property
    def name(self):
        size = f"{self.n // 1000}k" if self.n % 1000 == 0 else str(self.n)
        size = f"{self.n // 10**6}M" if self.n % 10**6 == 0 else size
        parts = [self.work, size, self.d and f"d {self.d}", self.shape != "blobs" and self.shape]
        return ", ".join(filter(None, [*parts, self.metric, self.start]))

    @property
    def key(self):
        return f"{self.group}: {self.name}"

    def points(self):
        n, d = self.n, self.d
        random = np.random.default_rng([SEED, n, d])
        match self.shape:
            case "blobs":
                centres = random.uniform(-10, 10, (10, d))
                return centres[random.integers(10, size=n)] + random.normal(size=(n, d))
            case "one blob":
                return random.normal(size=(n, d))
            case "duplicates":
                return random.normal(size=(100, d))[random.integers(100, size=n)]
            case "lattice":
                return np.column_stack(np.divmod(random.permutation(n), int(n**0.5))).astype(float)
            case "growing gaps":
                return np.column_stack([np.arange(n) ** 2.0, np.zeros(n)])
            case "heavy tails":
                return random.standard_cauchy((n, d))
            case "embeddings":
                return sentences.embeddings(n, random)
            case "tf-idf":
                texts = random.choice(sentences.texts(), n, replace=False)
                return TfidfVectorizer().fit_transform(texts)
            case "numbers" | "mixed" | "no gaps":
                return table_calls.table(n, d, random, self.shape)
            case "penguins":
                return datasets.standardise(datasets.penguins().filter(regex="_mm|_g$").dropna())
            case "countries":
                return datasets.standardise(datasets.countries()[["income", "health"]])
            case "speeches":
                return datasets.speeches().iloc[:, -d:].to_numpy(float).copy()
            case "earthquakes":
                return datasets.earthquakes()[["latitude", "longitude"]].to_numpy(float).copy()

    def settings(self):
        """Return the arguments that every library is given."""
        metric = {"speeches": "cosine", "earthquakes": "great_circle_km"}.get(
            self.shape, self.metric
        )
        if self.work == "hdbscan" and self.shape in ("embeddings", "tf-idf"):
            return {"metric": metric, "min_cluster_size": 10}
        if not self.work.startswith("dbscan"):
            return {"metric": metric}
        neighbours, min_samples = (1000, 500) if self.work == "dbscan dense" else (10, 5)
        if self.shape in ("blobs", "one blob"):
            # Half the squared distance between two points of one unit Gaussian is chi-squared.
            blob_size = self.n / (10 if self.shape == "blobs" else 1)
            eps = np.sqrt(2 * chi2.ppf(neighbours / blob_size, self.d))
        else:
            by_shape = {"lattice": 1.5, "growing gaps": self.n + 0.5, "earthquakes": 200}
            by_shape |= {"embeddings": 0.5 if self.work == "dbscan wide" else 0.2, "tf-idf": 0.3}
            eps = by_shape.get(self.shape, 0.05)
        return {"metric": metric, "eps": float(eps), "min_samples": min_samples}


def targets():
    def row(work, n, d, target, *peers, shape="blobs"):
        return Row("targets", work, n, d, peers, shape, target)

    yield row("ward", 20_000, 2, 20, FASTCLUSTER)
    yield row("ward", 100_000, 2, 100, FASTCLUSTER)
    for d, target in [(10, 8), (50, 6)]:
        yield row("ward", 20_000, d, target, FASTCLUSTER)
        yield row("ward", 20_000, d, 2, FASTCLUSTER, shape="one blob")
    for work in ("average", "complete"):
        for d, target in [(2, 20), (10, 8), (50, 2)]:
            yield row(work, 20_000, d, target, FASTCLUSTER)
    yield row("single", 100_000, 2, 1.5, MST)
    yield row("single", 20_000, 10, 2, MST, FASTCLUSTER, shape="one blob")
    yield row("single", 20_000, 50, 3, FASTCLUSTER)
    for work, d, target in [("sparse", 2, 2), ("sparse", 3, 3), ("dense", 2, 2), ("dense", 3, 2)]:
        yield row(f"dbscan {work}", 1_000_000, d, target, "dbscan")
    yield row("dbscan sparse", 50_000, 10, 5, INTELEX)
    yield row("dbscan sparse", 50_000, 10, 2, INTELEX, shape="one blob")
    yield row("dbscan sparse", 50_000, 50, 2, INTELEX)
    yield row("hdbscan", 100_000, 2, 2, "fast_hdbscan", "hdbscan")
    yield row("hdbscan", 100_000, 10, 2, "fast_hdbscan")
    yield row("optics", 20_000, 2, 10, SKLEARN)
    yield row("diana", 3_000, 2, 2, "R")


def embeddings():
    def row(work, n, target, *peers):
        metric = None if work == "ward" else "cosine"  # the rows have length 1
        return Row("embeddings", work, n, 384, peers, "embeddings", target, metric)

    yield row("hdbscan", 23_700, 4, SKLEARN, APPROXIMATE)
    for work, target in ("single", 4), ("ward", 4), ("average", 3):
        yield row(work, 23_700, target, PRODUCT)
    yield row("dbscan", 23_700, 4, SKLEARN, INTELEX)
    yield row("dbscan wide", 23_700, None, SKLEARN, INTELEX)
    yield row("optics", 23_700, 10, "R")
    yield row("optics", 3_000, None, "R", SKLEARN)
    yield row("complete", 10_000, None, PRODUCT)
    yield row("hdbscan", 100_000, None, APPROXIMATE)
    yield row("average", 100_000, None)
    yield row("dbscan", 100_000, None)


def kinds():
    yield Row("kinds", "gower", 5_000, 12, ("R",), "mixed", 2)
    yield Row("kinds", "gower", 5_000, 12, ("R", "gower"), "no gaps", 2)
    peers = {"hdbscan": SKLEARN, "dbscan": SKLEARN, "single": PRODUCT, "average": PRODUCT}
    for n in 3_000, 10_000:
        for work, peer in peers.items():
            yield Row("kinds", work, n, 0, (peer,), "tf-idf", metric="cosine")
    yield Row("kinds", "hdbscan", 23_700, 0, (), "tf-idf", metric="cosine")
    yield Row("kinds", "read csv", 500_000, 10, ("pandas",), "numbers", 0.33)  # 50 MB
    yield Row("kinds", "save xlsx", 5_000, 10, ("pandas",), "mixed")


def sweeps():
    """Each peer runs up to the size at which it still takes seconds."""
    linkage_sizes = [2_000, 4_000, 8_000, 16_000, 32_000, 128_000]
    dbscan_sizes = [16_000, 64_000, 256_000, 1_024_000]
    for work, sizes, largest in [
        ("ward", linkage_sizes, {SCIPY: 8_000, FASTCLUSTER: 32_000}),
        ("average", [*linkage_sizes[:-1], 64_000], {SCIPY: 8_000, FASTCLUSTER: 16_000}),
        ("single", linkage_sizes, {SCIPY: 8_000, FASTCLUSTER: 32_000, MST: 128_000}),
        ("dbscan sparse", [4_000, *dbscan_sizes], {SKLEARN: 256_000, "dbscan": 1_024_000}),
        ("dbscan dense", dbscan_sizes, {SKLEARN: 64_000, "dbscan": 1_024_000}),
    ]:
        for n in sizes:
            yield Row("sweep", work, n, peers=tuple(p for p in largest if n <= largest[p]))


def others():
    for work in ("weighted", "centroid", "median"):
        yield Row("other", work, 5_000, 2, (FASTCLUSTER,))
    for work, target in ("average", 2.5), ("single", 1):
        for metric in ("cityblock", "cosine", "precomputed"):
            yield Row("other", work, 5_000, 5, (FASTCLUSTER,), target=target, metric=metric)
    yield Row("other", "dbscan sparse", 50_000, 2, (SKLEARN,), metric="cityblock")


def small():
    for n in (100, 1_000):
        for work in ("ward", "average", "single"):
            yield Row("small", work, n, peers=(SCIPY, FASTCLUSTER))
        for work in ("dbscan sparse", "hdbscan", "optics"):
            yield Row("small", work, n, peers=(SKLEARN,), shape="one blob")
        yield Row("small", "diana", n, peers=("R",))


def starts():
    yield Row("start", "ward", 100, peers=(SCIPY,), start="cold")
    for start in ("cold", "warm"):
        yield Row("start", "ward", 20_000, peers=(FASTCLUSTER,), start=start)
        yield Row("start", "dbscan sparse", 100_000, peers=(SKLEARN,), start=start)
        yield Row("start", "single", 20_000, peers=(FASTCLUSTER,), start=start)
        yield Row("start", "hdbscan", 5_000, 384, (SKLEARN,), "embeddings", None, "cosine", start)


def trees():
    for work, n in [("cut k", 100_000), ("cut height", 100_000), ("cophenetic", 5_000)]:
        yield Row("trees", work, n, peers=(SCIPY,))
    for n in (100, 2_000):
        yield Row("trees", "dendrogram", n, peers=(SCIPY,))


def real():
    for work, shape, d, peers in [
        ("ward", "penguins", 4, (SCIPY, FASTCLUSTER)),
        ("complete", "countries", 2, (SCIPY, FASTCLUSTER)),
        ("average", "speeches", 1_000, (SCIPY,)),
        ("dbscan sparse", "earthquakes", 2, (SKLEARN,)),
    ]:
        yield Row("real", work, len(Row("real", work, 0, d, shape=shape).points()), d, peers, shape)


def awkward():
    for shape in ("duplicates", "lattice", "growing gaps", "one blob", "heavy tails"):
        yield Row("awkward", "ward", 8_000, 2, (FASTCLUSTER,), shape)
        yield Row("awkward", "average", 8_000, 2, (FASTCLUSTER,), shape)
        yield Row("awkward", "single", 8_000, 2, (FASTCLUSTER, MST), shape)
        yield Row("awkward", "dbscan sparse", 40_000, 2, (SKLEARN, "dbscan"), shape)


def growth():
    usual = {"ward": 100_000, "average": 20_000, "single": 100_000}
    usual |= {"dbscan sparse": 1_000_000, "hdbscan": 100_000, "optics": 20_000, "diana": 1_000}
    for work, n in usual.items():
        yield Row("growth", work, n)
        yield Row("growth", work, 10 * n)


def every_row():
    groups = (
        targets,
        embeddings,
        kinds,
        sweeps,
        others,
        small,
        starts,
        trees,
        real,
        awkward,
        growth,
    )
    return [row for group in groups for row in group()]
