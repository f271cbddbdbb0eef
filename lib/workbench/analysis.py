"""Choices in, labels out. What is slow is kept, so that moving a cut never rebuilds a tree."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from lib import dbscan, diana, hdbscan, linkage
from lib.data.distances import space_of
from lib.data.memory import NO_MATRIX
from lib.data.parameters import positive_number, whole_number
from lib.data.spaces.space import Space
from lib.data.tables import Table
from lib.density import k_distances
from lib.frontend.markup import counted
from lib.validate.subsamples import Stability, stability
from lib.workbench.choices import (
    GLOBE,
    GOWER,
    METHODS,
    METRICS,
    NUMBERS,
    SCALINGS,
    Choices,
    suggested_eps,
    suggested_sizes,
)
from lib.workbench.source import IN_BROWSER, way_on

MOST_FOR_DIANA, MOST_FOR_GOWER = 10_000, 20_000  # rows
RESAMPLING = 2e9  # resamples times rows squared times columns: some ten seconds in a browser
MOST_KEPT = 8


class NotKept(Exception):
    """The answer would have to be computed."""


class Points(NamedTuple):
    """The rows that have a value in every chosen column, or under Gower in any."""

    rows: np.ndarray  # their positions among the table's rows of data
    numbers: np.ndarray  # and their rows in the file
    values: np.ndarray  # in the file's units; a category is its place in `categories`, a gap is NaN
    X: np.ndarray  # scaled, or under Gower the cells themselves
    space: Space
    categories: dict[int, list[str]]  # for each column of text, by its place


@dataclass(eq=False)
class Result:
    """One clustering, with what is needed to draw it."""

    choices: Choices
    suggested: dict[str, Any]
    table: Table
    points: Points
    labels: np.ndarray
    structure: Any  # the tree, the k-distances or HDBSCAN's results
    core: np.ndarray | None = None

    def summary(self) -> str:
        k, noise = int(self.labels.max()) + 1, np.sum(self.labels < 0)
        text = f"The {len(self.labels):,} rows form {counted(k, 'cluster')}"
        return text + (f", with {noise:,} left as noise." if noise else ".")

    def name(self, point: int) -> str:
        """A point's row in the file, with its entry in the column of names."""
        column = self.table.columns.get(self.choices.name or "")
        entry = column.texts[self.points.rows[point]] if column else ""
        return f"row {self.points.numbers[point]}" + f": {entry}" * bool(entry)


class Analysis:
    def __init__(self, table: Table) -> None:
        self.table = table
        self._kept: dict[Any, Any] = {}
        self._points: tuple[Any, Points] | None = None

    def points(self, choices: Choices) -> Points:
        """Check the choices, and give the rows that they cluster."""
        _check(choices)
        if choices.name and choices.name not in self.table.columns:
            raise ValueError(f"There is no column {choices.name!r} to name the rows by.")
        if not (last := self._points) or last[0] != choices.space:
            last = self._points = choices.space, self._measured(*choices.space)
        return last[1]

    def run(self, choices: Choices, may_compute: bool = True) -> Result:
        """Cluster as chosen, with a suggestion for each number that is None."""
        points, c = self.points(choices), choices
        X, suggested = points.X, dict[str, Any](suggested_sizes(*points.X.shape))

        def kept(function: Callable, *arguments: Any) -> Any:
            key = c.space, function, arguments
            if (found := self._kept.pop(key, None)) is None:
                if not may_compute:
                    raise NotKept
                with _in_rows_of_file(points.numbers):
                    found = _computed(X, c, function, *arguments)
            self._kept = dict([*self._kept.items(), (key, found)][-MOST_KEPT:])
            return found

        def setting(name: str) -> Any:
            value = suggested[name] if getattr(c, name) is None else getattr(c, name)
            if name in ("k", "min_samples") and value > len(X):
                raise ValueError(f"{NUMBERS[name]} is {value}, but there are only {len(X):,} rows.")
            return value if name == "eps" else int(value)

        if c.method == "dbscan":
            curve = kept(k_distances, setting("min_samples"))
            suggested["eps"] = suggested_eps(curve)
        elif c.cuts_tree:
            if c.method == "diana" and len(X) > MOST_FOR_DIANA:
                other = "single linkage" if c.metric == GOWER else "Ward"
                raise ValueError(f"DIANA's limit here is {MOST_FOR_DIANA:,} rows. Choose {other}.")
            suggested["k"] = min(_tree(c, kept).largest_gap(), 30)
        settled = c._replace(**{name: setting(name) for name in c.numbers})
        labels, found = _clustered(settled, len(X), kept)
        structure = (curve, found.core_sample_indices) if c.method == "dbscan" else (found, None)
        return Result(settled, suggested, self.table, points, labels, *structure)

    def _measured(self, columns: tuple[str, ...], scaling: str, metric: str) -> Points:
        cells, rows = (self.table.mixed if metric == GOWER else self.table.complete)(columns)
        if metric == GOWER and len(rows) > MOST_FOR_GOWER:  # it has to compare every pair
            raise ValueError(f"Gower's limit here is {MOST_FOR_GOWER:,} rows. {way_on()}")
        numbers, values, categories = np.take(self.table.row_numbers, rows), cells.copy(), {}
        for j, name in enumerate(columns):
            if self.table.columns[name].kind == "text":
                codes = {word: i for i, word in enumerate(sorted({*cells[:, j]} - {None}))}
                categories[j], values[:, j] = list(codes), [*map(codes.get, cells[:, j])]
        values = values.astype(float, copy=False)
        if not (len(rows) and (values > np.fmin.reduce(values)).any()):
            which = "rows" if metric == GOWER else "complete rows"
            raise ValueError(f"These columns have no two {which} that differ. Choose others.")
        for row, column in np.argwhere(values <= 0)[:1] if "log" in scaling else ():
            raise ValueError(
                f"Row {numbers[row]}, column {columns[column]!r}: {values[row, column]:g} has no "
                "logarithm. Choose another scaling, or leave the row out."
            )
        for row, column in np.argwhere(np.abs(values) > (1e100 if metric == GOWER else 1e150))[:1]:
            raise ValueError(
                f"Row {numbers[row]}, column {columns[column]!r}: {values[row, column]:g} is too "
                "large to work with. If it means unknown, leave the row out."
            )
        X = np.asarray(SCALINGS[scaling](cells))
        with _in_rows_of_file(numbers):
            return Points(rows, numbers, values, X, space_of(X, metric), categories)


def stability_of(result: Result) -> Stability:
    """Cluster parts of the rows just as the whole was: 50 of them, or as few as 5 if it is slow."""
    c, (n, d) = result.choices, result.points.X.shape
    is_compiled = not (IN_BROWSER or c.metric == GOWER or c.method == "diana")
    resamples = int(np.clip(RESAMPLING * (20 if is_compiled else 1) / (n * n * d) // 5 * 5, 5, 50))

    def cluster(X: np.ndarray) -> np.ndarray:
        if len(X) == n:
            return result.labels
        return _clustered(c, len(X), lambda *call: _computed(X, c, *call))[0]

    if not max(2, getattr(c, c.numbers[-1])) <= round(0.8 * n) < n:
        raise ValueError("There are too few rows to leave a fifth out and cluster the rest so.")
    return stability(result.points.X, cluster, resamples=resamples, precomputed=False)


def _clustered(c: Choices, n: int, call: Callable) -> tuple[np.ndarray, Any]:
    """The labels, and what they were read from. `call` applies a function of `lib` to n rows."""
    if c.method == "dbscan":
        found = call(dbscan, c.eps, c.min_samples)
    elif c.method == "hdbscan":  # any size gives the tree
        found = call(hdbscan, n, c.min_samples).with_min_cluster_size(c.min_cluster_size)
    else:
        return (tree := _tree(c, call)).cut(k=c.k), tree
    return found.labels, found


def _tree(c: Choices, call: Callable) -> Any:
    return call(diana) if c.method == "diana" else call(linkage, c.method)


@contextmanager
def _in_rows_of_file(numbers: np.ndarray) -> Iterator[None]:
    """`lib` counts the rows that it is given, and the reader has the file's."""
    try:
        yield
    except ValueError as error:

        def renumbered(rows: re.Match) -> str:
            return re.sub(r"\d+", lambda row: str(numbers[int(row[0])]), rows[0])

        message = re.sub(r"[Rr]ow \d+|both rows \d+ and \d+", renumbered, str(error))
        advice = "Under step 1, leave out the rows that are half gaps, or tick a fuller column."
        raise ValueError(re.sub("Drop one of them.*", advice, message)) from None


def _check(c: Choices) -> None:
    for name, known in {"scaling": SCALINGS, "metric": METRICS, "method": METHODS}.items():
        if getattr(c, name) not in known:
            raise ValueError(f"{name} is {getattr(c, name)!r}; choose one of {list(known)}.")
    if c.metric == GLOBE and (c.scaling != "none" or len({*c.columns}) != 2):
        raise ValueError("A map needs two columns, latitude and longitude, and no scaling.")
    if c.metric == GOWER and c.scaling != "none":
        raise ValueError("Gower scales each column by its range, so it takes no other scaling.")
    if c.method == "ward" and c.metric != "euclidean":
        raise ValueError("Ward needs the euclidean metric. Choose that, or another method.")
    for name in c.numbers:
        try:
            if (value := getattr(c, name)) is not None and name == "eps":
                positive_number(name, value)
            elif value is not None:
                whole_number(NUMBERS[name], value, 2 if name == "min_cluster_size" else 1)
        except TypeError as error:
            raise ValueError(error) from None


def _computed(X: np.ndarray, c: Choices, function: Callable, *arguments: Any) -> Any:
    try:
        return function(X, *arguments, c.metric)
    except MemoryError as error:
        cause = str(error).removesuffix(NO_MATRIX) if NO_MATRIX in str(error) else ""
        first = "Single linkage" if c.metric == GOWER else "Ward, single linkage"
        raise ValueError(
            f"These are too many rows for {METHODS[c.method]} here. {cause}"
            f"{first}, DBSCAN and HDBSCAN need little memory. {way_on()}"
        ) from None
