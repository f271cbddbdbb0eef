"""The text of every section, from which search.js finds the place on a page that Sphinx found."""

import json
import re
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from sphinx.application import Sphinx

INDEX = "sections.js"
NOT_READ = "script, style, noscript, .headerlink, .controls, .answer, div.math"
NOT_QUOTED = "details, .replies, .needs-running, pre, table"  # answers, and what is not prose


def words(elements: list[Any]) -> str:
    return re.sub(r"\s+", " ", " ".join(element.get_text() for element in elements)).strip()


def sections_of(html: str) -> list[dict[str, str]]:
    """Each section's anchor, its title, the prose that may be quoted, and the rest of its text."""
    article: Any = BeautifulSoup(html, "html.parser").select_one("article.bd-article")
    for element in article.select(NOT_READ):
        element.extract()
    found = []
    for section in reversed(article.select("section[id]")):  # so that inner ones leave first
        section.extract()
        title = words([section.find(re.compile(r"^h\d$")).extract()])
        rest = words([element.extract() for element in section.select(NOT_QUOTED)])
        found.append({"id": section["id"], "title": title, "prose": words([section]), "rest": rest})
    return found[::-1]


def add_scripts(app: Sphinx, page: str, template: str, context: dict, tree: Any) -> None:
    if page == "search":
        app.add_js_file(INDEX)
        app.add_js_file("search.js", loading_method="defer")


def write_index(app: Sphinx) -> None:
    site, pages = Path(app.outdir), sorted(f"{name}.html" for name in app.env.found_docs)
    index = {page: sections_of((site / page).read_text("utf-8")) for page in pages}
    # A script, since a page that is opened from a disk may not fetch a file.
    (site / "_static" / INDEX).write_text(f"const SECTIONS = {json.dumps(index)};", "utf-8")
