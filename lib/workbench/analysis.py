"""The workbench without its widgets: choices in; labels, a profile and code out."""

import re
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from lib import Tree, dbscan, diana, hdbscan, linkage
from lib.data.datasets import FILES, standardise
from lib.data.distances import Space
from lib.data.globe import axis_named, latitude_first
from lib.data.tables import Table
from lib.density import k_distances, suggest_eps
from lib.engine.density_trees import HDBSCANResult

MAX_ROWS = 200_000
MAX_DIANA_ROWS = 10_000
MAX_MIN_SAMPLES = 100
MOST_DRAWN = 20_000  # of more rows, the pictures show a sample; all are clustered
METHODS = ["ward", "average", "complete", "single", "diana", "dbscan", "hdbscan"]
METRICS = ["euclidean", "cityblock", "chebyshev", "cosine", "correlation", "great_circle_km"]
SCALINGS = {
    "standardise": "standardise(rows)",
    "log, then standardise": "standardise(np.log(rows))",
    "none": "rows.to_numpy(float)",
}
NO_MEASUREMENT = re.compile(
    r"(?i:(^|[\W_])id$|^(year|zip|postcode|label|cluster(_\d+)?)$)|[a-z]I[dD]$"
)
Geometry = tuple[tuple[str, ...], str, str]  # columns, scaling and metric


class Choices(NamedTuple):
    """Everything that a reader can set."""

    columns: tuple[str, ...]
    name: str | None = None
    scaling: str = "standardise"
    metric: str = "euclidean"
    method: str = "ward"
    k: int = 2
    eps: float = 1.0
    min_samples: int = 5
    min_cluster_size: int = 5

    @property
    def space(self) -> Geometry:
        """The choices that decide the distances, and so can share a tree."""
        return self.columns, self.scaling, self.metric


@dataclass
class Result:
    """One clustering of the complete rows, with what is needed to draw it."""

    choices: Choices
    table: Table
    rows: pd.DataFrame  # the chosen columns, in their own units
    X: np.ndarray  # the same, scaled
    standardised: np.ndarray  # the same, for the profile, whatever the scaling
    labels: np.ndarray
    structure: Any  # the tree, the k-distances or HDBSCAN's results
    core: np.ndarray | None = None

    def summary(self) -> str:
        """The result in a sentence or two."""
        k, noise = self.labels.max() + 1, np.sum(self.labels < 0)
        text = f"The {len(self.rows):,} rows form {k:,} cluster{'s' * int(k != 1)}"
        text += f", with {noise:,} left as noise." if noise else "."
        if gaps := len(self.table.frame) - len(self.rows):
            text += f" Rows with a missing value, kept but not labelled: {gaps:,}."
        return text

    def largest(self, most: int) -> list[int]:
        """The labels of the largest clusters in rising order, then -1 if there is noise."""
        sizes = np.bincount(self.labels[self.labels >= 0])
        noise = [-1] if self.labels.min() < 0 else []
        return sorted(np.argsort(-sizes, kind="stable")[:most].tolist()) + noise

    def groups(self) -> Any:
        """The rows by cluster. Across the date line, longitudes run from 0 to 360."""
        rows = self.rows
        if self.choices.metric == "great_circle_km":
            east = rows.iloc[:, 1]
            spreads = [e.groupby(self.labels).transform("std") for e in (east % 360, east)]
            rows = rows.assign(**{east.name: east.mask(spreads[0] < spreads[1] / 2, east % 360)})
        return rows.groupby(self.labels)

    def typical(self, label: int) -> str:
        """The name of the member nearest to its cluster's mean, if there is a name column."""
        if self.choices.name is None or label < 0:
            return ""
        inside = np.flatnonzero(self.labels == label)
        squares = ((self.X[inside] - self.X[inside].mean(axis=0)) ** 2).sum(axis=1)
        nearest = inside[np.argmax(squares <= squares.min() * (1 + 1e-9))]
        name = self.table.frame[self.choices.name][self.rows.index[nearest]]
        return "" if pd.isna(name) else str(name)


class Analysis:
    """A table with the slow results kept, so that moving a cut never rebuilds a tree."""

    def __init__(self, path: str | Path, **options: Any) -> None:
        self.table, self.options = Table(path, **options), options
        self.points = lru_cache(2)(self._points)
        self.standardised = lru_cache(2)(lambda space: standardise(self.points(space)[0]))
        self.density_tree = lru_cache(8)(self._density_tree)
        self.tree = lru_cache(8)(self._tree)
        self.curve = lru_cache(16)(self._curve)
        self.nearest = lru_cache(2)(self._nearest)

    def run(self, choices: Choices) -> Result:
        """Cluster the complete rows as chosen."""
        space = choices.space
        rows, X = self.points(space)
        result = partial(Result, choices, self.table, rows, X, self.standardised(space))
        if choices.method == "dbscan":
            found = dbscan(X, choices.eps, choices.min_samples, choices.metric)
            curve = self.curve(space, choices.min_samples)
            return result(found.labels, curve, found.core_sample_indices)
        if choices.method == "hdbscan":
            found = self.density_tree(space, choices.min_samples)
            found = found.with_min_cluster_size(choices.min_cluster_size)
            return result(found.labels, found)
        tree = self.tree(space, choices.method)
        return result(tree.cut(k=choices.k), tree)

    def code(self, choices: Choices) -> str:
        """A script that gives the same labels as `run`."""
        c, path = choices, self.table.path or Path()
        metric, density = f"metric={c.metric!r}", f"min_samples={c.min_samples}"
        call = {
            "dbscan": f"DBSCAN(eps={c.eps}, {density}, {metric}).fit(X).labels_",
            "hdbscan": f"HDBSCAN({c.min_cluster_size}, {density}, {metric}).fit(X).labels_",
            "diana": f"diana(X, {metric}).cut(k={c.k})",
        }.get(c.method, f"linkage(X, {c.method!r}, {metric}).cut(k={c.k})")
        shipped = path.parent == FILES
        source = f"FILES / {path.name!r}" if shipped else repr(str(path.absolute()))
        options = "".join(f", {key}={value!r}" for key, value in self.options.items())
        helpers = ["FILES"] * shipped + ["standardise"] * (c.scaling != "none")
        lines = [
            "import numpy as np" * ("log" in c.scaling),
            f"from lib import {call.partition('(')[0]}",
            f"from lib.data.datasets import {', '.join(helpers)}" * bool(helpers),
            "from lib.data.tables import Table\n",
            f"table = Table({source}{options})",
            f"rows = table.numbers({list(_latitude_first(c.columns, c.metric))!r})",
            f"X = {SCALINGS[c.scaling]}",
            f"labels = {call}",
            "# table.save(labels, rows.index, 'clusters.xlsx')",
        ]
        return "\n".join(filter(None, lines))

    def _points(self, space: Geometry) -> tuple[pd.DataFrame, np.ndarray]:
        columns, scaling, metric = space
        rows = self.table.numbers(_latitude_first(columns, metric))
        if len(rows) > MAX_ROWS:
            raise ValueError(
                f"{len(rows):,} rows are past the workbench's limit of {MAX_ROWS:,}. "
                "Explore a sample here, then run its code on the whole file."
            )
        if not (rows.nunique() > 1).any():
            raise ValueError("These columns have no two complete rows that differ. Choose others.")
        if scaling not in SCALINGS:
            raise ValueError(f"scaling is {scaling!r}; choose one of {list(SCALINGS)}.")
        if metric == "great_circle_km" and (scaling != "none" or len(columns) != 2):
            raise ValueError("Choose two columns, latitude and longitude, and no scaling.")
        places = np.take(self.table.row_numbers, rows.index).tolist()
        if "log" in scaling:
            for row, column in np.argwhere(rows.to_numpy() <= 0)[:1]:
                raise ValueError(
                    f"Row {places[row]}, column {rows.columns[column]!r}: "
                    f"{rows.iat[row, column]} has no logarithm. Choose another scaling."
                )
        X = rows.to_numpy(float)
        if scaling != "none":
            X = standardise(np.log(rows) if "log" in scaling else rows)
        try:
            Space.of(X, metric)
        except ValueError as error:  # it counts complete rows, and the reader has the file's
            message = re.sub(r"(?<=[Rr]ow )\d+", lambda row: str(places[int(row[0])]), str(error))
            raise ValueError(message) from None
        return rows, X

    def _density_tree(self, space: Geometry, min_samples: int) -> HDBSCANResult:
        X = self.points(space)[1]
        return hdbscan(X, max(len(X) // 2, 2), min_samples, space[-1])

    def _tree(self, space: Geometry, method: str) -> Tree:
        X, metric = self.points(space)[1], space[-1]
        if method == "diana" and len(X) > MAX_DIANA_ROWS:
            raise ValueError(f"DIANA's limit here is {MAX_DIANA_ROWS:,} rows. Choose ward.")
        return diana(X, metric) if method == "diana" else linkage(X, method, metric)

    def _curve(self, space: Geometry, min_samples: int) -> np.ndarray:
        X = self.points(space)[1]
        if len(X) <= MOST_DRAWN or min_samples > MAX_MIN_SAMPLES:
            return k_distances(X, min_samples, space[-1])
        return np.sort(self.nearest(space)[:, min_samples - 1])

    def _nearest(self, space: Geometry) -> np.ndarray:
        """Distances from 2,000 random rows to their nearest rows: a curve for every MinPts."""
        X, metric = self.points(space)[1], space[-1]
        points, _, restore = Space.of(X, metric).euclidean() or (X, None, np.asarray)
        sample = np.random.default_rng(0).choice(points, 2000)
        power = {"cityblock": 1, "chebyshev": np.inf}.get(metric, 2)
        return restore(KDTree(points).query(sample, MAX_MIN_SAMPLES, p=power, workers=-1)[0])


def offered_columns(table: Table) -> tuple[str, ...]:
    """The columns of numbers. One with a stray word is among them, so that it is noticed."""
    numeric = {*table.frame.select_dtypes("number"), *table.strays}
    return tuple(name for name in table.frame if name in numeric)


def suggested_columns(table: Table, metric: str = "euclidean") -> tuple[str, ...]:
    """The columns that look like measurements: no identifiers, constants or half-empty ones."""
    numbers = table.frame.select_dtypes("number")
    place = [name for name in numbers if axis_named(name) is not None]
    if metric == "great_circle_km" and len(place) == 2:
        return tuple(place)

    def measures(name: str) -> bool:
        values = table.frame[name]
        varied = values.nunique() > 1 and 2 * values.count() > len(values)
        is_id = NO_MEASUREMENT.search(name) or (name in numbers and _numbers_the_rows(values))
        return varied and not is_id

    return tuple(filter(measures, offered_columns(table))) or offered_columns(table)


def suggested_name(table: Table) -> str | None:
    """The column of text with the most distinct values."""
    texts = table.frame.select_dtypes(exclude="number").drop(columns=list(table.strays))
    return str(texts.nunique().idxmax()) if len(texts.columns) else None


def suggested(analysis: Analysis, **given: Any) -> Choices:
    """The given choices, with a suggestion for each one that is left out."""
    table, metric = analysis.table, given.get("metric", "euclidean")
    columns = tuple(
        given.pop("columns") if "columns" in given else suggested_columns(table, metric)
    )
    choices = Choices(columns, suggested_name(table))._replace(**suggested_for(metric) | given)
    space = choices.space
    X = analysis.points(space)[1]
    n, d = X.shape
    guess: dict[str, Any] = {
        "min_samples": max(min(max(2 * d, 5), 50, n // 2), 2),
        "min_cluster_size": max(n // 50, min(5, n // 2), 2),
    }
    if choices.method == "dbscan" and "eps" not in given:
        min_samples = given.get("min_samples", guess["min_samples"])
        # With every row repeated there is no knee, and any small eps finds the repeats.
        knee = (
            suggest_eps(X, min_samples, metric)
            if analysis.curve(space, min_samples).any()
            else 0.001
        )
        guess["eps"] = float(f"{knee:.3g}")
        if guess["eps"] < knee / (1 + 1e-9):  # rounding down would cut off all the ties at the knee
            guess["eps"] = float(f"{knee * 1.005:.3g}")
    elif "dbscan" not in choices.method and "k" not in given:
        guess["k"] = min(analysis.tree(space, choices.method).largest_gap(), 30)
    return choices._replace(**{key: value for key, value in guess.items() if key not in given})


def suggested_for(metric: str) -> dict[str, Any]:
    """The scaling and the method that suit a metric."""
    return {
        "scaling": "standardise" if metric in METRICS[:3] else "none",
        "method": {"euclidean": "ward", "great_circle_km": "dbscan"}.get(metric, "average"),
    }


def _numbers_the_rows(values: pd.Series) -> bool:
    """Whether a column counts upwards, or holds distinct account numbers of one length."""
    present = values.dropna()
    whole = present.is_unique and present.min() >= 1e8 and (present % 1 == 0).all()
    accounts = whole and len(f"{present.min():.0f}") == len(f"{present.max():.0f}")
    return len(present) > 9 and (accounts or (np.diff(values) == 1).all())


def _latitude_first(columns: tuple[str, ...], metric: str) -> tuple[str, ...]:
    if metric != "great_circle_km":
        return columns
    return tuple(latitude_first(np.array([columns], object), columns)[0])
