"""Rows that only sum up other rows, wherever they stand.

The sum is the evidence. A name such as "Total" only lowers how much of it is needed.
"""

from collections.abc import Iterator

import numpy as np

from lib.data.tables.columns import Column
from lib.data.tables.layout import matching

SUMS = r"(?:all|sum|summe|(?:ins)?gesamt\w*|overall|ensemble|(?:sub-?|\w+ )?tota+l[es]?)\b"
STATISTICS = {"mean": np.mean, "average": np.mean, "median": np.median}
SURE = 10_000  # the odds against chance at which a row is a total whatever its name


def find_totals(columns: list[Column]) -> tuple[dict[int, str], list[int]]:
    """The places of the totals, each with its reason, and of the rows that only may be totals."""
    numeric = [list(column.readings.values()) for column in columns if column.readings]
    if not numeric or len(columns[0].texts) < 3:
        return {}, []
    labels = [c.texts for c in columns if not c.readings or c is columns[0] and c.has_strays()]
    named = sorted({i for texts in labels for i in matching(texts, SUMS)})
    measures = {
        found[0]: statistic
        for texts in labels[:1]
        for word, statistic in STATISTICS.items()
        if len(found := matching(texts, rf"{word}:?$")) == 1  # or it is a category
    }
    others = np.ones(len(columns[0].texts), bool)
    others[[*named, *measures]] = False

    def fits(i: int, rows: slice, statistic: object = np.sum) -> list[bool]:
        return [any(_is_near(v[i], v[rows][others[rows]], statistic) for v in vs) for vs in numeric]

    whole, totals = slice(None), {}
    if len(named) <= 1000:
        edges = [-1, *named, len(others)]
        parts = [
            i
            for before, i, after in zip(edges, named, edges[2:])
            if max(np.mean(fits(i, slice(before + 1, i))), np.mean(fits(i, slice(i, after)))) >= 0.5
        ]
        found = parts if 2 * len(parts) >= len(named) else []
        found += [i for i in {*named[:10], *named[-10:]} if any(fits(i, whole))]
        totals = dict.fromkeys(found, "totals of other rows")
    for i, statistic in measures.items():
        if any(fits(i, whole, statistic)):
            totals[i] = "totals of other rows"
    doubtful = [i for i in [*named, *measures] if i not in totals]

    others[doubtful] = True
    odds: dict[int, dict[int, float]] = {}
    for j, readings in enumerate(numeric):
        for values in readings:
            for i, chance in _halves(np.where(others, values, np.nan)):
                odds.setdefault(i, {})[j] = chance
    for i, against in odds.items():
        nameless = labels and not any(texts[i] for texts in labels) and all(labels[0][:i])
        if 2 * len(against) >= len(numeric) and (nameless or np.prod([*against.values()]) >= SURE):
            totals[i] = "totals of other rows"
        elif max(against.values()) >= SURE or (
            2 * len(against) >= len(numeric) and min(against.values()) > 1
        ):
            doubtful.append(i)
    return totals, sorted(set(doubtful) - set(totals))


def _unit(values: np.ndarray) -> float:
    """The last decimal place that the values use."""
    sample = values[:: len(values) // 1000 + 1]
    for power in range(6, -9, -1):
        steps = sample / 10.0**power
        if np.allclose(steps, steps.round(), 1e-13, 0):
            return 10.0**power
    return 1e-9 * abs(sample).max()


def _is_near(value: float, others: np.ndarray, statistic: object) -> bool:
    """Whether the value is that statistic of the others, give or take rounding."""
    others = others[np.isfinite(others)]
    if not np.isfinite(value) or not others.any():
        return False
    rounding = min(_unit(np.array([value])), 1) / 2
    if statistic is np.sum:
        rounding = min(_unit(others), 1) * len(others) ** 0.5 / 2
    return bool(np.isclose(value, statistic(others), 0.002, min(rounding, 0.05 * abs(value))))  # type: ignore[operator]


def _halves(values: np.ndarray) -> Iterator[tuple[int, float]]:
    """The row that is the sum of three or more others, and the odds against that being chance."""
    present = values[np.isfinite(values)]
    if np.count_nonzero(present) > 3:
        i = int(np.nanargmax(abs(values)))
        error, unit = abs(present.sum() - 2 * values[i]), _unit(present)
        if error <= min(unit * len(present) ** 0.5 / 2, 0.01 * abs(values[i])):
            yield i, abs(values[i]) / (unit + 2 * error)
