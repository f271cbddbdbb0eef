"""Time every explorer from key press to paint: ``python -m tests.benchmarks.sliders [name ...]``.

Needs the built book and Chromium. Prints the median milliseconds for each explorer: on the page; in
JupyterLab, ten seconds after Run All; and there with drawing ahead turned off, so that every frame
is drawn on demand.
"""

import statistics
import sys
import tempfile
from pathlib import Path

import nbformat

from tests.browser import driver

# Resolves on the first animation frame after the picture that a key asked for has loaded.
WATCH = """(explorer) => {
  window.timing = new Promise((done) => {
    let pressed;
    for (const kind of ["keydown", "change"]) {
      addEventListener(kind, (e) => (pressed ??= e.timeStamp), { capture: true, once: true });
    }
    const painted = () => requestAnimationFrame(() => done(performance.now() - pressed));
    explorer.addEventListener("load", painted, { capture: true, once: true });
    setTimeout(() => done(null), 1500);
  });
}"""


def move(control, key):
    if not (count := control.locator("option").count()):
        return control.press(key)
    # JupyterLab keeps the arrow keys from a dropdown.
    control.select_option(index=(control.evaluate("menu => menu.selectedIndex") + 1) % count)


def time_explorers(page):
    """Walk each explorer's first slider, or else its first dropdown, over frames not yet seen."""
    for explorer in page.locator(".explorer").all():
        sliders = explorer.get_by_role("slider")
        control = sliders.first if sliders.count() else explorer.locator("select").first
        control.scroll_into_view_if_needed()
        times = []
        for key in ("ArrowUp", "ArrowDown"):  # the second only if the first was at its end
            while len(times) < 3:
                explorer.evaluate(WATCH)
                move(control, key)
                if (time := page.evaluate("window.timing")) is None:
                    break
                times.append(time)
            if times:
                break
        yield statistics.median(times)


def on_page(browser, source):
    page = driver.watched_page(browser, driver.SITE.as_uri())
    page.goto(driver.built(source.name).as_uri())
    driver.wait_until_ready(page)
    times = list(time_explorers(page))
    page.close()
    return times


def in_lab(lab, source, ahead):
    cells = [c.source for c in nbformat.read(source, 4).cells if c.cell_type == "code"]
    page = lab.open(cells if ahead else ["from lib.show import live; live.AHEAD = 0", *cells])
    page.wait_for_timeout(10_000 if ahead else 1_000)
    times = list(time_explorers(page))
    lab.close(page)
    return times


if __name__ == "__main__":
    sources = list(map(driver.source_of, sys.argv[1:])) or driver.CHAPTERS
    print(f"{'explorer':24}{'page':>10}{'Lab':>10}{'on demand':>10}")
    with (
        tempfile.TemporaryDirectory() as home,
        driver.chromium() as browser,
        driver.jupyterlab(browser, Path(home)) as lab,
    ):
        for source in sources:
            rows = zip(
                on_page(browser, source),
                in_lab(lab, source, True),
                in_lab(lab, source, False),
                strict=True,
            )
            for number, row in enumerate(rows, start=1):
                print(f"{f'{source.stem} {number}':24}" + "".join(f"{time:10.0f}" for time in row))
