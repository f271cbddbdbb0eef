"""Cut text into cells with Python's `csv`, a batch at a time, so that strings never pile up."""

import csv
import io
import re
from array import array
from collections.abc import Iterator
from itertools import chain
from operator import itemgetter

import numpy as np

from lib.data.tables.cells import Cells
from lib.data.tables.sheets import TooLarge, require_size

BLOCK = 2**18  # bytes, and then the rest of the line
BATCH = 2**13  # cells
LONGEST_LINE = 10**7  # bytes, since a row's strings take many times its size
LINE_END = re.compile(rb"\r\n?|\n|\Z")


class Split:
    """The `cells` of UTF-8 text, and the `firsts` of its rows among them, with the end last.

    If there is a `fault`, these are the rows before it.

    >>> split = Split(b'a,"b,""c"" d"\\n5" disk', ",")
    >>> list(split.cells), split.firsts.tolist()
    (['a', 'b,"c" d', '5" disk'], [0, 2, 3])
    """

    def __init__(self, text: bytes, separator: str) -> None:
        self.fault, self._widths = "", array("q", [0])
        lines = chain.from_iterable(_lines(block, separator) for block in _blocks(text))
        # Strict, or an open quote would swallow the rows after it.
        rows = csv.reader(
            lines, delimiter=separator, skipinitialspace=separator == " ", strict=True
        )
        self.cells = Cells.join(map(Cells.of, self._batches(rows)))
        self.firsts = np.cumsum(self._widths)

    def _batches(self, rows: Iterator[list[str]]) -> Iterator[list[str]]:
        batch, n_cells = list[str](), 0
        try:
            for row in rows:
                batch += row or [""]
                self._widths.append(len(row) or 1)
                if len(batch) > BATCH:
                    require_size(n_cells=(n_cells := n_cells + len(batch)))
                    yield batch
                    batch = []
        except csv.Error as error:
            self.fault = str(error)
        require_size(n_cells=n_cells + len(batch))
        yield batch


def _blocks(text: bytes) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = next(LINE_END.finditer(text, start + BLOCK)).end()
        if end - start > BLOCK + LONGEST_LINE:
            raise TooLarge(f"A line of the file is longer than {LONGEST_LINE // 10**6} MB.")
        yield text[start:end].decode().replace("\0", "")
        start = end


def _lines(block: str, separator: str) -> Iterator[str]:
    """Without the spaces that only pad a line, or stand outside a cell's quotes."""
    if separator == " ":
        return (line.expandtabs(1).strip() + "\n" for line in io.StringIO(block, newline=""))
    inside = rf"[^\r\n{re.escape(separator)}]"
    # This is much quicker to look for, from either end. A word and two quotes end no cell.
    hint = re.compile(rf'" (?<![a-zA-Z]"" ) *(?!{inside})')
    if '"' in block and (hint.search(block) or hint.search(block[::-1])):
        block = re.sub(rf'(?<!{inside}) *((?:"[^"\r\n]*")+) *(?!{inside})', itemgetter(1), block)
    return io.StringIO(block, newline="")
