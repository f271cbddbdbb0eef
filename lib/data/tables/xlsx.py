"""Write an xlsx file: a new one, or one that was read with a column more."""

import io
import re
import zipfile
import zlib
from html import escape
from math import inf
from typing import Any
from xml.parsers import expat

DAMAGE = zipfile.BadZipFile, zlib.error, EOFError
CONTROL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f]")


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
            try:
                data = source.read(name)
            except DAMAGE:
                raise ValueError(f"The workbook is damaged in {name}. Save as .csv.") from None
            copy.writestr(name, _with_cells(data, place, added) if name == part else data)
    return file.getvalue()


def _with_cells(xml: bytes, place: int, added: dict[int, Any]) -> bytes:
    starts: dict[int, list[tuple[float, int]]] = {row: [] for row in added}  # column, and byte
    parser, row, column, prefix = expat.ParserCreate(), 0, 0, ""

    def opened(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, prefix, place
        if tag.rpartition(":")[2] == "row" and not starts.get(last):
            row, column, prefix = int(attributes.get("r", row + 1)), -1, tag.removesuffix("row")
        elif tag == prefix + "c" and row in added:
            letters = attributes.get("r", "").rstrip("0123456789")
            column = _number(letters) if letters else column + 1
            starts[row].append((column, parser.CurrentByteIndex))
        elif tag in (prefix + "f", prefix + "v", prefix + "is") and row in added:
            place = max(place, column + 1)  # a cell that looks empty may hold a formula

    def closed(tag: str) -> None:
        nonlocal row
        if tag == prefix + "row" and row in added:
            starts[row].append((inf, parser.CurrentByteIndex))
            row = row if row < last else 0

    last = max(added, default=0)
    parser.StartElementHandler, parser.EndElementHandler = opened, closed
    parser.Parse(xml, True)
    if place >= 2**14:
        raise ValueError("The sheet has no room for another column. Save as .csv.")
    pieces, end = [], 0
    for row, label in sorted(added.items()):
        text = escape(CONTROL.sub("", str(label)))
        kind, value = "inlineStr", f"<{prefix}is><{prefix}t>{text}</{prefix}t></{prefix}is>"
        if type(label) in (int, float):
            kind, value = "n", f"<{prefix}v>{text}</{prefix}v>"
        cell = f'<{prefix}c r="{_letters(place)}{row}" t="{kind}">{value}</{prefix}c>'
        pieces += [xml[end : next(at for j, at in starts[row] if j >= place)], cell.encode()]
        end = next(at for j, at in starts[row] if j > place)  # past an empty cell in its place
    # The recorded size of the sheet is optional, and some readers would stop at it.
    return re.sub(rb"<(\w+:)?dimension [^>]*/>", b"", b"".join([*pieces, xml[end:]]), count=1)


def _letters(column: int) -> str:
    return "" if column < 0 else _letters(column // 26 - 1) + chr(65 + column % 26)


def _number(letters: str) -> int:
    return 26 * (_number(letters[:-1]) + 1) + ord(letters[-1]) - 65 if letters else -1
