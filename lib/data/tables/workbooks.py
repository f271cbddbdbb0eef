"""A workbook's sheet as cells."""

from io import BytesIO
from typing import Any
from zipfile import BadZipFile, ZipFile

from lib.data.tables import sheets
from lib.data.tables.cells import as_text
from lib.data.tables.columns import is_number

ZIP, OLD_EXCEL = b"PK\3\4", b"\xd0\xcf\x11\xe0"  # how the two families of workbook begin


class Workbook(sheets.Values):
    """One sheet: by default, the first with at least half as many numbers as any other."""

    def __init__(self, content: bytes, name: str | None, max_rows: int | None) -> None:
        sheets.require_size(len(content))
        self.content = content
        self.names, pages = load(content, name)
        if not pages:
            asked = "visible sheet" if name is None else f"sheet {name!r}"
            advice = f"Choose one of {self.names}." if self.names else sheets.KINDS
            raise ValueError(f"There is no {asked} with cells. {advice}")
        sizes = [_count_numbers(page) for page in pages]
        page = next(page for page, size in zip(pages, sizes) if 2 * size >= max(sizes))
        sheets.require_rows(page.height - sheets.SPARE_ROWS, max_rows)
        self.name: str = page.name
        super().__init__(rows_of(page), f"sheet {page.name!r}")
        if others := [other.name for other in pages if other is not page and other.height]:
            self.doubts.append(f"The sheet {page.name!r} is read. For one of {others}, give sheet.")


def load(content: bytes, name: str | None = None) -> tuple[list[str], list[Any]]:
    """The names of the visible sheets of cells, and those sheets or else the one named."""
    from python_calamine import CalamineError, SheetTypeEnum, SheetVisibleEnum, load_workbook

    try:
        if content.startswith(ZIP):  # a cell's markup is about five times as long as its text
            sheets.require_size(sum(p.file_size for p in ZipFile(BytesIO(content)).infolist()) // 5)
        book = load_workbook(BytesIO(content))
        every = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = [sheet.name for sheet in every if sheet.visible == SheetVisibleEnum.Visible]
        wanted = names if name is None else [sheet.name for sheet in every if sheet.name == name]
        return names, [book.get_sheet_by_name(each, load_merged_cells=False) for each in wanted]
    except (BadZipFile, NotImplementedError, CalamineError) as error:
        sheets.require_size(n_cells=sheets.MAX_CELLS + 1 if "limit" in str(error) else 0)
        raise ValueError(f"The file is damaged, locked or no workbook. {sheets.KINDS}") from None


def sheet_names(content: bytes) -> list[str]:
    """A workbook's visible sheets of cells; none for any other file."""
    try:
        return load(content, name="")[0] if content.startswith((ZIP, OLD_EXCEL)) else []
    except ValueError:
        return []


def rows_of(page: Any) -> dict[int, tuple]:
    sheets.require_size(n_cells=(page.total_height + 1) * (page.total_width + 1))
    rows = page.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [tuple(getattr(cell, "value", cell) for cell in row) for row in rows]  # #DIV/0! as text
    return {number: row for number, row in enumerate(rows, 1) if any(map(as_text, row))}


def _count_numbers(page: Any) -> float:
    """About how many numbers a sheet holds, to judge by its first rows."""
    top = page.to_python(nrows=50)
    return sum(is_number(str(cell)) for row in top for cell in row) * max(page.height / 50, 1)
