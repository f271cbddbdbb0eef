import os
import re

import pytest
from playwright.sync_api import expect

from tests.browser import driver

expect.set_options(timeout=30_000)
# Few pages here live long enough to repay V8's best compilers, which take a third of the time.
QUICK_COMPILERS = "--js-flags=--no-turbofan --no-wasm-tier-up --no-wasm-dynamic-tiering"
# Each window would load these pages for its address bar, at half the cost of one of the book's.
UNSEEN_FEATURES = "WebUIOmniboxPopup,WebUIOmniboxAimPopup"


def lacking(message):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(message)


@pytest.fixture(scope="session")
def chromium_flags():
    if not driver.find_chromium():
        lacking("No Chromium found. Install it, or set CHROMIUM to a Chrome's path.")
    # Chromium heeds only the last list of disabled features, so ours must repeat Playwright's.
    with driver.chromium() as plain:
        command = plain.new_browser_cdp_session().send("SystemInfo.getInfo")["commandLine"]
    disabled = re.findall(r"--disable-features=\S+", command)[-1]
    return QUICK_COMPILERS, f"{disabled},{UNSEEN_FEATURES}"


# Playwright keeps an event loop running in this thread, which other tests must not inherit.
@pytest.fixture(scope="module")
def browser(chromium_flags):
    with driver.chromium(*chromium_flags) as instance:
        yield instance


@pytest.fixture(scope="session")
def site():
    assert driver.SITE.is_dir(), "The book is not built. Run `make book` first."
    return driver.SITE


@pytest.fixture
def new_page(browser):
    """new_page(home, **Playwright's context options) is a page whose problems fail the test."""
    pages = []

    def new_page(home, **options):
        pages.append(driver.watched_page(browser, home, **options))
        return pages[-1]

    yield new_page
    for page in pages:
        page.close()
    assert [problem for page in pages for problem in page.problems] == []


@pytest.fixture
def open_page(new_page, site):
    """open_page("03", **options) opens a built page from file://."""

    def open_page(name, query="", **options):
        page = new_page(site.as_uri(), **options)
        page.goto(driver.built(name).as_uri() + query)
        if options.get("java_script_enabled", True):
            driver.wait_until_ready(page)
        return page

    return open_page


@pytest.fixture(scope="module")
def server(site):
    if not any(site.glob("_static/python/lib-*.zip")):
        lacking("The book was built without Python for its pages. Install Node.js.")
    with driver.served(site) as instance:
        yield instance


@pytest.fixture
def visit(new_page, server):
    """Like `open_page`, but from a server and under a sub-path, where Python can start."""

    def visit(name, query="", **options):
        address = driver.address(server.home, driver.built(name))
        return driver.load(new_page(server.home, **options), address + query)

    return visit


@pytest.fixture
def tab(shared_tab):
    """A module's `shared_tab`, which spares a test of every page a new window and cold scripts."""
    yield shared_tab
    problems, shared_tab.problems = shared_tab.problems, []
    shared_tab.evaluate("localStorage.clear(), sessionStorage.clear()")
    assert problems == []


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    with driver.jupyterlab(browser, tmp_path_factory.mktemp("lab")) as server:
        yield server


@pytest.fixture
def open_notebook(lab):
    """open_notebook(a path or a list of cells) runs it in JupyterLab, in `lab.folder`."""
    pages = []

    def open_notebook(notebook, run=True):
        pages.append(lab.open(notebook, run))
        return pages[-1]

    yield open_notebook
    for page in pages:
        lab.close(page)
