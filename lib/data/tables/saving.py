"""The same file again, with a column of labels. Rows and their labels come as {row: label}."""

import io
import itertools
import re
import zipfile
from pathlib import Path
from typing import Any
from xml.parsers import expat

from lib.data.tables.columns import is_number
from lib.data.tables.text import fields, unquoted

# After a sign, it takes a call, a reference or a further operator to make text run.
FORMULA = re.compile(
    r"\s*(?:=.*[^=\s]|[-+@].*(?:[^\W\d][\w.]*\s*\(|[|!+*^&=]\s*[\w'\"(])|[-+@]\$?[A-Za-z]{1,3}\$?\d+\b)",
    re.DOTALL,
)
CONTROL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f]")


def could_run(cell: Any) -> bool:
    """Whether a spreadsheet would take this cell of a text file for a formula."""
    return (
        isinstance(cell, str)
        and bool(FORMULA.match(cell[:1000]) or cell[:1] in "=+-@" and len(cell) > 1000)
        and not is_number(cell.strip())
    )


def as_field(cell: Any, separator: str) -> str:
    text = "'" * could_run(cell) + str(cell)
    if separator in text or re.search('["\r\n]', text):
        return '"' + text.replace('"', '""') + '"'
    return text or "NaN" * (separator == " ")  # nothing can stand between two spaces


def guarded(record: str, separator: str) -> str:
    """A text file's row, with an apostrophe before each cell that could run."""
    if not re.search(r"[=@]|[-+](?![\d.,]*(?:[\t;,|\r\n]|$))", record):
        return record
    pieces, end = [], 0
    for field in fields(record, separator):
        start = record.index(field, end)
        if could_run(unquoted(field)):
            start += field.index('"') + 1 if unquoted(field) != field else 0
            pieces.append(start)
        end = record.index(field, end) + len(field)
    return "'".join(record[a:b] for a, b in zip([0, *pieces], [*pieces, None]))


def with_field(record: str, length: int, place: int, field: str, separator: str) -> str:
    """A row of `length` cells, with a field after the first `place`. Any later ones are empty."""
    line = record.rstrip("\r\n")
    head = line.rsplit(separator, length - place)[0] if length > place else line
    return head + separator * (1 + max(place - length, 0)) + field + record[len(head) :]


def new_workbook(pages: dict[str, list[list[Any]]]) -> bytes:
    """An xlsx file, in which all text is marked as text."""
    import openpyxl
    from openpyxl.cell import WriteOnlyCell

    def exact(value: Any) -> Any:
        """Stop openpyxl from taking text for a formula, and from rounding off a 17th digit."""
        if isinstance(value, str) and value[:1] in ("=", "#"):
            cell = WriteOnlyCell(page, value)
            cell.data_type = "s"
        elif type(value) in (int, float) and float(f"{value:.16g}") != value:
            cell = WriteOnlyCell(page, repr(value))
            cell.data_type = "n"
        else:
            return None if value == "" else value
        return cell

    for rows in pages.values():
        if len(rows) > 2**20 or max(map(len, rows), default=0) > 2**14:
            raise ValueError("A workbook cannot hold this many rows or columns. Save as .csv.")
        for number, row in enumerate(rows, 1):
            if any(len(c) >= 2**15 or CONTROL.search(c) for c in row if isinstance(c, str)):
                raise ValueError(f"A workbook cannot hold the text of row {number}. Save as .csv.")
    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    for name, rows in pages.items():
        page = book.create_sheet(re.sub(r"[\\/*?:\[\]]", " ", name))
        for row in rows:
            page.append([exact(value) for value in row])
    book.save(file)
    return file.getvalue()


def extended_workbook(content: bytes, part: str, place: int, added: dict[int, Any]) -> bytes:
    """An xlsx file with new cells written into one sheet's XML, and every other byte as it was.

    A library that loads a workbook and saves it again loses the charts, and either the formulas
    or their stored values.
    """
    source, file = zipfile.ZipFile(io.BytesIO(content)), io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as copy:
        for name in source.namelist():
            data = source.read(name)
            copy.writestr(name, _with_cells(data, place, added) if name == part else data)
    return file.getvalue()


def _with_cells(xml: bytes, place: int, added: dict[int, Any]) -> bytes:
    starts: dict[
        int, list[tuple[float, int]]
    ] = {}  # each row's columns, and where their tags begin
    parser, row, column, prefix = expat.ParserCreate(), 0, 0, ""

    def opened(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, prefix, place
        name = tag.rpartition(":")[2]
        if name == "row":
            row, column, prefix = int(attributes.get("r", row + 1)), -1, tag.removesuffix(name)
        elif name == "c":
            letters = attributes.get("r", "").rstrip("0123456789")
            column = (
                int(sum((ord(c) - 64) * 26**k for k, c in enumerate(letters[::-1])) or column + 2)
                - 1
            )
            if column >= place:
                starts.setdefault(row, []).append((column, parser.CurrentByteIndex))
        elif tag == prefix + "f" and row in added:  # a formula fills its cell, even with no value
            place = max(place, column + 1)

    def closed(tag: str) -> None:
        nonlocal row
        if tag == prefix + "row":
            starts.setdefault(row, []).append((float("inf"), parser.CurrentByteIndex))
        elif tag == prefix + "sheetData":
            row = 0

    parser.StartElementHandler, parser.EndElementHandler = opened, closed
    parser.Parse(xml, True)
    if place >= 2**14:
        raise ValueError("The sheet has no room for another column. Save as .csv.")
    pieces, end, letters = [], 0, _letters(place)
    for row, label in sorted(added.items()):
        kind, value = "n", f"<{prefix}v>{label}</{prefix}v>"
        if type(label) not in (int, float):
            text = (
                CONTROL.sub("", str(label))
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
            )
            kind, value = "inlineStr", f"<{prefix}is><{prefix}t>{text}</{prefix}t></{prefix}is>"
        cell = f'<{prefix}c r="{letters}{row}" t="{kind}">{value}</{prefix}c>'
        pieces += [xml[end : next(at for j, at in starts[row] if j >= place)], cell.encode()]
        end = next(at for j, at in starts[row] if j > place)  # past an empty cell in its place
    # The recorded size of the sheet is optional, and some readers would stop at it.
    return re.sub(rb"<(\w+:)?dimension [^>]*/>", b"", b"".join([*pieces, xml[end:]]), count=1)


def _letters(column: int) -> str:
    return "" if column < 0 else _letters(column // 26 - 1) + chr(65 + column % 26)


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
