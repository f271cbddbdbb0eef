"""The workbench's widgets. They hold the choices; `Analysis` does the work."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as w
import numpy as np

from lib.data.datasets import FILES
from lib.show.live import on_kernel_thread
from lib.workbench import analysis, views
from lib.workbench.analysis import Analysis, Choices, Result
from lib.workbench.upload import Upload, keep, own_folder

NOT_LOADED = "No table is loaded: see the message under step 1."
SLIDERS = {"dbscan": ["eps", "min_samples"], "hdbscan": ["min_cluster_size", "min_samples"]}


class Workbench(w.VBox):
    """Load, choose, slide, save. ``result`` is what the picture shows, or None after a refusal."""

    def __init__(self, path: str | Path, **opening: Any) -> None:
        self.analysis: Analysis | None = None
        self.result: Result | None = None
        self._busy: int | None = None
        self._waiting: set[Callable[[], None]] = set()
        self._loop: asyncio.AbstractEventLoop | None = None
        with suppress(RuntimeError):  # outside a kernel there is no loop, and nothing need wait
            self._loop = asyncio.get_running_loop()

        typed = {"continuous_update": False}
        wide = {
            "layout": {"width": "96%", "max_width": "46em"},
            "style": {"description_width": "8em"},
        }
        self.path = w.Text(description="or path", placeholder="data.csv, then Enter", **typed)
        self.path.layout.flex = "1"
        self.again = w.Button(description="Read again", layout={"width": "auto"})
        marks = {"automatic": None, "point: 1.5": ".", "comma: 1,5": ","}
        separators = {
            "automatic": None,
            "comma": ",",
            "semicolon": ";",
            "tab": "\t",
            "space": " ",
            "bar": "|",
        }
        self.options = {
            "decimal": w.Dropdown(options=marks, description="decimal"),
            "separator": w.Dropdown(options=separators, description="separator"),
            "missing": w.Text(description="missing", placeholder="absent; -999", **typed),
            "header_row": w.Text(
                description="header_row", placeholder="0 if there is none", **typed
            ),
            "sheet": w.Text(description="sheet", placeholder="automatic", **typed),
            "encoding": w.Text(description="encoding", placeholder="such as cp1250", **typed),
        }
        self.menus = {
            "columns": w.SelectMultiple(description="columns", rows=6),
            "name": w.Dropdown(description="name"),
            "scaling": w.Dropdown(options=list(analysis.SCALINGS), description="scaling"),
            "metric": w.Dropdown(options=analysis.METRICS, description="metric"),
            "method": w.Dropdown(options=analysis.METHODS, description="method"),
        }
        self.sliders = {
            "k": w.IntSlider(min=1, description="cut into k", **wide),
            "eps": w.FloatLogSlider(step=0.02, readout_format=".4g", description="eps", **wide),
            "min_cluster_size": w.IntSlider(min=2, description="smallest cluster", **wide),
            "min_samples": w.IntSlider(min=1, description="MinPts", **wide),
        }
        self.read, self.status, self.profile, self.code, self.saved = (w.HTML() for _ in range(5))
        self.picture = w.HTML()
        self.target = w.Text(description="as", layout={"flex": "1"})
        self.save = w.Button(description="Save with labels", button_style="primary")
        self.reading = _fold("Reading options", _row(*self.options.values()))
        columns, *menus = self.menus.values()
        hint = w.HTML(
            "<small style='margin-left:7em'>Ctrl-click or ⌘-click adds or drops one.</small>"
        )
        self.output = w.VBox(
            [
                self.picture,
                _fold("Full profile: mean ± standard deviation", self.profile),
                _heading("4. Keep the result"),
                _row(self.save, self.target),
                self.saved,
                self.code,
            ]
        )
        upload = Upload(lambda *file: self._soon(lambda: self._receive(*file)))
        super().__init__(
            [
                _heading("1. Load a table"),
                _row(upload, self.path, self.again),
                self.read,
                self.reading,
                _heading("2. Say what makes rows alike"),
                _row(w.VBox([columns, hint]), w.VBox(menus)),
                _heading("3. Explore"),
                *self.sliders.values(),
                self.status,
                self.output,
            ]
        )
        self.add_class("workbench")
        self._on(self.path, lambda: self._open(self.path.value.strip().strip("\"'")))
        for option in self.options.values():
            self._on(option, self._reread)
        for key, menu in self.menus.items():
            self._on(
                menu, {"name": self._update, "metric": self._suit_metric}.get(key, self._suggest)
            )
        for slider in self.sliders.values():
            self._on(slider, self._update)
        self.again.on_click(lambda _: self._soon(self._reread))
        self.save.on_click(lambda _: self._soon(self._save))
        self._run(lambda: self._open(path, **opening))

    def _on(self, widget: w.Widget, action: Callable[[], None]) -> None:
        widget.observe(lambda _: self._soon(action), "value")

    def _soon(self, action: Callable[[], None]) -> None:
        """Run on the kernel's own thread, as pyplot needs, and once however often it is asked."""
        if self._busy == threading.get_ident() or action in self._waiting:
            return
        self._waiting.add(action)
        if self._loop:
            on_kernel_thread(self._loop, lambda: self._run(action))
        else:
            self._run(action)

    def _run(self, action: Callable[[], None]) -> None:
        self._waiting.discard(action)
        self._busy = threading.get_ident()  # so that our own changes to widgets start nothing
        try:
            action()
        except Exception as error:  # a stale picture must never pass for the answer
            self.result = None
            self.status.value = views.alert(str(error))
        finally:
            self._busy = None
            self.output.layout.display = None if self.result else "none"

    def _receive(self, name: str, size: int, content: bytes) -> None:
        try:
            path = keep(name, size, content)
        except (ValueError, OSError) as error:
            self._unload(views.alert(f"{name}: {error}"))
            raise ValueError(NOT_LOADED) from None
        self._open(path)

    def _unload(self, message: str) -> None:
        self.analysis, self.read.value = None, message
        self.menus["columns"].value = ()  # first, or the browser looks for options that have gone
        self.menus["columns"].options = self.menus["name"].options = []

    def _open(self, path: str | Path, **opening: Any) -> None:
        if not path:
            return
        self._file = Path(path)
        self.path.value = "" if self._file.parent == FILES else str(path)
        for option in self.options.values():
            option.value = "" if isinstance(option, w.Text) else None
        self._read(opening)

    def _reread(self) -> None:
        kept = {key: self.menus[key].value for key in ("scaling", "metric", "method")}
        self._read(kept, earlier=self.menus["columns"].value)

    def _read(self, opening: dict[str, Any], earlier: tuple[str, ...] = ()) -> None:
        self._unload("<p>Reading…</p>")
        options = {key: option.value for key, option in self.options.items() if option.value}
        try:
            if "missing" in options:
                options["missing"] = [word.strip() for word in options["missing"].split(";")]
            if "header_row" in options:
                if not options["header_row"].strip().isdecimal():
                    raise ValueError("header_row must be the number of a row, or 0 for none.")
                options["header_row"] = int(options["header_row"])
            self.analysis = Analysis(self._file, **options)
        except (ValueError, OSError) as error:
            self.read.value, self.reading.selected_index = views.alert(str(error)), 0
            raise ValueError(NOT_LOADED) from None
        table = self.analysis.table
        self.read.value = views.what_was_read(table)
        self.target.value = table.default_output().name
        if table.strays:
            self.reading.selected_index = 0
        self.menus["columns"].options = offered = analysis.offered_columns(table)
        self.menus["name"].options = [("(none)", None), *((name, name) for name in table.frame)]
        if earlier and {*earlier} <= {*offered}:  # the chosen columns outlast a new reading
            opening["columns"] = earlier
        metric = opening.setdefault("metric", "euclidean")
        columns, name = analysis.suggested_columns(table, metric), analysis.suggested_name(table)
        start = {"columns": columns, "name": name} | analysis.suggested_for(metric) | opening
        for key, menu in self.menus.items():
            menu.value = start.pop(key)
        self._suggest(**start)

    def _suit_metric(self) -> None:
        """Change the choices that the new metric rules out."""
        metric, method = self.menus["metric"].value, self.menus["method"]
        suited = analysis.suggested_for(metric)
        if method.value == "ward":
            method.value = suited["method"]
        if metric == "great_circle_km" and self.analysis:
            self.menus["scaling"].value = suited["scaling"]
            if len(self.menus["columns"].value) != 2:
                self.menus["columns"].value = analysis.suggested_columns(
                    self.analysis.table, metric
                )
        self._suggest()

    def _suggest(self, **given: Any) -> None:
        """Show the method's sliders, set to the suggested values."""
        if self.analysis is None:
            return
        self.status.value = "<p>Working… (a first large table also compiles the fast code)</p>"
        chosen = {key: menu.value for key, menu in self.menus.items()}
        for key, slider in self.sliders.items():
            slider.layout.display = None if key in SLIDERS.get(chosen["method"], ["k"]) else "none"
        start = analysis.suggested(self.analysis, **chosen, **given)
        n = len(self.analysis.points(start.space)[1])
        eps, middle = self.sliders["eps"], round(np.log10(start.eps), 1)
        # The range widens before it moves, as its ends must never cross.
        eps.min, eps.max = min(eps.min, middle - 2), max(eps.max, middle + 1.5)
        eps.min, eps.max = middle - 2, middle + 1.5
        for key, most in {
            "k": 30,
            "min_samples": analysis.MAX_MIN_SAMPLES,
            "min_cluster_size": max(n // 5, 30),
        }.items():
            self.sliders[key].max = min(max(most, getattr(start, key)), n)
        for key, slider in self.sliders.items():
            slider.value, slider.continuous_update = getattr(start, key), n <= 5000
        self._update()

    def _update(self) -> None:
        if self.analysis is None:
            return
        values = {key: widget.value for key, widget in (self.menus | self.sliders).items()}
        choices = Choices(**values)._replace(eps=float(f"{values['eps']:.4g}"))
        self.result = result = self.analysis.run(choices)
        self.picture.value = views.picture(result)
        self.profile.value, self.saved.value = views.profile(result), ""
        look = "line-height:1.4;padding:.7em;overflow-x:auto;background:var(--jp-layout-color2)"
        code = escape(self.analysis.code(choices))
        self.code.value = f'This code gives the same labels:<pre style="{look}">{code}</pre>'
        self.status.value = f'<p role="status"><b>{result.summary()}</b></p>'

    def _save(self) -> None:
        if self.result is None:
            return
        table = self.result.table
        self.saved.value = "<p>Saving…</p>"
        try:
            beside = table.default_output().parent
            folder = own_folder() if beside == FILES else beside
            name = Path(self.target.value.strip() or table.default_output().name).expanduser()
            path = table.save(self.result.labels, self.result.rows.index, folder / name)
        except (ValueError, OSError) as error:
            self.saved.value = views.alert(f"Nothing was saved. {error}")
            return
        self.saved.value = f'<p role="status">Saved <b>{escape(str(path.absolute()))}</b></p>'


def _heading(text: str) -> w.HTML:
    look = "margin:.9em 0 .2em;border-bottom:1px solid var(--jp-border-color2);font-size:15px"
    return w.HTML(f'<h4 style="{look}">{text}</h4>')


def _row(*children: w.Widget) -> w.HBox:
    return w.HBox(children, layout={"flex_flow": "row wrap"})


def _fold(title: str, child: w.Widget) -> w.Accordion:
    fold = w.Accordion([child], selected_index=None)
    fold.set_title(0, title)
    return fold
