"""Formulas and named explorers, on a page that is built for the purpose."""

import nbformat
import pytest
from playwright.sync_api import expect

from tests.book.test_publishing import build
from tests.browser import driver
from tests.browser.test_pages import CUT_OFF_MATHS

FORMULAS = r"""
$$
N \Delta_{A \cup B,\,C} = (n_A + n_C) \Delta_{AC}
+ (n_B + n_C) \Delta_{BC} - n_C \Delta_{AB}
$$

$$
\begin{aligned}
D(A \cup B, C) + D(A, B) &= \|x - \mu_A\|^2 + \|\mu_A - c\|^2
+ 2\,(x - \mu_A) \cdot c \\
&< 1
\end{aligned}
$$

So $d(p, q) \le d(p, o) + d(o, q) = 1 + 2 + 3 + 4 + 5 + 6 + 7 + 8 + 9 + 10 + 11 + 12 - 13 - 14$.
"""
EXPLORER = """
from lib import show
show.explore(lambda k: show.panels().plot([0, k]), k=[1, 2, 3])
"""
LINES = """formulas => formulas.map(formula =>
  new Set([...formula.querySelectorAll("span")].map(e => Math.round(e.offsetTop / 15))).size)"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    run = build(
        folder,
        nbformat.v4.new_markdown_cell(FORMULAS),
        nbformat.v4.new_code_cell(EXPLORER, metadata={"tags": ["explorer-added-later"]}),
        nbformat.v4.new_code_cell(EXPLORER),
    )
    assert run.returncode == 0, run.stderr
    return (folder / "_build/html/page.html").as_uri()


@pytest.mark.parametrize(("width", "lines"), [(1300, [1, 2]), (390, [2, 4])])
def test_formulas_wrap_only_when_they_must(browser, address, width, lines):
    with driver.watched_page(browser, "file:", viewport={"width": width, "height": 750}) as page:
        driver.load(page, address)
        assert page.locator("div.math").evaluate_all(LINES) == lines
        assert page.evaluate(CUT_OFF_MATHS) == []


def test_a_named_explorer_is_left_out_of_the_numbering(browser, address):
    with driver.watched_page(browser, "file:") as page:
        page.goto(f"{address}?explorer-added-later.k=1&explorer-1.k=3")
        expect(page.locator(".explorer .figure-caption")).to_have_text(["k = 1.", "k = 3."])
