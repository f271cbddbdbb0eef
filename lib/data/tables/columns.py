"""Which columns hold numbers, however they are written, and what the numbers are."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import islice
from statistics import mode

import numpy as np

from lib.data.tables.sheets import as_text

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
CODE = re.compile(r"\n(0\d\d+|\d{16,}|\+\d{7,}|\d+E\d+)\n")  # such as 007, which 7 would spoil


class AmbiguousDecimal(ValueError):
    """Nothing in the file tells what `cell`, in `row` of `column`, means."""

    def __init__(self, row: int, column: str, cell: str) -> None:
        self.row, self.column, self.cell = row, column, cell
        point, comma = (read_numbers([cell], mark)[0] for mark in ".,")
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
    return "".join(mark for mark in ".," if NUMBER[mark].fullmatch(split_sign(text)[1]))


def is_number(text: str) -> bool:
    return bool(marks_of(text))


def read_numbers(texts: list[str], mark: str) -> np.ndarray:
    """The cells' values, with NaN for what is no number or has a sign other than the usual one."""
    if re.fullmatch(rf"[-+0-9eE{mark}]*", "".join(texts)):  # bare digits, which NumPy can read
        with suppress(ValueError):
            return np.array([text.replace(",", ".") or "nan" for text in texts], float)
    signs, digits = zip(*map(split_sign, texts))
    plain = [d.translate(PLAIN[mark]) if NUMBER[mark].fullmatch(d) else "nan" for d in digits]
    values = np.array(plain, float)
    usual = mode([sign for sign, value in zip(signs, values) if abs(value) > 0] or [""])
    allowed = [usual] if usual == "%" else [usual, ""]  # 5 among 8% may mean 500%
    return np.where(np.isin(signs, allowed) | (values == 0), values, np.nan)


class Column:
    """A column holds numbers if half its filled cells do. The others are then its strays."""

    def __init__(
        self, name: str, place: int, cells: Sequence, kind: str | None, missing: Collection[str]
    ) -> None:
        self.name, self.place, self.kind = name, place, kind or "text"
        self.texts = self.values = np.array([as_text(cell) for cell in cells], object)
        self.strays: dict[int, str] = {}  # by their row in the file
        self.doubts: list[str] = []
        # What a workbook stores as a number needs no reading, so a plain 1 stands in for it.
        self.numbers = np.array([c if type(c) in (int, float) else np.nan for c in cells], float)
        if kind == "number" and {*map(str.lower, self.texts)} <= {*TRUTHS, *missing}:
            self.numbers = np.array([TRUTHS.get(text.lower(), np.nan) for text in self.texts])
        written = np.where(np.isfinite(self.numbers), "1", self.texts)
        self.written = ["" if text.lower() in missing else text for text in written]
        self.is_numeric = kind == "number" if kind else _may_be_numbers(self.written)
        # Its decimal mark is the one that most of its first telling numbers need, if any tell.
        marks = (marks_of(t) for t in self.written if self.is_numeric and ("." in t or "," in t))
        self.mark = mode(list(islice((mark for mark in marks if len(mark) == 1), 25)) or [""])

    def borrow_mark(self, told: set[str], separator: str, rows: list[int]) -> str:
        """A number such as 1,234 fits either decimal mark, so it goes by the other columns'."""
        for row, cell in zip(rows, self.written):
            if ("." in cell or "," in cell) and is_number(cell):
                if "." in cell and separator in (",", " "):  # here points are the rule
                    told = told | {"."}
                if "," in cell and separator != ";":  # "1,2" beside "41,250" may well be a list
                    told = told - {","}
                if len(told) != 1:
                    raise AmbiguousDecimal(row, self.name, cell)
                if min(told) in cell and separator not in (",", " "):
                    where = f"Row {row}, column {self.name!r}: {cell}"
                    self.doubts.append(f"{where} is read as a fraction. If not, give decimal.")
                return min(told)
        return "."

    def read(self, mark: str, rows: list[int], codes: np.ndarray) -> None:
        """Find the `numbers`, with NaN for gaps and strays. They are its values if none strays."""
        numbers = np.where(np.isnan(self.numbers), read_numbers(self.written, mark), self.numbers)
        is_read = np.isfinite(numbers)
        strays = {rows[i]: self.written[i] for i in np.flatnonzero(~is_read) if self.written[i]}
        self.numbers = np.where(is_read & ~np.isin(numbers, codes), numbers, np.nan)
        self.is_numeric = self.kind == "number" or is_read.sum() >= max(len(strays), 1)
        self.strays = strays if self.is_numeric else {}
        if self.kind == "number" or (self.is_numeric and not strays):
            self.kind, self.values = "number", self.numbers

    def typed(self) -> np.ndarray | list:
        """The values for a DataFrame: whole numbers as integers, and empty text as missing."""
        if self.kind == "text":
            return [text or None for text in self.texts]
        is_whole = (self.values == self.values.round()).all() and abs(self.values).max() < 2**53
        return self.values.astype(np.int64) if is_whole else self.values


def _may_be_numbers(texts: list[str]) -> bool:
    """Not if a sample is all words, nor if there are codes and no fractions."""
    lines, sample = "\n".join(["", *texts, ""]), texts[:: len(texts) // 30 + 1]
    are_codes = not re.search(r"[.,]\d", lines) and CODE.search(lines)
    return not are_codes and any(not text or is_number(text) for text in sample)
