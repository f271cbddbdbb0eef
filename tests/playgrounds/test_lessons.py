"""Each playground shows the truth, and what the chapters say will happen there does."""

import re

import numpy as np
import pytest
from bs4 import BeautifulSoup
from scipy.cluster import hierarchy
from sklearn.cluster import DBSCAN

from lib import diana, hdbscan, linkage, optics
from lib.course import same_clusters
from lib.playgrounds import HOMES, opened
from lib.playgrounds.formula import rule_from
from lib.playgrounds.linkages import tree_by


def changed(name, moved=(), added=(), shape=None, **settings):
    app = opened(name)
    if shape:
        app.on_set("shape", shape)
    points = [dict(moved).get(row, point) for row, point in enumerate(app.board.points)]
    app.place(app.snapped([*points, *added]))
    for setting, value in settings.items():
        app.adjust(setting, value)
    return app


def labels_shown(app):
    points = BeautifulSoup(app.markup(), "html.parser").select(".point")
    return [int(point["data-label"]) for point in points]


def solved(app):
    challenges = BeautifulSoup(app.markup(), "html.parser").select(".challenge")
    return ["Solved" in challenge.text for challenge in challenges]


def scipys(X, method, k):
    return hierarchy.fcluster(hierarchy.linkage(X, method), k, "maxclust")


@pytest.mark.parametrize("shape", ["blobs", "scene"])
def test_labels_equal_scipys_and_scikit_learns(shape):
    X = changed("ward", shape=shape).board.X
    by_density = DBSCAN(eps=0.6, min_samples=5).fit_predict(X)
    density = {"eps": 0.6, "min_samples": 5}
    for name, settings, labels in [
        ("ward", {"k": 4}, scipys(X, "ward", 4)),
        ("linkages", {"k": 4}, scipys(X, "weighted", 4)),
        ("cut", {"height": 2}, hierarchy.fcluster(hierarchy.average(X), 2, "distance")),
        ("chains", density, by_density),
        ("dbscan", {"step": 250, **density}, by_density),
        ("methods", density, by_density),
        ("methods", {"method": "complete", "k": 5}, scipys(X, "complete", 5)),
    ]:
        assert same_clusters(labels_shown(changed(name, shape=shape, **settings)), labels), name


@pytest.mark.parametrize("name", HOMES)
def test_each_challenge_is_open_at_first_and_met_by_its_answer(name):
    app = opened(name)
    assert app.challenges and not any(solved(app))
    for number in range(len(app.challenges)):
        app.respond([{"type": "press", "name": "answer", "value": str(number)}])
        assert solved(app)[number]


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("line", {"moved": {4: (22, 0)}}),  # the widest gap is then the last to close
        ("line", {"moved": {4: (19, 0), 0: (3, 0)}}),  # two points moved
        ("line", {"moved": {1: (6, 0)}}),  # as the section's prediction does
        ("linkages", {"moved": {0: (1, 3)}}),
        ("linkages", {"k": 5}),
        ("linkages", {"rule": "max(AC, BC) + AB"}),
        ("ward", {"added": [(9, 3)]}),
        ("ward", {"moved": {6: (8, 3.6)}}),
        ("cut", {"added": [(9.6, 6.5)]}),  # the cut is still among the groups
        ("chains", {"added": [(5.05, 3.9)]}),  # near both clusters, but not core
        ("chains", {"eps": 3}),
        ("dbscan", {"added": [(4.3, 3.5)]}),
        ("skyline", {"added": [(7, 3), (7.2, 3), (7, 3.2), (7.2, 3.2), (7.1, 3.4)]}),
        ("methods", {"added": [(1, 5.5)]}),
    ],
)
def test_near_misses_do_not_count(name, changes):
    assert not any(solved(changed(name, **changes)))


@pytest.mark.parametrize(
    ("name", "x", "y"), [("chains", 5.1, 2.8), ("dbscan", 4.75, 3.45), ("ward", 1, 3.2)]
)
def test_a_finger_need_not_be_exact(name, x, y):
    for dx, dy in [(0.2, 0), (-0.2, 0), (0, 0.2), (0, -0.2)]:  # six pixels on a phone
        assert solved(changed(name, added=[(x + dx, y + dy)]))[-1]


def test_a_third_group_counts_just_when_no_cut_shows_all_three():
    rng, verdicts = np.random.default_rng(0), set()
    for _ in range(30):
        app = changed("skyline", added=rng.uniform((5.5, 1.5), (9.5, 5.5), (8, 2)))
        groups, walk = hdbscan(app.board.X, 4).labels, optics(app.board.X, 4)
        count, is_shown = groups.max() + 1, False
        for eps in [*walk.core_distances, *walk.reachability[1:]]:
            cut = walk.cut(eps)
            pieces = [set(cut[groups == group]) - {-1} for group in range(count)]
            is_shown |= all(pieces) and sum(map(len, pieces)) == len(set().union(*pieces))
        assert solved(app) == [count >= 3 and not is_shown]
        verdicts.add(is_shown)
    assert verdicts == {True, False}


def test_the_cut_can_be_raised_to_the_farthest_stray():
    app = changed("skyline", added=[(10, 0)], eps=9)
    assert set(labels_shown(app)) == {0}


@pytest.mark.parametrize("shape", ["blobs", "rings", "scene"])
def test_the_short_cuts_give_the_labels_of_diana_and_optics(shape):
    X = changed("methods", shape=shape).board.X
    for k, eps in [(1, 0.3), (2, 0.5), (5, 0.8), (9, 1.5)]:
        for method, labels in ("DIANA", diana(X).cut(k=k)), ("OPTICS", optics(X, 4).cut(eps)):
            app = changed("methods", shape=shape, method=method, k=k, eps=eps)
            assert same_clusters(labels_shown(app), labels)


def test_at_three_clusters_the_four_linkages_all_differ():
    X = opened("linkages").board.X
    cuts = [linkage(X, method).cut(k=3) for method in ("single", "complete", "average", "weighted")]
    assert len(set(map(tuple, cuts))) == 4


def test_a_dragged_cluster_keeps_its_colour():
    app = opened("ward")
    before = labels_shown(app)
    for y in (4, 5, 6):
        app.chosen = 6
        app.move((9, y), None)
        assert labels_shown(app) == before


def test_the_house_at_4_stays_until_it_is_nearer_to_both_10_and_12():
    for x in range(4, 11):
        labels = labels_shown(changed("line", {1: (x, 0)}))
        assert (labels[0] != labels[1]) == (12 - x < x - 2)


def test_typed_rules_are_the_linkages():
    X = np.random.default_rng(0).normal(size=(20, 2))
    for method, formula in {
        "single": "min(AC, BC)",
        "complete": " max(AC, BC, 0)",
        "average": "(n_A * AC + n_B * BC) / (n_A + n_B)",
        "weighted": "0.5 × AC − -BC / 2 + 0 * abs(n_C)",
        "median": "sqrt(AC^2 / 2 + BC**2 / 2 - AB^2 / 4)",
    }.items():
        np.testing.assert_allclose(tree_by(formula, X).heights, hierarchy.linkage(X, method)[:, 2])


@pytest.mark.parametrize(
    "formula",
    ["", "AC +", "ac", "AC.real", "print(1)", "[AC][0]", "min(AC)", "'a'", "AC if AB else BC"]
    + ["(lambda: 1)()", "sqrt(AC, BC)", "max(AC, BC, key=abs)", "1 + " * 60 + "1"],
)
def test_a_rule_is_only_arithmetic(formula):
    with pytest.raises(ValueError, match="rule"):
        rule_from(formula)


@pytest.mark.parametrize("formula", ["9^9^9^9", "AB / 0", "sqrt(-AC)", "-AC"])
def test_a_rule_that_gives_no_distance_is_named(formula):
    assert "Your rule gives a distance of" in changed("linkages", rule=formula).markup()


def test_spokes_that_leave_the_means_alone_leave_the_cost_alone():
    before, after = (
        changed("ward", moved).picture() for moved in ({}, {1: (1.4, 4.3), 0: (0.8, 2.1)})
    )
    assert before.caption == after.caption
    totals = [[float(b[0].title.split()[-1]) for b in p.blocks] for p in (before, after)]
    assert totals[1][0] > totals[0][0]
    np.testing.assert_allclose(np.diff(totals), float(before.caption.split()[-5][:-1]), atol=0.011)


def test_a_point_between_two_groups_narrows_the_gap_most_for_single_linkage():
    def gap(method, moved=()):
        return np.diff(linkage(changed("cut", moved).board.X, method).heights)[-2]

    for row in range(11, 17):
        left = {m: gap(m, {row: (1.7, 2.7)}) / gap(m) for m in ("single", "average")}
        assert left["single"] < left["average"] < 1


def test_q_needs_two_more_neighbours():
    captions = [changed("chains", added=[(0.2, 6)] * n).picture().caption for n in (1, 2)]
    assert "but p is not reachable from q" in captions[0] and "and p from q" in captions[1]


def test_noise_is_claimed_by_the_first_core_point_that_reaches_it():
    steps = [changed("dbscan", step=step) for step in range(1, 20)]
    first = next(app for app in steps if labels_shown(app)[0] >= 0)
    row = int(re.search(r"row (\d+)", first.picture().caption)[1])
    assert labels_shown(steps[0])[0] == -1 and "p is core" in first.picture().caption
    assert np.linalg.norm(first.board.X[row] - first.board.X[0]) <= 1


def test_a_stray_is_reached_last_and_is_noise():
    for row in range(1, 24):
        X = changed("skyline", {row: (9, 3)}).board.X
        found = hdbscan(X, 4)
        assert optics(X, 4).ordering[-1] == row and row in found.tree.children[-1]
        assert found.labels[row] == -1
