"""A workbook's sheet as cells."""

import io
import re
import zipfile
from typing import Any
from xml.etree import ElementTree

from lib.data.tables.numerals import is_number
from lib.data.tables.sheets import (
    KINDS,
    MAX_CELLS,
    SPARE_ROWS,
    Sheet,
    require_rows,
    require_size,
    sheet_of_values,
)
from lib.data.tables.xlsx import DAMAGE

ZIP, OLD_EXCEL = b"PK\3\4", b"\xd0\xcf\x11\xe0"
UNWORKED = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")  # a formula that has no stored value


def is_workbook(content: bytes, name: str = "") -> bool:
    """The content decides, since many a file called .xls is text."""
    return content.startswith((ZIP, OLD_EXCEL)) or name.lower().endswith((".xlsx", ".xlsm"))


def sheet_names(content: bytes) -> list[str]:
    """A workbook's visible sheets of cells; none for any other file."""
    try:
        return _open(content, "")[1] if is_workbook(content) else []
    except ValueError:
        return []


def read_workbook(content: bytes, file: str, name: str | None, max_rows: int | None) -> Sheet:
    book, names = _open(content, file)
    if name is not None and name not in names and name not in _worksheets(book):
        raise ValueError(f"{file} has no sheet {name!r} with cells. Choose one of {names}.")
    parts = {each: _part(content, each) for each in (names if name is None else [name])}
    if max_rows is not None:  # counting the ends of filled rows is quicker than reading them
        for inner in filter(None, parts.values()):
            start = _unzipped(content, inner, 2000 * (max_rows + SPARE_ROWS))
            require_rows(start.count(b"</v></c></row>") - SPARE_ROWS, max_rows)
    pages = [_page(book, file, each) for each in parts]
    # The first that is not small beside the others, as a cover or a summary would be.
    sizes = [_count_numbers(page) for page in pages]
    page = next(page for page, size in zip(pages, sizes) if 2 * size >= max(sizes))
    require_size(n_cells=(page.total_height + 1) * (page.total_width + 1))
    require_rows(page.height - SPARE_ROWS, max_rows)
    values = _values(page)
    if (part := parts[page.name]) and b'formatCode="000' in _unzipped(content, "xl/styles.xml"):
        try:
            _restore_zeros(values, content, page.name)
        except (*DAMAGE, KeyError):
            raise ValueError(f"{file} is damaged. Save it again from a spreadsheet.") from None
    sheet = sheet_of_values(values, f"sheet {page.name!r}")
    sheet.name, sheet.names, sheet.content, sheet.part = page.name, names, content, part
    if others := [other.name for other in pages if other is not page and other.height]:
        sheet.doubts.append(f"The sheet {page.name!r} is read. For one of {others}, give sheet.")
    if part and UNWORKED.search(_unzipped(content, part)):
        sheet.doubts.append(
            f"The sheet {page.name!r} has formulas with no stored value, which are read as empty. "
            "Open the file in a spreadsheet and save it again."
        )
    return sheet


def all_values(content: bytes) -> dict[str, list[list[Any]]]:
    """The rows of each visible sheet."""
    book, names = _open(content, "The file")
    pages = [_page(book, "The file", name) for name in names]
    require_size(n_cells=sum((page.total_height + 1) * (page.total_width + 1) for page in pages))
    return {page.name: _values(page) for page in pages}


def _open(content: bytes, file: str) -> tuple[Any, list[str]]:
    import python_calamine as calamine

    try:
        if content.startswith(ZIP):  # a cell's markup is about five times as long as its text
            parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
            require_size(sum(part.file_size for part in parts) // 5)
        book = calamine.load_workbook(io.BytesIO(content))
    except (*DAMAGE, calamine.CalamineError):
        raise ValueError(f"{file} is damaged, has a password, or is no workbook. {KINDS}") from None
    visible = calamine.SheetVisibleEnum.Visible
    names = [name for name, state in _worksheets(book).items() if state == visible]
    if not names:
        raise ValueError(f"{file} has only charts or hidden sheets, and no visible sheet of cells.")
    return book, names


def _worksheets(book: Any) -> dict[str, Any]:
    from python_calamine import SheetTypeEnum

    return {s.name: s.visible for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet}


def _unzipped(content: bytes, part: str, size: int = -1) -> bytes:
    """A file inside the workbook, or nothing if there is no such file."""
    try:
        return zipfile.ZipFile(io.BytesIO(content)).open(part).read(size)
    except (*DAMAGE, KeyError):
        return b""


def _part(content: bytes, name: str) -> str | None:
    """Where a sheet lies inside an .xlsx or .xlsm file; None for any other kind of workbook."""
    book, links = (
        _unzipped(content, f"xl/{p}") for p in ("workbook.xml", "_rels/workbook.xml.rels")
    )
    if not book or not links:
        return None
    entry = next(s for s in ElementTree.XML(book).iterfind(".//{*}sheet") if s.get("name") == name)
    key = next(value for attribute, value in entry.items() if attribute.endswith("}id"))
    target = next(link.attrib["Target"] for link in ElementTree.XML(links) if link.get("Id") == key)
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _page(book: Any, file: str, name: str) -> Any:
    from python_calamine import CalamineError

    try:
        return book.get_sheet_by_name(name, load_merged_cells=False)
    except CalamineError as error:
        require_size(n_cells=(MAX_CELLS + 1) * ("limit" in str(error)))
        raise ValueError(f"The sheet {name!r} of {file} cannot be read: {error}.") from None


def _values(page: Any) -> list[list[Any]]:
    rows = page.to_python(skip_empty_area=False, preserve_errors=True)
    return [[getattr(cell, "value", cell) for cell in row] for row in rows]  # #DIV/0! as text


def _restore_zeros(values: list[list[Any]], content: bytes, name: str) -> None:
    """Under the format 000, 7 is the identifier 007. Only openpyxl tells a cell's format."""
    import openpyxl

    page = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)[name]
    page.reset_dimensions()
    for cell in (cell for row in page.rows for cell in row if type(cell.value) is int):
        if re.fullmatch("000+", zeros := cell.number_format):
            values[cell.row - 1][cell.column - 1] = str(cell.value).zfill(len(zeros))


def _count_numbers(page: Any) -> float:
    """About how many numbers a sheet holds, to judge by its first rows."""
    top = page.to_python(nrows=50)
    return sum(is_number(str(cell)) for row in top for cell in row) * max(page.height / 50, 1)
