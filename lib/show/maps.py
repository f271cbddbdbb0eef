"""The coast, for figures whose axes are longitude and latitude."""

from functools import cache

from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from lib.frontend.maps import SHORE, coasts


def coast(ax: Axes) -> None:
    """Draw the world's coasts faintly behind a map in degrees, without changing the view.

    Longitude may run from -180 to 180, or from 0 to 360 for a map centred on the date line.
    The outline is meant for regions some hundreds of kilometres across, or more.
    """
    outline = PathPatch(_outline(), fill=False, edgecolor=SHORE, linewidth=0.6, zorder=0.5)
    outline.set(joinstyle="round", snap=False, in_layout=False)
    ax.add_artist(outline)  # add_patch would widen the view to hold it


@cache
def _outline() -> Path:
    """The world twice over, from 180 degrees west, as one path that a page stores once."""
    return Path.make_compound_path(
        *(Path(stretch + (turn, 0)) for turn in (0, 360) for stretch in coasts())
    )
