"""HTML and SVG from Python. A string is text, and is escaped, unless it is marked as `Html`."""

from collections.abc import Iterable, Mapping
from functools import cache
from html import escape
from typing import Any

AS_TYPED = {"autocomplete": "off", "autocapitalize": "off", "spellcheck": "false"}


class Html(str):
    """Markup that is safe to put in a page as it is."""


def joined(*pieces: Any) -> Html:
    """Markup, text and iterables of them, one after another. None and False are left out."""
    parts = []
    for piece in pieces:
        if isinstance(piece, Html):
            parts.append(piece)
        elif not isinstance(piece, str) and isinstance(piece, Iterable):
            parts.append(joined(*piece))
        elif piece is not None and piece is not False:
            parts.append(Html(escape(str(piece))))
    return Html("".join(parts))


def tag(element: str, /, *children: Any, **attributes: Any) -> Html:
    """An element. Write ``class_`` for class and ``aria_label`` for aria-label.

    An attribute that is None or False is left out, but ARIA's states spell out their truth.

    >>> tag("p", "a < b", tag("b", 1), class_="note", hidden=False, aria_busy=False)
    '<p class="note" aria-busy="false">a &lt; b<b>1</b></p>'
    """
    opening = element
    for name, value in attributes.items():
        if isinstance(value, bool) and name.startswith("aria_"):
            value = str(value).lower()
        if value is not None and value is not False:
            text = "" if value is True else str(value)
            is_plain = isinstance(value, int | float)
            opening += f' {_hyphenated(name)}="{text if is_plain else escape(text)}"'
    closing = "" if element == "input" else f"{joined(*children)}</{element}>"
    return Html(f"<{opening}>{closing}")


@cache
def _hyphenated(name: str) -> str:
    return name.rstrip("_").replace("_", "-")


def button(name: str, label: Any, **attributes: Any) -> Html:
    """Sends a "press" event."""
    return tag("button", label, type="button", name=name, **attributes)


def field(label: str, control: Html, *after: Any) -> Html:
    return tag("label", tag("span", label), control, *after, class_="field")


def slider(name: str, label: str, value: float, low: float, high: float, step: float) -> Html:
    """Sends a "set" event as it moves. The other fields do so when a change is complete."""
    control = tag("input", type="range", name=name, min=low, max=high, step=step, value=value)
    return field(label, control, tag("span", f"{value:g}", class_="reading", aria_hidden="true"))


def menu(name: str, label: str, value: Any, options: Iterable[Any] | Mapping[Any, str]) -> Html:
    """`options` lists the values, or maps each to its words."""
    return field(label, select(name, value, options))


def select(name: str, value: Any, options: Iterable[Any], **attributes: Any) -> Html:
    words = options if isinstance(options, Mapping) else {option: option for option in options}
    items = (tag("option", words[key], value=key, selected=key == value) for key in words)
    return tag("select", items, name=name, **attributes)


def text_box(name: str, label: str, value: str, **attributes: Any) -> Html:
    return field(label, tag("input", type="text", name=name, value=value, **AS_TYPED, **attributes))


def alert(message: str) -> Html:
    """Something that the reader must not miss; nothing, if there is no message."""
    return joined(message and tag("p", message, role="alert"))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (int(count) != 1)}"
