"""Rows that only add up the others, wherever they stand."""

import re
from collections import Counter
from collections.abc import Collection
from math import isclose

import numpy as np

from lib.data.tables.columns import Column

MEAN = re.compile(r"(?i)(mean|average):?$")
NAME = re.compile(
    r"(?i)tota+l[es]?\b|gesamt|^(all|sum|summe|overall)\b"
    r"|^(mean|average|median|minimum|maximum|std|st\w*\.? ?dev\w*\.?):?$"
)
ROUNDING = 0.002


def find_totals(columns: Collection[Column], rows: list[int]) -> tuple[set[int], set[int]]:
    """The totals among the rows, and the rows that only may be totals.

    A total is the sum of the other rows (under the name Mean, their mean) in half the columns of
    numbers, and in two unless its name is blank. One will do if it alone has a name such as Total.
    """
    numbers = [column.numbers for column in columns if column.is_numeric]
    labels = [column for column in columns if column.kind == "text" or column.strays]
    names = {i: label.texts[i] for label in labels if numbers for i in _find_names(label)}
    is_unnamed = np.ones(len(rows), bool)
    is_unnamed[list(names)] = False
    fits = Counter[int]()  # for each row, the number of columns in which it adds up
    for values in numbers:
        places = np.flatnonzero(~np.isnan(values) & is_unnamed)
        if (plain := values[places]).any():
            total, mean, largest = plain.sum(), plain.mean(), places[abs(plain).argmax()]
            expected = {i: mean if MEAN.match(name) else total for i, name in names.items()}
            if np.count_nonzero(plain) > 3:  # 3 = 1 + 2 is no evidence
                expected[largest] = total - values[largest]
            fits.update(i for i in expected if isclose(values[i], expected[i], rel_tol=ROUNDING))
    uses, totals = Counter(names.values()), set()
    for i, n_fits in fits.items():
        is_blank = bool(labels) and not any(label.texts[i] for label in labels)
        is_broad = 2 * n_fits >= len(numbers) and (n_fits > 1 or is_blank)
        if is_broad or uses[names.get(i, "")] == 1:
            totals.add(rows[i])
    return totals, {rows[i] for i in [*fits, *names]} - totals


def _find_names(column: Column) -> list[int]:
    """Searching inside each cell is slow, and only two of the words may stand there."""
    whole, texts = column.cells.joined.lower(), column.texts.tolist()
    find = NAME.search if b"tota" in whole or b"gesamt" in whole else NAME.match
    names = set(filter(find, dict.fromkeys(texts)))
    return [i for i, text in enumerate(texts) if text in names] if names else []
