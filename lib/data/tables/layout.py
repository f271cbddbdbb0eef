"""Where the table lies in a sheet: under its titles, and above its notes."""

import re
from collections.abc import Collection
from itertools import islice

import numpy as np

from lib.data.tables.numerals import MISSING, as_lines, is_number, is_word
from lib.data.tables.sheets import NO_DATA, Sheet
from lib.data.tables.text import COMMENT

RULE = re.compile(r"(?=.*[-=_─]{3})[-=_─+:| ]*")
NOTE = re.compile(r"[^\W\d][\w ]*:( |$)|[*†©]|[(\[]\w[)\]]")
YEAR = re.compile(r"(18|19|20)\d\d")


def matching(cells: np.ndarray, patterns: list[str]) -> list[int]:
    """The places of the cells that hold a pattern, in any case. A line break stands before each."""
    lines, places, place, end = "\n" + as_lines(cells.tolist()).lower(), set(), -1, 0
    for start in sorted(m.start() for p in patterns for m in re.finditer(p, lines, re.MULTILINE)):
        place, end = place + lines.count("\n", end, start + 1), start + 1
        places.add(place)
    return sorted(places)


class Layout:
    """The header, and the rows that by their look are no data. Rows are counted from 1."""

    def __init__(self, sheet: Sheet, header: int | None, missing: Collection[str]) -> None:
        self.sheet, self.missing = sheet, {*MISSING, *missing}
        self.filled = (np.flatnonzero(sheet.lengths) + 1).tolist()
        marked = matching(sheet.cells[:, 0], [r"\n(?:#|[-=_─+:]{2})"]) if self.filled else []
        self.left_out = {i + 1: why for i in marked if (why := self._ornament(i + 1))}
        self.top = list(islice((row for row in self.filled if row not in self.left_out), 100))
        if not self.top:
            raise ValueError(NO_DATA)
        self.spacing = int(min(np.diff(self.top), default=1))
        self._survey()
        self.header = self._find_header() if header is None else header
        if self.header and self.header not in self.filled:
            raise ValueError(f"Row {self.header} is empty. Give another header_row.")
        self.doubts = self._header_doubts() if header is None else []
        self.left_out.pop(self.header, None)
        above = self.filled[: self.filled.index(self.header)] if self.header else []
        self.left_out = dict.fromkeys(above, "a title") | self.left_out
        if self.header in self.worded and self.numeric:
            names = sheet.cells[self.header - 1]
            for i in np.flatnonzero(sheet.cells[:, self.numeric[0]] == names[self.numeric[0]]):
                if i >= self.header and (sheet.cells[i] == names).all():
                    self.left_out[int(i) + 1] = "the header again"
        if self.data:
            self._find_units(self.body())
            self._find_notes(self.body())
        self._find_names()

    def body(self) -> list[int]:
        return [row for row in self.filled if row > self.header and row not in self.left_out]

    def _present(self, row: int, columns: list[int] | None = None) -> list[str]:
        cells = self.sheet.cells[row - 1, slice(None) if columns is None else columns]
        return [cell for cell in cells if cell.lower() not in self.missing]

    def _length(self, row: int) -> int:
        return self.sheet.lengths[row - 1]

    def _follows_gap(self, row: int) -> bool:
        return row > self.spacing and not self.sheet.lengths[row - 1 - self.spacing : row - 1].any()

    def _ornament(self, row: int) -> str | None:
        cells = self.sheet.cells[row - 1]
        if COMMENT.match(cells[0]) or (cells[0][:1] == "#" and self._length(row) == 1 < len(cells)):
            return "a comment"
        return "a rule" if RULE.fullmatch("".join(cells)) else None

    def _survey(self) -> None:
        """Among the top rows: the columns in use, those of numbers, and who has words in those."""
        top, cells = np.array(self.top), self.sheet.cells[np.array(self.top) - 1]
        numbers = np.vectorize(is_number, [bool])(cells)
        words = (
            np.vectorize(lambda cell: cell.lower() not in self.missing, [bool])(cells) & ~numbers
        )
        fill = (cells != "").sum(axis=1)
        full = numbers.any(axis=1) | ~numbers.any()
        full &= 2 * fill.clip(1) > np.sort(fill[full])[3 * (full.sum() - 1) // 4]
        self.used = np.flatnonzero(2 * (cells[full] != "").sum(axis=0) >= full.sum()).tolist()
        numeric = numbers[full].sum(axis=0) >= words[full].sum(axis=0).clip(1)
        self.numeric = np.flatnonzero(numeric).tolist()
        worded = (words[:, numeric].sum(axis=1) > numbers[:, numeric].sum(axis=1)) | ~numeric.any()
        self.worded, self.data = top[worded].tolist(), top[full & ~worded].tolist()

    def _find_header(self) -> int:
        """The fullest row of names that stands above most of the data; 0 if there is none."""

        def fill(row: int) -> int:
            named = self.sheet.cells[row - 1] != ""
            # A column of text, or the first of all, may go without a name.
            whole = named[[j for j in self.numeric if j] + self.used[-1:]].all() and self.data
            return len(self.used) if whole else named[self.used].sum()

        def is_above_data(row: int) -> bool:
            above = sum(other < row for other in self.data)  # such as "Rows,344"
            return 2 * above <= len(self.data) and (above < 2 or self._follows_gap(row))

        rows = [r for r in self.worded if is_above_data(r) and 2 * fill(r) + 1 >= len(self.used)]
        if not self.data:
            return next((row for row in rows if 2 * fill(row) > len(self.used)), self.top[0])
        first = self.data[0]
        style = self._style(first)
        if style and (style == "years" or not rows):
            cells = self.sheet.cells[np.array(self.data) - 1][:, self.numeric]
            recurs = (cells[1:] == cells[0]).any(axis=0).all()
            if not recurs and style not in map(self._style, self.data[1:]):
                rows = sorted([*rows, first] if self.data[1:] else rows)
        if not rows and self.left_out.get(first - 1) == "a comment":  # as NumPy writes its header
            return first - 1 if len(self._names_in(first - 1)) == self._length(first) else 0
        return max(rows, key=lambda row: (fill(row), row * self._follows_gap(row)), default=0)

    def _style(self, row: int) -> str | None:
        """What could make a row of numbers the header, if no other row is like it."""
        cells = self._present(row, self.numeric)
        if any(map(is_word, cells)):
            return "worded"
        if 0 in self.used and not self.sheet.cells[row - 1, 0]:
            return "with an empty corner"
        if len(cells) > 1 and cells == [str(j) for j in range(len(cells))]:
            return "counted, as by pandas"
        return "years" if cells and all(map(YEAR.fullmatch, cells)) else None

    def _header_doubts(self) -> list[str]:
        if not self.header:
            return ["No row seems to name the columns. If one does, give header_row."]
        titles = [len(self._present(row)) for row in self.top if row < self.header]
        crowded = 2 * max(titles, default=0) > len(self._present(self.header))
        if crowded or self.header not in self.worded or any(r < self.header for r in self.data):
            return [f"Row {self.header} is taken to name the columns. If not, give header_row."]
        return []

    def _find_units(self, body: list[int]) -> None:
        """Rows without a number, above the first that has one."""
        for row in body[:-1][:100]:
            cells, words = self.sheet.cells[row - 1], self._present(row, self.numeric)
            name = next((cell.lower() for j, cell in enumerate(cells) if j not in self.numeric), "")
            dashes = any(cells) and set(cells) <= {"-", "--", "–", ""}
            if any(map(is_number, words)):
                return
            if dashes or self._ornament(row):
                self.left_out[row] = "a rule"
            elif not self.header and len(self._present(row)) == 1 < len(self.used):
                self.left_out[row] = "a title"
            elif len(set(words)) > 1 or (words and name in {*MISSING, "unit", "units"}):
                self.left_out[row] = "units"
            else:
                return

    def _find_notes(self, body: list[int]) -> None:
        """The last rows, if they have no values and the first of them is set apart in some way."""
        firsts = [c for row in self.data[: len(self.data) // 2 + 1] for c in self._present(row)[:1]]
        longest = max((len(first.split()) for first in firsts), default=0)
        measured = [j for j in self.numeric if j] or self.numeric  # notes may be numbered
        may_be_marked, start = not any(map(NOTE.match, firsts)), len(body)
        for i in range(len(body) - 1, 0, -1):
            row, cells = body[i], self._present(body[i])
            marked = may_be_marked and cells and NOTE.match(cells[0])
            if not marked and any(map(is_number, self._present(row, measured))):
                break
            short = 2 * self._length(row) <= self._length(self.data[0])
            prose = len(cells) == 1 and len(cells[0].split()) > longest + 1
            if any(map(is_word, cells)) and (marked or short or prose or self._follows_gap(row)):
                start = i
        self.left_out |= dict.fromkeys(body[start:], "a note")

    def _names_in(self, row: int) -> list[str]:
        first, *rest = self.sheet.cells[row - 1, : self._length(row)]
        if first == "#" and self.sheet.separator == " ":
            return rest
        return [first.removeprefix("# ") if row not in self.top and rest else first, *rest]

    def _find_names(self) -> None:
        """The header's cells, each above its own column."""
        rows = np.array(self.body(), int) - 1
        lengths = self.sheet.lengths[rows]
        usual = np.bincount(lengths, minlength=1).argmax()
        self.names = self._names_in(self.header) if self.header else [""] * usual
        # R writes no name above the rows' own names.
        self.has_row_names = bool(
            len(rows)
            and (lengths == len(self.names) + 1).all()
            and any(self.sheet.cells[rows, len(self.names)])
            and len(set(self.sheet.cells[rows, 0])) == len(rows)
        )
        if self.has_row_names:
            self.names.insert(0, "")
            self.doubts.append(
                "The header is one cell short, so column 1 is taken to name the rows."
            )
