import numpy as np
import pytest
from bs4 import BeautifulSoup

from lib.playgrounds import HOMES, opened

NEAR = [0.6, 0.6]


def press(name, value=""):
    return {"type": "press", "name": name, "value": value}


def sweep(*places, handle="", plot="points"):
    moves = [{"type": "drag", "plot": plot, "x": x, "y": y, "near": NEAR} for x, y in places]
    return [moves[0] | {"type": "down", "handle": handle}, *moves[1:], {"type": "up"}]


def tap(x, y):
    return {"type": "tap", "plot": "points", "x": x, "y": y, "near": NEAR}


def key(name, handle="", shift=False):
    return {"type": "key", "key": name, "handle": handle, "shift": shift}


def test_a_drag_keeps_its_grip_stays_on_the_board_and_is_undone_at_once():
    app = opened("ward")
    assert app.board.points[0] == (0.8, 2.4)
    app.respond(sweep((0.9, 2.5), (3, 3), (5.1, 6.1), handle="0"))
    assert app.board.points[0] == (5, 6)
    app.respond(sweep((5, 6), (50, -9), handle="0"))
    assert app.board.points[0] == (10, 0)
    app.respond([press("undo")])
    assert app.board.points[0] == (5, 6)
    assert app.respond([press("undo")])["address"] == ""
    assert app.board == app.start


def test_a_wobbling_tap_on_a_point_leaves_it_in_place():
    app = opened("ward")
    app.respond(sweep((0.8, 2.4), (0.86, 2.37), handle="0"))
    assert app.board == app.start
    app.respond(sweep((0.8, 2.4), (2, 2), (0.86, 2.37), handle="0"))
    assert app.board.points[0] == (0.86, 2.37)


def test_a_drag_repeated_before_the_view_has_caught_up_is_not_doubled():
    app = opened("ward")
    app.respond(sweep((0.8, 2.4), (4, 4), handle="0") * 2)
    assert app.board.points[0] == (4, 4)


@pytest.mark.parametrize(
    ("name", "setting", "value"), [("linkages", "rule", "AC +"), ("chains", "min_samples", "12")]
)
def test_the_fields_stay_in_place_when_there_is_nothing_to_draw(name, setting, value):
    def heights():
        stage = BeautifulSoup(app.parts()["stage"], "html.parser")
        return [picture["viewbox"] for picture in stage.select(".sheet > svg")]

    app = opened(name)
    app.place(app.board.points[:6])
    before = heights()
    app.respond([{"type": "set", "name": setting, "value": value}])
    assert "Nothing to show" in app.markup() and heights() == before


def test_points_are_added_sprayed_and_swept_away():
    app = opened("cut")
    app.respond([press("clear"), tap(9, 6), tap(5, -1)])
    assert app.board.points == ((9, 6),)
    app.respond([press("tool", "spray"), *sweep((2, 2), (2.1, 2), (2.5, 2))])
    assert len(app.board.points) == 1 + 8 + 3
    assert np.abs(app.board.X[1:] - (2.2, 2)).max() < 2
    app.respond([press("tool", "remove"), *sweep((7, 6), (9.1, 6))])
    assert len(app.board.points) == 11 and (9, 6) not in app.board.points
    app.respond([press("reset"), press("undo")])
    assert len(app.board.points) == 11


def test_the_keyboard_can_do_all_of_it():
    app = opened("ward")
    app.respond([key("ArrowUp", "1"), key("n"), key("ArrowLeft", shift=True), key("b"), key("a")])
    assert app.board.points[1:3] == ((1.4, 4.1), (1.8, 2.6))
    assert app.board.points[-1] == (1.7, 4.4)
    app.respond([key("Delete"), press("clear"), key("s")])
    assert len(app.board.points) == 8
    app.respond([key("Control+z"), key("Control+z")])
    assert len(app.board.points) == 7


def test_the_menu_names_the_points_that_are_on_the_board():
    app, named = opened("cut"), []
    for event in (
        {"type": "set", "name": "shape", "value": "rings"},
        tap(9, 6),
        *[press("undo")] * 2,
    ):
        app.respond([event])
        menu = BeautifulSoup(app.markup(), "html.parser").select_one("[name=shape] [selected]")
        named.append(menu.text)
    assert named == ["rings", "your own", "rings", "this chapter's"]


def test_a_full_board_says_so():
    app = opened("line")
    parts = app.respond([tap(x, 0) for x in (20, 21, 22, 23)])["parts"]
    assert len(app.board.points) == 8 and "at most 8 points" in parts["caption"]


def random_event(app, rng):
    x, y = rng.uniform(-1, 11, 2).round(int(rng.integers(2))).tolist()
    handle = str(rng.integers(12))
    name, control = list(app.controls.items())[rng.integers(len(app.controls))]
    values = getattr(control, "options", ["0", "1", "2", "7", "0.3", "AC - 3", "AB / 0", "n_A"])
    events = [
        sweep((x, y), (y, x), handle=handle),
        [tap(x, y)] * 3,
        [key(str(rng.choice(app.keys)), handle)],
        [press("tool", str(rng.choice([*app.tools])))],
        [press(str(rng.choice(["undo", "reset", "clear", "clear"])))],
        [{"type": "set", "name": name, "value": str(rng.choice(values))}],
    ]
    return events[rng.integers(len(events))]


@pytest.mark.parametrize("name", HOMES)
def test_any_use_gives_a_picture_and_a_link_that_restores_it(name):
    app, rng = opened(name), np.random.default_rng(0)
    for _ in range(120):
        app.respond(random_event(app, rng))
        markup = app.markup()
        assert "nan" not in "".join(app.parts()["stage"].split("aria-label")[0::2])
        assert markup.count('class="point"') == len(app.board.points)
        assert markup.count('tabindex="0"') == 1
    link = BeautifulSoup(markup, "html.parser").select_one("a[data-copy]")["href"]
    assert opened(name, f"page.html{link}").board == app.board


def test_a_link_of_version_1_opens():
    link = "?playground-dbscan.v=1&playground-dbscan.points=1,2;3.5,4&playground-dbscan.eps=0.45"
    board = opened("dbscan", link + "#playground-dbscan").board
    assert board.points == ((1, 2), (3.5, 4)) and board.settings["eps"] == 0.45


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ("v=2&points=1,2", "newer edition"),
        ("v=1", "no points"),
        ("v=1&points=1,2;3,", "damaged"),
        ("v=1&points=nan,2", "damaged"),
        ("v=1&points=1,2&height=tall", "damaged"),
        ("v=1&points=1,2&method=<b>", "not among"),
        ("v=1&points=" + "1,2;" * 300, "at most 250"),
    ],
)
def test_a_bad_link_is_refused_in_words_and_changes_nothing(entries, cause):
    app = opened("cut")
    link = "&".join(f"playground-cut.{entry}" for entry in entries.split("&"))
    caption = app.respond([{"type": "follow", "link": link}])["parts"]["caption"]
    assert cause in caption and "<b>" not in caption and app.board == app.start
