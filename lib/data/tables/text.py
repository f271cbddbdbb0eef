"""A text file as a sheet of cells."""

import csv
import io
import re
from collections import defaultdict
from itertools import islice

import numpy as np

from lib.data.tables.numerals import is_number
from lib.data.tables.sheets import (
    KINDS,
    MAX_BYTES,
    SPARE_ROWS,
    Sheet,
    TooLarge,
    require_rows,
    require_size,
    tidy,
)

UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
# Other Latin code pages must be named: with cp1250 as a candidate, crème can be read as crčme.
CODE_PAGES = ["cp1252", "mac_roman", "cp1251", "cp1253", "cp1255", "cp1256"]
ENCODINGS = [*UNICODE, *CODE_PAGES, "cp932", "cp949", "gb18030", "big5"]
NO_TABLE = re.compile(r'(?i)\s*(?:%PDF-|<(?:\?xml|!doctype|html|table)|\{\\rtf|[\[{\s]*\{\s*")')
COMMENT = re.compile(r"#(?:[ #]|$)")
QUOTED = r'"[^"]*(?:""[^"]*)*"'


def read_text(
    content: bytes, name: str, separator: str | None, named: str | None, max_rows: int | None
) -> Sheet:
    if max_rows is not None and len(content) > (size := 300 * (max_rows + SPARE_ROWS)):
        try:  # its beginning is enough to refuse most files
            read_text(content[:size].rpartition(b"\n")[0], name, separator, named, max_rows)
        except ValueError as error:
            if isinstance(error, TooLarge):
                raise
    text, encoding = _decode(content, name, named)
    if NO_TABLE.match(text, 0, 1000):
        raise ValueError(f"{name} is no table of plain text. {KINDS}")
    declaration = re.findall(r"(?i)^\ufeff?(?:sep=[^\r\n](?:\r\n?|\n))?", text[:9])[0]
    lines = io.StringIO(text.removeprefix(declaration), newline="").readlines()
    clean_lines = lines if tidy(text) == text else [tidy(line) for line in lines]
    separator = separator or declaration.partition("=")[2][:1] or _find_separator(clean_lines)
    if len(separator) != 1:
        raise ValueError(f"The separator must be one character, not {separator!r}.")
    cells, lengths, ends = _split(clean_lines, separator, max_rows)
    if len(ends) < len(clean_lines):  # some quoted cell holds a line break
        lines = ["".join(lines[start:end]) for start, end in zip([0, *ends], ends)]
    sheet = Sheet(cells, lengths, f"{encoding} text split at {separator!r}", records=lines)
    sheet.separator, sheet.declaration = separator, declaration
    sheet.encoding = encoding.replace("ascii", "utf-8")  # labels may need more letters
    if not named and encoding.lower() not in UNICODE:
        words = (word[0] for word in re.finditer(r"[A-Za-z]{0,20}[^\0-\x7f]\w{0,20}", text))
        sheet.doubts.append(
            f"The encoding {encoding} is a guess, which gives {list(islice(words, 3))}. "
            "If these letters are wrong, give another encoding, such as cp1250 or cp1252."
        )
    return sheet


def fields(record: str, separator: str) -> list[str]:
    """A row's cells exactly as they are written, with their quotes and spaces."""
    record, s = record.rstrip("\r\n"), re.escape(separator)
    if separator == " ":
        return re.findall(rf"{QUOTED}[^ \t]*|[^ \t]+", record)
    if '"' not in record:
        return record.split(separator)
    return re.findall(rf"((?: *{QUOTED})?[^{s}]*){s}", record + separator)


def unquoted(field: str) -> str:
    quoted = '"' in field and re.fullmatch(rf" *({QUOTED}) *", field)
    return quoted[1][1:-1].replace('""', '"') if quoted else field


def _decode(content: bytes, name: str, encoding: str | None) -> tuple[str, str]:
    if not encoding:
        import chardet

        found = chardet.detect(content, max_bytes=MAX_BYTES, include_encodings=ENCODINGS)
        encoding = found["encoding"] or "utf-8"
    try:
        return content.decode(encoding), encoding
    except (UnicodeError, LookupError):
        raise ValueError(
            f"{name} is not text in {encoding}. If it is text, name its encoding, such as "
            f"encoding='cp1251'. {KINDS}"
        ) from None


def _find_separator(lines: list[str]) -> str:
    """The one that cuts the first rows into equally many cells, with no other left inside them."""
    top = "".join(islice((line for line in lines if line.strip() and not COMMENT.match(line)), 100))
    top = re.sub(rf"(?<![^\s,;|]){QUOTED}", "text", top)
    rows = [row.strip(" ")[:2000] for row in re.split(r"[\r\n]+", top) if row]

    def merit(separator: str) -> float:
        cut = [row for row in rows if separator in row and (separator != " " or "\t" not in row)]
        if len(cut) < len(rows) and all(map(is_number, cut)):  # one column, of 1,5 or 1 200
            return 0
        split = [fields(row, separator) for row in cut]
        if separator == " " and 2 * sum(any(map(is_number, row)) for row in split) < len(rows):
            return 0
        shares: defaultdict[int, float] = defaultdict(float)
        for row in split:
            mixed = [c for c in row if re.search(r"[\t;|]|,(?! )", c) and not is_number(c.strip())]
            shares[len(row)] += 1 - len(mixed) / len(row)
        # Rows of another length count for less: they may be titles, or R's header.
        return max(shares.values(), default=0) + sum(shares.values())

    merits = {separator: merit(separator) for separator in "\t;|, "}
    best = max(merits, key=merits.__getitem__)
    return best if merits[best] else ";" if "," in top else ","


def _split(
    lines: list[str], separator: str, max_rows: int | None
) -> tuple[np.ndarray, np.ndarray, list[int]]:
    """The cells, how many each row has, and the line on which it ends."""
    source = (line.expandtabs(1).rstrip() + "\n" for line in lines) if separator == " " else lines
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True)
    flat: list[str] = []
    lengths, ends, n_rows, line = [], [], 0, 0
    try:
        for row in reader:
            start, line = line, reader.line_num
            if line > start + 1 or line == len(lines):  # an open quote would swallow rows
                for field in fields("".join(lines[start:line]), separator):
                    is_open = field.lstrip().startswith('"') and field.count('"') % 2
                    if is_open or (field == unquoted(field) and re.search("[\r\n]", field)):
                        raise csv.Error("a quotation mark is not closed")
            if "".join(row).strip():
                flat += map(str.strip, row)
                n_rows += 1
                if not n_rows % 100:
                    require_rows(n_rows - SPARE_ROWS, max_rows)
                    require_size(n_cells=len(flat))
            else:
                row = []
            lengths.append(len(row))
            ends.append(line)
    except csv.Error as error:
        raise ValueError(
            f"Row {len(ends) + 1} cannot be split at {separator!r}: {error}. "
            "Look there for an unpaired quotation mark, or name the separator."
        ) from None
    width, counts = max(lengths, default=0), np.array(lengths, int)
    require_size(n_cells=width * len(lengths))
    cells = given = np.fromiter(flat, object, len(flat))
    if len(flat) < width * len(lengths):
        cells = np.full(width * len(lengths), "", object)
        cells[(np.arange(width) < counts[:, None]).ravel()] = given
    return cells.reshape(len(lengths), width), counts, ends
