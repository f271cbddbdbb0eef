"""Which columns hold numbers, however they are written, and what the numbers are."""

import re
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from itertools import compress

import numpy as np

MISSING = {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "?", ":"}
MISSING |= {"-", "--", "–", "—", ".", "..", "...", "…"}
SIGN = r"[%‰°€£¥₹₩₽₺₪]|[A-Z]{0,2}\$|CHF|EUR|GBP|USD|kr|zł|Kč"
SHARES = {"%", "‰"}
NUMBER = {
    mark: re.compile(
        rf"(?=[^+-]*[+-]?[^+-]*(?:[eE][+-]\d+)?$)[+-]?(?:({SIGN}) ?[+-]?)?"
        rf"(?:(?:\d+|[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+|"
        rf"[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}})"
        rf"(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?(?(1)|(?: ?({SIGN}))?)",
        re.ASCII,
    )
    for mark, group in (".,", ",.")
}
DEBT = re.compile(rf"(?=.*(?:{SIGN}))([^(]*)\((.*)\)([^)]*)")  # as accountants write ($25.00)
CODE = re.compile(r"\n(?:0\d\d+|\d{16,}|\+\d{7,})\n")  # a number would lose part of it
PLAIN = b"0123456789.eE+-\n"
SHAPE = bytes.maketrans(b"23456789", b"11111111")


class AmbiguousDecimal(ValueError):
    """Nothing in the file tells whether `cell`, in `row` of `column`, has a decimal mark."""

    def __init__(self, row: int, column: str, cell: str, point: float, comma: float) -> None:
        super().__init__(
            f"Row {row}, column {column!r}: {cell} could be {point:g} or {comma:g}. "
            "Say which mark is the decimal one: decimal='.' or decimal=','."
        )
        self.row, self.column, self.cell = row, column, cell


def sign_of(cell: str, mark: str) -> str | None:
    """A number's currency or per cent sign, "" if it has none, and None if it is no number."""
    cell = cell.replace("−", "-")
    if cell.count(")") == 1 and (debt := DEBT.fullmatch(cell)):
        cell = "-" + "".join(debt.groups())
    match = NUMBER[mark].fullmatch(cell)
    return match and (match[1] or match[2] or "")


def is_number(cell: str) -> bool:
    return sign_of(cell, ".") is not None or sign_of(cell, ",") is not None


def is_word(cell: str) -> bool:
    return cell.lower() not in MISSING and not is_number(cell)


def as_lines(texts: list[str]) -> str:
    """A line for each cell, so that one call can search or change them all."""
    lines = "\n".join(texts)
    if lines.count("\n") >= len(texts):
        lines = "\n".join(text.replace("\n", "\r") for text in texts)
    return lines


class Column:
    """One column of the rows of data.

    Attributes
    ----------
    name : str
    kind : "number" or "text"
    values : ndarray
        Floats with NaN for a gap, or else `texts`.
    texts : ndarray of str
        The cells, with "" for an empty one.
    strays : dict
        The cells that are no numbers in a column of numbers, by their row in the file.
    """

    def __init__(
        self,
        name: str,
        texts: np.ndarray,
        stored: np.ndarray | None,
        kind: str | None,
        marks: str,
        missing: Collection[str],
    ) -> None:
        self.name, self.texts, self.values = name, texts, texts
        self.kind, self._forced = "text", kind == "number"
        self.strays: dict[int, str] = {}
        self.readings: dict[str, np.ndarray] = {}  # under the marks that explain the most cells
        sample = texts[:: len(texts) // 500 + 1]
        words = sum(is_word(text) for text in sample if text.lower() not in missing)
        if kind == "text" or (not kind and words > 0.75 * len(sample)):
            return
        cells = (texts if stored is None else np.where(np.isnan(stored), texts, "")).tolist()
        if missing:
            cells = ["" if cell.lower() in missing else cell for cell in cells]
        lines = as_lines(cells)
        if not kind and _are_codes(lines):
            return
        readings = _plain_readings(cells, lines, marks) or _readings(cells, lines, marks)
        unread = {mark: np.flatnonzero(~np.isfinite(v)).tolist() for mark, v in readings.items()}
        fewest = min(map(len, unread.values()))
        self._strays: dict[str, list[int]] = {}
        for mark, values in readings.items():
            if len(unread[mark]) == fewest:
                self._strays[mark] = [i for i in unread[mark] if cells[i].lower() not in MISSING]
                if stored is not None:
                    values = np.where(np.isnan(stored), values, stored)
                    self._strays[mark] += np.flatnonzero(np.isinf(stored)).tolist()
                codes = [float(code) for code in missing if re.fullmatch(r"-?\d+\.?\d*", code)]
                values[np.isinf(values) | np.isin(values, codes)] = np.nan
                if kind or np.isfinite(values).sum() >= max(len(self._strays[mark]), 1):
                    self.readings[mark] = values

    def has_strays(self) -> bool:
        return any(self._strays[mark] for mark in self.readings)

    def doubtful_row(self) -> int | None:
        """The first row whose value depends on a decimal mark that the column does not settle."""
        if len(self.readings) < 2:
            return None
        point, comma = self.readings["."], self.readings[","]
        return next(iter(np.flatnonzero(abs(point - comma) > 0).tolist()), None)

    def settle(self, mark: str, row_numbers: list[int]) -> None:
        """Take the reading under this decimal mark, or the only one that there is."""
        if self.readings:
            mark = mark if mark in self.readings else next(iter(self.readings))
            self.strays = {row_numbers[i]: self.texts[i] for i in sorted(self._strays[mark])}
            if self._forced or not self.strays:
                self.kind, self.values = "number", self.readings[mark]


def _plain_readings(cells: list[str], lines: str, marks: str) -> dict[str, np.ndarray] | None:
    """The quick way, for numbers as a program writes them, if no point can mark thousands."""
    whole = "." not in lines
    settled = "." in marks and re.search(r"\.(?!\d{3}\b)", lines)
    if (whole or settled) and not lines.encode().translate(None, PLAIN):
        with suppress(ValueError):
            values = np.array([cell or "nan" for cell in cells] if "" in cells else cells, float)
            return dict.fromkeys(marks if whole else ".", values)
    return None


def _readings(cells: list[str], lines: str, marks: str) -> dict[str, np.ndarray]:
    """The values under each mark. Cells that differ only in their digits are judged once."""
    shapes = lines.encode().translate(SHAPE).split(b"\n")
    counts, readings = Counter(shapes), {}
    for mark in marks:
        signs = {s: sign for s in counts if (sign := sign_of(s.decode(), mark)) is not None}
        votes: Counter[str] = Counter()
        for shape, sign in signs.items():
            votes[sign] += counts[shape] * (b"1" in shape)  # zero is zero in any unit
        currencies = [sign for sign, _ in votes.most_common() if sign and sign not in SHARES]
        usual = max(votes, key=votes.__getitem__, default="")
        allowed = {usual} if usual in SHARES else {"", *currencies[:1]}  # 5 among 8% may be 500%
        fitting = {shape for shape, sign in signs.items() if sign in allowed or b"1" not in shape}
        fits = list(map(fitting.__contains__, shapes))
        digits = "\n".join(compress(cells, fits)).replace("EUR", "").replace("−", "-")
        kept = PLAIN.replace(b".", mark.encode()) + b"("
        dropped = bytes(set(range(256)) - set(kept))
        plain = digits.encode().translate(bytes.maketrans(b",(", b".-"), dropped)
        readings[mark] = np.full(len(cells), np.nan)
        readings[mark][fits] = np.array(plain.split(), float)
    return readings


def _are_codes(lines: str) -> bool:
    """Whether these are codes such as 007 or 1E5, with nothing written as a fraction."""
    if ("." in lines or "," in lines) and re.search(r"\d[.,]\d", lines):
        return False
    return bool(CODE.search(f"\n{lines}\n") or "E" in lines and re.search(r"\dE\d", lines))
