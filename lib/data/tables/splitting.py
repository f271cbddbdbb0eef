"""Cut text into cells, by the rules of Python's strict `csv.reader` but with no string for each."""

import re
from collections.abc import Iterator
from operator import itemgetter

import numpy as np

from lib.data.tables.cells import END, Cells, ranges
from lib.data.tables.sheets import TooLarge, require_size

BLOCK = 2**18  # bytes, and then the rest of the line
LONGEST = 2**17  # characters in a cell
LONGEST_LINE = 10**7  # bytes, since a block takes many times its size to cut
DROP, STAND_IN = b"\xfe", b"\xfd"  # for a byte to delete, and for a separator of several bytes
LF, CR, SPACE, QUOTE = b'\n\r "'
LINE_END = re.compile(rb"\r\n?|\n|\Z")


class Split:
    """The `cells` of UTF-8 text, and the `firsts` of its rows among them, with the end last.

    If there is a `fault`, these are the rows before it.

    >>> split = Split(b'a,"b,""c"" d"\\n5" disk', ",")
    >>> list(split.cells), split.firsts.tolist()
    (['a', 'b,"c" d', '5" disk'], [0, 2, 3])
    """

    def __init__(self, text: bytes, separator: str) -> None:
        self.separator, self.fault = separator, ""
        self._mark = separator.encode() if separator.isascii() else STAND_IN  # one byte
        self._firsts, self._n_cells, self._is_open = [np.zeros(1, int)], 0, False
        self.cells = Cells.join(map(self._cut, self._blocks(text)))
        self.firsts = np.concatenate(self._firsts)
        if self._is_open and not self.fault:
            self.fault = "unexpected end of data"
        for i in np.flatnonzero(self.cells.sizes > LONGEST).tolist():
            if len(self.cells.untidied(i, i + 1)[0]) > LONGEST:
                self.fault = f"a cell has more than {LONGEST:,} characters"
                self.firsts = self.firsts[self.firsts <= i]
                break

    def _blocks(self, text: bytes) -> Iterator[bytes]:
        """Whole lines, each with an ending, and without the spaces that only pad them."""
        start = 0
        while start < len(text) and not self.fault:
            end = next(LINE_END.finditer(text, start + BLOCK)).end()
            if end - start > BLOCK + LONGEST_LINE:
                raise TooLarge(f"A line of the file is longer than {LONGEST_LINE // 10**6} MB.")
            block, start = text[start:end], end
            if self.separator == " ":
                lines = block.replace(b"\t", b" ").splitlines()
                block = "".join([line.decode().strip() + "\n" for line in lines]).encode()
            else:
                block = _unpadded(block.replace(self.separator.encode(), self._mark), self._mark)
            yield block if block.endswith((b"\n", b"\r")) else block + b"\n"

    def _cut(self, block: bytes) -> Cells:
        """Put END in place of each separator and line ending that is not quoted."""
        codes = np.frombuffer(cut := bytearray(block), np.uint8)
        is_end = (codes == ord(self._mark)) | (codes == LF) | (codes == CR)
        ends = np.flatnonzero(is_end)
        if self._is_open or QUOTE in block:
            ends = self._unquote(codes, is_end, ends)
        if CR in block or self.separator == " ":  # CR LF is one ending, and so is a run of spaces
            this, before = codes[ends], codes[ends - 1]
            is_spare = (this == LF) & (before == CR) & (ends > 0)
            is_spare |= (this == SPACE) & (before == SPACE)
            codes[ends[is_spare]], ends = ord(DROP), ends[~is_spare]
        self._firsts.append(np.flatnonzero(codes[ends] != ord(self._mark)) + self._n_cells + 1)
        self._n_cells += len(ends)
        require_size(n_cells=self._n_cells)
        codes[ends] = ord(END)
        if DROP in cut or STAND_IN in cut:
            kept = bytes(cut).translate(None, DROP)
            return Cells(kept.replace(STAND_IN, self.separator.encode()))
        return Cells(bytes(cut), np.append(0, ends + 1))

    def _unquote(self, codes: np.ndarray, is_end: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """Mark the quotes that are no text with DROP, and give the ends that are not quoted.

        An even run of quotes leaves a cell as open or closed as it was. An odd run straight after
        an end switches between the two. After any other odd run no cell is open: either the run
        has closed one, or it is mere text, as in 5" disk.
        """
        quotes = np.flatnonzero(codes == QUOTE)
        firsts = np.flatnonzero(np.diff(quotes, prepend=-2) > 1)
        starts, sizes = quotes[firsts], np.diff(firsts, append=len(quotes))
        follows_end, is_odd = is_end[starts - 1], sizes & 1 == 1  # a block's last byte is an end
        n_odd = self._is_open + is_odd.cumsum()
        n_switches = n_odd - np.maximum.accumulate(n_odd * (is_odd & ~follows_end))
        is_open = np.append(self._is_open, n_switches & 1 == 1)  # before each run, and after all
        opens, self._is_open = follows_end & ~is_open[:-1], bool(is_open[-1])
        is_quoting = opens | is_open[:-1]
        n_kept = (sizes - opens) // 2  # one of each pair
        codes[ranges(starts, (sizes - n_kept) * is_quoting)] = ord(DROP)
        if len(faults := starts[is_quoting & ~is_open[1:] & ~is_end[starts + sizes]]):
            self.fault, ends = f"{self.separator!r} expected after '\"'", ends[ends < faults[0]]
        return ends[~is_open[starts.searchsorted(ends)]]


def _unpadded(block: bytes, separator: bytes) -> bytes:
    """Without the spaces that stand outside a cell's quotes."""
    inside = rb"[^\r\n%s]" % re.escape(separator)
    # This is much quicker to look for, from either end. A word and two quotes end no cell.
    hint = re.compile(rb'" (?<![a-zA-Z]"" ) *(?!%s)' % inside)
    if QUOTE not in block or not (hint.search(block) or hint.search(block[::-1])):
        return block
    return re.sub(rb'(?<!%s) *((?:"[^"\r\n]*")+) *(?!%s)' % (inside, inside), itemgetter(1), block)
