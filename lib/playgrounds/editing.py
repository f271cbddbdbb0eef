"""How pointer, keys and buttons change a playground's points, and how that is undone."""

import math
from collections import deque
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from lib.data import shapes
from lib.frontend.app import App
from lib.playgrounds.board import Board, Control, Point, linked

ARROWS = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowUp": (0, 1), "ArrowDown": (0, -1)}
TURNS = {"n": 1, "PageDown": 1, "b": -1, "PageUp": -1}
KEYS = [*ARROWS, *TURNS, "a", "s", "Delete", "Backspace", "Control+z"]
CHOSEN = '.stage [tabindex="0"]'  # the one point that Tab stops at
SHAPES = {
    "blobs": partial(shapes.blobs, 90),
    "rings": partial(shapes.rings, 100, spread=0.06),
    "moons": partial(shapes.moons, 100, spread=0.05),
    "filaments": partial(shapes.filaments, 100, spread=0.05),
    "scene": partial(shapes.scene, 100),
}


class Editor(App):
    """Points on a board from (0, 0) to `corner`, with settings and a history."""

    opening: Sequence[Point]
    controls: Mapping[str, Control]
    corner: Point = (10, 7)
    grain, key_step = 0.01, 0.1  # of the coordinates, and of a move by an arrow key
    most = 250

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name, self.key = name, f"playground-{name}"
        settings = {name: control.start for name, control in self.controls.items()}
        self.board = self.start = Board(self.snapped(self.opening), settings)
        self.history: deque[Board] = deque(maxlen=500)
        self.gesture: Hashable = None
        self.tool, self.chosen = "move", 0
        self.loaded = {self.start.points: ""}  # the name of each shape that has been asked for
        self.holding = False
        self.grip = np.zeros(2)  # from the held point to the pointer
        self.last = np.zeros(2)  # where the pointer went down, or last sprayed
        self.rng = np.random.default_rng(0)

    def snapped(self, points: Any) -> tuple[Point, ...]:
        inside = np.clip(np.reshape(points, (-1, 2)), 0, self.corner)
        return tuple(map(tuple, ((inside / self.grain).round() * self.grain).round(6).tolist()))

    def change(self, board: Board, gesture: Hashable = None) -> None:
        """Changes that follow each other in one gesture are undone together."""
        if len(board.points) > self.most:
            raise ValueError(f"This playground holds at most {self.most} points.")
        if board != self.board:
            if gesture is None or gesture != self.gesture:
                self.history.append(self.board)
            self.board, self.gesture = board, gesture
        self.settle()

    def settle(self) -> None:
        self.chosen = max(min(self.chosen, len(self.board.points) - 1), 0)
        self.requests["address"] = "" if self.board == self.start else self.board.query(self.key)

    def place(self, points: Iterable[Point], gesture: Hashable = None) -> None:
        self.change(self.board._replace(points=tuple(points)), gesture)

    def add(self, points: Any, gesture: Hashable = None) -> None:
        room = max(self.most - len(self.board.points), 1)
        self.place(self.board.points + self.snapped(points)[:room], gesture)
        self.chosen = len(self.board.points) - 1

    def move(self, to: Any, gesture: Hashable) -> None:
        before, after = self.board.points[: self.chosen], self.board.points[self.chosen + 1 :]
        self.place(before + self.snapped(to) + after, gesture)

    def remove(self, rows: Any, gesture: Hashable = None) -> None:
        self.place((p for row, p in enumerate(self.board.points) if row not in rows), gesture)

    def spray(self, at: Any, count: int, gesture: Hashable = None) -> None:
        self.add(self.rng.normal(at, 0.35, (count, 2)), gesture)

    def adjust(self, name: str, value: Any, gesture: Hashable = None) -> None:
        settings = {**self.board.settings, name: self.controls[name].parse(value)}
        self.change(self.board._replace(settings=settings), gesture)

    def on_set(self, name: str, value: str) -> None:
        if name != "shape":
            return self.adjust(name, value, gesture=name)
        if value in SHAPES:
            X = SHAPES[value]()[0]
            X -= (X.min(axis=0) + X.max(axis=0)) / 2
            X *= (0.94 * np.divide(self.corner, np.ptp(X, axis=0))).min()
            self.place(self.snapped(X + np.divide(self.corner, 2)))
            self.loaded[self.board.points] = value
        elif not value:
            self.place(self.start.points)

    def on_press(self, name: str, value: str = "") -> None:
        if name == "tool":
            self.tool = value
        elif name == "reset":
            self.change(self.start)
        elif name == "clear":
            self.place(())
        elif name == "undo" and self.history:
            self.board, self.gesture = self.history.pop(), None
            self.settle()

    def on_follow(self, link: str) -> None:
        points, texts = linked(link, self.key)
        given = {n: self.controls[n].parse(texts[n]) for n in texts.keys() & self.controls.keys()}
        self.change(Board(self.snapped(points), {**self.start.settings, **given}))

    def on_down(self, plot: str, handle: str, x: float, y: float, near: list[float]) -> None:
        self.gesture, self.last = None, np.array([x, y], float)
        # The view may be behind: its point can be gone by now, or somewhere else.
        self.holding = handle.isdecimal() and int(handle) < len(self.board.points)
        if self.holding:
            self.chosen = int(handle)
            grip = self.last - self.board.points[self.chosen]  # so that the point does not jump
            self.grip = np.where(np.abs(grip) <= near, grip, 0)
        if plot != "points" or self.tool == "remove":
            self.on_drag(plot, x, y, near)
        elif self.tool == "spray":
            self.spray(self.last, 8, "pointer")

    def on_drag(self, plot: str, x: float, y: float, near: list[float]) -> None:
        here = np.array([x, y])
        if plot != "points":  # any other plot is named after the setting that its line shows
            self.adjust(plot, y, "pointer")
        elif self.tool == "move" and self.holding:
            # A finger that only taps still wobbles, which must not count as moving the point.
            if self.gesture or np.linalg.norm((here - self.last) / near) > 0.15:
                self.move(here - self.grip, "pointer")
        elif self.tool == "spray" and np.linalg.norm(here - self.last) > 0.3:
            self.last = here
            self.spray(here, 3, "pointer")
        elif self.tool == "remove":
            gaps = np.linalg.norm((self.board.X - here) / near, axis=1)
            if (gaps <= 0.7).any():
                self.remove([gaps.argmin()], "pointer")

    def on_up(self) -> None:
        self.gesture, self.holding = None, False

    def on_tap(self, plot: str, x: float, y: float, near: list[float]) -> None:
        is_on_board = math.dist((x, y), *self.snapped((x, y))) < 0.6  # and not on an axis's label
        if plot != "points":
            self.adjust(plot, y)
        elif self.tool == "move" and is_on_board:
            self.add((x, y))
            self.requests["focus"] = CHOSEN

    def on_key(self, handle: str, key: str, shift: bool = False) -> None:
        points = self.board.points
        if handle.isdecimal() and int(handle) < len(points):
            self.chosen = int(handle)
        here = np.array(points[self.chosen] if points else np.divide(self.corner, 2))
        self.requests["focus"] = CHOSEN
        if key == "Control+z":
            self.on_press("undo")
        elif key == "a":
            self.add(here + 3 * self.key_step)
        elif key == "s":
            self.spray(here, 8)
        elif points and key in ARROWS:
            step = self.key_step * (5 if shift else 1)
            self.move(here + step * np.array(ARROWS[key]), ("keys", self.chosen))
        elif points and key in TURNS:
            self.chosen = (self.chosen + TURNS[key]) % len(points)
        elif key in ("Delete", "Backspace"):
            self.remove([self.chosen])
