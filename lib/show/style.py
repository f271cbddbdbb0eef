"""The book's look: figures made of equal panels."""

import math
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lib.frontend.colours import PALETTE
from lib.show.quick_axes import QuickAxes


class Panels(Figure):
    """A figure of equal cells, which a narrow page can cut apart and stack."""

    columns = rows = count = 1


def panels(
    *titles: str,
    columns: int | None = None,
    height: float = 3.1,
    left: float = 0.65,
    right: float = 0.15,
    bottom: float = 0.5,
) -> Any:
    """Start a figure with a panel for each title, and return the Axes (a list, if several).

    Sizes are in inches: ``height`` is that of one row, and the rest are each panel's margins.
    The layout is fixed, so nothing jumps while a slider moves.
    """
    titles = titles or ("",)
    columns = columns or (2 if len(titles) == 4 else min(len(titles), 3))
    rows = math.ceil(len(titles) / columns)
    width = {1: 5.2, 2: 3.7}.get(columns, 2.9)
    top = 0.35 if any(titles) else 0.15
    figure = plt.figure(figsize=(columns * width, rows * height), FigureClass=Panels)
    assert isinstance(figure, Panels)
    figure.columns, figure.rows, figure.count = columns, rows, len(titles)
    axes = []
    for index, title in enumerate(titles):
        row, column = divmod(index, columns)
        box = (
            (column + left / width) / columns,
            (rows - 1 - row + bottom / height) / rows,
            (1 - (left + right) / width) / columns,
            (1 - (bottom + top) / height) / rows,
        )
        ax = figure.add_axes(box, axes_class=QuickAxes)
        ax.set_prop_cycle(color=PALETTE)
        ax.spines[["top", "right"]].set_visible(False)
        ax.set_title(title, fontsize=11, y=1)
        axes.append(ax)
    return axes[0] if len(axes) == 1 else axes


def legend(ax: Axes, loc: Any = "upper right", **options: Any) -> None:
    """A compact legend in a fixed place, so that it stays put from frame to frame."""
    compact = {"fontsize": 9, "handlelength": 1.3, "handletextpad": 0.4, "columnspacing": 1}
    ax.legend(loc=loc, edgecolor="none", **(compact | options))
