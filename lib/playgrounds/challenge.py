"""Something for the reader to bring about, and the check that they have."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from lib.frontend.markup import Html, button, tag
from lib.playgrounds.board import Board, Point


@dataclass
class Challenge:
    """``holds(X, **settings)`` decides, if the reader has kept within the rules.

    They may move `may_move` of the opening points and add `may_add`, or else use `any_points`.
    They must leave the settings in `keeping` alone. `moved`, `added` and `settings` are one answer,
    and `moral` is the lesson of every answer.
    """

    task: str
    holds: Callable[..., Any]
    moral: str
    may_move: int = 0
    may_add: int = 0
    any_points: bool = False
    keeping: Sequence[str] = ()
    moved: Mapping[int, Point] = field(default_factory=dict)
    added: Sequence[Point] = ()
    settings: Mapping[str, Any] = field(default_factory=dict)

    def answer(self, start: Board) -> Board:
        points = [self.moved.get(row, point) for row, point in enumerate(start.points)]
        return Board((*points, *self.added), {**start.settings, **self.settings})

    def broken_rule(self, board: Board, start: Board) -> str:
        gone = (Counter(start.points) - Counter(board.points)).total()
        more = len(board.points) - len(start.points)
        if not self.any_points:
            if more > self.may_add:
                return "You have added more points than it allows."
            if more < 0 or gone > self.may_move:
                return "You have moved or removed more points than it allows."
        if any(board.settings[name] != start.settings[name] for name in self.keeping):
            return "It needs the opening settings."
        return ""

    def is_met(self, board: Board, start: Board) -> bool:
        return not self.broken_rule(board, start) and bool(self.holds(board.X, **board.settings))

    def markup(self, number: int, is_met: bool, fault: str) -> Html:
        if is_met:
            verdict = [tag("b", "✓ Solved. "), self.moral]
        else:
            verdict = [f"{fault} Undo or Reset to try it." if fault else "Not yet."]
        return tag(
            "div",
            tag("p", tag("b", "Challenge. "), self.task),
            tag("p", verdict, class_="outcome", aria_live="polite"),
            tag("div", button("answer", "Show an answer", value=number), class_="strip"),
            class_="challenge met" if is_met else "challenge",
        )
