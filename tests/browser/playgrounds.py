"""A playground as its reader sees it, for the tests and the benchmark of drags."""

import re

import numpy as np

from tests.browser.driver import wait_until

PAGES = {
    "line": "03",
    "linkages": "04",
    "ward": "05",
    "cut": "06",
    "chains": "08",
    "dbscan": "09",
    "skyline": "11",
    "methods": "playground",
}


def settled(root):
    """Wait until Python has answered everything that has been done so far."""
    wait_until(root, "root => root.dataset.state === 'idle'")


def centre(element):
    scroll = "e => e.closest('.sheet').scrollIntoView({ block: 'center', behavior: 'instant' })"
    element.evaluate(scroll)
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def on_screen(root, x, y, plot="points"):
    """Where the data's (x, y) is in the window."""
    area = root.locator(f"[data-plot={plot}] .area").first
    centre(area)
    box = area.bounding_box()
    x0, x1, y0, y1 = map(float, area.get_attribute("data-view").split())
    across, down = (x - x0) / (x1 - x0), (y1 - y) / (y1 - y0)
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def shown(root):
    """The points, as a screen reader is told of them, and their labels."""
    settled(root)
    found = root.locator(".point").evaluate_all(
        "all => all.map(p => [p.ariaLabel, p.dataset.label])"
    )
    places = [re.search(r"at (\S+), (\S+):", words).groups() for words, _ in found]
    return np.array(places, float).reshape(-1, 2), [int(label) for _, label in found]
