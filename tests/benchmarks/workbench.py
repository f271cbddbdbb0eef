"""Time the workbench: ``python -m tests.benchmarks.workbench [site] [lab]``.

Needs the built book and Chromium. Prints the milliseconds from a drop, a move of the cut, a test of
stability or a change of method to the frame that shows its result, once Python has loaded.
"""

import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np

from lib.workbench.choices import METHODS
from tests.browser import driver
from tests.browser.playgrounds import settled

# Frames are painted after their callbacks, so the time is read in a task that follows one.
WATCH = """(root, [type, awaited]) => {
  window.timing = new Promise((done) => {
    let start, isThere = !awaited;
    addEventListener(type, (event) => (start = event.timeStamp), { once: true, capture: true });
    root.addEventListener("reply", function heard({ detail }) {
      isThere ||= detail[awaited];
      if (!isThere || detail.next) return;
      root.removeEventListener("reply", heard);
      requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
    });
  });
}"""


def timed(bench, event, action, awaited=None):
    bench.evaluate(WATCH, [event, awaited])
    action()
    milliseconds = bench.page.evaluate("window.timing")
    settled(bench)
    return milliseconds


def measure(bench, where, n, folder):
    rng = np.random.default_rng(0)
    X = 4 * rng.normal(size=(5, 4))[rng.integers(5, size=n)] + rng.normal(size=(n, 4))
    np.savetxt(path := folder / f"{n}.csv", X, "%.4f", ",", header="a,b,c,d", comments="")

    def report(what, milliseconds):
        said = bench.locator("[data-part=status]").inner_text().replace("\n", " ")
        print(f"{where:5}{n:8,} rows  {what:22}{milliseconds:8,.0f}  {said[:58]}", flush=True)

    chooser, slider = bench.locator("input[type=file]"), bench.get_by_role("slider")
    report(
        "read, then Ward", timed(bench, "change", lambda: chooser.set_input_files(path), "received")
    )
    moves = [timed(bench, "keydown", lambda: slider.press("ArrowRight")) for _ in range(15)]
    report("the cut, median", statistics.median(moves))
    report("the cut, worst", max(moves))
    test = bench.get_by_role("button", name="Are these clusters stable?")
    report("Ward's stability", timed(bench, "click", test.click))
    menu = bench.get_by_label("Method")
    for method in list(METHODS)[1:]:
        report(method, timed(bench, "change", lambda m=method: menu.select_option(m)))


if __name__ == "__main__":
    wanted = sys.argv[1:] or ["site", "lab"]
    with tempfile.TemporaryDirectory() as home, driver.chromium() as browser:
        if "site" in wanted:
            with driver.served(driver.SITE) as server:
                page = driver.watched_page(browser, server.home)
                page.goto(driver.address(server.home, driver.built("16")))
                with page.expect_file_chooser():
                    page.locator(".workbench input[type=file]").click()
                settled(bench := page.locator(".workbench"))
                for n in 2000, 10_000:
                    measure(bench, "site", n, Path(home))
                page.close()
        if "lab" in wanted:
            with driver.jupyterlab(browser, Path(home)) as lab:
                page = lab.open(["from lib.workbench import workbench; workbench()"])
                settled(bench := page.locator(".workbench"))
                for n in 2000, 200_000:  # the first also loads the compiled kernels
                    measure(bench, "Lab", n, Path(home))
                lab.close(page)
