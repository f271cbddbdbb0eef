"""What a reader can choose, and what is suggested until they do."""

import math
import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from lib.data.datasets import standardise
from lib.data.globe import axis_named
from lib.data.spaces.points import FLAT_METRICS, SPHERE_METRICS
from lib.data.tables import Column, Table
from lib.data.tables.columns import is_number
from lib.density.knee import knee

GLOBE, GOWER = "great_circle_km", "gower"
METRICS = [*FLAT_METRICS, *SPHERE_METRICS, GOWER]
METHODS = {
    "ward": "Ward",
    "average": "average linkage",
    "complete": "complete linkage",
    "single": "single linkage",
    "diana": "DIANA",
    "dbscan": "DBSCAN",
    "hdbscan": "HDBSCAN",
}
SCALINGS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "standardise": standardise,
    "log, then standardise": lambda X: standardise(np.log(X)),
    "none": lambda X: X,
}
NUMBERS = {"k": "k", "eps": "eps", "min_samples": "MinPts", "min_cluster_size": "Smallest cluster"}
# These are matched against the words of a column's name, in lower case and with spaces between.
IDENTIFIER = re.compile(
    r"\b(id|uid|uuid|zip|plz|isbn|sku)\b|^(label|cluster( \d+)?|index|row)$|^(unnamed|n°|nº|#$)"
    r"|(customer|cust|client|user|order|patient|product|invoice|kunden) ?(id|no|nr|number)$"
)
PERHAPS_IDENTIFIER = re.compile(r"(\b(no|nr|num|key|ref|account|phone)|number|nummer|code|#)$")
SERIAL = re.compile(r"[^\W\d]+[- ]?\d+")  # a cell such as P07, which may fill several rows
DATE = re.compile(r"^year$|\b(date|datum|timestamp)$")
PROSE = re.compile(r"(name|comment|\bnote|remark|description|feedback|\be ?mail|address)s?$")
MOST_CATEGORIES = 30  # in a column that is ticked unasked
AN_IDENTIFIER, A_DATE = "looks like an identifier", "looks like a date"


class Choices(NamedTuple):
    """Everything that a reader can set. A number that is None is yet to be suggested."""

    columns: tuple[str, ...]  # on the globe, latitude and then longitude
    name: str | None
    scaling: str
    metric: str
    method: str
    k: Any = None
    eps: Any = None
    min_samples: Any = None
    min_cluster_size: Any = None

    @property
    def space(self) -> tuple[tuple[str, ...], str, str]:
        """The choices that decide the distances, and so can share a tree."""
        return self.columns, self.scaling, self.metric

    @property
    def numbers(self) -> list[str]:
        """Those that the method uses."""
        first = {"dbscan": "eps", "hdbscan": "min_cluster_size"}.get(self.method)
        return [first, "min_samples"] if first else ["k"]

    @property
    def cuts_tree(self) -> bool:
        return self.numbers == ["k"]


class Suggestions:
    """What a table's columns seem to be for."""

    def __init__(self, table: Table) -> None:
        # A column with a stray word is among these, so that it is noticed.
        numeric = [c for c in table.columns.values() if c.kind == "number" or c.strays]
        self.offered = [column.name for column in numeric]
        reasons = {c.name: _no_measurement(c, table.header_row > 0) for c in numeric}
        self.passed_over = {name: why for name, why in reasons.items() if why}
        self.measurements = [name for name in self.offered if name not in self.passed_over]
        # Of several that could be, "lat" and "lon" are surer than "y" and "x".
        surest = sorted(self.offered, key=lambda name: not re.search("(?i)lat|lon|lng", name))
        self.place = [
            name for i in (0, 1) for name in [n for n in surest if axis_named(n) == i][:1]
        ]
        self.is_map = len(self.place) == 2 and bool(re.search("(?i)lat|breite", self.place[0]))
        texts = [c for c in table.columns.values() if c.name not in self.offered]
        ids = [c for c in numeric if self.passed_over.get(c.name) == AN_IDENTIFIER]
        namers = [*texts, *(c for c in ids if len(set(c.texts)) == len(c.texts))]
        self.name = max(namers, key=lambda c: len(set(c.texts))).name if namers else None
        self.every = list(table.columns)
        self.unlike_categories = {c.name: _no_category(c, table) for c in texts}
        self.categories = [name for name, why in self.unlike_categories.items() if not why]

    def usable(self, metric: str) -> list[str]:
        return self.every if metric == GOWER else self.offered

    def with_categories(self, columns: Iterable[str]) -> list[str]:
        wanted = {*columns, *self.categories}
        return [name for name in self.every if name in wanted]

    def choices(self, given: dict[str, Any]) -> Choices:
        """The given choices, with a suggestion for each menu that is left out."""
        metric = given.get("metric", self._metric(given))
        on_map = metric == GLOBE and len(self.place) == 2
        columns = tuple(
            self.place if on_map else self.measurements[: 2 if metric == GLOBE else None]
        )
        if metric == GOWER:
            columns = tuple(self.with_categories(columns))
        menus = (
            {"columns": columns, "name": self.name, "metric": metric} | suited_to(metric) | given
        )
        return Choices(**menus)._replace(columns=tuple(menus["columns"]))

    def _metric(self, given: dict[str, Any]) -> str:
        if self.is_map and {*self.place} >= {*self.measurements} and not given:
            return GLOBE
        other_numbers = {*map(self.passed_over.get, self.offered)} - {AN_IDENTIFIER, A_DATE}
        only_text = self.categories and not other_numbers
        return GOWER if only_text and not given.keys() & {"columns", "scaling"} else "euclidean"


def thin_rows(table: Table, c: Choices) -> list[int]:
    """The rows that Gower judges on half the columns or fewer. Any two others share a column."""
    if c.metric != GOWER or not {*c.columns} <= table.columns.keys() - table.strays:
        return []
    filled = sum((~table.gaps(name) for name in c.columns), np.zeros(len(table.row_numbers), int))
    return np.compress((filled > 0) & (2 * filled <= len(c.columns)), table.row_numbers).tolist()


def suited_to(metric: str) -> dict[str, Any]:
    return {
        "scaling": "standardise" if metric in FLAT_METRICS else "none",
        "method": {"euclidean": "ward", GLOBE: "dbscan"}.get(metric, "average"),
    }


def suggested_sizes(n: int, d: int) -> dict[str, int]:
    return {
        "min_samples": max(min(max(2 * d, 5), 50, n // 2), 2),
        "min_cluster_size": max(n // 50, min(5, n // 2), 2),
    }


def suggested_eps(curve: np.ndarray) -> float:
    """The knee of the k-distances, to three digits."""
    if not curve.any():  # with every row repeated, any small eps finds the repeats
        return 0.001
    exact = knee(curve[curve > 0])
    eps = float(f"{exact:.3g}")
    # Rounding down would cut off all the ties at the knee.
    return float(f"{exact * 1.005:.3g}") if eps < exact / (1 + 1e-9) else eps


def typed_number(name: str, text: str) -> float | str:
    """Exactly what was typed, with a decimal comma or point; the text itself if it is no number."""
    try:
        number = float(text.replace(",", ".")) if name == "eps" else int(text)
    except ValueError:
        return text
    return number if abs(number) < math.inf else text


def _words(name: str) -> str:
    return " ".join(re.findall(r"[\w#°]+", re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).lower()))


def _no_category(column: Column, table: Table) -> str:
    """Why a column of text should not be clustered unasked, if there is a reason."""
    words, filled = _words(column.name), np.sum(~table.gaps(column.name))
    found = [*filter(None, dict.fromkeys(table.categories[column.name].values()))]
    some, is_varied = found[:MOST_CATEGORIES], len(found) > min(max(filled / 2, 2), MOST_CATEGORIES)
    are_serials = len(found) >= 8 and all(SERIAL.fullmatch(text) for text in some)
    reasons = {
        AN_IDENTIFIER: IDENTIFIER.search(words) or PERHAPS_IDENTIFIER.search(words) or are_serials,
        A_DATE: DATE.search(words) or any(re.match(r"\d+([-/.])\w+\1\d", text) for text in some),
        "mostly empty": 2 * filled <= len(column.texts),
        "the same in every row": len(found) == 1,
        "looks like numbers or codes": 2 * sum(map(is_number, some)) >= len(some),
        "looks like names or free text": is_varied or PROSE.search(words),
    }
    return next((why for why, holds in reasons.items() if holds), "")


def _no_measurement(column: Column, has_header: bool) -> str:
    """Why a column of numbers should not be clustered unasked, if there is a reason."""
    words = _words(column.name)
    if IDENTIFIER.search(words):
        return AN_IDENTIFIER
    if DATE.search(words):
        return A_DATE
    if column.kind != "number":
        return AN_IDENTIFIER if PERHAPS_IDENTIFIER.search(words) else ""
    values = column.values[~np.isnan(column.values)]
    if 2 * len(values) <= len(column.values):
        return "mostly empty"
    if np.ptp(values) == 0:
        return "the same in every row"
    if (values % 1).any():
        return ""
    if "year" in words and values.min() > 1500 and values.max() < 2100:
        return A_DATE
    if PERHAPS_IDENTIFIER.search(words) and np.sum(values <= 0) <= 1:  # a count is often zero
        return AN_IDENTIFIER
    # pandas and R write their own row numbers first, under no name.
    is_index = has_header and column.name == "column 1" and len(set(values)) == len(values)
    return AN_IDENTIFIER if is_index or _numbers_the_rows(values) else ""


def _numbers_the_rows(values: np.ndarray) -> bool:
    """Whether these whole numbers all differ, and count the rows or have a common stem."""
    if len(values) < 10 or len(np.unique(values)) < len(values):
        return False
    low, high = values.min(), values.max()
    are_accounts = low >= 1e8 and len(f"{low:.0f}") == len(f"{high:.0f}")
    are_issued = low >= 1000 and high < 1.2 * low and (np.diff(values) > 0).all()
    return bool(high - low < 1.3 * len(values) or are_accounts or are_issued)
