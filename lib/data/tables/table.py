"""Read your own table as it was saved, and save it again with a column of clusters."""

import itertools
import os
import warnings
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from lib.data.tables.columns import Column, settle
from lib.data.tables.frames import as_frame, read_frame, rows_of_series
from lib.data.tables.layout import Layout
from lib.data.tables.saving import own_suffix, with_labels, write_new
from lib.data.tables.sheets import KINDS, NO_DATA, Sheet, require_rows, require_size
from lib.data.tables.text import read_text
from lib.data.tables.totals import find_totals
from lib.data.tables.workbooks import is_workbook, read_workbook

if TYPE_CHECKING:
    import pandas as pd

NOT_READ = {".pdf", ".gz", ".bz2", ".xz", ".zip", ".7z", ".numbers", ".docx", ".parquet", ".rds"}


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
        self.path = Path(path).expanduser() if isinstance(path, str | os.PathLike) else None
        self.name = self.path.name if self.path else name
        given = _read(self.path) if self.path else path
        self.source = _cells_of(given, self.name, sheet, separator, encoding, max_rows)
        header_row = 1 if hasattr(path, "columns") else header_row
        self.sheet, self.sheets, self.origin = (
            self.source.name,
            self.source.names,
            self.source.origin,
        )
        self.layout = Layout(self.source, header_row, self._missing)
        self.header_row, self.doubts = self.layout.header, self.source.doubts + self.layout.doubts
        self._choose_rows(set(keep_rows), set(skip_rows))
        require_rows(len(self.row_numbers), max_rows)
        self._check_lengths()
        if self._kinds.keys() - self.columns or {*self._kinds.values()} - {"number", "text"}:
            raise ValueError(f"kinds takes 'number' or 'text', for any of {list(self.columns)}.")
        separator = None if self.sheet else self.source.separator
        self.doubts += settle(self.columns.values(), self.row_numbers, separator)

    @classmethod
    def from_text(cls, text: str, **options: Any) -> "Table":
        """The table in some text, such as cells pasted from a spreadsheet."""
        options = {"name": "pasted.tsv", **options, "encoding": "utf-8-sig"}
        return cls(text.encode(errors="replace"), **options)

    @cached_property
    def frame(self) -> "pd.DataFrame":
        index = self.source.index
        index = None if index is None else index[np.array(self.row_numbers) - 2]
        return as_frame(self.columns.values(), index)

    @cached_property
    def strays(self) -> dict[str, str]:
        return {
            name: f"Column {name!r} holds numbers, but also {_some(found)}. "
            "Correct the file, list the word under missing, or leave the column out."
            for name, column in self.columns.items()
            if column.kind == "text"
            and (found := [f"{cell!r:.40} in row {row}" for row, cell in column.strays.items()])
        }

    @cached_property
    def cautions(self) -> list[str]:
        rows: dict[str, list[int]] = {}
        for row, why in self.left_out.items():
            if row > self.header_row and why not in ("a rule", "your choice"):
                rows.setdefault(why, []).append(row)
        said = [
            f"{_rows(rows[why])} left out as {why}. To keep a row, give keep_rows." for why in rows
        ]
        return self.doubts + said

    def cells(self, row: int) -> list[str]:
        """A row of the file, counting from 1, as text."""
        return self.source.cells[row - 1, : self.source.lengths[row - 1]].tolist()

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
        _, content, note = self.labelled(labels, rows, wanted.suffix)
        if note:
            warnings.warn(note, stacklevel=2)
        return write_new(wanted, content)

    def labelled(
        self, labels: ArrayLike, rows: Any = None, suffix: str | None = None
    ) -> tuple[str, bytes, str]:
        """What `save` would write: its name, its bytes, and a sentence if other cells differ."""
        suffix = own_suffix(self) if suffix is None else suffix.lower()
        content, note = with_labels(self, self._labels_by_row(labels, rows), suffix)
        return f"{Path(self.name).stem}-clusters{suffix}", content, note

    def default_output(self) -> Path:
        """Where `save` writes unless told otherwise."""
        folder = self.path.parent if self.path else Path()
        return folder / f"{Path(self.name).stem}-clusters{own_suffix(self)}"

    def _choose_rows(self, keep: set[int], skip: set[int]) -> None:
        if (keep or skip) and (
            wrong := (keep | skip) - ({*self.layout.filled} - {self.header_row})
        ):
            raise ValueError(f"Row {min(wrong)} is the header or empty, so it cannot be chosen.")
        # Totals are sought first, since leaving out a row would hide them.
        found = self.layout.body() or sorted(keep)
        self._read_columns(found)
        totals, doubtful = ({found[i] for i in each} for each in find_totals(self.columns.values()))
        if rows := sorted(doubtful - keep - skip):
            self.doubts.append(
                f"{_rows(rows)} kept as data, but may be totals. If so, give skip_rows."
            )
        reasons = self.layout.left_out | dict.fromkeys(totals, "totals of other rows")
        reasons |= dict.fromkeys(skip, "your choice")
        self.left_out = {row: reasons[row] for row in sorted(reasons.keys() - (keep - skip))}
        if totals or keep or skip:
            self._read_columns(sorted({*found, *keep} - self.left_out.keys()))

    def _read_columns(self, rows: list[int]) -> None:
        if not rows:
            raise ValueError(NO_DATA)
        sheet, places, names = self.source, np.array(rows) - 1, self.layout.names
        n_labels, taken = sheet.n_labels or self.layout.has_row_names, set[str]()
        self.row_numbers, self.columns = rows, dict[str, Column]()
        for j, name in enumerate(names + [""] * (sheet.cells.shape[1] - len(names))):
            texts = sheet.cells[places, j]
            if name or any(texts):
                name = _unused(" ".join(name.split()) or f"column {j + 1}", taken)
                taken.add(name.lower())
                kind = self._kinds.get(name, "text" if j < n_labels else None)
                self.columns[name] = column = Column(name, j, texts, texts, kind or "text")
                if kind != "text":
                    stored = None if sheet.stored is None else sheet.stored[places, j]
                    column.read(stored, self._marks, self._missing)
        if not self.columns:
            raise ValueError(NO_DATA)

    def _check_lengths(self) -> None:
        """A row of another length may have values under the wrong names."""
        rows, width = np.array(self.row_numbers), len(self.layout.names)
        if len(long := rows[(self.source.cells[rows - 1, width:] != "").any(axis=1)]):
            raise ValueError(
                f"Split at {self.source.separator!r}, row {long[0]} has more cells than the "
                f"{'header' if self.header_row else 'others'}. Quote that row's text, or give "
                "separator, header_row or skip_rows."
            )
        last = max(column.place for column in self.columns.values())
        if short := rows[self.source.lengths[rows - 1] <= last].tolist():
            self.doubts.append(f"{_rows(short)} short of cells, so the last are taken as empty.")

    def _labels_by_row(self, labels: Any, rows: Any) -> dict[int, Any]:
        if hasattr(labels, "iloc"):
            rows, labels = (
                rows_of_series(labels, rows, self.frame),
                labels.to_numpy(object, na_value=None),
            )
        if hasattr(rows, "get_indexer"):
            rows = self.frame.index.get_indexer(rows)
        every = np.arange(len(self.row_numbers))
        rows = every if rows is None else np.asarray(rows)
        rows = every[rows] if rows.dtype == bool else rows
        if not np.isin(rows, every).all() or len(np.unique(rows)) < len(rows):
            raise ValueError(
                "The labelled rows must be rows of the table's frame, each named once."
            )
        if np.shape(labels) != rows.shape:
            raise ValueError(f"Expected {len(rows)} labels. Pass the labelled rows' index too.")
        pairs = zip(
            np.take(self.row_numbers, rows.astype(int)).tolist(), np.asarray(labels).tolist()
        )
        added = {row: label for row, label in pairs if label is not None and label == label}
        if self.header_row:
            added[self.header_row] = _unused("cluster", {name.lower() for name in self.columns})
            again = [row for row, why in self.left_out.items() if why == "the header again"]
            added |= dict.fromkeys(again, added[self.header_row])
        return added


def _cells_of(
    given: Any,
    name: str,
    sheet: str | None,
    separator: str | None,
    encoding: str | None,
    max_rows: int | None,
) -> Sheet:
    if hasattr(given, "columns"):
        require_rows(len(given), max_rows)
        return read_frame(given)
    if not isinstance(given, bytes | bytearray | memoryview):
        raise TypeError(f"Give a path, bytes or a DataFrame, not {type(given).__name__}.")
    require_size(len(content := bytes(given)))
    if Path(name).suffix.lower() in NOT_READ:
        raise ValueError(f"{name} is of a kind that is not read. {KINDS}")
    if is_workbook(content, name):
        return read_workbook(content, name, sheet, max_rows)
    return read_text(content, name, separator, encoding, max_rows)


def _read(path: Path) -> bytes:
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
