"""Numbers as people write them: with either decimal mark, with thousands marked, with a sign."""

import re
from collections import Counter
from contextlib import suppress
from itertools import compress

import numpy as np

MISSING = {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "?", ":"}
MISSING |= {"-", "--", "–", "—", ".", "..", "...", "…"}
SHARES = {"%", "‰"}
SIGN = r"[%‰°€£¥₹₩₽₺₪]|[A-Z]{0,2}\$|CHF|EUR|GBP|USD|kr|zł|Kč"
DIGITS = r"""(?: (?: \d+ | [1-9]\d{0,2} (?:[G '’]\d{3})+ | [1-9]\d? (?:[G]\d\d)+ [G]\d{3} )
                 (?:[M]\d*)? | [M]\d+ ) (?:[eE][+-]?\d+)?"""  # M is the mark, and G the other
NUMBER = {
    mark: re.compile(
        rf"(?:[+-]?|[+-]?({SIGN})\ ?|({SIGN})\ ?[+-]) {digits} (?(1)|(?(2)|(?:\ ?({SIGN}))?))",
        re.ASCII | re.VERBOSE,
    )
    for mark, group in (".,", ",.")
    for digits in [DIGITS.replace("M", mark).replace("G", group)]
}
DEBT = re.compile(rf"(?=.*(?:{SIGN}))([^()]*)\(([^()]*)\)([^()]*)")  # as in ($25.00)
PLAIN = b"0123456789eE+-\n"
SHAPE = bytes.maketrans(b"23456789", b"11111111")


def sign_of(cell: str, mark: str) -> str | None:
    """A number's currency or per cent sign, "" if it has none, and None if it is no number."""
    cell = cell.replace("−", "-")
    if ")" in cell and (debt := DEBT.fullmatch(cell)):
        cell = "-" + "".join(debt.groups())
    match = NUMBER[mark].fullmatch(cell)
    return match and "".join(match.groups(""))


def is_number(cell: str) -> bool:
    return sign_of(cell, ".") is not None or sign_of(cell, ",") is not None


def is_word(cell: str) -> bool:
    return cell.lower() not in MISSING and not is_number(cell)


def as_lines(texts: list[str]) -> str:
    """A line for each cell, so that one call can search or change them all."""
    lines = "\n".join(texts)
    if lines.count("\n") >= len(texts):
        lines = "\n".join(text.replace("\n", "\r") for text in texts)
    return lines


def are_codes(lines: str) -> bool:
    """Whether there are codes such as 007 or 1E5, which a number would spoil, and no fractions."""
    if re.search(r"\.\d", lines) or re.search(r",\d", lines):
        return False
    padded = re.search(r"\n(?:0\d\d+|\d{16,}|\+\d{7,})\n", f"\n{lines}\n")
    return bool(padded or re.search(r"E(?<=\dE)\d", lines))


def read_numbers(lines: str, marks: str) -> dict[str, np.ndarray]:
    """The lines' values under each decimal mark that may fit, with NaN for what is no number."""
    data = lines.encode()
    others = set(data.translate(None, PLAIN).decode())
    # The quick way, for bare digits with at most a mark that plainly does not mark thousands.
    if others <= set(marks) and len(others) < 2:
        with suppress(ValueError):
            if not others:
                return dict.fromkeys(marks, _floats(data))
            if re.search(rf"\{min(others)}(?!\d{{3}}\b)", lines):
                return {min(others): _floats(data)}
    shapes = data.translate(SHAPE).split(b"\n")  # cells of one shape need be judged only once
    counts, cells = (
        Counter(shapes),
        lines.replace("EUR", "").replace("−", "-").encode().split(b"\n"),
    )
    readings = {mark: np.full(len(shapes), np.nan) for mark in marks}
    for mark, values in readings.items():
        fits = list(map(_numeric_shapes(counts, mark).__contains__, shapes))
        ornaments = bytes(set(range(256)) - set(PLAIN + mark.encode() + b"("))
        values[np.array(fits)] = _floats(
            b"\n".join(compress(cells, fits)).translate(None, ornaments)
        )
    return readings


def _numeric_shapes(counts: Counter[bytes], mark: str) -> set[bytes]:
    """The shapes of numbers in the column's own unit: 5 among 8% may mean 500%, but 0 is 0."""
    signs = {shape: sign for shape in counts if (sign := sign_of(shape.decode(), mark)) is not None}
    votes: Counter[str] = Counter()
    for shape, sign in signs.items():
        votes[sign] += counts[shape] * (b"1" in shape)
    usual = [sign for sign, _ in votes.most_common()]
    currency = next((sign for sign in usual if sign and sign not in SHARES), "")
    allowed = set(usual[:1]) & SHARES or {"", currency}
    return {shape for shape, sign in signs.items() if sign in allowed or b"1" not in shape}


def _floats(lines: bytes) -> np.ndarray:
    row = b" %b " % lines.translate(bytes.maketrans(b"\n,(", b" .-"))
    row = row.replace(b"  ", b" nan ").replace(b"  ", b" nan ")
    return np.loadtxt([row.decode()], ndmin=1)
