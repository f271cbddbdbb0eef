"""What the workbench shows: one figure of four panels, and two tables."""

import io
import textwrap
from collections.abc import Iterable
from html import escape
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from sklearn.decomposition import PCA

from lib import show
from lib.data.tables import Table
from lib.show.images import img_html
from lib.show.quick_axes import label_ticks
from lib.workbench.analysis import MOST_DRAWN, Result

ALT = (
    "Four panels: the rows coloured by cluster, the tree or the k-distances, each cluster's "
    "mean in the most telling columns, and each cluster's size."
)
MOST_COMPARED = 100  # clusters that are kept from their neighbours' colours; the rest are specks


def draw(result: Result) -> Figure:
    """The rows beside the structure that the sliders act on, over a profile of each cluster."""
    c = result.choices
    title = {"dbscan": "Sorted k-distances", "hdbscan": "Condensed tree"}.get(
        c.method, "Top of the tree"
    )
    sample = f" ({MOST_DRAWN:,} at random)" * (len(result.X) > MOST_DRAWN)
    sizes = "Sizes" + " and typical members" * (c.name is not None)
    points, structure, means, bars = show.panels(
        "Rows" + sample, title, "Cluster means", sizes, height=2.9, bottom=0.6, left=0.85
    )
    drawn = np.arange(len(result.X))
    if sample:
        drawn = np.random.default_rng(0).choice(drawn, MOST_DRAWN, replace=False)
    plane, names = _in_the_plane(result, drawn)
    shade_of = _shades(result, plane)
    shades = shade_of[result.labels]
    core = None if result.core is None else np.isin(drawn, result.core)
    show.scatter(points, plane[drawn], shades[drawn], core, names)
    points.set_aspect("auto" if result.X.shape[1] == 1 else "equal", adjustable="datalim")
    if c.method == "dbscan":
        show.k_distance_plot(structure, result.structure, c.eps)
        if len(result.structure) < len(result.X):
            structure.set_xlabel(f"{len(result.structure):,} random points, densest first")
        # A few far strays would flatten the knee.
        structure.set_ylim(0, 1.1 * max(2 * np.quantile(result.structure, 0.95), c.eps))
    elif c.method == "hdbscan":
        show.condensed_tree(structure, result.structure, shades)
        if len(result.X) > MOST_DRAWN:
            _thin_outlines(structure.collections[0])
    else:
        _draw_tree(structure, result, shades)
    shown = {label: show.colour(shade_of[label]) for label in result.largest(8)}
    _draw_means(means, result, shown)
    _draw_sizes(bars, result, shown)
    return points.figure


def picture(result: Result) -> str:
    """HTML: the figure as a PNG, whose size does not grow with the number of rows."""
    figure, png = draw(result), io.BytesIO()
    plt.close(figure)
    with plt.rc_context({"text.hinting": "none"}):  # fitting letters to pixels is slow
        figure.savefig(png, format="png", dpi=160, pil_kwargs={"compress_level": 1})
    return img_html(figure, ALT, "png", png.getvalue())


def _in_the_plane(result: Result, drawn: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Where each row belongs in a picture of the drawn rows, and the names of its axes."""
    X, c = result.X, result.choices
    names = [_short(name, 24) + " (scaled)" * (c.scaling != "none") for name in result.rows]
    if c.metric == "great_circle_km":
        return X[:, ::-1], [f"degrees east ({names[1]})", f"degrees north ({names[0]})"]
    if X.shape[1] == 1:
        return np.column_stack([X, result.rows.index]), [*names, "place in the file"]
    if X.shape[1] == 2:
        return X, names
    sample = X[drawn]
    middle = sample.mean(axis=0)
    pca = PCA(2, random_state=0).fit(sample - middle)
    names = [f"component {j} ({s:.0%})" for j, s in enumerate(pca.explained_variance_ratio_, 1)]
    return X @ pca.components_.T - middle @ pca.components_.T, names


def _shades(result: Result, plane: np.ndarray) -> np.ndarray:
    """For each label, and last for noise, the label to draw it by, so that neighbours differ."""
    labels, c = result.labels, result.choices
    # A thousand rows, and one from each cluster, are enough to tell which are neighbours.
    member = np.zeros(labels.max() + 2, int)
    member[labels] = np.arange(len(labels))
    few = np.union1d(member, np.arange(0, len(labels), 1 + len(labels) // 1000))
    few = few[np.isin(labels[few], result.largest(MOST_COMPARED))]
    (shades,) = show.together(
        [labels[few]],
        plane[few, : result.X.shape[1]],
        order=None if "dbscan" in c.method else np.argsort(result.structure.places[few]),
        on_globe=c.metric == "great_circle_km",
    )
    shade_of = np.append(shades.max() + 1 + np.arange(labels.max() + 1), -1)
    shade_of[labels[few]] = shades
    return shade_of


def _draw_tree(ax: Axes, result: Result, shades: np.ndarray) -> None:
    c, names = result.choices, None
    if c.name is not None and len(result.X) <= 30:
        column = result.table.frame[c.name][result.rows.index]
        names = [_short(name, 8) for name in column.fillna("")]
    top = 30 if names else max(60, 2 * c.k)
    show.dendrogram(ax, result.structure, k=c.k, labels=shades, names=names, truncate=top)


def _thin_outlines(blocks: Any) -> None:
    """The condensed tree has corners for every row. Keep those that a reader could tell apart."""
    to_pixels, outlines = blocks.get_transform().transform, []
    for path in blocks.get_paths():
        moves = np.diff(to_pixels(path.vertices).round(), axis=0, prepend=np.nan).any(axis=1)
        outlines.append(path.vertices[moves])
    blocks.set_verts(outlines)


def _draw_means(ax: Axes, result: Result, shown: dict[int, str]) -> None:
    """Means in the columns' own units, shaded by how far each lies from the overall mean."""
    by_cluster = pd.DataFrame(result.standardised).groupby(result.labels)
    scores = by_cluster.mean().loc[[*shown]].to_numpy()
    # Up to five columns fit, and those in which the clusters differ most say most.
    telling = np.sort(np.argsort(-np.ptp(scores, axis=0).round(9), kind="stable")[:5])
    scores, means = scores[:, telling], result.groups().mean().loc[[*shown]].iloc[:, telling]
    for (i, j), mean in np.ndenumerate(means.to_numpy()):
        ax.text(j, i, _figure(mean), ha="center", va="center", fontsize=9, color=show.INK)
    shades = plt.colormaps["PuOr_r"](0.5 + np.clip(scores.ravel(), -2, 2) / 7)
    corners = [(-0.48, -0.46), (0.48, -0.46), (0.48, 0.46), (-0.48, 0.46)]
    tiles = [np.add((j, i), corners) for i, j in np.ndindex(scores.shape)]
    edge = -0.5 - len(telling) / 30  # a stripe before each row gives its cluster's colour
    tiles += [[(edge if x < 0 else -0.52, i + y) for x, y in corners] for i in range(len(shown))]
    ax.add_collection(PolyCollection(tiles, facecolors=[*shades, *shown.values()]), autolim=False)
    width = 33 // len(telling)
    names = [
        textwrap.fill(name.replace("_", " "), width, max_lines=3, placeholder="…") for name in means
    ]
    label_ticks(ax.xaxis, range(len(names)), [name.replace("$", r"\$") for name in names])
    ax.set_xlim(edge, len(names) - 0.5)
    _one_row_each(ax, shown)


def _draw_sizes(ax: Axes, result: Result, shown: dict[int, str]) -> None:
    sizes = [int(np.sum(result.labels == label)) for label in shown]
    ax.barh(range(len(shown)), sizes, 0.7, color=[*shown.values()])
    for place, (label, size) in enumerate(zip(shown, sizes)):
        name = _short(result.typical(label), 14 if 2 * size > max(sizes) else 20)
        text = f"  {size:,}" + f", e.g. {name}" * bool(name)
        ax.text(size, place, text, va="center", fontsize=9, parse_math=False)
    ax.set(xlim=(0, 3 * max(sizes)), xticks=[])
    if (hidden := result.labels.max() + 1 - sum(label >= 0 for label in shown)) > 0:
        ax.set_xlabel(f"and {hidden:,} smaller", fontsize=9)
    _one_row_each(ax, shown)


def _one_row_each(ax: Axes, shown: dict[int, str]) -> None:
    names = [str(label) if label >= 0 else "noise" for label in shown]
    label_ticks(ax.yaxis, range(len(shown)), names)
    ax.set_ylim(max(len(shown), 2) - 0.5, -0.5)
    ax.set_ylabel("cluster")
    ax.tick_params(length=0, labelsize=9)
    ax.spines[:].set_visible(False)


def what_was_read(table: Table) -> str:
    """HTML: where the table was found, its first rows, and each column's kind and gaps."""
    frame = table.frame.iloc[:, :40]
    numeric = frame.select_dtypes("number")
    kinds = [
        ("number" if name in numeric else "text") + f", {gaps:,} missing" * bool(gaps)
        for name, gaps in frame.isna().sum().items()
    ]
    top = frame.head(3).astype(object).fillna("").to_numpy()
    header = f", named in row {table.header_row}" * bool(table.header_row)
    found = f"{len(frame):,} rows and {table.frame.shape[1]:,} columns{header} ({table.origin})."
    notes = "".join(map(alert, [*table.cautions, *list(table.strays.values())[:5]]))
    return (
        f'<div class="tex2jax_ignore mathjax_ignore">'
        f"<p><b>{escape(table.name)}</b>: {escape(found)}</p>"
        f"{notes}{_html_table(frame.columns, [kinds, *top])}</div>"
    )


def profile(result: Result) -> str:
    """HTML: the mean and standard deviation of up to 40 columns in the 50 largest clusters."""
    groups = result.groups()[list(result.rows)[:40]]
    sizes, means, spreads = groups.size(), groups.mean(), groups.std(ddof=0)
    rows = [
        [label if label >= 0 else "noise", f"{sizes[label]:,}", result.typical(label)]
        + [f"{_figure(m)} ± {_figure(s)}" for m, s in zip(means.loc[label], spreads.loc[label])]
        for label in result.largest(50)
    ]
    return _html_table(["cluster", "rows", "typical", *means], rows)


def alert(message: str) -> str:
    """HTML for something that the reader must not miss."""
    look = "border-left:4px solid #d55e00;padding:.3em .7em;background:#d55e0018;line-height:1.4"
    return f'<p role="alert" style="{look}">{escape(message)}</p>'


def _html_table(header: Iterable[Any], rows: Iterable[Iterable[Any]]) -> str:
    def line(cells: Iterable[Any], tag: str) -> str:
        start = f'<{tag} style="padding:.15em .6em;text-align:right;white-space:nowrap">'
        return "<tr>" + "".join(f"{start}{escape(_short(c, 30))}</{tag}>" for c in cells) + "</tr>"

    lines = line(header, "th") + "".join(line(row, "td") for row in rows)
    look = "overflow-x:auto;font-size:13px;line-height:1.4"
    return f'<div tabindex="0" style="{look}"><table>{lines}</table></div>'


def _short(value: Any, most: int) -> str:
    text = f"{value:.15g}" if isinstance(value, float) else " ".join(str(value).split())
    return text if len(text) <= most else text[: most - 1] + "…"


def _figure(value: float) -> str:
    return f"{value:,.0f}" if 100 <= abs(value) < 1e6 else f"{value:.3g}".replace("e+0", "e")
