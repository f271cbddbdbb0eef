"""What each cluster is like: its size, its means, what sets it apart, and its rows."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from lib.frontend.colours import colour
from lib.frontend.markup import Html, button, counted, joined, tag
from lib.workbench.analysis import Result
from lib.workbench.choices import GLOBE
from lib.workbench.tables import glimpse, paged, short

MOST_COLUMNS = 5  # in the table of all clusters
LISTED = 10  # clusters, beyond which the largest come first


def cluster_name(label: int) -> str:
    return "noise" if label < 0 else f"cluster {label}"


def figure(value: float, spread: float) -> str:
    """A mean to four digits, or to as many as it takes to show its spread.

    >>> figure(5076.02, 502), figure(59.913868, 0.0021), figure(0.00123456, 0)
    ('5,076', '59.9139', '0.00123456')
    """
    if not spread:  # so it is one of the file's own numbers
        return f"{value:,.12g}"
    size, blur = (int(np.floor(np.log10(abs(x) or spread))) for x in (value, spread))
    last = max(blur - 3, min(size - 3, blur - 1), size - 11)  # the power of ten of the last digit
    if -9 < last < 12:
        return f"{value:,.{max(-last, 0)}f}"
    return f"{value:.{max(size - last, 0)}e}"


class Profile:
    def __init__(self, result: Result, shades: np.ndarray, pages: Mapping[str, int]) -> None:
        self.result, self.shades, self.pages = result, shades, pages
        self.values, self.columns = result.points.values, result.choices.columns

    def moments(self, rows: Any) -> tuple[np.ndarray, np.ndarray]:
        """The mean and standard deviation of each column in these rows."""
        values = self.values[rows]
        if self.result.choices.metric == GLOBE:  # the mean of 179 and -179 degrees east is 180
            middle = np.angle(np.exp(1j * np.radians(values[:, 1])).sum(), deg=True)
            values = np.c_[values[:, 0], middle + (values[:, 1] - middle + 180) % 360 - 180]
        return values.mean(axis=0), (values - values[0]).std(axis=0)

    def minus(self, values: np.ndarray, others: np.ndarray) -> np.ndarray:
        """Differences, which on the globe go the short way round."""
        gaps = values - others
        return (gaps + 180) % 360 - 180 if self.result.choices.metric == GLOBE else gaps

    def typical(self, inside: np.ndarray) -> int:
        """The member nearest to its cluster's mean."""
        X = self.result.points.X[inside]
        gaps = X - X.mean(axis=0)
        if self.result.choices.metric == GLOBE:
            gaps = self.minus(X, self.moments(inside)[0])
            gaps[:, 1] *= np.cos(np.radians(X[:, 0]))
        squares = (gaps**2).sum(axis=1)
        return int(inside[np.argmax(squares <= squares.min() * (1 + 1e-9))])

    def clusters(self, chosen: int | None) -> Html:
        """A line for each cluster, with its means in the columns that tell most."""
        labels = self.result.labels
        sizes = np.bincount(labels + 1)[1:]
        order, noise = list(range(len(sizes))), [-1] * int(labels.min() < 0)
        if len(order + noise) > LISTED:
            order, noise = noise + np.argsort(-sizes, kind="stable").tolist(), []
        overall, spread = self.moments(slice(None))
        spread = np.where(spread > 0, spread, np.inf)
        telling = np.arange(len(self.columns))
        if len(telling) > MOST_COLUMNS:  # those with most of their variance between the clusters
            Z = ((self.values - overall) / spread)[np.argsort(labels, kind="stable")]
            counts = np.unique(labels, return_counts=True)[1]
            between = (np.add.reduceat(Z, counts.cumsum() - counts) ** 2).T @ (1 / counts)
            telling = np.sort(np.argsort(-between.round(6), kind="stable")[:MOST_COLUMNS])

        def line(label: int) -> list[Any]:
            inside = np.flatnonzero(labels == label)
            means, spreads = self.moments(inside)
            swatch = tag("span", class_="swatch", style=f"background:{colour(self.shades[label])}")
            pressed = str(label == chosen).lower()
            words = cluster_name(label).capitalize()
            scores = self.minus(means, overall) / spread
            return [
                button("cluster", [swatch, words], value=label, aria_pressed=pressed),
                tag("td", f"{len(inside):,}", class_="amount"),
                *(_shaded(figure(means[j], spreads[j]), scores[j]) for j in telling),
                glimpse([self.result.name(self.typical(inside))] * (label >= 0)),
            ]

        header = [
            "Choose one",
            *_over_figures("Rows", *(self.columns[j] for j in telling)),
            "Typical",
        ]
        key = "Means in the file's units: orange above the mean of all rows, purple below."
        return joined(
            paged("Clusters", header, order + noise, line, self.pages),
            tag("p", key, class_="aside"),
        )

    def cluster(self, label: int) -> Html:
        """One cluster against all other rows, and its members."""
        result, is_inside = self.result, self.result.labels == label
        inside = np.flatnonzero(is_inside)
        means, spreads = self.moments(inside)
        others, their_spreads = self.moments(slice(None) if is_inside.all() else ~is_inside)
        spread, gaps = self.moments(slice(None))[1], self.minus(means, others)
        scores = gaps / np.where(spread > 0, spread, np.inf)
        order = np.argsort(-np.abs(scores).round(9), kind="stable")
        marked = [
            f"{'higher' if scores[j] > 0 else 'lower'} {short(self.columns[j], 30)}"
            for j in order[:3]
            if abs(scores[j]) >= 0.5
        ]
        apart = f"What sets it apart: {', '.join(marked)}." if marked else "No mean sets it apart."

        def compared(j: int) -> list[Any]:
            own = f"{figure(means[j], spreads[j])} ± {float(f'{spreads[j]:.3g}'):,.12g}"
            rest = tag("td", figure(others[j], their_spreads[j]), class_="amount")
            return [short(self.columns[j], 30), _shaded(own, scores[j]), rest]

        def member(point: int) -> list[Any]:
            number = int(result.points.numbers[point])
            name = button("point", short(result.name(point), 26), value=number, class_="plain")
            return [name, leave_out(number), glimpse(result.table.cells(number))]

        header = ["Column", *_over_figures("Mean ± standard deviation", "Mean of other rows")]
        title = f"{cluster_name(label).capitalize()} has {counted(len(inside), 'row')}. "
        return tag(
            "div",
            tag("p", tag("b", title), apart),
            paged("What sets it apart", header, order, compared, self.pages, 6),
            paged("Its rows", ["Row", "Action", "Its cells"], inside, member, self.pages, 8),
            class_="chosen",
        )


def leave_out(row: int) -> Html:
    return button("leave_out", "Leave out", value=row, aria_label=f"Leave out row {row}")


def _over_figures(*names: str) -> list[Html]:
    wrapping = (short(name, 30).replace("_", "_\u200b") for name in names)
    return [tag("th", name, class_="amount") for name in wrapping]


def _shaded(words: str, score: float) -> Html:
    tint = ("#e08214" if score > 0 else "#8073ac") + f"{round(40 * min(abs(score), 2)):02x}"
    return tag("td", words, class_="amount", style=f"background:{tint}")
