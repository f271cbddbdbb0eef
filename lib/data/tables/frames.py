"""Between a table and pandas, which is imported only by those who ask for a DataFrame."""

from collections.abc import Collection
from datetime import date, time, timedelta
from math import isinf
from typing import Any

import numpy as np

from lib.data.tables.columns import Column
from lib.data.tables.sheets import Sheet, require_size, sheet_of_values


def read_frame(frame: Any) -> Sheet:
    """A DataFrame's cells, after those of its index unless that merely counts the rows."""
    require_size(n_cells=frame.size)
    index, names = frame.index, [*frame.columns]
    rows, levels = _rows(frame), []
    if any(index.names) or index.tolist() != list(range(len(index))):
        levels = [name or "index" for name in index.names]
        rows = [key + row for key, row in zip(_rows(index.to_frame()), rows)]
    values = [[_plain(value) for value in row] for row in [levels + names, *rows]]
    sheet = sheet_of_values(values, "a DataFrame")
    sheet.lengths[:] = len(values[0])  # a row of gaps is still one of its rows
    sheet.n_labels, sheet.index = len(levels), index if levels and index.is_unique else None
    return sheet


def as_frame(columns: Collection[Column], index: Any) -> Any:
    import pandas as pd

    def typed(values: np.ndarray) -> Any:
        if values.dtype == object:
            return [text or None for text in values]
        whole = (values == values.round()).all() and abs(values).max() < 2**53
        return values.astype(np.int64) if whole else values

    return pd.DataFrame({column.name: typed(column.values) for column in columns}, index)


def rows_of_series(labels: Any, rows: Any, frame: Any) -> Any:
    """A Series goes by its index, unless that is only the 0, 1, 2 of one that was given none."""
    if labels.index.tolist() != list(range(len(labels))):
        return labels.index
    if rows is not None:
        return labels.index if set(rows) == set(labels.index) else rows
    # It may still be the index of `numbers`, if each of the rows that it lacks has a gap.
    lacking = frame.drop(labels.index, errors="ignore").select_dtypes("number")
    return labels.index if lacking.isna().any(axis=1).all() else None


def _rows(frame: Any) -> list[list[Any]]:
    return frame.astype(object).where(frame.notna(), "").to_numpy().tolist()


def _plain(value: Any) -> Any:
    """A value of a kind that a spreadsheet has, or else its text."""
    value = value.item() if isinstance(value, np.number | np.bool_) else value
    if isinstance(value, float):
        return str(value) if isinf(value) else value
    known = isinstance(value, str | int | date | time | timedelta)
    return value if known and not getattr(value, "tzinfo", None) else str(value)
