"""A figure as an image, and as the output that a notebook stores."""

import base64
import io
import logging
from html import escape
from typing import Any

import matplotlib.pyplot as plt
from IPython import get_ipython
from matplotlib.figure import Figure
from PIL import Image

from lib.show.audience import attended, building
from lib.show.fingerprint import fingerprint
from lib.show.style import Panels

PIXELS_PER_INCH = 105  # as shown on a page


def to_svg(figure: Figure) -> str:
    """The figure as SVG. The book traces its letters; elsewhere plain text is quicker to draw."""
    text = io.StringIO()
    with plt.rc_context({"svg.hashsalt": "lib", "svg.fonttype": "path" if building() else "none"}):
        omitted = dict.fromkeys(["Date", "Creator", "Format", "Type"])
        figure.savefig(text, format="svg", dpi=150, metadata=omitted)
    return text.getvalue()


def to_quick_png(figure: Figure, dpi: int = 190, crop: str | None = None) -> bytes:
    """The figure as a PNG, with little time spent on making it small."""
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=dpi, bbox_inches=crop, pil_kwargs={"compress_level": 1})
    return png.getvalue()


def to_png(figure: Figure) -> bytes:
    """The figure as a PNG of 256 colours, a third of the size of a full one."""
    crop = None if isinstance(figure, Panels) else "tight"
    dpi = 190 if building() or attended() else 120
    full, small = io.BytesIO(to_quick_png(figure, dpi, crop)), io.BytesIO()
    # This method keeps pure white pure, where the default would tint the background.
    palette = Image.open(full).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE)
    palette.save(small, format="png")
    return small.getvalue()


def img_html(figure: Figure, alt: str, kind: str, image: bytes) -> str:
    """An image for a widget. Its size is known before it loads, so the page never jumps."""
    width, height = figure.get_size_inches()
    look = f"width:{round(width * PIXELS_PER_INCH)}px;max-width:100%;aspect-ratio:{width / height}"
    source = f"data:image/{kind};base64,{base64.b64encode(image).decode()}"
    return f'<img alt="{escape(alt)}" style="{look}" src="{source}">'


def still(figure: Figure, alt: str, summary: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """A figure's output data and metadata. nbval compares ``summary``; the book shows the HTML."""
    png = base64.b64encode(to_png(figure)).decode()
    data = {"image/png": png, "text/plain": summary}
    width = round(figure.get_figwidth() * PIXELS_PER_INCH)
    if building():
        grid = [getattr(figure, name, 1) for name in ("columns", "rows", "count")]
        data["text/html"] = (
            f'<div class="picture" data-grid="{" ".join(map(str, grid))}" '
            f'data-shape="{figure.get_figwidth() / figure.get_figheight():.4f}" '
            f'style="width:{width}px">'
            f'<img alt="{escape(alt)}" src="data:image/png;base64,{png}"></div>'
        )
    return data, {"image/png": {"width": width, "alt": alt}}


def with_fingerprint(figure: Figure, alt: str = "") -> tuple[dict[str, Any], dict[str, Any]]:
    """`still`, with the figure's own fingerprint for nbval to compare."""
    return still(figure, alt, f"<Figure {fingerprint(figure)}>")


def make_outputs_comparable() -> None:
    """In an unattended kernel, fingerprint plain pyplot figures too, and drop progress notices."""
    shell: Any = get_ipython()
    if hasattr(shell, "kernel") and not attended():
        logging.getLogger("lib").setLevel(logging.ERROR)
        plt.close(plt.figure())  # starts the inline backend, which would undo the next two lines
        shell.display_formatter.formatters["image/png"].pop(Figure, None)
        shell.display_formatter.mimebundle_formatter.for_type(Figure, with_fingerprint)
