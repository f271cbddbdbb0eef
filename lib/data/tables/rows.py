"""Which row names the columns, and which rows are by their look no data."""

import re
from collections import Counter
from collections.abc import Collection
from functools import lru_cache, partial
from itertools import islice

import numpy as np

from lib.data.tables.columns import is_number
from lib.data.tables.sheets import Sheet

RULE = re.compile(r"(?=.*[-=_─])[-=_─+:| ]{2,}")
SOURCE = re.compile(r"(?i)(source|note|quelle)s?:|©")
NOTE = re.compile(r".*:( |$)|\W|(\S+ ){4}")  # a label, a footnote's mark, or a sentence
YEAR = re.compile(r"(18|19|20)\d\d")


class Rows:
    """The `header` (0 if there is none), and the reason why each row is `left_out`."""

    def __init__(self, sheet: Sheet, header: int | None, missing: Collection[str]) -> None:
        self.sheet, self.missing, self.doubts = sheet, missing, list[str]()
        self._filled = lru_cache(128)(partial(_filled, sheet, missing))
        self.left_out = {row: why for row in sheet.odd if (why := self._ornament(row))}
        every = np.flatnonzero(sheet.is_filled)
        top = list(islice((row for row in map(int, every) if row not in self.left_out), 100))
        # The first rows that have a number show which columns are in use, and which are numeric.
        sample = [row for row in top if any(map(is_number, sheet.cells(row)))] or top
        cells = [item for row in sample for item in self._filled(row).items()]
        filled, numbers = Counter(j for j, _ in cells), Counter(j for j, c in cells if is_number(c))
        self.used = {j for j in filled if 2 * filled[j] >= len(sample)}
        self.numeric = {j for j in numbers if 2 * numbers[j] > filled[j]}
        self.header = self._find_header(top) if header is None else header
        self.left_out = (
            dict.fromkeys(every[every < self.header].tolist(), "a title") | self.left_out
        )
        self.left_out.pop(self.header, None)
        if self.header:
            self._align_header()
        if self.numeric and len(body := self.body()) > 1:
            self._find_units(int(body[0]))
            self._find_notes(body[1:])

    def body(self) -> np.ndarray:
        is_data = self.sheet.is_filled.copy()
        is_data[: self.header + 1] = is_data[list(self.left_out)] = False
        return np.flatnonzero(is_data)

    def _find_header(self, top: list[int]) -> int:
        """The fullest row of names above the data; of equals, one after a gap, or the first."""
        wide = [row for row in top if 2 * len(self._filled(row)) >= len(self.used)]
        data = [row for row in wide if self._has_number(row)]
        worded = [row for row in wide if row not in data and (self._measures(row) or not data)]
        guessed = []
        if data:  # details such as "Rows,344" look like data, but then a gap sets the header apart
            first, middle = data[0], data[len(data) // 2]
            worded = [row for row in worded if row < (middle if self._follows_gap(row) else first)]
            comment = self.sheet.cells(first - 1) if first - 1 in self.left_out else []
            if self._are_names(first) and not any(map(self._are_names, data[1:3])):
                guessed = [first]
            elif not worded and len(comment) - comment.count("#") == len(self.used) > 0:
                guessed = [first - 1]  # where NumPy writes its header
        named = (self.numeric - {0}) | {max(self.used, default=0)}  # others may go without a name

        def rank(row: int) -> tuple[int, bool]:
            return len(named & self._filled(row).keys()), self._follows_gap(row)

        header = max(worded + guessed, key=rank, default=0)
        titles = [row for row in top if row < header]
        if not header:
            self.doubts.append("No row seems to name the columns. If one does, give header_row.")
        elif guessed or any(2 * len(self._filled(row)) > len(self.used) for row in titles):
            self.doubts.append(f"Row {header} is taken to name the columns. Check header_row.")
        return header

    def _align_header(self) -> None:
        """NumPy puts # before the names, and R writes no name above the rows' own names."""
        sheet, names, body = self.sheet, self.sheet.row(self.header), self.body()
        if not names:
            raise ValueError(f"Row {self.header} is empty. Give another header_row.")
        are_longer = (sheet.widths[body] == len(names) + 1).all()
        if names[0] == "#" and sheet.separator == " ":
            sheet.given[self.header] = names[1:]
        elif sheet.separator and are_longer and sheet.column(len(names), body).sizes.all():
            sheet.given[self.header], sheet.n_labels = ("", *names), 1
            self.doubts.append("The header is a cell short, so column 1 is taken to name the rows.")

    def _are_names(self, row: int) -> bool:
        """Numbers may be names beside a word or an empty corner, or as years, or as 0, 1, 2."""
        cells = self._measures(row)
        counts = len(cells) > 1 and cells == [str(j) for j in range(len(cells))]
        is_binary = set(self._measures(row + 1)) <= set(cells)
        has_corner = 0 in self.used and not self.sheet.cells(row)[0]
        has_word, are_years = not all(map(is_number, cells)), all(map(YEAR.fullmatch, cells))
        return has_word or has_corner or are_years or (counts and not is_binary)

    def _find_units(self, row: int) -> None:
        """The first row is units if it has words for numbers, and no name of its own."""
        names = [c.lower() for j, c in enumerate(self.sheet.cells(row)) if j not in self.numeric]
        is_nameless = not names or names[0] in {*self.missing, "unit", "units"}
        if is_nameless and self._measures(row) and not self._has_number(row):
            self.left_out[row] = "units"

    def _find_notes(self, rows: np.ndarray) -> None:
        """Below the last number, notes begin at the first row that is set apart or reads as one."""
        start = np.inf
        for row in map(int, rows[::-1]):
            text = next(iter(self._filled(row).values()), "")
            if self._has_number(row) and not SOURCE.match(text):
                break
            if NOTE.match(text) or self._follows_gap(row):
                start = row
        self.left_out |= dict.fromkeys(rows[rows >= start].tolist(), "a note")

    def _ornament(self, row: int) -> str | None:
        cells = self.sheet.cells(row)
        if (self.sheet.separator or ",").join(cells).startswith(("# ", "##")):
            return "a comment"
        return "a rule" if RULE.fullmatch(" ".join(cells)) else None

    def _measures(self, row: int) -> list[str]:
        return [cell for j, cell in self._filled(row).items() if j in self.numeric]

    def _has_number(self, row: int) -> bool:
        return any(map(is_number, self._measures(row)))

    def _follows_gap(self, row: int) -> bool:
        return bool(self.numeric) and row > 1 and row - 1 not in self.sheet


def _filled(sheet: Sheet, missing: Collection[str], row: int) -> dict[int, str]:
    return {j: cell for j, cell in enumerate(sheet.cells(row)) if cell.lower() not in missing}
