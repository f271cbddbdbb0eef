"""Each figure function takes the Axes to draw on, which `panels` gives."""

from lib.frontend.colours import INK, MUTED, PALETTE, colour, matched
from lib.show.captions import caption
from lib.show.colouring import steady, steady_cuts, together
from lib.show.density import condensed_tree, k_distance_plot, links, reachability_plot
from lib.show.explorer import explore
from lib.show.gallery import territories
from lib.show.heat_maps import heat_map
from lib.show.images import make_outputs_comparable
from lib.show.listings import source, table
from lib.show.maps import coast
from lib.show.points import arrows, discs, kinds_legend, matrix, number_line, scatter, spokes
from lib.show.style import legend, panels
from lib.show.tanglegrams import tanglegram
from lib.show.trees import dendrogram

__all__ = [
    "INK",
    "MUTED",
    "PALETTE",
    "arrows",
    "caption",
    "coast",
    "colour",
    "condensed_tree",
    "dendrogram",
    "discs",
    "explore",
    "heat_map",
    "k_distance_plot",
    "kinds_legend",
    "legend",
    "links",
    "matched",
    "matrix",
    "number_line",
    "panels",
    "reachability_plot",
    "scatter",
    "source",
    "spokes",
    "steady",
    "steady_cuts",
    "table",
    "tanglegram",
    "territories",
    "together",
]

make_outputs_comparable()
