"""What a reader can change in a playground, and the link that restores it."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

import numpy as np

from lib.frontend import markup
from lib.frontend.markup import Html

LINK_VERSION = "1"
Point = tuple[float, float]


class Board(NamedTuple):
    points: tuple[Point, ...]
    settings: Mapping[str, Any]

    @property
    def X(self) -> np.ndarray:
        return np.reshape(self.points, (-1, 2)).astype(float)

    def query(self, key: str) -> str:
        """As the query of an address: ``key.v=1&key.points=1,2;3,4&key.eps=0.5``."""
        points = ";".join(f"{x:g},{y:g}" for x, y in self.points)
        entries = {"v": LINK_VERSION, "points": points, **self.settings}
        return urlencode({f"{key}.{name}": value for name, value in entries.items()}, safe=",;")


def linked(link: str, key: str) -> tuple[list[Point], dict[str, str]]:
    """The points in a link, and its settings as text."""
    query = parse_qsl(link.rpartition("?")[2].partition("#")[0], keep_blank_values=True)
    prefix = f"{key}."
    entries = {name.removeprefix(prefix): text for name, text in query if name.startswith(prefix)}
    if not {"v", "points"} <= entries.keys():
        raise ValueError("This link has no points for this playground. Was all of it copied?")
    if entries.pop("v") != LINK_VERSION:
        raise ValueError("This link was made by a newer edition of the book. Open it there.")
    pairs = [pair.partition(",") for pair in entries.pop("points").split(";") if pair]
    return [(_number(x), _number(y)) for x, _, y in pairs], entries


def _number(text: str) -> float:
    try:
        if math.isfinite(value := float(text)):
            return value
    except ValueError:
        pass
    raise ValueError(f"This link is damaged: {text[:20]!r} should be a number.")


class Slider(NamedTuple):
    label: str
    start: float
    low: float
    high: float
    step: float = 1

    def parse(self, text: Any) -> float:
        value = min(max(_number(text), self.low), self.high)
        return round(value) if self.step == 1 else round(round(value / self.step) * self.step, 6)

    def markup(self, name: str, value: float) -> Html:
        return markup.slider(name, self.label, min(value, self.high), *self[2:])


class Menu(NamedTuple):
    label: str
    start: str
    options: Sequence[str]

    def parse(self, text: str) -> str:
        if text not in self.options:
            raise ValueError(f"{text[:20]!r} is not among {', '.join(self.options)}.")
        return text

    def markup(self, name: str, value: str) -> Html:
        return markup.menu(name, self.label, value, self.options)


class TextBox(NamedTuple):
    label: str
    start: str

    def parse(self, text: str) -> str:
        return text

    def markup(self, name: str, value: str) -> Html:
        return markup.text_box(name, self.label, value)


Control = Slider | Menu | TextBox
