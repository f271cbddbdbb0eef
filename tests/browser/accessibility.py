"""What axe finds wrong with a page."""

from axe_playwright_python.base import AXE_SCRIPT

SERIOUS = {"serious", "critical"}
RUN = """async ([selector, options]) => (await axe.run(selector, options)).violations.flatMap(
  ({ id, impact, nodes }) => nodes.slice(0, 3).map(
    (node) => ({ id, impact, html: node.html.slice(0, 120), why: node.failureSummary })))"""


def violations(page, selector, **options):
    if not page.evaluate("'axe' in window"):  # a second run of one copy is much quicker
        page.evaluate(AXE_SCRIPT)
    options |= {"resultTypes": ["violations"], "preload": False}  # file:// allows no preloading
    return page.evaluate(RUN, [selector, options])


def serious_violations(page, selector="article.bd-article", **options):
    return [found for found in violations(page, selector, **options) if found["impact"] in SERIOUS]
