"""A table's file again, with a column of labels. These come as `added`: a label for each row."""

import itertools
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lib.data.tables.numerals import is_number
from lib.data.tables.sheets import as_text
from lib.data.tables.text import fields, unquoted
from lib.data.tables.workbooks import all_values
from lib.data.tables.xlsx import extended_workbook, new_workbook

if TYPE_CHECKING:
    from lib.data.tables.table import Table

SEPARATORS = {".csv": ",", ".tsv": "\t", ".txt": "\t"}
# After +, - or @ it takes a call, a reference or a further operator to make text run.
RUNS = re.compile(r"""[^\W\d]\d{0,2}\s*\(|.[|!+*^&=]\s*[\w'"(]|^.\$?[A-Za-z]{1,3}\$?\d+\b""")


def own_suffix(table: "Table") -> str:
    """The ending of the kind of file that can hold the table's cells unchanged."""
    sheet, suffix = table.source, Path(table.name).suffix.lower()
    if sheet.name:
        return ".xlsm" if suffix == ".xlsm" else ".xlsx"
    if any(_guarded(record, sheet.separator) != record for record in sheet.records) or any(
        _could_run(cell) for row in sheet.values for cell in row
    ):
        return ".xlsx"
    return suffix if suffix in SEPARATORS else ".csv" if sheet.separator in ",;" else ".txt"


def with_labels(table: "Table", added: dict[int, Any], suffix: str) -> tuple[bytes, str]:
    """The file's bytes, and a sentence on what else differs in it."""
    sheet, own = table.source, Path(table.name).suffix.lower()
    place = max(column.place for column in table.columns.values()) + 1
    if sheet.part and suffix == own_suffix(table):
        return extended_workbook(sheet.content, sheet.part, place, added), ""
    if suffix == ".xlsx":
        pages = all_values(sheet.content) if sheet.name else {}
        pages[sheet.name or "clusters"] = _with_numbers(table, _grid(table, added, place))
        note = "The copy has the values of each visible sheet, but no formulas, formats or charts."
        return new_workbook(pages), note if sheet.name else ""
    if suffix not in SEPARATORS:
        raise ValueError(f"Cannot save as {suffix!r}. End the name in .csv, .tsv or .xlsx.")
    separator = SEPARATORS[suffix]
    kept = suffix in (own, ".txt") or sheet.separator in separator.replace(",", ",;")
    if sheet.records and kept:
        separator, start = sheet.separator, sheet.declaration
        records = _extended_records(table, added, place)
    else:
        start, grid = "", _grid(table, added, place)
        records = [separator.join(_field(cell, separator) for cell in row) + "\r\n" for row in grid]
    safe = [_guarded(record, separator) for record in records]
    notes = ["A text file has only the values of this one sheet."] if sheet.name else []
    notes += ["Text that could run as a formula has gained an apostrophe."] * (safe != records)
    return (start + "".join(safe)).encode(sheet.encoding), " ".join(notes)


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


def _extended_records(table: "Table", added: dict[int, Any], place: int) -> list[str]:
    """A text file's rows as they were written, with one more cell in each that needs it."""
    sheet, separator, data = table.source, table.source.separator, {*table.row_numbers, *added}
    records, lengths = sheet.records.copy(), sheet.lengths.tolist()
    width, empty = lengths[table.row_numbers[0] - 1], separator + _field("", separator)
    if table.header_row:
        lengths[table.header_row - 1] = len(table.layout.names)
    for i, length in enumerate(lengths):
        line = records[i].rstrip("\r\n")
        if i + 1 in data:  # any cells past the place are empty
            head = line.rsplit(separator, length - place)[0] if length > place else line
            label = empty * (place - length) + separator + _field(added.get(i + 1, ""), separator)
            records[i] = head + label + records[i][len(head) :]
        elif length == width > 1 and table.left_out.get(i + 1) != "a comment":
            records[i] = line + empty + records[i][len(line) :]
    return records


def _grid(table: "Table", added: dict[int, Any], place: int) -> list[list[Any]]:
    """Every row's values with its label, for a file of another kind."""
    sheet, names = table.source, table.layout.names
    grid = [list(row) for row in sheet.values]
    grid += [[*map(unquoted, fields(record, sheet.separator))] for record in sheet.records]
    if table.header_row and len(grid[table.header_row - 1]) != len(names):
        grid[table.header_row - 1] = names.copy()
    for row in {*table.row_numbers, *added}:
        grid[row - 1] += [""] * (place - len(grid[row - 1]))
        grid[row - 1][place : place + 1] = [added.get(row, "")]
    return grid


def _with_numbers(table: "Table", grid: list[list[Any]]) -> list[list[Any]]:
    """A text file's numbers as numbers, wherever that loses no sign, digit or leading zero."""
    bare = re.compile(r"(?!0\d|\d{16,}$)[-+−\d.,eE '’]+")
    for column in table.columns.values() if table.source.records else ():
        for row, text, value in zip(table.row_numbers, column.texts, column.values.tolist()):
            if column.kind == "number" and value == value and bare.fullmatch(text):
                grid[row - 1][column.place] = value
    return grid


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


def _guarded(record: str, separator: str) -> str:
    """A text file's row, with an apostrophe before each cell that could run."""
    number = rf'(?<=[^"\s][-+])[\d.,]+(?:{re.escape(separator)}|\r?$)'
    if not re.search(rf"[-+=@](?<![\w.].)(?!{number})", record):  # most rows need no closer look
        return record
    cuts, end = [], 0
    for field in fields(record, separator):
        start = record.index(field, end)
        end = start + len(field)
        if _could_run(field.replace('"', "")):
            cuts.append(start + (field.index('"') + 1 if field.lstrip()[0] == '"' else 0))
    return "'".join(record[a:b] for a, b in zip([0, *cuts], [*cuts, None]))
