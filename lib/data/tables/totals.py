"""Rows that only sum up other rows, wherever they stand.

The sum is the evidence. A name such as "Total" only lowers how much of it is needed.
"""

from collections import defaultdict
from collections.abc import Callable, Collection
from functools import partial

import numpy as np

from lib.data.tables.columns import Column
from lib.data.tables.layout import matching

SUMS = [r"tota+l[es]?\b", "gesamt", r"\n(?:all|sum|summe|overall)\b"]
STATISTICS: dict[str, Callable] = {
    "mean|average": np.mean,
    "median": np.median,
    "min|minimum": np.min,
    "max|maximum": np.max,
    "sd|std|stdev": partial(np.std, ddof=1),
    "count": len,
}
SURE = 10_000  # the odds against chance at which a row is a total whatever its name


def find_totals(columns: Collection[Column]) -> tuple[set[int], set[int]]:
    """The places of the totals, and of the rows that only may be totals."""
    numbers = [[values for values, _ in c.readings.values()] for c in columns if c.readings]
    if not numbers or len(numbers[0][0]) < 3:
        return set(), set()
    labels = [c.texts for c in columns if all(strays for _, strays in c.readings.values())]
    sums = sorted({i for texts in labels for i in matching(texts, SUMS)})
    measures = {}
    for texts in labels[:1]:
        places = matching(texts, [rf"\n(?:{'|'.join(STATISTICS)}):?$"])
        for words, statistic in STATISTICS.items():
            if len(found := matching(texts[places], [rf"\n(?:{words}):?$"])) == 1:  # no category
                measures[places[found[0]]] = statistic
    plain = np.ones(len(numbers[0][0]), bool)
    plain[[*sums, *measures]] = False
    totals = _named_sums(numbers, plain, np.array(sums)) if sums else set()
    for i, statistic in measures.items():
        fits = [any(_is_measure(v[i], v[plain], statistic) for v in each) for each in numbers]
        totals |= {i} if np.mean(fits) >= 0.5 else set()

    odds = defaultdict[int, list[float]](list)
    rest = ~np.isin(np.arange(len(plain)), list(totals))
    for readings in numbers:
        for i, chance in dict(_half(np.where(rest, v, np.nan)) for v in readings).items():
            odds[i] += [chance] if chance > 1 else []
    doubtful = {*sums, *measures}
    for i, chances in odds.items():
        broad = 2 * len(chances) >= len(numbers)
        nameless = labels and not any(t[i] for t in labels) and list(labels[0]).count("") == 1
        best = max(chances, default=0)  # rates and years do not add up, so one column may do
        if best >= 100 * SURE or broad and (nameless or np.log(chances).sum() >= np.log(SURE)):
            totals.add(i)
        elif best >= SURE or broad and rest.all():
            doubtful.add(i)
    return totals, doubtful - totals


def _named_sums(numbers: list[list[np.ndarray]], plain: np.ndarray, named: np.ndarray) -> set[int]:
    """The named rows that add up all the plain ones, or those between them and the next."""
    edges = np.r_[0, named, len(plain)]
    starts = np.array([0 * named, edges[:-2], named])
    ends = np.array([0 * named + len(plain), named, edges[2:]])
    fits = np.zeros((len(numbers), *starts.shape), bool)
    for j, readings in enumerate(numbers):
        for values in readings:
            terms = np.where(plain, np.nan_to_num(values), 0)
            running, total = np.r_[0, terms.cumsum()], values[named]
            error = abs(running[ends] - running[starts] - total)
            rounding = min(_unit(terms), 1) * np.sqrt(ends - starts) / 2
            fits[j] |= error < np.clip(rounding, 0.002 * abs(total), 0.05 * abs(total))
    whole, part = fits[:, 0].any(axis=0), (fits[:, 1:].mean(axis=0) >= 0.5).any(axis=0)
    # Among many rows of such a name, a few will match their neighbours by chance.
    return set(named[whole | (part & ((whole | part).mean() >= 0.5))].tolist())


def _is_measure(value: float, others: np.ndarray, statistic: Callable) -> bool:
    others = others[np.isfinite(others)]
    if len(others) < 2 or np.isnan(value):
        return False
    return abs(value - statistic(others)) <= 0.501 * min(_unit(np.array([value])), 1)


def _half(values: np.ndarray) -> tuple[int, float]:
    """The largest row, and the odds against chance if it is the sum of three or more others."""
    present = values[np.isfinite(values)]
    if np.count_nonzero(present) < 4:
        return 0, 0
    i = int(np.nanargmax(abs(values)))
    error, unit = abs(present.sum() - 2 * values[i]), _unit(present)
    fits = error <= min(unit * len(present) ** 0.5 / 2, 0.01 * abs(values[i]))
    # A round number, such as a share of 50.00, is easier to hit by chance.
    return i, fits * abs(values[i]) / (max(unit, _unit(values[[i]])) + 2 * error)


def _unit(values: np.ndarray) -> float:
    """The last decimal place that the values use, down to a billionth of the largest."""
    sample = values[values != 0][:1000]
    size = abs(sample).max(initial=1e-290)
    units = 10.0 ** (np.floor(np.log10(size)) - np.arange(10))
    steps = sample / units[:, None]
    return max(units[np.isclose(steps, steps.round(), 1e-13, 0).all(axis=1)], default=units[-1])
