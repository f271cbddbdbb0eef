"""Rows of cells, whatever they came from, and the limits on their size."""

from functools import cached_property
from itertools import chain
from string import ascii_letters, digits
from typing import Any

import numpy as np

from lib.data.tables.cells import Cells, as_text, ranges

MAX_BYTES = 100_000_000
MAX_CELLS = 10_000_000
SPARE_ROWS = 1000  # for titles and notes, which cannot be told from data before all is read
KINDS = "These can be read: CSV, TSV and other plain text; .xlsx, .xlsm, .xlsb, .xls and .ods."
# Bytes that begin no space and no part of a rule, in ASCII and in most other scripts.
IS_LETTER = np.zeros(256, bool)
IS_LETTER[[*(ascii_letters + digits).encode(), *range(0xC3, 0xE1), *range(0xE4, 0xEE)]] = True


class TooLarge(ValueError):
    """The file is past a limit on its bytes, cells or rows."""


def require_size(n_bytes: int = 0, n_cells: int = 0) -> None:
    if n_bytes > MAX_BYTES or n_cells > MAX_CELLS:
        raise TooLarge(
            f"The file is past the limit of {MAX_BYTES // 10**6} MB and {MAX_CELLS:,} cells. "
            "Keep fewer rows or columns, or load it with pandas and pass the array to lib."
        )


def require_rows(n_rows: int, max_rows: int | None) -> None:
    if max_rows is not None and n_rows > max_rows:
        raise TooLarge(f"The table has more than {max_rows:,} rows.")


class Sheet:
    """`every` holds all the cells, row after row.

    Rows count from 1, and row r has `widths[r]` cells, of which the first is at `firsts[r]`.
    """

    def __init__(self, every: Cells, firsts: np.ndarray, origin: str, separator: str = "") -> None:
        self.every, self.origin = every, origin
        self.firsts = np.append(0, firsts).astype(np.int32)
        self.widths = np.diff(self.firsts)
        self.separator = separator  # only a text file has one
        self.n_labels = 0  # how many of the first columns only name the rows
        self.doubts: list[str] = []
        self.given: dict[int, tuple] = {}  # typed rows, or a header that has been aligned
        self.is_filled = np.diff(every.starts[self.firsts]) > self.widths  # more than their ENDs
        odd = self._without_letters()
        widths = self.widths[odd]
        has_text = np.fromiter(map(bool, every.take(ranges(self.firsts[odd], widths))), bool)
        self.is_filled[odd] = np.logical_or.reduceat(has_text, widths.cumsum() - widths)
        # Only these can be rules or comments.
        self.odd = sorted({*odd[self.is_filled[odd]].tolist(), *self._with_hash().tolist()})

    def __contains__(self, row: int) -> bool:
        return row in range(len(self.is_filled)) and bool(self.is_filled[int(row)])

    @cached_property
    def rows(self) -> dict[int, tuple]:
        """Every `row` that is not empty, by its number."""
        cells, firsts = tuple(self.every.untidied(0, len(self.every))), self.firsts.tolist()
        filled = np.flatnonzero(self.is_filled).tolist()
        return {row: cells[firsts[row] : firsts[row + 1]] for row in filled} | self.given

    def row(self, row: int) -> tuple:
        """Its cells as they were saved."""
        if row in self.given or row not in self:
            return self.given.get(row, ())
        return tuple(self.every.untidied(self.firsts[row], self.firsts[row + 1]))

    def cells(self, row: int) -> list[str]:
        if row in self.given or row not in self:
            return list(map(as_text, self.row(row)))
        return self.every.tidied(self.firsts[row], self.firsts[row + 1])

    def column(self, place: int, rows: np.ndarray) -> Cells:
        """A column's cells in these rows, with empty ones where a row is short."""
        is_short = self.widths[rows] <= place
        if not is_short.any():
            return self.every.take(self.firsts[rows] + place)
        present = self.every.take(self.firsts[rows[~is_short]] + place)
        order = np.where(is_short, len(present), (~is_short).cumsum() - 1)
        return Cells.join([present, Cells.of([""])]).take(order)

    def stored_numbers(self, place: int, rows: list[int]) -> np.ndarray:
        """A column's cells that are stored as numbers, with NaN for the others."""
        return np.broadcast_to(np.nan, len(rows))

    def _without_letters(self) -> np.ndarray:
        """The rows that show no letter or digit at any of 16 places. Few need a closer look."""
        rows, starts = np.flatnonzero(self.is_filled), self.every.starts[self.firsts]
        sizes = np.diff(starts)
        for share in np.arange(16) / 16:
            probes = self.every.codes[starts[rows] + (share * sizes[rows]).astype(int)]
            rows = rows[~IS_LETTER[probes]]
        return rows

    def _with_hash(self) -> np.ndarray:
        """The rows whose first cell has a #."""
        rows = np.flatnonzero(self.is_filled & (b"#" in self.every.joined))
        first = self.column(0, rows)
        return rows[first.starts.searchsorted(np.flatnonzero(first.codes == ord("#")), "right") - 1]


class Values(Sheet):
    """Equally long rows whose cells have types, as those of a workbook or a DataFrame have."""

    def __init__(self, rows: dict[int, tuple], origin: str) -> None:
        widths = [len(rows.get(row, ())) for row in range(max(rows, default=0) + 1)]
        every = Cells.of(map(as_text, chain.from_iterable(rows.values())))
        super().__init__(every, np.cumsum(widths), origin)
        self.given = self.rows = rows
        self.is_filled = self.widths > 0  # a DataFrame keeps its rows of gaps

    def stored_numbers(self, place: int, rows: list[int]) -> np.ndarray:
        cells = (self.given[row][place] for row in rows)
        return np.fromiter((c if type(c) in (int, float) else np.nan for c in cells), float)


def read_frame(frame: Any) -> Sheet:
    """A DataFrame's cells, after those of its index unless that merely counts the rows."""
    if frame.empty:
        raise ValueError("The DataFrame has no rows of data.")
    require_size(n_cells=frame.size)
    whole = frame.reset_index(drop=merely_counts(frame.index), allow_duplicates=True)
    cells = whole.astype(object).where(whole.notna(), "").to_numpy(copy=True)
    for j, kind in enumerate(whole.dtypes):
        if kind.type in (np.float16, np.float32):  # or 0.1 would become 0.10000000149011612
            cells[:, j] = [cell and float(str(kind.type(cell))) for cell in cells[:, j]]
    rows = [whole.columns, *cells]
    sheet = Values(dict(enumerate(map(tuple, rows), 1)), "a DataFrame")
    sheet.n_labels = whole.shape[1] - frame.shape[1]
    return sheet


def merely_counts(index: Any) -> bool:
    return not index.name and index.tolist() == list(range(len(index)))
