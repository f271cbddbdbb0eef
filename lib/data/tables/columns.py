"""Which columns hold numbers, and under which decimal mark."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np

from lib.data.tables.numerals import MISSING, are_codes, as_lines, is_word, read_numbers


class AmbiguousDecimal(ValueError):
    """Nothing in the file tells what `cell`, in `row` of `column`, means."""

    row: int
    column: str
    cell: str


@dataclass
class Column:
    """One column of the rows of data. A stray is a cell that is no number, among numbers."""

    name: str
    place: int  # among the file's columns
    texts: np.ndarray  # of str, with "" for an empty cell
    values: np.ndarray  # floats with NaN for a gap, or else the texts
    kind: str = "text"
    strays: dict[int, str] = field(default_factory=dict)  # by their row in the file
    # The values and the places of the strays, under the decimal marks that leave the fewest.
    readings: dict[str, tuple[np.ndarray, list[int]]] = field(default_factory=dict)

    def read(self, stored: np.ndarray | None, marks: str, missing: Collection[str]) -> None:
        """Find the readings, if at least half the cells are numbers or the kind is forced."""
        forced, sample = self.kind == "number", self.texts[:: len(self.texts) // 200 + 1]
        words = sum(is_word(text) for text in sample if text.lower() not in missing)
        if not forced and words > 0.75 * len(sample):
            return
        # A stored number needs no reading, so a plain one stands in for it.
        texts = self.texts if stored is None else np.where(np.isnan(stored), self.texts, "1")
        cells = ["" if c.lower() in missing else c for c in texts] if missing else texts.tolist()
        lines = as_lines(cells)
        if not forced and are_codes(lines):
            return
        codes = [float(code) for code in missing if re.fullmatch(r"-?\d+\.?\d*", code)]
        readings = read_numbers(lines, marks)
        most = max(np.isfinite(values).sum() for values in readings.values())
        for mark, values in readings.items():
            unread = np.flatnonzero(~np.isfinite(values)).tolist()
            strays = [i for i in unread if cells[i].lower() not in MISSING]
            if len(unread) + most == len(cells) and (forced or most >= max(len(strays), 1)):
                values = values if stored is None else np.where(np.isnan(stored), values, stored)
                gaps = np.isinf(values) | np.isin(values, codes)
                self.readings[mark] = np.where(gaps, np.nan, values), strays


def settle(columns: Collection[Column], rows: list[int], separator: str | None) -> list[str]:
    """Give each column its values, by its own decimal mark or the others'. Returns the doubts."""
    told = {mark for column in columns if len(column.readings) == 1 for mark in column.readings}
    doubts = []
    for column in (column for column in columns if column.readings):
        marks = set(column.readings)
        if len(marks) == 2:
            point, comma = column.readings["."][0], column.readings[","][0]
            for i in np.flatnonzero(abs(point - comma) > 0)[:1]:
                cell, marks = column.texts[i], told
                where = f"Row {rows[i]}, column {column.name!r}: {cell}"
                if separator in (",", " "):
                    # Here points are the rule, and "1,2" beside "41,250" may well be a list.
                    marks = told - {","} or ({"."} if "." in cell and not told else set())
                elif told == {","} and separator != ";" or len(told) == 1 and min(told) in cell:
                    value = column.readings[min(told)][0][i]
                    doubts.append(f"{where} is read as {value:g}. If that is wrong, give decimal.")
                if len(marks) != 1:
                    error = AmbiguousDecimal(
                        f"{where} could be {point[i]:g} or {comma[i]:g}. "
                        "Say which mark is the decimal one: decimal='.' or decimal=','."
                    )
                    error.row, error.column, error.cell = rows[i], column.name, cell
                    raise error
        values, strays = column.readings[max(marks)]
        column.strays = {rows[i]: column.texts[i] for i in strays}
        if column.kind == "number" or not strays:
            column.kind, column.values = "number", values
    return doubts[:1]
