"""Python on the site: when it is downloaded, what is shipped, and what is said without it."""

import os
import shutil
import sys
import threading
from pathlib import Path
from zipfile import ZipFile, is_zipfile

import pytest
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

from tests.book.test_publishing import build
from tests.browser import driver
from tests.browser.answers import check

ANSWER = "0 1 2 1 1 0"


def test_a_page_that_is_only_read_downloads_no_python(visit, server):
    server.requests.clear()
    page = visit("06", query="?answer=print(1)#exercise-6-2-code-the-largest-ratio")
    for section in page.locator(".exercise").all():
        section.get_by_text("Solution", exact=True).click()
    page.wait_for_load_state("networkidle")
    assert [line for line in server.requests if "/python/" in line or "worker" in line] == []
    with page.expect_request("**/runtime.json"):
        page.locator(".exercise input").focus()


def test_from_a_disk_the_page_says_what_to_do(open_page):
    for section in open_page("06").locator(".exercise:has(form)").all():
        assert "make serve" in check(section, ANSWER)


class Faulty(driver.UnderSubPath):
    """Does the server's `fault` to the file whose name it gives."""

    def do_GET(self):
        kind, name = self.server.fault
        if name not in self.path:
            return super().do_GET()
        if kind == "missing":
            return self.send_error(503)
        if kind == "refused":
            return None
        body = Path(self.translate_path(self.path)).read_bytes()
        self.send_response(200)
        self.send_header("Content-Type", self.guess_type(self.path))
        if kind != "truncated, with no length":
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2])
        if kind == "stalled":
            self.server.released.wait()


def test_a_download_that_is_cut_off_says_so_and_can_be_tried_again(browser, site):
    with driver.served(site, Faulty) as server, driver.watched_page(browser, server.home) as page:
        server.fault, server.released = ("refused", "editor.js"), threading.Event()
        page.goto(driver.address(server.home, driver.built("06")))
        section = page.locator(".exercise").first
        status, button = section.get_by_role("status"), section.get_by_role("button", name="Check")
        for server.fault in [
            ("refused", "/python/"),
            ("refused", "worker.js"),
            ("missing", "pyodide.asm.mjs"),
            ("truncated", ".wasm"),
            ("truncated, with no length", "numpy.zip"),
        ]:
            assert "cut off" in check(section, ANSWER), server.fault

        server.fault = "stalled", ".wasm"
        page.clock.install()
        try:
            button.click()
            expect(status).to_have_text("Downloading Python…")
            page.wait_for_function("document.querySelector('.exercise progress').value > 0.5")
            expect(section.get_by_role("progressbar")).to_be_visible()
            for _ in range(20):  # pieces that are still on their way put the deadline off
                page.clock.run_for(30_000)
                page.wait_for_timeout(100)
                if "cut off" in status.text_content():
                    break
            expect(status).to_contain_text("cut off")
        finally:
            server.released.set()

        server.fault = "refused", "editor.js"
        code = page.locator(".exercise:has(.sample)").first
        assert "Nothing is called" in check(code, "pass")
        expect(code.locator("textarea")).to_be_visible()
        server.fault = "none", "?no such file"
        assert "Right" in check(section, ANSWER)
        code.get_by_role("textbox").focus()
        expect(code.locator(".cm-line")).to_have_text("pass")


def test_the_runtime_has_its_licences_and_nothing_of_this_machine(site):
    folder = site / "_static" / "python"
    notices = (folder / "licences.txt").read_text("utf-8")
    for words in (
        "Mozilla Public License",
        "Python Software Foundation",
        "NumPy Dev",
        "@codemirror/view",
        "Hakim El Hattab",
        "MarkedJS",
    ):
        assert words in notices
    for path in filter(Path.is_file, folder.rglob("*")):
        contents = [path.read_bytes()]
        if is_zipfile(path):
            with ZipFile(path) as archive:
                contents = list(map(archive.read, archive.namelist()))
        for place in driver.ROOT, Path(sys.prefix):
            assert not any(f"{place}/".encode() in content for content in contents), path
    assert '"resolved"' not in (driver.ROOT / "package-lock.json").read_text("utf-8")


@pytest.fixture
def build_without_npm(tmp_path):
    """Builds from a copy of the source, which has no runtime kept from an earlier build."""
    source, book = tmp_path / "source", tmp_path / "book"
    shutil.copytree(driver.ROOT / "lib", source / "lib")
    for name in "package.json", "package-lock.json":
        shutil.copy(driver.ROOT / name, source)
    book.mkdir()
    cells = [
        "from lib.course import check, exercise\nexercise('n', expected=1, mistakes={})",
        "n = ...\ncheck('n', n)",
    ]
    setting = {"PATH": os.path.dirname(sys.executable), "PYTHONPATH": str(source)}
    return lambda ci: (
        build(book, *map(new_code_cell, cells), CI=ci, **setting),
        book / "_build/html",
    )


def test_without_npm_the_book_is_built_and_says_what_it_lacks(browser, build_without_npm):
    run, site = build_without_npm(ci="")
    assert run.returncode == 0 and "npm was not found" in run.stdout, run.stderr
    assert "reveal.js" in run.stdout
    with driver.served(site) as server, driver.watched_page(browser, server.home) as page:
        page.goto(f"{server.home}page.html")
        assert "Node.js" in check(page.locator("form.answer"), "1")


def test_without_npm_the_build_fails_under_ci(build_without_npm):
    run, _ = build_without_npm(ci="true")
    assert run.returncode != 0 and "npm was not found" in run.stderr
