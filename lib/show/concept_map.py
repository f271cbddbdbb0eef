"""The front page's map of the chapters, in which every box is a link."""

from collections.abc import Iterable, Mapping
from html import escape
from pathlib import PurePosixPath

import matplotlib.pyplot as plt
from IPython.display import display
from matplotlib.patches import FancyBboxPatch

from lib.frontend.colours import INK, MUTED, colour
from lib.show.audience import building
from lib.show.images import with_fingerprint
from lib.show.style import panels

WIDTH, HEIGHT = 0.88, 0.62  # of a box, where columns and rows are 1 apart


def concept_map(
    boxes: Mapping[str, tuple[float, int, str]],
    links: Iterable[tuple[int, int]],
    bold: Iterable[int],
    alt: str,
) -> None:
    """Draw each notebook at its (column, row, title), with arrows between chapter numbers."""
    rows = 1 + max(row for _, row, _ in boxes.values())
    ax = panels(height=0.7 * rows, left=0, right=0, bottom=0)
    ax.figure.set_figwidth(4.4)
    ax.set_position((0, 0, 1, 1))
    ax.set(xlim=(-0.5, 1.5), ylim=(rows - 0.5, -0.5))
    ax.set_axis_off()
    places, anchors = {}, []
    for notebook, (x, y, title) in boxes.items():
        path = PurePosixPath(notebook)
        number, shade = int(path.name[:2]), colour(int(notebook[0]) - 1)
        places[number] = x, y
        left, top = x - WIDTH / 2, y - HEIGHT / 2
        edge: dict = {"edgecolor": INK, "linewidth": 2} if number in bold else {"edgecolor": shade}
        outline: dict = {"boxstyle": "round,pad=0,rounding_size=0.03", "mutation_aspect": 3}
        ax.add_patch(FancyBboxPatch((left, top), WIDTH, HEIGHT, fc=(shade, 0.2), **outline, **edge))
        ax.text(x, y, f"{number}. {title}", ha="center", va="center", fontsize=9.5)
        anchors.append(
            f'<a href="{path.with_suffix(".html")}" aria-label="{number}. {escape(title)}" '
            f'style="left:{(left + 0.5) / 2:.1%};top:{(top + 0.5) / rows:.1%};'
            f'width:{WIDTH / 2:.1%};height:{HEIGHT / rows:.1%}"></a>'
        )
    for (x0, y0), (x1, y1) in ((places[a], places[b]) for a, b in links):
        arrow = {"arrowstyle": "-|>", "color": MUTED, "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", (x1, y1 - HEIGHT / 2), (x0, y0 + HEIGHT / 2), arrowprops=arrow)
    plt.close(ax.figure)
    data, metadata = with_fingerprint(ax.figure, alt)
    if building():
        data["text/html"] = data["text/html"].replace("</div>", "".join(anchors) + "</div>")
    display(data, metadata=metadata, raw=True)
