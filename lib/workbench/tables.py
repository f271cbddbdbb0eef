"""Tables that show a page at a time, however many rows they have."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from lib.frontend.markup import Html, button, joined, tag


def paged(
    name: str,
    header: Iterable[Any],
    items: Sequence[Any] | Any,
    line: Callable[[Any], Iterable[Any]],
    pages: Mapping[str, int],
    size: int = 10,
) -> Html:
    """`line` gives an item's cells. `pages` holds the page that each table is at, by its name."""
    last = (len(items) - 1) // size
    page = max(min(pages.get(name, 0), last), 0)
    shown = items[page * size : (page + 1) * size]
    head = tag("thead", tag("tr", (_cell("th", words) for words in header)))
    body = tag("tbody", (tag("tr", (_cell("td", c) for c in line(item))) for item in shown))
    frame = {"class_": "scroller", "tabindex": 0, "role": "group", "aria_label": name}
    turns = [
        button("page", words, value=f"{name}:{to}", aria_disabled=to == page)
        for words, to in {"Previous": max(page - 1, 0), "Next": min(page + 1, last)}.items()
    ]
    place = tag("span", f"{page * size + 1:,} to {page * size + len(shown):,} of {len(items):,}")
    pager = last > 0 and tag("div", turns, place, class_="strip pager")
    return joined(tag("div", tag("table", head, body), **frame), pager)


def _cell(element: str, content: Any) -> Html:
    is_cell = isinstance(content, Html) and content.startswith(f"<{element}")
    return content if is_cell else tag(element, content)


def short(value: Any, most: int) -> str:
    """On one line, and without the control characters that an SVG file may not hold."""
    text = re.sub(r"[\s\x00-\x1f\ufffe\uffff]+", " ", str(value)[: 10 * most]).strip()
    return text if len(text) <= most else text[: most - 1] + "…"


def glimpse(cells: Iterable[str], most: int = 70, note: Any = None) -> Html:
    """The start of a row or a column of the file."""
    words = " · ".join(short(cell, 24) or "–" for cell, _ in zip(cells, range(most // 3)))
    return tag("td", note, short(words, most), class_="glimpse")
