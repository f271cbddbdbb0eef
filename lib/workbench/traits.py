"""The statistics of a result's clusters, in the file's own units."""

from typing import Any, NamedTuple

import numpy as np

from lib.workbench.analysis import Result
from lib.workbench.choices import GLOBE, GOWER


class Category(NamedTuple):
    column: int
    word: str
    own: float  # its share of a cluster
    overall: float  # and of all rows
    score: float  # their difference, in standard deviations


class Traits:
    """Rows are counted among those that were clustered, and columns among the chosen ones."""

    def __init__(self, result: Result) -> None:
        self.result, self.values = result, result.points.values
        self.categories = result.points.categories

    def moments(self, rows: Any) -> tuple[np.ndarray, np.ndarray]:
        """The mean and standard deviation of each column in these rows, gaps aside."""
        values = self.values[rows]
        if self.result.choices.metric == GLOBE:  # the mean of 179 and -179 degrees east is 180
            middle = np.angle(np.exp(1j * np.radians(values[:, 1])).sum(), deg=True)
            values = np.c_[values[:, 0], middle + (values[:, 1] - middle + 180) % 360 - 180]
        counts, above = np.sum(~np.isnan(values), axis=0), values - np.fmin.reduce(values)
        counts = np.where(counts, counts, np.nan)
        squares = (above - np.nansum(above, axis=0) / counts) ** 2
        return np.nansum(values, axis=0) / counts, np.sqrt(np.nansum(squares, axis=0) / counts)

    def shares(self, j: int, rows: Any = slice(None)) -> np.ndarray:
        """Each category's share of those of these rows that have one in column j."""
        codes = self.values[rows, j]
        codes = codes[~np.isnan(codes)].astype(int)
        return np.bincount(codes, minlength=len(self.categories[j])) / max(len(codes), 1)

    def commonest(self, j: int, rows: np.ndarray, most: int) -> list[Category]:
        own, overall = self.shares(j, rows), self.shares(j)
        scores = (own - overall) / (np.sqrt(overall * (1 - overall)) + 1e-12)
        first = [i for i in np.argsort(-own, kind="stable")[:most] if own[i]]
        return [Category(j, self.categories[j][i], own[i], overall[i], scores[i]) for i in first]

    def explained(self, j: int) -> float:
        """The share of a column's variance that lies between the clusters.

        A column of text counts as a column of ones and zeros for each of its categories.
        """
        has_value = ~np.isnan(self.values[:, j])
        x, groups = self.values[has_value, j], self.result.labels[has_value] + 1
        if not len(x) or not np.ptp(x):
            return 0
        sizes = np.maximum(np.bincount(groups), 1)
        if j not in self.categories:
            return np.sum(np.bincount(groups, x - x.mean()) ** 2 / sizes) / (len(x) * x.var())
        pairs, counts = np.unique(x.astype(int) * len(sizes) + groups, return_counts=True)
        chance = np.sum(self.shares(j) ** 2)
        return (np.sum(counts**2 / sizes[pairs % len(sizes)]) / len(x) - chance) / (1 - chance)

    def minus(self, values: np.ndarray, others: np.ndarray) -> np.ndarray:
        """Differences, which on the globe go the short way round."""
        gaps = values - others
        return (gaps + 180) % 360 - 180 if self.result.choices.metric == GLOBE else gaps

    def typical(self, inside: np.ndarray) -> int:
        """The member nearest to its cluster's mean, and to its commonest categories."""
        if self.result.choices.metric == GOWER:
            X = self.values[inside]
            spans = np.fmax.reduce(self.values) - np.fmin.reduce(self.values)
            gaps = np.abs(X - self.moments(inside)[0]) / np.where(spans > 0, spans, 1)
            for j in self.categories:
                gaps[:, j] = X[:, j] != self.shares(j, inside).argmax() if self.categories[j] else 0
            return int(inside[np.fmin(gaps, 1).sum(axis=1).round(9).argmin()])  # a gap counts 1
        X = self.result.points.X[inside]
        gaps = X - X.mean(axis=0)
        if self.result.choices.metric == GLOBE:
            gaps = self.minus(X, self.moments(inside)[0])
            gaps[:, 1] *= np.cos(np.radians(X[:, 0]))
        squares = (gaps**2).sum(axis=1)
        return int(inside[np.argmax(squares <= squares.min() * (1 + 1e-9))])
