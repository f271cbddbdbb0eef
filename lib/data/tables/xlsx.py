"""Write an xlsx file: a new one, or one that was read with a column more."""

import io
import posixpath
import re
import zlib
from datetime import date, time, timedelta
from html import escape
from itertools import product
from math import isfinite
from string import ascii_uppercase
from typing import Any
from xml.etree.ElementTree import XML
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from lib.data.tables.workbooks import Workbook

CONTROL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f]")
ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
COLUMNS = ["".join(c) for n in (1, 2, 3) for c in product(ascii_uppercase, repeat=n)][: 2**14]
PLACES = {letters: place for place, letters in enumerate(COLUMNS)}  # A, B, ..., XFD
CELL = re.compile(r'<c [^>]*?(?<= )r="([A-Z]+)(\d+)"[^>]*?(?:/>|>(.*?)</c>)', re.DOTALL)


def new_workbook(pages: dict[str, dict[int, Any]]) -> bytes:
    """An xlsx file of each sheet's numbered rows, in which all text is marked as text."""
    import openpyxl

    def exact(value: Any) -> Any:
        """Stop openpyxl from taking text for a formula, and from rounding off a 17th digit."""
        if isinstance(value, date | time | timedelta | bool) and not getattr(value, "tzinfo", None):
            return value
        cell = openpyxl.cell.WriteOnlyCell(page, str(value))
        cell.data_type = "n" if type(value) in (int, float) and isfinite(value) else "s"
        return cell if cell.value else None

    for number, row in (item for rows in pages.values() for item in rows.items()):
        is_unfit = any(len(text) >= 2**15 or CONTROL.search(text) for text in map(str, row))
        if is_unfit or number > 2**20 or len(row) > len(COLUMNS):
            raise ValueError(f"A workbook cannot hold row {number} as it is. Save as .csv.")
    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    for name, rows in pages.items():
        page = book.create_sheet(re.sub(r"[\\/*?:\[\]]", " ", name))
        for number in range(1, max(rows, default=0) + 1):
            page.append([exact(value) for value in rows.get(number, ())])
    book.save(file)
    return file.getvalue()


def extended_workbook(sheet: Workbook, added: dict[int, Any]) -> bytes | None:
    """The file with new cells in one sheet's XML, or None if it is no xlsx of the usual form.

    A library that loads a workbook and saves it again loses the charts, and either the formulas
    or their stored values.
    """
    try:
        source = ZipFile(io.BytesIO(sheet.content))
        parts = {name: source.read(name) for name in source.namelist()}
        entries = XML(parts["xl/workbook.xml"]).iterfind("*/{*}sheet")
        key = {entry.get("name"): entry.get(ID) for entry in entries}[sheet.name]
        links = XML(parts["xl/_rels/workbook.xml.rels"])
        target = {link.get("Id"): link.attrib["Target"] for link in links}[key]
        part = posixpath.join("/xl", target)[1:]
        parts[part] = _with_cells(parts[part].decode(), added).encode()
    except (BadZipFile, zlib.error, NotImplementedError, LookupError, ValueError):
        return None
    with ZipFile(file := io.BytesIO(), "w", ZIP_DEFLATED) as copy:
        for name, data in parts.items():
            copy.writestr(name, data)
    return file.getvalue()


def _with_cells(xml: str, added: dict[int, Any]) -> str:
    """Put the labels in the first column past all that their rows hold, formulas included."""
    if re.search(r'<c(?![^>]* r=")[ >]', xml):
        raise ValueError("Some cells have no address.")
    cells = [cell for cell in CELL.finditer(xml) if int(cell[2]) in added]
    place = COLUMNS[max(PLACES[cell[1]] for cell in cells if cell[3]) + 1]
    last = {int(cell[2]): cell for cell in cells if PLACES[cell[1]] <= PLACES[place]}
    pieces, end = [], 0
    for row, label in sorted(added.items()):
        text, cell = escape(CONTROL.sub("", str(label))), last[row]
        value = f't="inlineStr"><is><t>{text}</t></is>' if text else ">"
        value = f"><v>{text}</v>" if type(label) in (int, float) else value
        start = cell.start() if cell[1] == place else cell.end()  # an empty cell there gives way
        pieces += [xml[end:start], f'<c r="{place}{row}" {value}</c>']
        end = cell.end()
    # The recorded size of the sheet is optional, and some readers would stop at it.
    return re.sub("<dimension [^>]*/>", "", "".join([*pieces, xml[end:]]), count=1)
