"""Many cells in one run of bytes, so that NumPy can look at them all at once.

A Python string for each cell would take most of the reader's time and memory, so strings are made
only of the cells that are asked for.
"""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain, pairwise, starmap
from typing import Any
from unicodedata import normalize

import numpy as np

END = b"\xff"  # follows each cell, and is no part of any character in UTF-8
BLOCK = 2**16  # bytes that are worked on together, and stay in the processor's cache
AS_ROW = bytes.maketrans(b"," + END, b". ")  # of numbers, as NumPy reads them
UNSEEN = dict.fromkeys("\xa0\u202f\u2009", " ") | dict.fromkeys("\x1a\u200b\ufeff", "")


class Cells:
    """Cell i is ``joined[starts[i] : starts[i + 1] - 1]``. Iterating gives their tidy texts.

    >>> cells = Cells.of(["12", "", " 1½", "21"])
    >>> list(cells.take(np.array([2, 0]))), cells.bare("12", unlike=["11"]).tolist()
    (['1½', '12'], [True, True, False, False])
    """

    def __init__(self, joined: bytes, starts: np.ndarray | None = None) -> None:
        self.joined, self.codes = joined, np.frombuffer(joined, np.uint8)
        if starts is None:
            starts = np.append(0, np.flatnonzero(self.codes == ord(END)) + 1)
        self.starts = starts.astype(np.int32, copy=False)

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Cells":
        """The cells of texts that have no NUL."""
        return cls("\0".join([*texts, ""]).encode(errors="surrogatepass").replace(b"\0", END))

    @classmethod
    def join(cls, parts: Iterable["Cells"]) -> "Cells":
        """One after another. A cell may begin in one part and end in another."""
        joined, starts, size = [], [np.zeros(1, np.int32)], 0
        for part in parts:
            joined.append(part.joined)
            starts.append(part.starts[1:] + size)
            size += len(part.joined)
        return cls(b"".join(joined), np.concatenate(starts))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(starmap(self.tidied, _blocks(self.starts)))

    @property
    def sizes(self) -> np.ndarray:
        return self.starts[1:] - self.starts[:-1] - 1

    def tidied(self, first: int, stop: int) -> list[str]:
        """`as_text` of a range of cells, done for all at once."""
        span = self.joined[self.starts[first] : self.starts[stop]]
        text = span.translate(bytes.maketrans(END, b"\0"), b"\0").decode(errors="surrogatepass")
        return list(map(str.strip, _as_seen(text).split("\0")[:-1]))

    def untidied(self, first: int, stop: int) -> list[str]:
        """A range of cells, exactly as they are."""
        span = self.joined[self.starts[first] : self.starts[stop]]
        return span.decode(errors="surrogateescape").split("\udcff")[:-1]  # which END becomes

    def take(self, places: np.ndarray) -> "Cells":
        """A copy of the cells at these places."""
        old = self.starts.take(places)
        sizes = self.starts[1:].take(places) - old
        starts = np.append(0, sizes.cumsum())
        parts = (self.codes.take(ranges(old[i:j], sizes[i:j])).data for i, j in _blocks(starts))
        return Cells(b"".join(parts), starts)

    def replaced(self, places: np.ndarray, texts: Iterable[str]) -> "Cells":
        order = np.arange(len(self))
        order[places] = len(self) + np.arange(len(places))
        return Cells.join([self, Cells.of(texts)]).take(order)

    def bare(self, characters: str, unlike: Collection[str] = ()) -> np.ndarray:
        """Which cells have only these ASCII characters, and end as none of the words `unlike`."""
        rest = self.joined.translate(None, characters.encode())
        is_bare = Cells(rest).sizes == 0 if len(rest) > len(self) else np.ones(len(self), bool)
        if endings := {ord(word[-1]) for word in unlike if word and word[-1] in characters}:
            is_bare &= ~np.isin(self.codes.take(self.starts[1:] - 2), [*endings], kind="sort")
        return is_bare

    def floats(self) -> np.ndarray:
        """The values of bare cells, NaN where empty. It is a ValueError if one is no number."""
        values, is_filled = np.full(len(self), np.nan), self.sizes > 0
        for i, j in _blocks(self.starts):
            if is_filled[i:j].any():
                line = self.joined[self.starts[i] : self.starts[j]].translate(AS_ROW)
                values[i:j][is_filled[i:j]] = np.loadtxt([line.decode()], comments=None)
        return values


def as_text(value: Any) -> str:
    """A cell as tidy text, so that cells which look the same are the same."""
    if isinstance(value, str):
        return _as_seen(value.replace("\0", "")).strip()
    text = str(value).replace("\0", "")
    return text.removesuffix(".0" if isinstance(value, float) else " 00:00:00")


def ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Several ranges, one after another.

    >>> ranges(np.array([7, 2]), np.array([2, 3])).tolist()
    [7, 8, 2, 3, 4]
    """
    places = np.repeat(starts - (sizes.cumsum() - sizes), sizes)
    places += np.arange(len(places))
    return places


def _as_seen(text: str) -> str:
    if not text.isprintable():
        for unseen, seen in UNSEEN.items():
            text = text.replace(unseen, seen)
    return normalize("NFC", text)


def _blocks(starts: np.ndarray) -> Iterable[tuple[int, int]]:
    """Ranges of cells that have about BLOCK bytes each."""
    if starts[-1] <= BLOCK:
        return [(0, len(starts) - 1)]
    cuts = starts.searchsorted(np.arange(0, starts[-1], BLOCK, dtype=starts.dtype))
    return pairwise(dict.fromkeys([*cuts.tolist(), len(starts) - 1]))
