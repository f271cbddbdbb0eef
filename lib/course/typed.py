"""Read an answer as people type it, guided by the shape of the right one. It is never run."""

import math
import operator
import re
from collections.abc import Callable
from contextlib import suppress
from numbers import Real
from typing import Any

from lib.course.comparing import shown

LONGEST = 1000
GROUP = list | tuple | set | frozenset
BRACKETS = {"(": ")", "[": "]", "{": "}"}
SIGNS = str.maketrans("−–—×·÷“”‘’，", "---**/'''',")
# What may stand round an answer: a name and =, a comment, a full stop.
TRIMMINGS = re.compile(r"^\s*\w*\s*[=≈~]|#.*|\b(?:np\.)?array(?=\()|[%\"'`]|\.\s*$")
TOKEN = re.compile(
    r"(?:\d[\d_]*\.?\d*|\.\d+)(?:e[-+]?\d+)?(?![\d.])"
    r"|[^\W\d]\w*"
    r"|\s[-+](?=\S)"  # a sign keeps its space, which tells "3 -1" from a subtraction
    r"|\*\*|[\d.]+|\S"
)
WORDS: dict[str, Any] = {"true": True, "yes": True, "false": False, "no": False, "none": None}
WORDS |= dict.fromkeys(("inf", "infinity", "∞"), math.inf)
# From the loosest to the tightest.
OPERATIONS: list[dict[str, Callable[[float, float], float]]] = [
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul, "/": operator.truediv},
]
DECIMAL_COMMA = re.compile(r"(?<![\d.])(?<!\d,)(\d+),(\d+)(?![\d.]|,\d)")
THOUSANDS = re.compile(r"(?<![\d.])(?<!\d,)[1-9]\d{0,2}(?:,\d{3})+(?!\d|,\d)")


class Unreadable(ValueError):
    """Its message asks for the answer in another form."""


def can_be_typed(like: Any) -> bool:
    """Whether a value is made of numbers, single words and groups of them."""
    if isinstance(like, GROUP):
        return all(map(can_be_typed, like))
    return like is None or isinstance(like, Real) or (isinstance(like, str) and like.isidentifier())


def read_answer(text: str, like: Any) -> Any:
    """The value that the text stands for, in the shape of `like`. Every group comes as a list.

    >>> read_answer("1, 5/2 −3.", like=[0, 0, 0])
    [1, 2.5, -3]
    >>> read_answer("0,5 1,5", like=[0, 0]), read_answer("{0,5} {1,5}", like=[[0, 0], [0, 0]])
    ([0.5, 1.5], [[0, 5], [1, 5]])
    """
    if len(text) > LONGEST:
        raise Unreadable(f"That is over {LONGEST:,} characters. Type only the answer.")
    text = TRIMMINGS.sub(" ", text.translate(SIGNS).casefold())
    text = re.sub(r"(?<=\d)√", "*√", text)
    # A comma between digits may part two numbers, mark the decimals or mark the thousands.
    spellings = text, DECIMAL_COMMA.sub(r"\1.\2", text), THOUSANDS.sub(_without_commas, text)
    readings: list = []
    errors = []
    for spelling in dict.fromkeys(spellings):
        try:
            readings.append(_shaped(Reader(spelling, _has_words(like)).whole(), like))
        except Unreadable as error:
            errors.append(error)
    if not readings:
        raise errors[0]
    fitting = [reading for reading in readings if _outline(reading) == _outline(like)]
    has_brackets = not BRACKETS.keys().isdisjoint(text)  # in which a comma is meant as in Python
    first, *others = fitting or (readings[:1] if has_brackets else readings)
    if rivals := [other for other in others if other != first]:
        raise Unreadable(
            f"Do you mean {shown(first)} or {shown(rivals[0])}? Write decimals with a point, "
            "and put a space between one number and the next."
        )
    return first


class Reader:
    """Numbers, words, arithmetic and brackets. A semicolon parts groups, as brackets do."""

    def __init__(self, text: str, takes_words: bool) -> None:
        self.takes_words = takes_words
        self.tokens = TOKEN.findall(" ".join(text.split()))[::-1]

    def whole(self) -> list:
        try:
            return self._items(until="")
        except RecursionError:
            raise Unreadable("That is nested too deeply. Type only the answer.") from None
        except Unreadable:
            raise
        except (ArithmeticError, ValueError):
            raise Unreadable("That arithmetic has no result. Type the number itself.") from None

    def _next(self) -> str:
        return self.tokens[-1] if self.tokens else ""

    def _take(self) -> str:
        return self.tokens.pop() if self.tokens else ""

    def _items(self, until: str) -> list:
        parts: list[list] = [[]]
        while (token := self._next()) != until:
            if token in ("", *BRACKETS.values()):
                raise Unreadable("The brackets do not match.")
            if token in (";", "|"):
                parts.append([])
            if token in (";", "|", ",", "and", "&"):
                self._take()
            else:
                parts[-1].append(self._sum())
        self._take()
        parts = [part for part in parts if part]
        if all(len(part) == 1 for part in parts):
            return [item for [item] in parts]
        return parts if len(parts) > 1 else parts[0]

    def _sum(self, level: int = 0) -> Any:
        if level == len(OPERATIONS):
            return self._power()
        value = self._sum(level + 1)
        while self._next() in OPERATIONS[level]:
            operation = OPERATIONS[level][self._take()]
            value = operation(_number(value), _number(self._sum(level + 1)))
        return value

    def _power(self) -> Any:
        if self._next().strip() in ("-", "+"):
            return (-1 if "-" in self._take() else 1) * _number(self._power())
        value = self._atom()
        if self._next() not in ("**", "^"):
            return value
        self._take()
        return math.pow(_number(value), _number(self._power()))

    def _atom(self) -> Any:
        token = self._take()
        if token in BRACKETS:
            return self._items(until=BRACKETS[token])
        if token in ("sqrt", "√"):
            return math.sqrt(_number(self._atom()))
        if self.takes_words and token[:1].isalpha():
            return token
        if token in WORDS:
            return WORDS[token]
        with suppress(ValueError):
            if not math.isnan(number := float(token)):
                return number
        if not token:
            raise Unreadable("The answer stops short: a number is missing at its end.")
        raise Unreadable(
            f'What is "{token}"? Type the values alone, with spaces or commas between.'
        )


def _without_commas(found: re.Match) -> str:
    return found[0].replace(",", "")


def _number(value: Any) -> float:
    """Brackets round one number are those of arithmetic."""
    while isinstance(value, list) and len(value) == 1:
        [value] = value
    if not isinstance(value, float):
        raise Unreadable("Only numbers can take part in arithmetic. Put commas between the values.")
    return value


def _has_words(like: Any) -> bool:
    return any(map(_has_words, like)) if isinstance(like, GROUP) else isinstance(like, str)


def _depth(value: Any) -> int:
    return 1 + max(map(_depth, value), default=0) if isinstance(value, GROUP) else 0


def _outline(value: Any) -> list[int]:
    """The size of every group, in any order."""
    if not isinstance(value, GROUP):
        return []
    return [len(value), *sorted(size for item in value for size in _outline(item))]


def _shaped(value: Any, like: Any) -> Any:
    """Take away the brackets that are too many, and supply those that go without saying."""
    while _depth(value) > _depth(like) and len(value) == 1:
        [value] = value
    if not isinstance(like, GROUP):
        if isinstance(value, list):
            raise Unreadable(f"Type one value here, not {len(value)}.")
        if isinstance(value, str) and not isinstance(like, str):
            return WORDS.get(value, value)
        return (
            int(value) if type(value) is float and abs(value) < 1e15 and value % 1 == 0 else value
        )
    members = list(like) or [0]
    if _depth(like) == 1 and any(isinstance(item, list) and len(item) != 1 for item in value):
        raise Unreadable("Type one list of values here, with no groups inside it.")
    if _depth(like) > 1 and _depth(value) == 1:
        value = _in_rows(value, like)
    deepest = max(members, key=_depth)
    models = members if len(members) == len(value) and not _is_set(like) else [deepest] * len(value)
    return [
        _shaped([item] if _depth(item) < _depth(model) else item, model)
        for item, model in zip(value, models)
    ]


def _is_set(value: Any) -> bool:
    return isinstance(value, set | frozenset)


def _in_rows(values: list, like: Any) -> list:
    """A table's rows, such as the points of a plane, need no brackets."""
    width, *others = {len(row) if isinstance(row, list | tuple) else 0 for row in like}
    if others or _is_set(like) or len(values) != width * len(like):
        raise Unreadable("Put each group in brackets of its own, as in (1, 2) (3, 4).")
    return [values[start : start + width] for start in range(0, len(values), width)]
