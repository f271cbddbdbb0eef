"""The tables that describe the clusters: a line for each, and the chosen one in detail."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from lib.frontend.colours import colour
from lib.frontend.markup import Html, button, counted, joined, tag
from lib.validate.subsamples import Stability
from lib.workbench.analysis import Result
from lib.workbench.tables import glimpse, paged, short
from lib.workbench.traits import Category, Traits

MOST_COLUMNS = 5  # in the table of all clusters
FEWEST = 5  # rows in a cluster that can be called stable; a lone outlier comes back every time
LISTED = 10  # clusters, beyond which the largest come first


def cluster_name(label: int) -> str:
    return "noise" if label < 0 else f"cluster {label}"


def figure(value: float, spread: float) -> str:
    """A mean to four digits, or to as many as it takes to show its spread.

    >>> figure(5076.02, 502), figure(59.913868, 0.0021), figure(0.00123456, 0)
    ('5,076', '59.9139', '0.00123456')
    """
    if np.isnan(value):
        return "–"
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
        self.traits, self.columns = Traits(result), result.choices.columns
        self.categories = result.points.categories

    def clusters(self, chosen: int | None, tested: Stability | None) -> Html:
        """A line for each cluster, with its means in the columns that tell most."""
        labels = self.result.labels
        sizes = np.bincount(labels + 1)[1:]
        order, noise = list(range(len(sizes))), [-1] * int(labels.min() < 0)
        if len(order + noise) > LISTED:
            order, noise = noise + np.argsort(-sizes, kind="stable").tolist(), []
        overall, spread = self.traits.moments(slice(None))
        spread = np.where(spread > 0, spread, np.inf)
        telling = np.arange(len(self.columns))
        if len(telling) > MOST_COLUMNS:
            between = np.array([*map(self.traits.explained, telling.tolist())]).round(9)
            telling = np.sort(np.argsort(-between, kind="stable")[:MOST_COLUMNS])

        def commonest(j: int, inside: np.ndarray) -> Html:
            for top in self.traits.commonest(j, inside, 1):
                words = tag("small", f"{_percent(top.own)} ({_percent(top.overall)})")
                return _shaded([short(top.word, 16), " ", words], top.score)
            return _shaded("–", 0)

        def line(label: int) -> list[Any]:
            inside = np.flatnonzero(labels == label)
            means, spreads = self.traits.moments(inside)
            swatch = tag("span", class_="swatch", style=f"background:{colour(self.shades[label])}")
            words = cluster_name(label).capitalize()
            scores = self.traits.minus(means, overall) / spread
            return [
                button("cluster", [swatch, words], value=label, aria_pressed=label == chosen),
                tag("td", f"{len(inside):,}", class_="amount"),
                *([_verdict(tested.jaccard, label, len(inside))] if tested else []),
                *(
                    commonest(j, inside)
                    if j in self.categories
                    else _shaded(figure(means[j], spreads[j]), scores[j])
                    for j in telling.tolist()
                ),
                glimpse([self.result.name(self.traits.typical(inside))] * (label >= 0)),
            ]

        header = [
            "Choose one",
            *_over_figures(
                "Rows", *["Stability"] * bool(tested), *(self.columns[j] for j in telling)
            ),
            "Typical",
        ]
        key = "Means in the file's units: orange above the mean of all rows, purple below."
        if self.categories:
            key += " For text, the commonest category and its share (and its share of all rows)."
        return joined(
            paged("Clusters", header, order + noise, line, self.pages),
            tag("p", key, class_="aside"),
        )

    def cluster(self, label: int) -> Html:
        """One cluster against all other rows, and its members."""
        result, is_inside = self.result, self.result.labels == label
        inside = np.flatnonzero(is_inside)
        means, spreads = self.traits.moments(inside)
        others, their_spreads = self.traits.moments(slice(None) if is_inside.all() else ~is_inside)
        spread, gaps = self.traits.moments(slice(None))[1], self.traits.minus(means, others)
        scores = gaps / np.where(spread > 0, spread, np.inf)
        order = np.argsort(-np.abs(scores).round(9), kind="stable").tolist()
        order = [j for j in order if j not in self.categories]
        common = [found for j in self.categories for found in self.traits.commonest(j, inside, 3)]
        contrasts = []  # each with its size, in standard deviations
        for j in order:
            way = "higher" if scores[j] > 0 else "lower"
            contrasts.append((abs(scores[j]), f"{way} {short(self.columns[j], 30)}"))
        for c in common if len(inside) < len(is_inside) else ():  # against the others, as above
            words = f"{short(self.columns[c.column], 30)} more often “{short(c.word, 24)}”"
            contrasts.append((c.score / np.mean(~is_inside), words))
        contrasts.sort(key=lambda contrast: -round(contrast[0], 9))
        marked = ", ".join(words for size, words in contrasts[:3] if size >= 0.5)
        apart = f"What sets it apart: {marked}." if marked else "No column sets it apart."

        def shared(c: Category) -> list[Any]:
            words = f"{short(self.columns[c.column], 24)}: {short(c.word, 24)}"
            everywhere = tag("td", _percent(c.overall), class_="amount")
            return [tag("td", words, class_="wraps"), _shaded(_percent(c.own), c.score), everywhere]

        def compared(j: int) -> list[Any]:
            own = f"{figure(means[j], spreads[j])} ± {float(f'{spreads[j]:.3g}'):,.12g}"
            own = "–" if np.isnan(means[j]) else own
            rest = tag("td", figure(others[j], their_spreads[j]), class_="amount")
            return [short(self.columns[j], 30), _shaded(own, scores[j]), rest]

        def member(point: int) -> list[Any]:
            number = int(result.points.numbers[point])
            name = button("point", short(result.name(point), 26), value=number, class_="plain")
            return [name, leave_out(number), glimpse(result.table.cells(number))]

        header = ["Column", *_over_figures("Mean ± standard deviation", "Mean of other rows")]
        shares = ["Category", *_over_figures("Share here", "Share of all rows")]
        title = f"{cluster_name(label).capitalize()} has {counted(len(inside), 'row')}. "
        return tag(
            "div",
            tag("p", tag("b", title), apart),
            order and paged("What sets it apart", header, order, compared, self.pages, 6),
            common and paged("Its categories", shares, common, shared, self.pages, 12),
            paged("Its rows", ["Row", "Action", "Its cells"], inside, member, self.pages, 8),
            class_="chosen",
        )


def leave_out(row: int) -> Html:
    return button("leave_out", "Leave out", value=row, aria_label=f"Leave out row {row}")


def _over_figures(*names: str) -> list[Html]:
    wrapping = (short(name, 30).replace("_", "_\u200b") for name in names)
    return [tag("th", name, class_="amount") for name in wrapping]


def _verdict(jaccard: np.ndarray, label: int, size: int) -> Html:
    score = round(jaccard[label], 2)
    word = "stable" if score > 0.85 else "doubtful" if score > 0.6 else "unstable"
    words = (
        f"{score:.2f} ".replace("nan", "–"),
        tag("small", "too few rows" if size < FEWEST else word),
    )
    return tag("td", label >= 0 and tag("b", words), class_="amount")


def _percent(share: float) -> str:
    """Only all is 100%, and only none is 0%."""
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def _shaded(words: Any, score: float) -> Html:
    score = np.nan_to_num(score)
    tint = ("#e08214" if score > 0 else "#8073ac") + f"{round(40 * min(abs(score), 2)):02x}"
    return tag("td", words, class_="amount", style=f"background:{tint}")
