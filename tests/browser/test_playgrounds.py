import re

import numpy as np
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from lib.course import same_clusters
from lib.playgrounds import HOMES, opened
from tests.browser import driver
from tests.browser.accessibility import serious_violations
from tests.browser.playgrounds import PAGES, centre, on_screen, settled, shown


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.mouse.up()


def button(root, name):
    return root.get_by_role("button", name=name, exact=True).first


def assert_equal_to_cpythons(root, name):
    """The points that are shown, clustered again here, give the labels and caption that are."""
    X, labels = shown(root)
    app = opened(name, root.locator("a[data-copy]").get_attribute("href"))
    here = BeautifulSoup(app.markup(), "html.parser")
    np.testing.assert_array_equal(X, app.board.X)
    assert same_clusters(labels, [int(point["data-label"]) for point in here.select(".point")])
    expect(root.get_by_role("status")).to_have_text(here.select_one("[role=status]").text)


def test_every_playground_is_on_a_page():
    assert PAGES.keys() == HOMES.keys()


@pytest.mark.parametrize("name", PAGES)
def test_a_drag_is_clustered_as_in_cpython_and_challenges_are_checked(visit, server, name):
    server.requests.clear()
    page = visit(PAGES[name])
    root = page.locator(".playground")
    point = root.locator(".point").nth(1)
    start, still = centre(point), root.get_by_role("status").inner_text()
    page.mouse.move(*start)
    assert not [request for request in server.requests if re.search("pyodide|zip", request)]

    drag(page, start, on_screen(root, 9, 0))  # before Python has started
    np.testing.assert_allclose(shown(root)[0][1], (9, 0), atol=0.1)
    assert_equal_to_cpythons(root, name)
    button(root, "Undo").click()
    expect(root.get_by_role("status")).to_have_text(still)
    for challenge in root.locator(".challenge").all():
        expect(challenge).not_to_contain_text("Solved")
        button(challenge, "Show an answer").click()
        expect(challenge).to_contain_text("Solved")
    if name != "line":
        root.locator("[name=shape]").select_option("scene")
        expect(root.locator(".point")).to_have_count(100)
        assert_equal_to_cpythons(root, name)


def test_by_touch_on_a_dark_phone(visit):
    page = visit("06", color_scheme="dark", **driver.PHONE)
    root, touch = page.locator(".playground"), page.context.new_cdp_session(page)

    def swipe(start, end):
        for kind, share in [("Start", 0), ("Move", 0.3), ("Move", 0.7), ("Move", 1), ("End", None)]:
            places = [] if share is None else [np.add(start, share * np.subtract(end, start))]
            fingers = [{"x": x, "y": y} for x, y in places]
            touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})

    page.touchscreen.tap(*on_screen(root, 8, 3))
    assert len(shown(root)[0]) == 18
    places, top = (on_screen(root, 8, 3), on_screen(root, 9.6, 6.5)), page.evaluate("scrollY")
    swipe(*places)
    np.testing.assert_allclose(shown(root)[0][-1], (9.6, 6.5), atol=0.1)
    assert page.evaluate("scrollY") == top
    swipe(on_screen(root, 5, 2.2, "height"), on_screen(root, 5, 6, "height"))
    expect(root.locator(".challenge")).to_contain_text("Solved")

    places, top = (on_screen(root, 7, 1), on_screen(root, 7, 5)), page.evaluate("scrollY")
    swipe(*places)  # a finger on no point scrolls the page
    page.wait_for_function(f"scrollY > {top}")
    assert len(shown(root)[0]) == 18
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert serious_violations(page, ".playground") == []


def test_by_keyboard_and_then_by_link(visit):
    page = visit("04")
    root, chapter = page.locator(".playground"), page.url
    button(root, "Clear").focus()
    page.keyboard.press("Tab")
    for key in ["Shift+ArrowUp", "N", "ArrowLeft", "a", "ArrowDown", "s", "Delete"]:
        page.keyboard.press(key)
    X = shown(root)[0]
    assert len(X) == 14 + 1 + 8 - 1 and page.url.startswith(chapter)
    assert X[[0, 1, 14]].tolist() == [[1.2, 3.6], [1.5, 4.2], [1.8, 4.4]]
    expect(root.locator(".point").last).to_be_focused()
    rule = root.get_by_role("textbox")
    rule.fill("__import__('os')<img src=x>")
    rule.press("Enter")
    expect(root.get_by_role("status")).to_contain_text("cannot be read as a formula")
    rule.fill("max(AC, BC)")
    rule.press("Enter")
    expect(page).to_have_url(re.compile("rule=max"))

    page.locator("#explorer-1").locator("input, select").first.press("End")
    expect(page).to_have_url(re.compile(r"explorer-1\."))
    page.reload()
    np.testing.assert_array_equal(shown(root)[0], X)
    expect(rule).to_have_value("max(AC, BC)")
    button(root, "Reset").press("Enter")
    expect(rule).to_have_value("(AC + BC) / 2")


def test_from_a_disk_it_is_a_still_that_says_what_to_do(open_page):
    root = open_page("09").locator(".playground")
    slider = root.get_by_role("slider").first
    slider.press("ArrowRight")
    expect(root).to_contain_text("Run make serve")
    expect(slider).to_have_value("3")
    expect(root.locator(".point")).to_have_count(19)


def test_it_is_live_in_jupyterlab(open_notebook):
    page = open_notebook(["from lib import playground; playground('chains')"])
    root = page.locator(".playground")
    settled(root)
    drag(page, centre(root.locator(".point").last), on_screen(root, 5.1, 2.8))
    expect(root.get_by_role("status")).to_contain_text("1 noise")
    assert len(set(shown(root)[1]) - {-1}) == 1
    page.mouse.click(*on_screen(root, 1, 6.5))
    settled(root)
    for key in "ddaq":  # JupyterLab would delete the cell, and then add one
        page.keyboard.press(key)
    X = shown(root)[0]
    assert len(X) == 19 and page.locator(".jp-Cell").count() == 1
    code = button(root, "Copy as code").get_attribute("data-copy")
    np.testing.assert_array_equal(eval(code, {"playground": opened}).board.X, X)
