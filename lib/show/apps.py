"""One app, three faces: live in JupyterLab, live on the site, and a still for paper and nbval."""

import base64
import json
from collections.abc import Callable
from typing import Any

from IPython.display import display
from matplotlib.font_manager import findfont
from resvg_py import svg_to_bytes

from lib.frontend.app import App
from lib.frontend.plot import WIDTH, picture
from lib.show.audience import attended, building
from lib.show.captions import caption_output
from lib.show.fingerprint import digest

FONT = "DejaVu Sans"  # it comes with Matplotlib, so a still is the same everywhere


def present(opener: Callable[..., App], *arguments: Any, on_site: bool = True) -> None:
    """Show ``opener(*arguments)``. The site makes that call again, so JSON must hold them.

    If it could not, say so by `on_site`, and it gets the still.
    """
    app = opener(*arguments)
    if attended():
        from lib.show.widget import AppWidget

        display(AppWidget(app))
        return
    blocks, caption, alt = app.still()
    drawing, fonts = picture(blocks), [str(findfont(FONT))]
    png = svg_to_bytes(
        drawing,
        zoom=2 if building() else 1,
        skip_system_fonts=True,
        font_files=fonts,
        sans_serif_family=FONT,
    )
    data = {
        "image/png": base64.b64encode(png).decode(),
        "text/plain": f"<{app.kind.capitalize()} {digest([drawing, app.markup()])}>",
    }
    below = caption_output(caption)
    if building() and on_site:
        call = json.dumps([f"{opener.__module__}:{opener.__qualname__}", arguments])
        data["text/html"] = app.markup(id=app.key, data_open=call)
        below["text/html"] = ""  # the app holds its own caption; this one is for print
    display(data, metadata={"image/png": {"width": 2 * WIDTH, "alt": alt}}, raw=True)
    display(below, raw=True)
