"""An explorer's face in JupyterLab: ipywidgets that call the drawing function."""

import asyncio
import itertools
import threading
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from html import escape
from typing import Any

import ipywidgets as widgets
from matplotlib.figure import Figure

from lib.show.frames import Control, Frames, Position
from lib.show.images import img_html, to_quick_png, to_svg

PAUSE = 0.15  # seconds of rest before we draw ahead
QUICK = 0.5  # a frame slower than this, in seconds, is drawn only on request
AHEAD = 100  # frames drawn in advance for one explorer, the nearest first
CROWDED = 50_000  # bytes of SVG, some 400 marks


def on_kernel_thread(loop: asyncio.AbstractEventLoop, action: Callable[[], None]) -> None:
    """Answer a widget's event on the thread that owns pyplot, and at once if we are on it.

    Colab shows only the updates that are sent while the kernel is still handling the event.
    """
    if threading.current_thread() is threading.main_thread():
        action()
    else:
        loop.call_soon_threadsafe(action)


class DrawingAhead:
    """Draws frames while the kernel is idle, one at a time, the nearest of every explorer first."""

    def __init__(self) -> None:
        self.wanted: list[tuple[int, LiveExplorer, Position]] = []
        self.timer: asyncio.TimerHandle | None = None

    def plan(self, explorer: "LiveExplorer", positions: Iterable[Position]) -> None:
        ours = [(rank, explorer, position) for rank, position in enumerate(positions)]
        others = [wish for wish in self.wanted if wish[1] is not explorer]
        self.wanted = sorted(ours + others, key=lambda wish: wish[0])
        self._rest(PAUSE)

    def _rest(self, seconds: float) -> None:
        if self.timer:
            self.timer.cancel()
        if self.wanted:
            self.timer = asyncio.get_running_loop().call_later(seconds, self._draw_one)

    def _draw_one(self) -> None:
        _, explorer, position = self.wanted.pop(0)
        if explorer.seconds < QUICK:
            with suppress(Exception):  # the reader is shown the error on arriving there
                explorer.render(position)
        self._rest(0.005)


drawing_ahead = DrawingAhead()


@contextmanager
def variables_as(namespace: dict[str, Any], earlier: dict[str, Any]) -> Iterator[None]:
    """Undo, for a moment, the assignments that later cells have made."""
    current = {name: namespace[name] for name in earlier.keys() & namespace.keys()}
    namespace.update(earlier)
    try:
        yield
    finally:
        namespace.update(current)


class LiveExplorer(widgets.VBox):
    """Controls, a picture and a caption. A frame is drawn once, and then kept."""

    def __init__(self, frames: Frames) -> None:
        self.frames = frames
        self.render = lru_cache(maxsize=300)(self._render)
        self.namespace = getattr(frames.draw, "__globals__", {})
        self.variables = {k: v for k, v in self.namespace.items() if not k.startswith("_")}
        self.seconds, self.is_crowded = 0.0, False
        self.loop = asyncio.get_running_loop()
        self.view = widgets.HTML()
        self.inputs: list[widgets.Widget] = []
        rows = [self._row(control) for control in frames.controls]
        super().__init__([*rows, self.view])
        self.add_class("explorer")
        self._redraw()

    def _row(self, control: Control) -> widgets.HBox:
        kind = widgets.SelectionSlider if control.slides else widgets.Dropdown
        chooser = kind(
            options=control.labels,
            index=control.start,
            description=control.name,
            style={"description_width": "8em"},
            layout={"width": "32em"},
        )
        chooser.observe(lambda _: on_kernel_thread(self.loop, self._redraw), "index")
        self.inputs.append(chooser)
        if not control.plays:
            return widgets.HBox([chooser])
        play = widgets.Play(max=len(control.values) - 1, value=control.start, interval=900)
        widgets.link((play, "value"), (chooser, "index"))
        return widgets.HBox([chooser, play])

    def _render(self, position: Position) -> str:
        started = time.perf_counter()
        with variables_as(self.namespace, self.variables):
            figure, caption = self.frames.at(position)
        picture = img_html(figure, self.frames.alt, *self._image(figure))
        self.seconds = time.perf_counter() - started
        look = "display:block;line-height:1.4;min-height:2.8em"
        return f'{picture}<em style="{look}">{escape(caption)}</em>'

    def _image(self, figure: Figure) -> tuple[str, bytes]:
        """SVG is quicker to write, but the browser pays for every mark each time it shows one."""
        if not self.is_crowded and len(svg := to_svg(figure).encode()) < CROWDED:
            return "svg+xml", svg
        self.is_crowded = True  # its other frames will be much the same
        return "png", to_quick_png(figure)

    def _redraw(self) -> None:
        """Show the controls' latest position, so that a drag never builds up a queue."""
        position = tuple(chooser.index for chooser in self.inputs)
        try:
            self.view.value = self.render(position)
        except Exception:
            report = escape(traceback.format_exc())
            self.view.value = f'<pre role="alert" style="line-height:1.3">{report}</pre>'
            return
        drawing_ahead.plan(self, itertools.islice(self.frames.outwards(position), AHEAD))
