"""Where the table lies in a sheet: under its titles, and above its notes."""

import re
from collections.abc import Collection
from itertools import islice

import numpy as np

from lib.data.tables.columns import MISSING, as_lines, is_number, is_word
from lib.data.tables.sheets import Sheet
from lib.data.tables.text import COMMENT

RULE = re.compile(r"[-=_+:|─ ]*[-=_─]{3}[-=_+:|─ ]*")
YEAR = re.compile(r"(18|19|20)\d\d")
NOTE = re.compile(r"[^\W\d][\w ]*:( |$)|[*†©]|[(\[]\w[)\]]")


def matching(cells: np.ndarray, pattern: str) -> list[int]:
    """The places of the cells that begin with this pattern, in any case."""
    lines, places, place, end = "\n" + as_lines(cells.tolist()).lower(), [], -1, 0
    for match in re.finditer(rf"\n(?={pattern})", lines, re.MULTILINE):
        place, end = place + lines.count("\n", end, match.end()), match.end()
        places.append(place)
    return places


class Layout:
    """The header, and the rows that are plainly no data. Rows are counted from 1."""

    def __init__(self, sheet: Sheet, header: int | None, missing: Collection[str]) -> None:
        self.sheet, self.missing = sheet, missing
        self.doubts: list[str] = []
        self.filled = (np.flatnonzero(sheet.lengths) + 1).tolist()
        if not self.filled:
            raise ValueError("The file has no rows of data. Check it, or give sheet or header_row.")
        marked = [i + 1 for i in matching(sheet.cells[:, 0], r"#|[-=_+:─]{2}")]
        self.left_out = {row: why for row in marked if (why := self._decoration(row))}
        if len(self.left_out) == len(self.filled) or header in self.left_out:
            self.left_out = {r: why for r, why in self.left_out.items() if r != header}
        self.top = list(islice((row for row in self.filled if row not in self.left_out), 100))
        self.usual_step = min(np.diff(self.top), default=1)
        self._find_columns()
        self.header = self._find_header() if header is None else header
        if self.header and self.header not in self.filled:
            raise ValueError(f"Row {self.header} is empty. Give another header_row.")
        self.left_out.pop(self.header, None)
        for row in self.filled[: np.searchsorted(self.filled, self.header)]:
            self.left_out.setdefault(row, "a title")
        if self.header:
            names = sheet.cells[self.header - 1]
            alike = np.flatnonzero(sheet.cells[:, 0] == names[0])
            for i in alike[(sheet.cells[alike] == names).all(axis=1)].tolist():
                if i >= self.header and self.numeric and any(map(is_word, names[self.numeric])):
                    self.left_out[i + 1] = "the header again"
        body = [row for row in self.filled if row > self.header and row not in self.left_out]
        self._find_units(body)
        self._find_notes(body)

    def _cells(self, row: int, columns: list[int] | None = None) -> list[str]:
        """A row's cells, without those that stand for a missing value."""
        cells = self.sheet.cells[row - 1, slice(None) if columns is None else columns]
        return [c for c in cells if c.lower() not in MISSING and c.lower() not in self.missing]

    def _decoration(self, row: int) -> str | None:
        cells = self.sheet.cells[row - 1]
        if COMMENT.match(cells[0]) or (
            cells[0][:1] == "#" and self.sheet.lengths[row - 1] == 1 < len(cells)
        ):
            return "a comment"
        return "a rule" if RULE.fullmatch("".join(cells)) else None

    def _follows_gap(self, row: int) -> bool:
        step = self.usual_step
        return bool(row > step) and not self.sheet.lengths[row - 1 - step : row - 1].any()

    def _find_columns(self) -> None:
        """Which of the top rows look like data, and which columns those fill, and with numbers."""
        cells = self.sheet.cells[np.array(self.top, int) - 1]
        numbers = np.vectorize(is_number, [bool])(cells)
        words = np.vectorize(lambda c: c.lower() not in MISSING, [bool])(cells) & ~numbers
        fill = (cells != "").sum(axis=1)
        counted = numbers.any(axis=1) if numbers.any() else fill > 0
        full = counted & (2 * fill > np.quantile(fill[counted], 0.75) if counted.any() else False)
        n_numbers, n_words = numbers[full].sum(axis=0), words[full].sum(axis=0)
        self.numeric = np.flatnonzero(n_numbers >= np.maximum(n_words, 1)).tolist()
        self.used = np.flatnonzero(2 * (cells[full] != "").sum(axis=0) >= full.sum()).tolist()
        worded = words[:, self.numeric].sum(axis=1) > numbers[:, self.numeric].sum(axis=1)
        self.data = [
            row for row, is_data in zip(self.top, full & ~worded) if is_data and self.numeric
        ]
        self.worded = [row for row, is_so in zip(self.top, worded) if is_so or not self.numeric]

    def _find_header(self) -> int:
        """The fullest row of names that has more data below it than above; 0 if there is none."""

        def fill(row: int) -> int:
            named = self.sheet.cells[row - 1] != ""
            # A column of text, such as the rows' own names, may go without.
            whole = self.numeric and named[self.numeric].all() and named[self.used[-1:]].all()
            return (
                len(self.used)
                if whole
                else named[self.used].sum() + (not named[0] and named[1:].all())
            )

        def is_above_data(row: int) -> bool:
            above = sum(other < row for other in self.data)
            if above > 1 and not self._follows_gap(row):
                return False
            return not above or 2 * above <= len(self.data)

        first = self.data[0] if self.data else 0
        rows = [
            row for row in self.worded if is_above_data(row) and 2 * fill(row) >= len(self.used)
        ]
        if first and self._has_numbers_for_names(first):
            rows = sorted([*rows, first])
        if rows and not first:
            header = rows[0]
        elif rows:
            header = max(rows, key=lambda r: (fill(r), r * self._follows_gap(r)))
        elif (
            first - 1 in self.left_out
            and self.sheet.lengths[first - 2] == self.sheet.lengths[first - 1]
        ):
            header = (
                first - 1 if self.left_out[first - 1] == "a comment" else 0
            )  # as NumPy writes it
        else:
            header = 0
        if not header:
            self.doubts.append("No row seems to name the columns. If one does, give header_row.")
        elif header not in self.worded or any(
            2 * len(self._cells(r)) > len(self._cells(header)) for r in self.top if r == header - 1
        ):
            self.doubts.append(
                f"Row {header} is taken to name the columns. If not, give header_row."
            )
        return header

    def _has_numbers_for_names(self, row: int) -> bool:
        """Years, the 0, 1, 2 of pandas, or a word among numbers, where no later row has the like."""

        def style(row: int) -> str | None:
            cells = self._cells(row, self.numeric)
            if any(map(is_word, cells)):
                return "word"
            if len(cells) > 1 and cells == [str(j) for j in range(len(cells))]:
                return "count"
            return "years" if cells and all(YEAR.fullmatch(c) for c in cells) else None

        later = [other for other in self.data if other > row]
        cells = self.sheet.cells[:, self.numeric]
        recurs = (cells[np.array(later, int) - 1] == cells[row - 1]).any(axis=0).all()
        own = style(row)
        return bool(own and later) and not recurs and own not in map(style, later)

    def _find_units(self, body: list[int]) -> None:
        """Rows without a number, between the header and the data."""
        for row in body[: min(len(body) - 1, 100)]:
            words = self._cells(row, self.numeric)
            name = next(
                (c for j, c in enumerate(self.sheet.cells[row - 1]) if j not in self.numeric), ""
            )
            if why := self._decoration(row):
                self.left_out[row] = why
            elif any(map(is_number, words)) or not self.data:
                break
            elif not self.header and len(self._cells(row)) == 1 < len(self.used):
                self.left_out[row] = "a title"
            elif (
                self.header
                and words
                and (name.lower() in {"", "unit", "units"} or len(set(words)) > 1)
            ):
                self.left_out[row] = "units"
            else:
                break

    def _find_notes(self, body: list[int]) -> None:
        """The last rows, if they have no values and the first of them is set apart in some way."""
        if not self.data:
            return
        firsts = [self._cells(row)[0] for row in self.data[: len(self.data) // 2 + 1]]
        longest = max(len(first.split()) for first in firsts)
        plain = not any(map(NOTE.match, firsts))
        measured = [j for j in self.numeric if j] or self.numeric  # a note may have a number
        start = len(body)
        for i in range(len(body) - 1, 0, -1):
            row, cells = body[i], self._cells(body[i])
            marked = plain and cells and NOTE.match(cells[0])
            if not marked and any(map(is_number, self._cells(row, measured))):
                break
            short = self.sheet.lengths[row - 1] < self.sheet.lengths[self.data[0] - 1]
            prose = len(cells) == 1 and len(cells[0].split()) > longest + 1
            if any(map(is_word, cells)) and (marked or short or prose or self._follows_gap(row)):
                start = i
        for row in body[start:]:
            self.left_out.setdefault(row, "a note")
