"""The reader's table with the options that it is read by, or the reason why it cannot be read."""

import re
import sys
from functools import cached_property
from pathlib import Path
from typing import Any

from lib.data.datasets import FILES
from lib.data.tables import MAX_BYTES, Table, TooLarge, sheet_names

IN_BROWSER = sys.platform == "emscripten"
PAGE_ROWS, NOTEBOOK_ROWS = 20_000, 200_000
LAYOUT = ["sheet", "header_row", "separator", "encoding"]  # these decide what the columns are
OPTIONS = [*LAYOUT, "decimal", "missing", "kinds", "keep_rows", "skip_rows"]
PASTED = "pasted.tsv"  # what files.js calls pasted cells
MISTYPED = {
    "header_row": "{!r} is no row. Write the header's number, or 0 if there is none.",
    "skip_rows": "{!r} is no row or range of rows. Write them as in 4, 7-9.",
}


class Source:
    """A path, a DataFrame or a named file's bytes. It has either a `table` or an `error`."""

    def __init__(self, data: Any, name: str = "", options: dict[str, Any] | None = None) -> None:
        self.is_path = isinstance(data, str | Path)
        self.data: Any = Path(data).expanduser().absolute() if self.is_path else data
        self.name = self.data.name if self.is_path else name or "table.csv"
        self.is_frame = hasattr(data, "columns")
        self.is_shipped = self.is_path and self.data.parent == FILES
        self.is_pasted = not self.is_path and self.name == PASTED
        self.options = {key: value for key, value in (options or {}).items() if value or value == 0}
        self.table: Table | None = None
        self.error: Exception | None = None
        try:
            if isinstance(data, Exception):  # the file did not arrive
                raise data
            for option, advice in MISTYPED.items():
                if isinstance(text := self.options.get(option), str):
                    raise ValueError(advice.format(text))
            limit = PAGE_ROWS if IN_BROWSER else NOTEBOOK_ROWS
            self.table = Table(self.data, name=self.name, max_rows=limit, **self.options)
        except TooLarge as error:
            self.error = TooLarge(f"{error} {way_on()}")
        except MemoryError:
            self.error = TooLarge(f"The file does not fit in memory. {way_on()}")
        except (ValueError, OSError) as error:
            self.error = error

    @cached_property
    def sheets(self) -> list[str]:
        """Known even if the sheet that was tried is refused."""
        if self.table:
            return self.table.sheets
        if self.is_path and self.data.is_file() and self.data.stat().st_size <= MAX_BYTES:
            return sheet_names(self.data.read_bytes())
        return sheet_names(self.data) if isinstance(self.data, bytes) else []

    def changed(self, **options: Any) -> "Source":
        """The same file, read again. Another layout has other columns and rows."""
        if options.keys() & LAYOUT:
            options = {"kinds": {}, "keep_rows": [], "skip_rows": []} | options
        if "sheet" in options:
            options["header_row"] = None
        return Source(self.data, self.name, self.options | options)

    def without(self, *rows: int) -> "Source":
        return self.changed(skip_rows=sorted({*self.options.get("skip_rows", ()), *rows}))

    def restoring(self, row: int) -> "Source":
        skipped = set(self.options.get("skip_rows", ()))
        source = self.changed(skip_rows=sorted(skipped - {row})) if row in skipped else self
        if source.table and row in source.table.left_out:
            return source.changed(keep_rows=sorted({*self.options.get("keep_rows", ()), row}))
        return source


def way_on() -> str:
    if IN_BROWSER:
        return (
            "Try a sample of it here, or download this chapter's notebook and run it in "
            f"JupyterLab, where the workbench takes {NOTEBOOK_ROWS:,} rows."
        )
    return "Explore a sample here, then run its code on the whole file."


def typed_option(option: str, text: str) -> Any:
    """A reading option from what was typed or chosen for it; the text itself if it is none.

    >>> typed_option("skip_rows", "9, 4-6"), typed_option("missing", "absent; -999")
    ([4, 5, 6, 9], ['absent', '-999'])
    """
    if option == "missing":
        return [word.strip() for word in text.split(";") if word.strip()]
    if option == "header_row" and text.strip().isdecimal():
        return int(text)
    if option == "skip_rows":
        rows: set[int] = set()
        for span in re.findall(r"[^\s,;]+", re.sub(r"\s*[-–]\s*", "-", text)):
            ends = re.fullmatch(r"(\d+)(?:-(\d+))?", span)
            if not ends or not int(ends[1]) <= int(ends[2] or ends[1]) <= 2 * NOTEBOOK_ROWS:
                return text
            rows.update(range(int(ends[1]), int(ends[2] or ends[1]) + 1))
        return sorted(rows)
    return text if option in ("sheet", "separator") else text.strip()
