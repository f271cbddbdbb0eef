"""Read your own table as it was saved, and save it again with a column of clusters."""

import itertools
import re
import warnings
from collections.abc import Iterable, Mapping
from datetime import date, time, timedelta
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from lib.data.tables import saving
from lib.data.tables.columns import AmbiguousDecimal, Column, is_number
from lib.data.tables.layout import Layout
from lib.data.tables.sheets import (
    KINDS,
    Sheet,
    as_text,
    require_rows,
    require_size,
    sheet_of_values,
)
from lib.data.tables.text import COMMENT, fields, read_text, unquoted
from lib.data.tables.totals import find_totals
from lib.data.tables.workbooks import all_values, is_workbook, read_workbook, sheet_part

if TYPE_CHECKING:
    import pandas as pd

NOT_READ = {".pdf", ".gz", ".bz2", ".xz", ".zip", ".7z", ".numbers", ".docx", ".parquet", ".rds"}
SEPARATORS = {".csv": ",", ".tsv": "\t", ".txt": "\t"}


def read_table(path: str | Path, **options: Any) -> "pd.DataFrame":
    """Read a text file, such as CSV, or a workbook, of up to 100 MB and 10 million cells.

    The separator, the encoding, the header's row and the decimal mark are found from the file.
    Empty rows and stray spaces are passed over. In a column of numbers, an empty cell,
    NA, n/a, NaN, null, ``-`` or ``?`` is missing. Other columns stay text, so dates, identifiers
    such as 007 and 1E5, and Namibia's NA survive. Time and memory are O(cells).

    A warning names any stray word in a column of numbers (which then stays text), any row that is
    left out as a title, units, a total or a note, and whatever else is a guess.
    Messages count rows from 1, as a spreadsheet does.

    Parameters
    ----------
    path : str or Path
        The file. A workbook may be .xlsx, .xlsm, .xlsb, .xls or .ods.
    decimal : "." or ",", optional
        Needed only if nothing in the file tells whether 1,234 is about one or about a thousand.
    missing : list of str, optional
        Further words or codes, such as "absent" or "-999", that mean a missing value.
    header_row : int, optional
        The row that names the columns, counting from 1; or 0 if there is none.
    sheet : str, optional
        The workbook's sheet; by default the first with at least half as many numbers as any other.
    separator : str, optional
        What stands between the cells of a text file; " " means any run of spaces.
    encoding : str, optional
        The encoding of a text file.
    kinds : dict, optional
        "number" or "text" for some columns, by name. Stray words in a "number" become missing.
    keep_rows, skip_rows : list of int, optional
        Rows of the file to keep although they seem to be no data, and rows to leave out.
    max_rows : int, optional
        Refuse a table with more rows of data than this.

    Returns
    -------
    DataFrame
        A row for each row of data. To save labels beside the file's own cells, use `Table`.

    Examples
    --------
    >>> from lib.data.datasets import FILES
    >>> read_table(FILES / "penguins.csv").body_mass_g.head(4).tolist()
    [3750.0, 3800.0, 3250.0, nan]
    """
    table = Table(path, **options)
    for message in [*table.cautions, *table.strays.values()]:
        warnings.warn(message, stacklevel=2)
    return table.frame


class Table:
    """A file's cells as they were saved, with the DataFrame that they mean as ``frame``.

    It takes the options of `read_table`, and keeps its warnings instead of giving them. The source
    is a path, a DataFrame, or a file's bytes with its `name`. Only ``frame`` and `numbers` need
    pandas.

    Attributes
    ----------
    frame : DataFrame
        What `read_table` returns.
    columns : dict
        For each name, a column with its ``kind``, ``values``, ``texts`` and ``strays``.
    row_numbers : list of int
        The row of the file, counting from 1, that each row of ``frame`` came from.
    left_out : dict
        For each other row that is neither empty nor the header, why it is no data.
    strays : dict
        For each column of numbers that holds stray words, the report of them.
    cautions : list of str
        What else a reader should check.
    sheets : list of str
        A workbook's sheets. The one that was read is ``sheet``.
    """

    def __init__(
        self,
        path: "str | Path | bytes | pd.DataFrame",
        *,
        name: str = "table.csv",
        decimal: str | None = None,
        missing: Iterable[str] = (),
        header_row: int | None = None,
        sheet: str | None = None,
        separator: str | None = None,
        encoding: str | None = None,
        kinds: Mapping[str, str] | None = None,
        keep_rows: Iterable[int] = (),
        skip_rows: Iterable[int] = (),
        max_rows: int | None = None,
    ) -> None:
        if decimal not in (None, ".", ","):
            raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
        codes = [missing] if isinstance(missing, str | int | float) else missing
        self._missing = {str(code).strip().lower() for code in codes}
        self._marks, self._kinds = decimal or ".,", dict(kinds or {})
        self.name, self.path, self._content, self._index = name, None, b"", None
        if isinstance(path, bytes | bytearray | memoryview):
            self._content = bytes(path)
        elif not hasattr(path, "columns"):
            self.path = Path(path).expanduser()
            self.name, self._content = self.path.name, _read_bytes(self.path)
        if hasattr(path, "columns"):
            require_rows(len(path), max_rows)  # type: ignore[arg-type]
            self._sheet, header_row = self._from_frame(path), 1
        else:
            require_size(len(self._content))
            if Path(self.name).suffix.lower() in NOT_READ:
                raise ValueError(f"{self.name} is of a kind that is not read. {KINDS}")
            if is_workbook(self._content, self.name):
                self._sheet = read_workbook(self._content, self.name, sheet, max_rows)
            else:
                self._sheet = read_text(self._content, self.name, separator, encoding, max_rows)
        self.sheet, self.sheets, self.origin = (
            self._sheet.name,
            self._sheet.names,
            self._sheet.origin,
        )
        layout = Layout(self._sheet, header_row, self._missing)
        self.header_row, self.doubts = layout.header, self._sheet.doubts + layout.doubts
        self._choose_rows(layout, set(keep_rows), set(skip_rows))
        require_rows(len(self.row_numbers), max_rows)
        for column, kind in self._kinds.items():
            if column not in self.columns or kind not in ("number", "text"):
                raise ValueError(f"kinds takes 'number' or 'text' for {list(self.columns)}.")
        self._settle_columns()
        self.strays = {
            name: f"Column {name!r} holds numbers, but also "
            f"{_some([f'{cell!r:.40} in row {row}' for row, cell in column.strays.items()])}. "
            "Correct the file, list the word under missing, or leave the column out."
            for name, column in self.columns.items()
            if column.strays and column.kind == "text"
        }
        self.cautions = self.doubts + [
            f"{_rows(rows)} left out as {why}. To keep a row, give keep_rows."
            for why in dict.fromkeys(self.left_out.values())
            if (rows := [row for row in self.left_out if self.left_out[row] == why])
            and why != "your choice"
            and not (why in ("a title", "a comment", "a rule") and self._is_bare(rows))
        ]

    @classmethod
    def from_text(cls, text: str, **options: Any) -> "Table":
        """The table in some text, such as cells pasted from a spreadsheet."""
        options = {"name": "pasted.tsv", **options, "encoding": "utf-8-sig"}
        return cls(text.encode(errors="replace"), **options)

    @cached_property
    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        def typed(values: np.ndarray) -> Any:
            if values.dtype == object:
                return [text or None for text in values]
            whole = (values == values.round()).all() and abs(values).max() < 2**53
            return values.astype(np.int64) if whole else values

        index = None if self._index is None else self._index[np.array(self.row_numbers) - 2]
        return pd.DataFrame({name: typed(c.values) for name, c in self.columns.items()}, index)

    def cells(self, row: int) -> list[str]:
        """A row of the file, counting from 1, as text."""
        return self._sheet.cells[row - 1, : self._sheet.lengths[row - 1]].tolist()

    def complete(self, columns: Iterable[str]) -> tuple[np.ndarray, np.ndarray]:
        """`numbers` without pandas: an array, and the positions of its rows, which `save` takes."""
        columns = list(columns)
        if not columns:
            raise ValueError("Choose at least one column of numbers.")
        for name in columns:
            if name not in self.columns or self.columns[name].kind != "number":
                raise ValueError(self.strays.get(name, f"There is no column of numbers {name!r}."))
        X = np.column_stack([self.columns[name].values for name in columns])
        rows = np.flatnonzero(~np.isnan(X).any(axis=1))
        return X[rows], rows

    def numbers(self, columns: Iterable[str]) -> "pd.DataFrame":
        """These columns, in the rows that have a value in all of them.

        Returns
        -------
        DataFrame
            Its index is that of ``frame``, so `save` takes it as ``rows``.
        """
        columns = list(columns)
        rows = self.complete(columns)[1]
        return self.frame[columns].iloc[rows]

    def save(self, labels: ArrayLike, rows: Any = None, path: str | Path | None = None) -> Path:
        """Write every original cell, plus a column of labels beside the data, to a new file.

        `rows` is the index in ``frame`` of the rows that were labelled (by default all, or the
        index of a Series); the rest get an empty cell. No file is ever replaced: a name that is
        taken gets a number. The default is beside the input and in its format, but xlsx if a cell
        could run as a formula, because a text file can disarm that only with an apostrophe. An xlsx
        file keeps everything, formulas and charts too; other workbooks become xlsx files of their
        values. A warning says what differs, if anything does.

        Returns
        -------
        Path
            The file that was written.
        """
        wanted = Path(path).expanduser() if path else self.default_output()
        _, content, note = self.labelled(labels, rows, wanted.suffix or wanted.name)
        if note:
            warnings.warn(note, stacklevel=2)
        return saving.write_new(wanted, content)

    def labelled(
        self, labels: ArrayLike, rows: Any = None, suffix: str | None = None
    ) -> tuple[str, bytes, str]:
        """What `save` would write: its name, its bytes, and a sentence if other cells differ."""
        name = self.default_output()
        name = name.with_name(name.stem + suffix) if suffix else name
        suffix, own = name.suffix.lower(), Path(self.name).suffix.lower()
        added, sheet = self._labels_by_row(labels, rows), self._sheet
        place = max(self._places.values()) + 1
        if suffix == self._workbook_suffix():
            part = sheet_part(self._content, self.sheet or "") or ""
            return name.name, saving.extended_workbook(self._content, part, place, added), ""
        if suffix == ".xlsx":
            pages = all_values(self._content) if self.sheet else {}
            pages[self.sheet or "clusters"] = self._grid(added, place, typed=True)
            note = "The copy holds each visible sheet's values, but no formulas, formats or charts."
            return name.name, saving.new_workbook(pages), note * bool(self.sheet)
        if suffix not in SEPARATORS:
            raise ValueError(
                f"Cannot save as {suffix or 'that'}. End the name in .csv, .tsv or .xlsx."
            )
        separator = sheet.separator
        if (
            not sheet.records
            or suffix not in (own, ".txt")
            and (own in SEPARATORS or suffix == ".tsv")
        ):
            separator = SEPARATORS[suffix]
        if sheet.records and separator == sheet.separator:
            records, start = self._safe_records.copy(), sheet.declaration
            is_guarded, lengths = records != sheet.records, sheet.lengths.tolist()
            width = lengths[self.row_numbers[0] - 1]
            data = {*self.row_numbers, *added}
            for i, length in enumerate(lengths):
                field = saving.as_field(added.get(i + 1, ""), separator)
                if i + 1 in data:
                    at = place - (self._has_row_names and i + 1 == self.header_row)
                    records[i] = saving.with_field(records[i], length, at, field, separator)
                elif length == width > 1 and separator != " ":
                    records[i] = saving.with_field(records[i], length, length, "", separator)
        else:
            grid, start = self._grid(added, place, typed=False), ""
            is_guarded = any(saving.could_run(cell) for row in grid for cell in row)
            records = [
                separator.join(saving.as_field(c, separator) for c in row) + "\r\n" for row in grid
            ]
        notes = ["A text file holds only this sheet's values."] * bool(self.sheet)
        notes += ["Text that could run as a formula has gained an apostrophe."] * is_guarded
        return name.name, (start + "".join(records)).encode(sheet.encoding), " ".join(notes)

    def default_output(self) -> Path:
        """Where `save` writes unless told otherwise."""
        path, sheet = self.path or Path(Path(self.name).name), self._sheet
        suffix = path.suffix.lower() if path.suffix.lower() in SEPARATORS else ".csv"
        if (
            self.sheet
            or self._safe_records != sheet.records
            or any(saving.could_run(cell) for row in sheet.values for cell in row)
        ):
            suffix = self._workbook_suffix() or ".xlsx"
        return path.with_name(f"{path.stem}-clusters{suffix}")

    @cached_property
    def _safe_records(self) -> list[str]:
        return [saving.guarded(record, self._sheet.separator) for record in self._sheet.records]

    def _workbook_suffix(self) -> str | None:
        """The ending under which the workbook can be saved whole, if there is one."""
        if self.sheet and sheet_part(self._content, self.sheet):
            return ".xlsm" if self.name.lower().endswith(".xlsm") else ".xlsx"
        return None

    def _from_frame(self, frame: Any) -> Sheet:
        def plain(value: Any) -> Any:
            value = value.item() if isinstance(value, np.number | np.bool_) else value
            known = isinstance(value, str | int | float | date | time | timedelta)
            return value if known and not getattr(value, "tzinfo", None) else str(value)

        require_size(n_cells=frame.size)
        index, names = frame.index, [str(name) for name in frame.columns]
        rows = frame.astype(object).where(frame.notna(), "").to_numpy().tolist()
        if any(index.names) or index.tolist() != list(range(len(index))):
            levels = [str(name or "index") for name in index.names]
            self._kinds = dict.fromkeys(levels, "text") | self._kinds
            keys = index.to_frame().astype(object).to_numpy().tolist()
            names, rows = levels + names, [key + row for key, row in zip(keys, rows)]
            self._index = index if index.is_unique else None
        sheet = sheet_of_values([names, *([plain(v) for v in row] for row in rows)], "a DataFrame")
        sheet.lengths[:] = len(names)  # a row of gaps is still one of its rows
        return sheet

    def _choose_rows(self, layout: Layout, keep: set[int], skip: set[int]) -> None:
        if unknown := (keep | skip) and (keep | skip) - (set(layout.filled) - {self.header_row}):
            raise ValueError(f"Row {min(unknown)} is empty or the header, so it cannot be chosen.")
        # Totals are sought before the user's choices apply, or leaving out a row would hide them.
        self.left_out = dict(layout.left_out)
        found = [
            row for row in layout.filled if row != self.header_row and row not in self.left_out
        ]
        self._read_columns(found or sorted(keep), skip)
        totals, doubtful = find_totals(list(self.columns.values()))
        self.left_out |= {self.row_numbers[i]: why for i, why in totals.items()}
        if rows := [r for i in doubtful if (r := self.row_numbers[i]) not in keep | skip]:
            self.doubts.append(
                f"{_rows(rows)} kept as data, but may sum up other rows. If so, give skip_rows."
            )
        reasons = {row: why for row, why in self.left_out.items() if row not in keep}
        self.left_out = dict(sorted((reasons | dict.fromkeys(skip, "your choice")).items()))
        if totals or keep or skip:
            self._read_columns(sorted({*found, *keep} - set(self.left_out)), skip)
        if self._has_row_names:
            self.doubts.append(
                "The header is one cell short, so the first column is taken to name the rows."
            )
        lengths = self._sheet.lengths[np.array(self.row_numbers) - 1]
        if len(
            short := np.flatnonzero(
                (lengths <= max(self._places.values())) & (lengths < lengths.max())
            )
        ):
            rows = [self.row_numbers[i] for i in short]
            self.doubts.append(
                f"{_rows(rows)} short of cells. The last columns are taken to be empty."
            )

    def _read_columns(self, rows: list[int], skip: set[int]) -> None:
        if not rows:
            raise ValueError("The file has no rows of data. Check it, or give sheet or header_row.")
        sheet, self.row_numbers, places = self._sheet, rows, np.array(rows) - 1
        names, self._has_row_names = self.cells(self.header_row) if self.header_row else [], False
        if names and COMMENT.match(names[0]) and (sheet.separator == " " or names[0] != "#"):
            names = names[1:] if names[0] == "#" else [names[0].lstrip("# "), *names[1:]]
        if names and len(
            beyond := np.flatnonzero((sheet.cells[places, len(names) :] != "").any(axis=1))
        ):
            # R writes no name above the rows' own names.
            self._has_row_names = (sheet.lengths[places] == len(names) + 1).all() and len(
                set(sheet.cells[places, 0])
            ) == len(rows)
            if self._has_row_names:
                names = ["", *names]
            elif long := [rows[i] for i in beyond if rows[i] not in skip]:
                raise ValueError(
                    f"Split at {sheet.separator!r}, row {long[0]} has more cells than "
                    "the header. Quote that row's text, or give separator, header_row or skip_rows."
                )
        self.columns: dict[str, Column] = {}
        self._places: dict[str, int] = {}
        taken: set[str] = set()
        for j, name in enumerate(names + [""] * (sheet.cells.shape[1] - len(names))):
            texts = sheet.cells[places, j]
            if name or any(texts):
                name = _unused(" ".join(name.split()) or f"column {j + 1}", taken)
                stored = None if sheet.stored is None else sheet.stored[places, j]
                kind = self._kinds.get(name, "text" if self._has_row_names and not j else None)
                self.columns[name] = Column(name, texts, stored, kind, self._marks, self._missing)
                self._places[name] = j
                taken.add(name.lower())

    def _settle_columns(self) -> None:
        """Give each column a decimal mark: its own if it tells, or else that of the others."""
        columns, separator = self.columns.values(), self._sheet.separator
        told = {mark for c in columns if len(c.readings) == 1 for mark in c.readings}
        for column in columns:
            marks = told
            if (i := column.doubtful_row()) is not None:
                cell, row = column.texts[i], self.row_numbers[i]
                if separator in ", " and not self.sheet:
                    # Here points are the rule, and "1,2" beside "41,250" may well be a list.
                    marks = told - {","} or ({"."} if "." in cell and not told else set())
                if len(marks) != 1:
                    point, comma = (column.readings[mark][i] for mark in ".,")
                    raise AmbiguousDecimal(row, column.name, cell, point, comma)
                if (marks == {","}) != (separator == ";") and (marks == {","} or "." in cell):
                    self.doubts.append(
                        f"Row {row}, column {column.name!r}: {cell} is read as "
                        f"{column.readings[min(marks)][i]:g}, going by other columns. "
                        "If not, give decimal."
                    )
            column.settle(max(marks, default="."), self.row_numbers)

    def _is_bare(self, rows: list[int]) -> bool:
        """Whether these rows are too empty of numbers to be worth a warning."""
        numeric = [self._places[name] for name, c in self.columns.items() if c.readings]
        cells = self._sheet.cells[np.array(rows) - 1][:, numeric]
        return bool(numeric) and all(2 * sum(map(is_number, row)) <= len(numeric) for row in cells)

    def _labels_by_row(self, labels: Any, rows: Any) -> dict[int, Any]:
        if hasattr(labels, "iloc"):
            counted = labels.index.tolist() == list(range(len(labels)))
            if rows is None:
                # A Series that was given no index is numbered too, but not by its rows.
                later = [
                    c.values[len(labels) :] for c in self.columns.values() if c.kind == "number"
                ]
                rows = (
                    None
                    if counted and self._index is None and not np.isnan(later).any(axis=0).all()
                    else labels.index
                )
            elif not counted or set(rows) == set(labels.index):
                rows = labels.index
        if hasattr(rows, "get_indexer"):
            rows = self.frame.index.get_indexer(rows)
        everything = np.arange(len(self.row_numbers))
        rows = everything if rows is None else np.asarray(rows)
        rows = np.flatnonzero(rows) if rows.dtype == bool and len(rows) == len(everything) else rows
        if not np.isin(rows, everything).all() or len(np.unique(rows)) < len(rows):
            raise ValueError(
                "The labelled rows must be rows of the table's frame, each named once."
            )
        if np.shape(labels) != rows.shape:
            raise ValueError(f"Expected {len(rows)} labels. Pass the labelled rows' index too.")
        if hasattr(labels, "iloc"):
            labels = labels.astype(object).where(labels.notna(), None)
        pairs = zip(
            np.take(self.row_numbers, rows.astype(int)).tolist(), np.asarray(labels).tolist()
        )
        added = {row: label for row, label in pairs if label is not None and label == label}
        if self.header_row:
            added[self.header_row] = _unused("cluster", {name.lower() for name in self.columns})
        return added

    def _grid(self, added: dict[int, Any], place: int, typed: bool) -> list[list[Any]]:
        """Every row's values with its label, for a file of another kind."""
        sheet = self._sheet
        grid = [list(row) for row in sheet.values] or [
            [unquoted(field) for field in fields(record, sheet.separator)]
            for record in sheet.records
        ]
        if self._has_row_names:
            grid[self.header_row - 1].insert(0, "")
        elif self.header_row and sheet.separator == " " and grid[self.header_row - 1][0] == "#":
            del grid[self.header_row - 1][0]
        for row in {*self.row_numbers, *added}:
            cells = grid[row - 1]
            cells += [""] * (place - len(cells))
            cells[place : place + 1] = [added.get(row, "")]
        if sheet.values and not typed:
            return [[c if isinstance(c, str) else as_text(c) for c in row] for row in grid]
        for name, column in self.columns.items() if typed and sheet.records else ():
            if column.kind == "number":
                for row, text, value in zip(self.row_numbers, column.texts, column.values.tolist()):
                    if value == value and not re.search(r"[^-+\d.,eE '’−]|^0\d|^\d{16,}$", text):
                        grid[row - 1][self._places[name]] = value  # or it would be stored as text
        return grid


def _read_bytes(path: Path) -> bytes:
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {str(path.absolute())!r}. {KINDS}")
    require_size(path.stat().st_size)
    return path.read_bytes()


def _unused(name: str, taken: set[str]) -> str:
    names = itertools.chain([name], (f"{name}_{copy}" for copy in itertools.count(2)))
    return next(name for name in names if name.lower() not in taken)


def _some(items: list[Any]) -> str:
    return ", ".join(map(str, items[:3])) + f" and {len(items) - 3} more" * (len(items) > 3)


def _rows(rows: list[int]) -> str:
    return f"Row {rows[0]} is" if len(rows) == 1 else f"Rows {_some(rows)} are"
