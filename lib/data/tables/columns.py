"""Which columns hold numbers, however they are written, and what the numbers are."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property, lru_cache, partial
from itertools import islice
from statistics import mode

import numpy as np

from lib.data.tables.cells import END, Cells

MISSING = {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "?", ":"}
MISSING |= {"-", "--", "–", "—", ".", "..", "...", "…"}
TRUTHS = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}  # if nothing else is in a column
SIGNS = r"[%°€£¥₹₩₽₺₪]|[A-Z]{0,2}\$|CHF|EUR|GBP|USD|kr|zł|Kč"
SIGN = re.compile(rf"(?<![^-+−(])(?:{SIGNS}) ?| ?(?:{SIGNS})(?=\)?$)")  # at either end
# M is the decimal mark, and G the other. Digits are grouped as 1,234,567 or 12,34,567, or not.
DIGITS = r"""[-+−]? ( (\d+ | [1-9]\d{0,2} ([G '’]\d{3})+ | [1-9]\d? ([G]\d\d)+ [G]\d{3}) ([M]\d*)?
                    | [M]\d+ ) ([eE][-+]?\d+)?"""
NUMBER = {m: re.compile(DIGITS.replace("M", m).replace("G", g), re.X) for m, g in (".,", ",.")}
PLAIN = {m: str.maketrans(m + "−", ".-", g + " '’") for m, g in (".,", ",.")}
BARE = "0123456789+-e"  # with a decimal mark, what NumPy can read
# A cell with a point or a comma, unless it is the usual number that fits both marks, such as 1,234.
TELLING = re.compile(rb"\xff(?!-?[1-9]\d{0,2}[.,]\d{3}\xff)([^.,\xff]*+[.,][^\xff]*)")
WORD = re.compile("[a-z]{3}")  # which no number has, nor its sign
CODE = re.compile(r"0\d\d+|\d{16,}|\+\d{7,}|\d+E\d+")  # such as 007, which 7 would spoil


class AmbiguousDecimal(ValueError):
    """Nothing in the file tells what `cell`, in `row` of `column`, means."""

    def __init__(self, row: int, column: str, cell: str) -> None:
        self.row, self.column, self.cell = row, column, cell
        point, comma = (read_number(mark, cell)[1] for mark in ".,")
        super().__init__(
            f"Row {row}, column {column!r}: {cell} could be {point:g} or {comma:g}. "
            "Say which mark is the decimal one: decimal='.' or decimal=','."
        )


def split_sign(text: str) -> tuple[str, str]:
    """A cell's currency or per cent sign, and the rest. Money in brackets is owed."""
    if sign := SIGN.search(text):
        return sign[0].strip(), re.sub(r"^\((.*)\)$", r"-\1", text.replace(sign[0], "", 1))
    return "", text


def marks_of(text: str) -> str:
    """The decimal marks under which a cell is a number."""
    digits = split_sign(text)[1]
    return "".join(mark for mark in ".," if NUMBER[mark].fullmatch(digits))


def is_number(text: str) -> bool:
    return bool(NUMBER["."].fullmatch(text) or marks_of(text))


def read_number(mark: str, text: str) -> tuple[str, float]:
    """A cell's sign and value, which is NaN if it is no number."""
    sign, digits = ("", "") if WORD.search(text) else split_sign(text)
    return sign, float(digits.translate(PLAIN[mark])) if NUMBER[mark].fullmatch(digits) else np.nan


def read_numbers(cells: Cells, mark: str) -> np.ndarray:
    """The cells' values, with NaN for what is no number or has a sign other than the usual one."""
    is_bare, values = cells.bare(BARE + "E" + mark), np.empty(len(cells))
    try:
        if is_bare.all():
            return cells.floats()
        values[is_bare] = cells.take(np.flatnonzero(is_bare)).floats()
    except ValueError:  # some are bare but no numbers, such as dates
        is_bare[:] = False
    signs, read = np.full(len(values), "", object), lru_cache(2**12)(partial(read_number, mark))
    found = np.fromiter(map(read, cells.take(np.flatnonzero(~is_bare))), "O,f8")
    signs[~is_bare], values[~is_bare] = found["f0"], found["f1"]
    usual = mode(signs[abs(values) > 0].tolist() or [""])
    is_allowed = (signs == usual) | ((signs == "") & (usual != "%"))  # 5 among 8% may mean 500%
    return np.where(is_allowed | (values == 0), values, np.nan)


class Column:
    """A column holds numbers if half its filled cells do. The others are then its strays."""

    def __init__(
        self,
        name: str,
        place: int,
        cells: Cells,
        stored_numbers: np.ndarray,
        kind: str | None,
        missing: Collection[str],
    ) -> None:
        self.name, self.place, self.kind = name, place, kind or "text"
        self.cells, self.numbers, self._missing = cells, stored_numbers, missing
        self.strays: dict[int, str] = {}  # by their row in the file
        self.doubts: list[str] = []
        if kind == "number" and all(t in TRUTHS or t in missing for t in map(str.lower, cells)):
            self.numbers = np.array([TRUTHS.get(text.lower(), np.nan) for text in cells])
        self.is_numeric = kind == "number" if kind else any(map(is_number, self._sample()))
        self._written = cells
        if self.is_numeric:  # bare digits are tidy as they are, and are no word for a gap
            is_ready = cells.bare(BARE + ".,", unlike=missing) & ~np.isfinite(self.numbers)
            if len(others := np.flatnonzero(~is_ready)):
                self._written = cells.replaced(others, self._to_read(others))
        if self.is_numeric and not kind:
            self.is_numeric = not self._are_codes()
        # Its decimal mark is the one that most of its first telling numbers need, if any tell.
        found = TELLING.finditer(END + self._written.joined) if self._has_marks() else ()
        marks = (marks_of(cell[1].decode(errors="replace")) for cell in found)
        self.mark = mode(list(islice((mark for mark in marks if len(mark) == 1), 25)) or [""])

    @cached_property
    def texts(self) -> np.ndarray:
        return np.fromiter(self.cells, object, len(self.cells))

    @property
    def values(self) -> np.ndarray:
        return self.numbers if self.kind == "number" else self.texts

    def borrow_mark(self, told: set[str], separator: str, rows: list[int]) -> str:
        """A number such as 1,234 fits either decimal mark, so it goes by the other columns'."""
        for i, cell in self._marked():
            if is_number(cell):
                if "." in cell and separator in (",", " "):  # here points are the rule
                    told = told | {"."}
                if "," in cell and separator != ";":  # "1,2" beside "41,250" may well be a list
                    told = told - {","}
                if len(told) != 1:
                    raise AmbiguousDecimal(rows[i], self.name, cell)
                if min(told) in cell and separator not in (",", " "):
                    where = f"Row {rows[i]}, column {self.name!r}: {cell}"
                    self.doubts.append(f"{where} is read as a fraction. If not, give decimal.")
                return min(told)
        return "."

    def read(self, mark: str, rows: list[int], codes: np.ndarray) -> None:
        """Find the `numbers`, with NaN for gaps and strays. They are its values if none strays."""
        numbers = np.where(np.isnan(self.numbers), read_numbers(self._written, mark), self.numbers)
        is_read = np.isfinite(numbers)
        strays = np.flatnonzero(~is_read & (self._written.sizes > 0))
        numbers[~is_read | np.isin(numbers, codes)] = np.nan
        are_most = bool(np.count_nonzero(is_read) >= max(len(strays), 1))
        self.is_numeric = self.kind == "number" or are_most
        if self.is_numeric:
            self.strays = {rows[i]: text for i, text in zip(strays, self._written.take(strays))}
            self.kind = self.kind if self.strays else "number"
        self.numbers = numbers
        del self._written  # a second copy of the column

    def typed(self) -> np.ndarray:
        """The values for a DataFrame: whole numbers as integers, and empty text as missing."""
        if self.kind == "text":
            return np.where(self.texts.astype(bool), self.texts, np.array(None))
        is_whole = (self.values == self.values.round()).all() and abs(self.values).max() < 2**53
        return self.values.astype(np.int64) if is_whole else self.values

    def _sample(self) -> list[str]:
        """Filled cells from all along the column. The more gaps it has, the closer the look."""
        step = len(self.cells) // 30 + 1
        while True:
            texts = self._to_read(np.arange(0, len(self.cells), step))
            if len(filled := list(filter(None, texts))) >= min(25, len(texts)) or step == 1:
                return filled
            step = step // 7 + 1

    def _to_read(self, places: np.ndarray) -> list[str]:
        """Gaps are empty, and a plain 1 stands in for what a workbook stores as a number."""
        texts = list(self.cells.take(places))
        for i in np.flatnonzero(np.isfinite(self.numbers[places])).tolist():
            texts[i] = "1"
        return ["" if text.lower() in self._missing else text for text in texts]

    def _has_marks(self) -> bool:
        return self.is_numeric and any(mark in self._written.joined for mark in b".,")

    def _marked(self) -> Iterator[tuple[int, str]]:
        """The cells that have a point or a comma, with their places."""
        if self._has_marks():
            yield from ((i, t) for i, t in enumerate(self._written) if "." in t or "," in t)

    def _are_codes(self) -> bool:
        """Whether there are codes and no fractions."""
        if any(re.search(r"[.,]\d", text) for _, text in self._marked()):
            return False
        cells, sizes = self._written, self._written.sizes
        has_zero = (cells.codes[cells.starts[:-1]] == ord("0")) & (sizes > 2)
        suspects = np.flatnonzero(has_zero | (sizes > 15) | ~cells.bare("-0123456789"))
        return any(map(CODE.fullmatch, cells.take(suspects)))
