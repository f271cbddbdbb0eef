"""A table's file again, with one more column. Its cells come as `added`, by their row."""

import itertools
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from lib.data.tables.body import unused
from lib.data.tables.cells import as_text
from lib.data.tables.columns import is_number
from lib.data.tables.sheets import Sheet, merely_counts
from lib.data.tables.text import TextFile
from lib.data.tables.workbooks import Workbook, load, rows_of
from lib.data.tables.xlsx import extended_workbook, new_workbook

if TYPE_CHECKING:
    from lib.data.tables.table import Table

SEPARATORS = {".csv": ",", ".tsv": "\t", ".txt": "\t"}
# After +, - or @ it takes a call, a further operator or a reference to make text run.
RUNS = re.compile(r"""[^\W\d]\d{0,2}\s*\(|.[|!+*^&=]\s*[\w'"(]|^.\$?[A-Za-z]{1,3}\$?\d+\b""")
BARE = re.compile(r"(?!0\d|\d{16,}$)[-+−\d.,eE '’]+")  # as a number, it loses no sign or digit
GUARDED = "Text that could run as a formula has gained an apostrophe."


def own_suffix(sheet: Sheet, name: str) -> str:
    """The ending of the file's own kind, or of the nearest kind that can be written."""
    suffix = Path(name).suffix.lower()
    if isinstance(sheet, Workbook):
        return ".xlsm" if suffix == ".xlsm" else ".xlsx"
    is_apt = suffix in SEPARATORS and (suffix != ".tsv" or sheet.separator == "\t")
    return suffix if is_apt else ".csv" if sheet.separator in ",;" else ".txt"


def safe_suffix(sheet: Sheet, name: str) -> str:
    """Text that could run stays unchanged only in a workbook."""
    if (suffix := own_suffix(sheet, name)) not in SEPARATORS:
        return suffix
    others = sheet.every.take(np.flatnonzero(~sheet.every.bare("-0123456789.,")))
    return ".xlsx" if any(map(_could_run, others.untidied(0, len(others)))) else suffix


def new_column(table: "Table", labels: Any, rows: Any) -> dict[int, Any]:
    """For the header and each row of data, the cell to add."""
    if hasattr(labels, "iloc"):  # a Series goes by its index, unless it was given none
        expected = table.frame.index if rows is None else rows
        if not merely_counts(labels.index) or set(labels.index) == set(expected):
            rows = labels.index
        labels = labels.to_numpy(object, na_value="")
    if hasattr(rows, "get_indexer"):
        rows = table.frame.index.get_indexer(rows)
    every = np.arange(len(table.row_numbers))
    rows = every if rows is None else np.asarray(rows)
    if not np.isin(rows, every).all() or len(np.unique(rows)) < len(rows):
        raise ValueError("The labelled rows must be rows of the frame, each named once.")
    if np.shape(labels) != rows.shape:
        raise ValueError(f"Expected {len(rows)} labels. Pass the labelled rows' index too.")
    added: dict[int, Any] = dict.fromkeys(table.row_numbers, "")
    for i, label in zip(rows.astype(int), np.asarray(labels).tolist()):
        added[table.row_numbers[i]] = "" if label is None or label != label else label
    if table.header_row:
        added[table.header_row] = unused("cluster", {name.lower() for name in table.columns})
    return added


def with_labels(table: "Table", added: dict[int, Any], suffix: str) -> tuple[bytes, str]:
    """The file's bytes, and a sentence on what else differs in it."""
    sheet, is_own = table.source, suffix == own_suffix(table.source, table.name)
    if isinstance(sheet, Workbook) and is_own and (copy := extended_workbook(sheet, added)):
        return copy, ""
    place = max(column.place for column in table.columns.values()) + 1
    rows = {number: list(row) for number, row in sheet.rows.items()}
    for number, row in rows.items():
        if number in added or (len(row) == place and table.left_out[number] != "a comment"):
            row[place:place] = [""] * (place - len(row)) + [added.get(number, "")]
    if suffix in SEPARATORS:
        return _as_text(sheet, rows, SEPARATORS[suffix], is_own)
    if suffix != ".xlsx":
        raise ValueError(f"Cannot save as {suffix!r}. End the name in .csv, .tsv or .xlsx.")
    if isinstance(sheet, Workbook):
        pages = {page.name: rows_of(page) for page in load(sheet.content)[1]}
        note = "The copy has the values of each visible sheet, but no formulas, formats or charts."
        return new_workbook(pages | {sheet.name: rows}), note
    for column in table.columns.values():
        for number, text, value in zip(table.row_numbers, column.texts, column.values.tolist()):
            if column.kind == "number" and value == value and BARE.fullmatch(text):
                rows[number][column.place] = value
    return new_workbook({"clusters": rows}), ""


def write_new(wanted: Path, content: bytes) -> Path:
    """Write to a file that does not exist yet, numbering its name if need be."""
    path, copies = wanted, itertools.count(2)
    while True:
        try:
            with path.open("xb") as file:
                file.write(content)
            return path
        except FileExistsError:
            path = wanted.with_stem(f"{wanted.stem}-{next(copies)}")


def _as_text(sheet: Sheet, rows: dict, separator: str, is_own: bool) -> tuple[bytes, str]:
    """A text file saved as its own kind keeps each harmless row as it was written."""
    start, encoding, records = "", "utf-8-sig", ["\r\n"] * max(rows)
    if isinstance(sheet, TextFile) and (is_own or separator == sheet.separator):
        start, encoding, records = sheet.declaration, sheet.encoding, sheet.records()
        separator = sheet.separator
    notes = ["A text file has only this sheet's values."] if isinstance(sheet, Workbook) else []
    for number, row in rows.items():
        line, old = records[number - 1].rstrip("\r\n"), sheet.rows[number]
        safe = ["'" + cell if _could_run(cell) else cell for cell in row]
        if line and tuple(safe[: len(old)]) == old:
            fields = [line, *(_field(cell, separator) for cell in safe[len(old) :])]
        else:
            fields = [_field(cell, separator) for cell in safe]
        records[number - 1] = separator.join(fields) + records[number - 1].removeprefix(line)
        if safe != row and GUARDED not in notes:
            notes.append(GUARDED)
    return (start + "".join(records)).encode(encoding), " ".join(notes)


def _field(cell: Any, separator: str) -> str:
    text = cell if isinstance(cell, str) else as_text(cell)
    if separator in text or re.search('["\r\n]', text):
        return '"' + text.replace('"', '""') + '"'
    return text or "NaN" * (separator == " ")  # nothing cannot stand between two spaces


def _could_run(cell: Any) -> bool:
    """Whether a spreadsheet would take this cell of a text file for a formula."""
    text = cell.strip() if isinstance(cell, str) else ""
    if text.startswith(("+", "-", "@")):
        return bool(RUNS.search(text)) and not is_number(text)
    return text.startswith("=") and bool(text.strip("= "))
