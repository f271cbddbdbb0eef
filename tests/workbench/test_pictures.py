"""Pointing, choosing, colours and maps."""

import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist, pdist
from sklearn.decomposition import PCA
from sklearn.metrics.pairwise import haversine_distances

from lib import hdbscan
from lib.data import datasets
from lib.frontend.colours import colour
from lib.frontend.layouts import condensed_outlines
from lib.frontend.maps import Projection
from lib.workbench import opened
from lib.workbench.plane import principal_components

LINE = pd.DataFrame({"who": list("abcde"), "x": [2, 18, 4, 12, 10], "y": [0, 0, 0, 0, 0.5]})
NEAR = {"near": [0.5, 0.5]}


@pytest.fixture
def line(reader_of):
    return reader_of(opened(LINE, {"scaling": "none", "method": "complete", "k": 2}))


def colours(reader):
    return reader.app.display.shades[reader.result.labels]


def test_a_dot_or_a_leaf_names_its_row_and_only_that_is_repainted(line):
    line.send("hover", plot="rows", x=12.2, y=0, **NEAR)
    assert "Row 5: d , in cluster 1" in line.sees("pointed")
    assert line.reply["parts"].keys() == {"marks", "pointed"}
    assert line.send("hover", plot="rows", x=7, y=0, **NEAR).parts["marks"] == ""
    leaves = [line.send("tap", plot="k", x=x, y=1, **NEAR).sees("pointed")[7] for x in range(5)]
    assert leaves == list("acbde")


def test_the_keys_walk_the_rows_choose_a_cluster_and_leave_a_row_out(line):
    def key(name):
        return line.send("key", handle="rows", key=name, shift=False)

    assert [key("ArrowRight").sees("pointed")[7] for _ in range(5)] == list("acedb")
    assert "Cluster 1 has 3 rows. What sets it apart: higher x" in key("Enter").sees("profile")
    assert "Cluster 1 has 2 rows" in key("Delete").sees("profile")
    assert [b.text for b in line.page("profile").select("[name=point]")] == ["row 5: d", "row 6: e"]


def test_dragging_the_line_cuts_the_tree_there(line):
    line.send("down", plot="k", handle="k", x=0, y=12, **NEAR)
    cuts = [line.send("drag", plot="k", x=0, y=y, **NEAR).result.choices.k for y in (99, 9, 5, -1)]
    assert cuts == [1, 2, 3, 5]


def test_means_have_the_digits_that_tell_them_apart(reader):
    reader.drop("x\n59.91301\n59.91303\n59.91391\n59.91393\n")
    assert re.findall(r"59\.\d{5}", reader.sees("profile")) == ["59.91302", "59.91392"]
    reader.drop("lat,lon\n0,179\n0,-179\n0,-1\n0,1\n").set("eps", "300")
    assert re.search(r"Cluster 0 2 0 -?180.0 .*Cluster 1 2 0 -?0.0", reader.sees("profile"))


def test_a_finer_cut_changes_the_colour_of_one_part_only(reader):
    for k in range(4, 9):
        before, labels = colours(reader), reader.set("slide:k", str(k)).result.labels
        assert len(set(labels[colours(reader) != before])) == 1 and len(set(colours(reader))) == k


@pytest.mark.parametrize(
    "choices", [{"k": 36}, {"method": "dbscan", "eps": 0.3}, {"method": "hdbscan"}], ids=str
)
def test_neighbours_differ_and_the_table_has_the_pictures_colours(reader_of, choices):
    # In the order of the file, each place on this grid comes nine after the one to its left.
    centres = np.array([(x, y) for x in range(4) for y in range(9)], float)
    X = centres.repeat(20, axis=0) + np.random.default_rng(0).uniform(-0.1, 0.1, (720, 2))
    reader = reader_of(opened(pd.DataFrame(X, columns=["a", "b"]), {"scaling": "none"} | choices))
    grid = colours(reader)[::20].reshape(4, 9)
    assert reader.result.labels.max() == 35
    assert (grid[1:] != grid[:-1]).all() and (grid[:, 1:] != grid[:, :-1]).all()
    swatches = [swatch["style"][-7:] for swatch in reader.page("profile").select(".swatch")]
    assert swatches == [colour(shade) for shade in grid.ravel()[:10]]


def test_of_many_rows_each_lies_under_a_dot_of_its_own_colour(reader_of):
    X = np.random.default_rng(0).normal(size=(1000, 2)) ** 5
    reader = reader_of(opened(pd.DataFrame(X, columns=["a", "b"]), {"k": 70}))
    pixels, drawn = reader.app.display.pictures.rows.pixels(reader.result.points.X), 0
    for shade in range(9):
        path = reader.page("stage").select_one(f"[data-plot=rows] path[stroke='{colour(shade)}']")
        dots = np.array(re.findall(r"M(\S+) (\S+?)h0", path["d"]), float)
        assert cdist(pixels[colours(reader) == shade], dots).min(axis=1).max() < 2.2
        drawn += len(dots)
    assert drawn < 500


def test_of_a_crowded_condensed_tree_the_largest_clusters_are_drawn_in_their_places():
    found = hdbscan(np.random.default_rng(0).normal(size=(300, 2)), 2, 1)
    whole, top = (condensed_outlines(found, None, most)[0] for most in (None, 9))
    widest = sorted(whole, key=lambda outline: -np.ptp(outline[:, 0]))[:9]
    assert len(whole) > 50 and {o.tobytes() for o in top} == {o.tobytes() for o in widest}


@pytest.mark.parametrize("table", [datasets.penguins, datasets.speeches])
def test_the_components_are_scikit_learns(table):
    X = datasets.standardise(table().select_dtypes("number").dropna().to_numpy())
    (ours, shares), theirs = principal_components(X), PCA(2, svd_solver="full").fit(X)
    np.testing.assert_allclose(shares, theirs.explained_variance_ratio_, rtol=1e-3)
    np.testing.assert_allclose(abs(ours), abs(theirs.transform(X)), atol=0.02 * ours.max())


@pytest.mark.parametrize(
    "places",
    [
        [(59.9, 10.7), (60, 10.7), (59.9, 10.9)],  # Oslo
        [(-17.8, 178), (-16.6, 179.9), (-18, -178.6)],  # Fiji
        [(-90, 0), (-88, 10), (-88, 130), (-87, -110)],
    ],
)
def test_a_map_keeps_distances_anywhere(places):
    places = np.array(places)
    km = 6371.0088 * haversine_distances(np.radians(places))
    true = [km[pair] for pair in combinations(range(len(places)), 2)]
    np.testing.assert_allclose(pdist(Projection(places)(places)), true, rtol=0.002)


def test_north_is_up_and_a_map_of_the_world_is_cut_open_between_the_places():
    here, north, east = Projection(places := np.array([(0, 179), (1, 179), (0, -179)]))(places)
    assert north[1] > here[1] + 100 and east[0] > here[0] + 200
    world = np.array([(0, 179), (0, -179), (50, 0), (-30, 120), (40, -100), (0, 1), (0, -1)])
    x = Projection(world)(world)[:, 0]
    assert Projection(world).is_world and 0 < x[1] - x[0] < 300 and 0 < x[5] - x[6] < 300
