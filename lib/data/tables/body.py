"""A sheet's data: its rows and its columns, with what is left out and what is in doubt."""

from collections.abc import Collection, Mapping
from itertools import chain, count, repeat
from typing import Any

import numpy as np

from lib.data.tables.cells import Cells
from lib.data.tables.columns import Column, read_numbers
from lib.data.tables.rows import Rows
from lib.data.tables.sheets import require_rows, require_size
from lib.data.tables.totals import find_totals
from lib.data.tables.workbooks import Workbook


class Body:
    """Totals show only once the columns are read, which must then be read again without them."""

    def __init__(
        self,
        rows: Rows,
        keep: set[int],
        skip: set[int],
        decimal: str | None,
        kinds: Mapping[str, str],
        max_rows: int | None,
    ) -> None:
        self.sheet = sheet = rows.sheet
        self.header, self.doubts = rows.header, sheet.doubts + rows.doubts
        self._decimal, self._kinds, self._missing = decimal, kinds, rows.missing
        if wrong := [row for row in keep | skip if row not in sheet or row == rows.header]:
            raise ValueError(f"Row {min(wrong)} is the header or empty, so it cannot be chosen.")
        data, kept = rows.body(), np.array(sorted(keep), int)
        self._read_columns(data if len(data) else kept)  # skipped rows too: a total counts them
        totals, doubtful = find_totals(self.columns.values(), self.row_numbers)
        reasons = rows.left_out | dict.fromkeys(totals, "totals of other rows")
        reasons |= dict.fromkeys(skip, "your choice")
        self.left_out = {row: reasons[row] for row in sorted(reasons.keys() - (keep - skip))}
        if totals or keep or skip:
            is_data = np.zeros_like(sheet.is_filled)
            is_data[data] = is_data[kept] = True
            is_data[np.array(list(self.left_out), int)] = False
            self._read_columns(np.flatnonzero(is_data))
        if unsure := sorted(doubtful - keep - skip):
            advice = "If so, give skip_rows."
            self.doubts.append(f"{rows_are(unsure)} kept as data, but may be totals. {advice}")
        require_rows(len(self.row_numbers), max_rows)
        self._check()

    def _read_columns(self, rows: np.ndarray) -> None:
        if not len(rows):
            raise ValueError("The file has no rows of data. Check it, or give sheet or header_row.")
        sheet, names, taken = self.sheet, self.sheet.cells(self.header), set[str]()
        width = max(len(names), int(sheet.widths[rows].max()))
        require_size(n_cells=(len(rows) + 1) * width)  # with the header
        self._rows, self.row_numbers, self.columns = rows, rows.tolist(), dict[str, Column]()
        for j, name in zip(range(width), chain(names, repeat(""))):
            cells = sheet.column(j, rows)
            if name or any(cells):
                name = unused(" ".join(name.split()) or f"column {j + 1}", taken)
                taken.add(name.lower())
                kind = self._kinds.get(name, "text" if j < sheet.n_labels else None)
                stored = sheet.stored_numbers(j, self.row_numbers)
                self.columns[name] = Column(name, j, cells, stored, kind, self._missing)
        numeric = [column for column in self.columns.values() if column.is_numeric]
        told = {column.mark for column in numeric} - {""}
        codes = read_numbers(Cells.of(self._missing), ".")
        for column in numeric:
            mark = self._decimal or column.mark
            mark = mark or column.borrow_mark(told, sheet.separator, self.row_numbers)
            column.read(mark, self.row_numbers, codes[~np.isnan(codes)])

    def _check(self) -> None:
        sheet, columns = self.sheet, self.columns.values()
        if self._kinds.keys() - self.columns or {*self._kinds.values()} - {"number", "text"}:
            raise ValueError(f"kinds takes 'number' or 'text', for any of {list(self.columns)}.")
        self.doubts += [doubt for column in columns for doubt in column.doubts][:1]
        last = max(columns, key=lambda column: column.place)
        if self.header and last.place >= len(sheet.row(self.header)):
            row = next(row for row, text in zip(self.row_numbers, last.cells) if text)
            raise ValueError(
                f"In this {sheet.origin}, row {row} has more cells than the header. "
                "Quote that row's text, or give separator, header_row or skip_rows."
            )
        if short := self._rows[sheet.widths[self._rows] <= last.place].tolist():
            self.doubts.append(f"{rows_are(short)} short of cells, so the last are taken as empty.")
        if isinstance(sheet, Workbook) and (empty := [c.name for c in columns if not any(c.cells)]):
            self.doubts.append(
                f"Nothing is stored under {some(empty)}. If there are formulas with no stored "
                "value, open the file in a spreadsheet and save it again."
            )


def unused(name: str, taken: Collection[str]) -> str:
    copies = (f"{name}_{copy}" for copy in count(2))
    return next(name for name in chain([name], copies) if name.lower() not in taken)


def some(items: list[Any]) -> str:
    return ", ".join(map(str, items[:3])) + f" and {len(items) - 3} more" * (len(items) > 3)


def rows_are(rows: list[int]) -> str:
    return f"Row {rows[0]} is" if len(rows) == 1 else f"Rows {some(rows)} are"
