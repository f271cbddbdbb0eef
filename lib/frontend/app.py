"""A piece of page whose state lives in Python, be that a kernel or the browser's worker.

view.js sends events, and gets back the parts of the markup that have changed. An event is a dict
with a ``type``, and goes to the method ``on_<type>``, which takes the other entries as keywords.

=======  =========================  ==========================================================
Type     Keywords                   Sent when
=======  =========================  ==========================================================
press    name, value                a button is pressed
set      name, value                a field changes; the value is text, or a checkbox's bool
down     plot, handle, x, y, near   a pointer takes a ``data-handle``, or a ``data-grab`` plot
drag     plot, x, y, near           and then moves
up                                  and lets go
tap      plot, x, y, near           any other place in a plot with a ``data-plot`` is clicked
hover    plot, x, y, near           a mouse crosses a ``data-hover`` plot; "leave" follows
key      handle, key, shift         a key is pressed in an element that lists it in ``data-keys``
=======  =========================  ==========================================================

x and y are in the units of the data, and so is ``near``, the width and height of a fingertip.
A new view sends "open", and the site sends "follow" with a ``link`` that holds the app's state.
files.js adds the events that carry a file.

Besides the parts, a reply holds the app's `requests`: ``focus``, a selector; ``next``, an event to
be sent once the reply is painted; ``progress``, words and a share; ``address``, the query of a
link to the present state; and for files.js, ``download``, ``received`` and ``memo``.
"""

from collections.abc import Sequence
from pkgutil import resolve_name
from typing import Any, NamedTuple

from lib.frontend.markup import Html, tag
from lib.frontend.plot import Plot


class Still(NamedTuple):
    """What stands for an app on paper."""

    blocks: Sequence[Sequence[Plot]]
    caption: str
    alt: str


class App:
    """A subclass gives `parts`, `still`, and a method for each type of event that it invites."""

    kind = ""  # the class of its element
    key = ""  # and its id, on the site
    in_notebook = False

    def __init__(self) -> None:
        self.problem = ""  # why the last events were refused, for `parts` to show
        self.requests: dict[str, Any] = {}  # for view.js, besides painting
        self._shown: dict[str, Html] = {}

    def parts(self) -> dict[str, Html]:
        """The whole app as markup, under names that never change."""
        raise NotImplementedError

    def still(self) -> Still:
        raise NotImplementedError

    def markup(self, **attributes: Any) -> Html:
        parts = [tag("div", part, data_part=name) for name, part in self.parts().items()]
        classes = f"app {self.kind} tex2jax_ignore mathjax_ignore"
        return tag("div", parts, class_=classes, **attributes)

    def respond(self, events: list[dict[str, Any]]) -> dict[str, Any]:
        """Act on the events. A ValueError refuses one, and becomes the `problem`."""
        self.problem, self.requests = "", {}
        for event in events:
            details = dict(event)
            try:
                getattr(self, f"on_{details.pop('type')}")(**details)
            except ValueError as error:
                self.problem = str(error)
        earlier, self._shown = self._shown, self.parts()
        changed = {name: part for name, part in self._shown.items() if part != earlier.get(name)}
        return {"parts": changed, **self.requests}

    def on_open(self) -> None:
        """A new view needs every part."""
        self._shown = {}


_running: dict[str, App] = {}


def respond(key: str, opener: str, arguments: list, events: list[dict]) -> dict[str, Any]:
    """The page's way in. ``opener(*arguments)`` makes the app, the first time."""
    if key not in _running:
        _running[key] = resolve_name(opener)(*arguments)
    return _running[key].respond(events)
