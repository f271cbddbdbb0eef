"""A grid of cells, whatever it came from, and the limits on its size."""

import unicodedata
from dataclasses import dataclass, field
from typing import Any

import numpy as np

MAX_BYTES = 100_000_000
MAX_CELLS = 10_000_000
SPARE_ROWS = 1000  # for titles and notes, which cannot be told from data before all is read
KINDS = "These can be read: CSV, TSV and other plain text; .xlsx, .xlsm, .xlsb, .xls and .ods."
NO_DATA = "The file has no rows of data. Check it, or give sheet or header_row."
UNSEEN = {"\xa0": " ", "\u202f": " ", "\u2009": " "} | dict.fromkeys("\0\x1a\u200b\ufeff", "")


class TooLarge(ValueError):
    """The file is past a limit on its bytes, cells or rows."""


def require_size(n_bytes: int = 0, n_cells: int = 0) -> None:
    """Refuse a file past the limits, before its cells fill the memory."""
    if n_bytes > MAX_BYTES or n_cells > MAX_CELLS:
        raise TooLarge(
            f"The file is past the limit of {MAX_BYTES // 10**6} MB and {MAX_CELLS:,} cells. "
            "Keep fewer rows or columns, or load it with pandas and pass the array to lib."
        )


def require_rows(n_rows: int, max_rows: int | None) -> None:
    if max_rows is not None and n_rows > max_rows:
        raise TooLarge(f"The table has more than {max_rows:,} rows.")


@dataclass
class Sheet:
    """Cells as tidy text, with what is needed to write them again as they were."""

    cells: np.ndarray  # of str, padded with ""
    lengths: np.ndarray  # how many cells each row has in the file; 0 if all are empty
    origin: str
    doubts: list[str] = field(default_factory=list)
    # Of a workbook or a DataFrame:
    values: list[list[Any]] = field(default_factory=list)
    stored: np.ndarray | None = None  # the cells that are held as numbers, and NaN elsewhere
    name: str | None = None
    names: list[str] = field(default_factory=list)
    content: bytes = b""
    part: str | None = None  # where the sheet lies inside an .xlsx file
    n_labels: int = 0  # how many of the first columns come from an index
    index: Any = None
    # Of a text file:
    records: list[str] = field(default_factory=list)  # each row as it stands, with its ending
    separator: str = ","
    encoding: str = "utf-8-sig"
    declaration: str = ""  # a first line such as sep=; which a spreadsheet hides


def sheet_of_values(values: list[list[Any]], origin: str) -> Sheet:
    """From equally long rows of text, numbers, dates and the like, with "" for an empty cell."""
    shape = len(values), len(values[0]) if values else 0
    flat = [value for row in values for value in row]
    cells = np.array([as_text(value) for value in flat], object).reshape(shape)
    stored = np.array([v if type(v) in (int, float) else np.nan for v in flat], float)
    lengths = shape[1] * (cells != "").any(axis=1)
    return Sheet(cells, lengths, origin, values=values, stored=stored.reshape(shape))


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return tidy(value).strip()
    return str(value).removesuffix(".0" if isinstance(value, float) else " 00:00:00")


def tidy(text: str) -> str:
    """Text that looks the same, made the same."""
    for unseen, plain in UNSEEN.items():
        if unseen in text:
            text = text.replace(unseen, plain)
    return unicodedata.normalize("NFC", text)
