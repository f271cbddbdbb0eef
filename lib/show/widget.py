"""An app's face in JupyterLab: the site's own script, with the kernel in place of a worker."""

from importlib.resources import files
from typing import Any

import anywidget
import traitlets

from lib.frontend.app import App

FRONTEND = files("lib.frontend")
SCRIPTS = [FRONTEND / "view.js", FRONTEND / "files.js", files("lib.show") / "widget.js"]
SHEETS = [FRONTEND / "view.css", FRONTEND / "workbench.css"]


class AppWidget(anywidget.AnyWidget):
    _esm = "\n".join(script.read_text("utf-8") for script in SCRIPTS)
    _css = "\n".join(sheet.read_text("utf-8") for sheet in SHEETS)
    markup = traitlets.Unicode().tag(sync=True)  # shown until the kernel is free to answer

    def __init__(self, app: App) -> None:
        self.app, app.in_notebook = app, True
        super().__init__(markup=app.markup())
        self.on_msg(self._answer)

    def _answer(self, _: Any, message: dict[str, Any], buffers: Any) -> None:
        try:
            self.send({"id": message["id"], "reply": self.app.respond(message["events"])})
        except Exception as error:  # or the view would wait for ever
            self.send({"id": message["id"], "error": f"{type(error).__name__}: {error}"})
