"""Time a drag among 100 points in each playground: ``python -m tests.benchmarks.drags [name ...]``.

Needs the built book and Chromium. Prints the median and the worst milliseconds from a move of the
mouse to the frame after the one that shows its result, on the site and in JupyterLab.
"""

import statistics
import sys
import tempfile
from pathlib import Path

from tests.browser import driver
from tests.browser.playgrounds import PAGES, centre, settled

# Frames are painted after their callbacks, so the time is read in a task that follows one.
WATCH = """(root) => {
  window.timing = new Promise((done) => {
    let moved;
    addEventListener("pointermove", (event) => (moved = event.timeStamp), { once: true });
    const painted = () => setTimeout(() => done(performance.now() - moved));
    root.addEventListener("reply", () => requestAnimationFrame(painted), { once: true });
  });
}"""


def time_drag(page):
    root = page.locator(".playground")
    if (shapes := root.locator("select[name=shape]")).count():
        shapes.select_option("scene")
    root.get_by_role("button", name="Move", exact=True).click()
    settled(root)
    x, y = centre(root.locator(".point").nth(1))
    page.mouse.move(x, y)
    page.mouse.down()
    settled(root)
    times = []
    for step in range(1, 31):
        root.evaluate(WATCH)
        page.mouse.move(x + 4 * step, y + step)
        times.append(page.evaluate("window.timing"))
    page.mouse.up()
    return root.locator(".point").count(), statistics.median(times), max(times)


if __name__ == "__main__":
    print(f"{'playground':12}{'points':>8}{'site':>8}{'worst':>8}{'Lab':>8}{'worst':>8}")
    with (
        tempfile.TemporaryDirectory() as home,
        driver.chromium() as browser,
        driver.served(driver.SITE) as server,
        driver.jupyterlab(browser, Path(home)) as lab,
    ):
        for name in sys.argv[1:] or PAGES:
            with driver.watched_page(browser, server.home) as page:
                page.goto(driver.address(server.home, driver.built(PAGES[name])))
                driver.wait_until_ready(page)
                on_site = time_drag(page)
            page = lab.open([f"from lib import playground; playground({name!r})"])
            page.locator(".playground").wait_for()
            in_lab = time_drag(page)[1:]
            lab.close(page)
            print(f"{name:12}" + "".join(f"{figure:8.0f}" for figure in on_site + in_lab))
