"""Read your own table as it was saved, and save it again with a column of clusters."""

import warnings
from collections.abc import Iterable, Mapping
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from lib.data.tables import saving, sheets
from lib.data.tables.body import Body, rows_are, some
from lib.data.tables.categories import categories_of
from lib.data.tables.columns import MISSING
from lib.data.tables.rows import Rows
from lib.data.tables.text import TextFile
from lib.data.tables.workbooks import OLD_EXCEL, ZIP, Workbook

if TYPE_CHECKING:
    import pandas as pd

NOT_READ = {".pdf", ".gz", ".bz2", ".xz", ".zip", ".7z", ".numbers", ".docx", ".parquet", ".rds"}


def read_table(path: str | Path, **options: Any) -> "pd.DataFrame":
    """Read a text file, such as CSV, or a workbook, of up to 100 MB and 10 million cells.

    The separator, the encoding, the header's row and the decimal mark are found from the file.
    Empty rows and stray spaces are passed over. In a column of numbers, an empty cell,
    NA, n/a, NaN, null, ``-`` or ``?`` is missing. Other columns stay text, so dates, identifiers
    such as 007 and 1E5, and Namibia's NA survive. Time and memory are O(cells). In a text file, a
    line may have 10 MB and a cell 131,072 characters.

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
        self._codes = {str(code).strip().lower() for code in codes}
        self.path = Path(path).expanduser() if isinstance(path, str | PathLike) else None
        self.name, self.sheet, self.sheets = self.path.name if self.path else name, None, []
        given: Any = _read(self.path) if self.path else path
        self._index = given.index if hasattr(given, "columns") else None
        if self._index is not None:
            sheets.require_rows(len(given), max_rows)
            self.source, header_row = sheets.read_frame(given), 1
        elif not isinstance(given, bytes | bytearray | memoryview):
            raise TypeError(f"Give a path, bytes or a DataFrame, not {type(given).__name__}.")
        elif Path(self.name).suffix.lower() in NOT_READ:
            raise ValueError(f"The file is of a kind that is not read. {sheets.KINDS}")
        elif given[:4] in (ZIP, OLD_EXCEL) or self.name.lower().endswith(".xlsx"):
            self.source = book = Workbook(bytes(given), sheet, max_rows)
            self.sheet, self.sheets = book.name, book.names
        else:
            self.source = TextFile(bytes(given), self.name, separator, encoding, max_rows)
        del given  # its memory is needed for the columns
        rows = Rows(self.source, header_row, MISSING | self._codes)
        body = Body(rows, set(keep_rows), set(skip_rows), decimal, dict(kinds or {}), max_rows)
        self.origin, self.header_row, self.doubts = self.source.origin, rows.header, body.doubts
        self.columns, self.row_numbers, self.left_out = (
            body.columns,
            body.row_numbers,
            body.left_out,
        )

    @classmethod
    def from_text(cls, text: str, **options: Any) -> "Table":
        """The table in some text, such as cells pasted from a spreadsheet."""
        options = {"name": "pasted.tsv", **options, "encoding": "utf-8-sig"}
        return cls(text.encode(errors="replace"), **options)

    @cached_property
    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        frame = pd.DataFrame({name: column.typed() for name, column in self.columns.items()})
        if self._index is not None and self.source.n_labels and self._index.is_unique:
            frame.index = self._index[np.array(self.row_numbers) - 2]
        return frame

    @cached_property
    def strays(self) -> dict[str, str]:
        return {
            name: f"Column {name!r} holds numbers, but also {some(found)}. "
            "Correct the file, list the word under missing, or leave the column out."
            for name, column in self.columns.items()
            if column.kind == "text"
            and (found := [f"{cell!r:.40} in row {row}" for row, cell in column.strays.items()])
        }

    @cached_property
    def categories(self) -> dict[str, dict[str, str | None]]:
        """For each column of text, what each of its cells counts as in `mixed`."""
        texts = (c for c in self.columns.values() if c.kind == "text" and not c.strays)
        return {column.name: categories_of(column.texts, self._codes) for column in texts}

    @cached_property
    def cautions(self) -> list[str]:
        rows: dict[str, list[int]] = {}
        for row, why in self.left_out.items():
            if row > self.header_row and why not in ("a rule", "your choice"):
                rows.setdefault(why, []).append(row)
        advice = "To keep a row, give keep_rows."
        return self.doubts + [f"{rows_are(rows[why])} left out as {why}. {advice}" for why in rows]

    def cells(self, row: int) -> list[str]:
        """A row of the file, counting from 1, as text."""
        return self.source.cells(row)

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

    def mixed(self, columns: Iterable[str]) -> tuple[np.ndarray, np.ndarray]:
        """`complete` for the metric "gower": numbers and text, in the rows that hold any of them.

        A gap is None. In text, the usual marks such as NA and ``?`` are gaps, but for "none", NA
        among two-letter codes, and ``-`` beside ``+``. Words that differ only in their capitals
        are one category. A column of numbers with a stray word is refused.
        """
        columns = list(columns)
        if not columns:
            raise ValueError("Choose at least one column.")
        X, gaps = np.empty((len(self.row_numbers), len(columns)), object), []
        for j, name in enumerate(columns):
            if name not in self.columns or name in self.strays:
                raise ValueError(self.strays.get(name, f"There is no column {name!r}."))
            values, counts_as = self.columns[name].values, self.categories.get(name)
            X[:, j] = [counts_as[text] for text in values] if counts_as else values
            gaps.append(self.gaps(name))
            X[gaps[j], j] = None
        rows = np.flatnonzero(~np.all(gaps, axis=0))
        return X[rows], rows

    def gaps(self, name: str) -> np.ndarray:
        """For each row of data, whether this column lacks its number or its category."""
        if counts_as := self.categories.get(name):
            return np.array([counts_as[text] is None for text in self.columns[name].texts])
        return np.isnan(self.columns[name].numbers)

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
        return saving.write_new(wanted, content)

    def labelled(
        self, labels: ArrayLike, rows: Any = None, suffix: str | None = None
    ) -> tuple[str, bytes, str]:
        """What `save` would write: its name, its bytes, and a sentence if other cells differ."""
        suffix = saving.safe_suffix(self.source, self.name) if suffix is None else suffix.lower()
        content, note = saving.with_labels(self, saving.new_column(self, labels, rows), suffix)
        return f"{Path(self.name).stem}-clusters{suffix}", content, note

    def default_output(self) -> Path:
        """Where `save` writes unless told otherwise."""
        name = f"{Path(self.name).stem}-clusters{saving.safe_suffix(self.source, self.name)}"
        return self.path.with_name(name) if self.path else Path(name)


def _read(path: Path) -> bytes:
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {str(path.absolute())!r}. {sheets.KINDS}")
    sheets.require_size(path.stat().st_size)
    return path.read_bytes()
