"""Chromium and JupyterLab under remote control, for the tests and the benchmarks."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import nbformat
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]
SITE = Path(os.environ.get("BOOK_HTML", ROOT / "_build" / "html"))
CHAPTERS = sorted(ROOT.glob("chapters/[0-9]*/*.ipynb"))
NOTEBOOKS = [*sorted(ROOT.glob("chapters/*.ipynb")), *CHAPTERS]
NOTEBOOKS += sorted(ROOT.glob("chapters/appendices/*.ipynb"))
PAGES = NOTEBOOKS + sorted(ROOT.glob("chapters/appendices/*.md"))

DESK = {"viewport": {"width": 1300, "height": 900}}
PHONE = {"viewport": {"width": 390, "height": 750}, "has_touch": True, "is_mobile": True}

LAB_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},  # keep every cell in the page
}


def find_chromium():
    names = [os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium(*flags):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=flags)
        yield browser
        browser.close()


def source_of(name):
    """The source file of the page whose name starts so, as in "03" or "glossary"."""
    return next(path for path in PAGES if path.name.startswith(name))


def built(name):
    return SITE / source_of(name).relative_to(ROOT).with_suffix(".html")


def address(home, path):
    """Where a built file is on the site at `home`."""
    return home + path.relative_to(SITE).as_posix()


class UnderSubPath(SimpleHTTPRequestHandler):
    """Serves only below a folder's name, as GitHub Pages does, and lists what it is asked for."""

    PREFIX = "/some/book"

    def translate_path(self, path):
        self.server.requests.append(f"{self.command} {path}")
        inside = path.startswith(self.PREFIX + "/")
        return super().translate_path(path.removeprefix(self.PREFIX) if inside else "/absent")

    def log_message(self, *details):
        pass


@contextmanager
def served(folder, handler=UnderSubPath):
    """A server on loopback, with the site's address as `home` and a list of its `requests`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=folder)) as server:
        server.home = f"http://127.0.0.1:{server.server_port}{handler.PREFIX}/"
        server.requests = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def watched_page(browser, home, **options):
    """A page that blocks requests outside `home` and lists all trouble in `page.problems`."""
    page = browser.new_page(**DESK | options)
    page.problems = []

    def block(route):
        page.problems.append(f"outside request: {route.request.url}")
        route.abort()

    # Playwright matches a pattern itself, but would ask a function here about every request.
    page.route(re.compile(f"^(?!{re.escape(home)}|blob:|data:)"), block)
    page.on("pageerror", lambda error: page.problems.append(f"script error: {error}"))
    page.on("console", lambda line: line.type == "error" and page.problems.append(line.text))
    return page


def wait_until(locator, condition):
    """Wait for a script's condition on an element. `expect` would look only once a second."""
    element = locator.element_handle(timeout=120_000)
    locator.page.wait_for_function(condition, arg=element, polling=20, timeout=120_000)


def wait_until_ready(page):
    page.evaluate("window.MathJax?.startup?.promise")
    page.wait_for_function("!document.querySelector('.explorer:not([data-ready])')")


def load(page, address):
    page.goto(address)
    wait_until_ready(page)
    return page


class Lab:
    """A JupyterLab server on loopback, serving `folder`."""

    def __init__(self, browser, folder, url, token):
        self.browser, self.folder, self.url, self.token = browser, folder, url, token

    def open(self, notebook, run=True):
        """Open a copy of a notebook file, or a new notebook from a list of code cells."""
        name = secrets.token_hex(4)
        if isinstance(notebook, Path):
            shutil.copy(notebook, self.folder / f"{name}.ipynb")
        else:
            new = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, notebook)))
            new.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
            nbformat.write(new, self.folder / f"{name}.ipynb")
        page = watched_page(self.browser, self.url)
        page.set_default_timeout(120_000)
        page.goto(f"{self.url}lab/workspaces/{name}/tree/{name}.ipynb?token={self.token}")
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
        )
        if run:
            page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => null)")
        return page

    def close(self, page):
        sessions = f"{self.url}api/sessions"
        headers = {"Authorization": f"token {self.token}"}
        for session in page.request.get(sessions, headers=headers).json():
            page.request.delete(f"{sessions}/{session['id']}", headers=headers)
        page.close()


@contextmanager
def jupyterlab(browser, home):
    folder, token = home / "work", secrets.token_hex(16)
    folder.mkdir()
    for name, values in LAB_SETTINGS.items():
        path = home / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(values))
    places = {
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        "JUPYTER_RUNTIME_DIR": "runtime",
        "JUPYTER_DATA_DIR": "data",
    }
    environment = os.environ | {name: str(home / place) for name, place in places.items()}
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--ip=127.0.0.1", "--port=0"]
    command += ["--allow-root", "--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
    with open(home / "server.log", "w") as log:
        server = subprocess.Popen(
            command, cwd=folder, env=environment | {"JUPYTER_TOKEN": token}, stdout=log, stderr=log
        )
    try:
        while "is running at" not in (home / "server.log").read_text():
            assert server.poll() is None, (home / "server.log").read_text()
            time.sleep(0.2)
        details = json.loads(next((home / "runtime").glob("jpserver-*.json")).read_text())
        yield Lab(browser, folder, details["url"], token)
    finally:
        server.terminate()
        server.wait()
