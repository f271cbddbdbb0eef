"""A text file as a sheet of cells."""

import io
import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice, pairwise

from lib.data.tables import sheets
from lib.data.tables.cells import as_text
from lib.data.tables.columns import is_number
from lib.data.tables.splitting import Split

UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
# Other Latin code pages must be named: with cp1250 as a candidate, crème can be read as crčme.
CODE_PAGES = ["cp1252", "mac_roman", "cp1251", "cp1253", "cp1255", "cp1256"]
ENCODINGS = [*UNICODE, *CODE_PAGES, "cp932", "cp949", "gb18030", "big5"]
NO_TABLE = re.compile(rb'(?i)%PDF|\x1f\x8b|\s*+(<(\?xml|!doctype|html|table)|\[?\s*\{\s*")')
DECLARATION = re.compile(r"(?i)(\ufeff?(?:sep=([^\r\n])(?:\r\n?|\n))?)")  # a spreadsheet hides it
QUOTED = r'(?:"[^"]*")+'


class TextFile(sheets.Sheet):
    """It also keeps the text, for its `records`."""

    def __init__(
        self,
        content: bytes,
        name: str,
        separator: str | None,
        encoding: str | None,
        max_rows: int | None,
    ) -> None:
        sheets.require_size(len(content))
        if NO_TABLE.match(content):
            raise ValueError(f"The file is of a kind that is not read. {sheets.KINDS}")
        self.encoding = encoding or _find_encoding(content)
        try:
            text = content.decode(self.encoding)
            body = content if self.encoding == "utf-8" else text.encode()
        except (UnicodeError, LookupError):
            advice = f"{sheets.KINDS} If it is text, give its encoding."
            raise ValueError(f"The file is not text in {self.encoding}. {advice}") from None
        self.declaration, declared = DECLARATION.findall(text[:9])[0]
        self._body = body.removeprefix(self.declaration.encode())
        doubts = [] if encoding or self.encoding in UNICODE else [_guess(self.encoding, text)]
        del text, body  # their memory is needed for the cells
        is_tsv = name.lower().endswith(".tsv")
        separator = separator or declared or _find_separator(self._lines(), is_tsv)
        if len(separator) != 1:
            raise ValueError(f"The separator must be one character, not {separator!r}.")
        if separator in '"\r\n':
            raise ValueError("The separator cannot be a quotation mark or a line break.")
        split, origin = Split(self._body, separator), f"{self.encoding} text split at {separator!r}"
        super().__init__(split.cells, split.firsts, origin, separator)
        self.doubts += doubts
        sheets.require_rows(self.is_filled.sum() - sheets.SPARE_ROWS, max_rows)
        if split.fault:
            raise ValueError(
                f"Row {len(split.firsts)} cannot be split at {separator!r}: {split.fault}. "
                "Look there for an unpaired quotation mark, or give separator."
            )

    def records(self) -> list[str]:
        """Each row as it was written, with its quotes and its ending."""
        lines, spans = self._lines(), pairwise(self.every.starts[self.firsts[1:]].tolist())
        heights = (len(self.every.joined[start:end].splitlines()) for start, end in spans)
        return ["".join(islice(lines, height)) for height in heights]

    def _lines(self) -> Iterable[str]:
        return io.TextIOWrapper(io.BytesIO(self._body), "utf-8", newline="")


def _find_encoding(content: bytes) -> str:
    import chardet

    n_bytes = 2**16 if content.isascii() else sheets.MAX_BYTES  # one accent may be far down
    found = chardet.detect(content, max_bytes=n_bytes, include_encodings=ENCODINGS)
    return (found["encoding"] or "utf-8").lower().replace("ascii", "utf-8")


def _guess(encoding: str, text: str) -> str:
    words = (word[0] for word in re.finditer(r"[A-Za-z]{0,20}[^\0-\x7f]\w{0,20}", text))
    return (
        f"The encoding {encoding} is a guess, which gives {list(islice(words, 3))}. "
        "If these letters are wrong, give another encoding, such as cp1250 or cp1252."
    )


def _find_separator(lines: Iterable[str], is_tsv: bool) -> str:
    """The one that cuts most of the first rows into equally many cells."""
    top = "".join(islice((line for line in lines if line.strip() and line[0] != "#"), 100))
    sheets.require_size(n_cells=max(map(top.count, ",;\t")))
    rows = re.findall(r"[^\r\n]+", re.sub(rf"(?<![^\s,;|]){QUOTED}", "text", top))

    def n_alike(separator: str) -> int:
        cut = [row for row in rows if separator in row.strip(" ")]
        may_be_one = len(cut) < len(rows) or (is_tsv and separator == ",")
        if may_be_one and all(is_number(as_text(row)) for row in cut):
            return 0  # one column, of numbers such as 1,5 or 1 200
        if separator != " ":
            return max(Counter(row.count(separator) for row in cut).values(), default=0)
        # Spaces also part words, so they count only if most rows have a number between them.
        split = [row.split() for row in cut if not re.search(r"[\t;|,]", row)]
        n_rows = sum(any(map(is_number, cells)) for cells in split)
        return n_rows if 2 * n_rows >= len(rows) else 0

    best = max("\t;|, ", key=n_alike)
    return best if n_alike(best) else "\t" if is_tsv else ";" if "," in top else ","
