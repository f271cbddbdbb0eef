"""The workbench's controls: for giving it a file, for clustering, and for keeping the result."""

import math
from functools import partial
from typing import Any

from lib.data.tables import MAX_BYTES, Table
from lib.frontend.markup import AS_TYPED, Html, button, joined, menu, tag
from lib.workbench.choices import (
    GLOBE,
    GOWER,
    METHODS,
    METRICS,
    NUMBERS,
    SCALINGS,
    Choices,
    Suggestions,
)
from lib.workbench.source import NOTEBOOK_ROWS, PAGE_ROWS
from lib.workbench.tables import short


def step(number: int, words: str) -> Html:
    return tag("p", tag("span", number), words, class_="step")


def intake(in_notebook: bool) -> Html:
    chooser = tag("input", type="file", data_limit=MAX_BYTES)
    words = "or paste cells here"
    paste = tag("textarea", rows=1, placeholder=words, aria_label="Paste cells here", **AS_TYPED)
    where = (
        "The file goes only to this notebook's kernel, on the computer that runs it, and is not "
        f"stored there. Up to {NOTEBOOK_ROWS:,} rows."
        if in_notebook
        else "Your file never leaves your computer: Python runs in this page, after one download "
        f"of about 13\xa0MB. Up to {PAGE_ROWS:,} rows."
    )
    return tag(
        "div",
        tag("p", tag("b", "Drop a CSV file or a workbook here")),
        tag("div", tag("label", "Choose a file", chooser, class_="main"), paste, class_="strip"),
        tag("p", where, class_="aside"),
        class_="intake",
    )


def likeness(table: Table, hints: Suggestions, c: Choices) -> Html:
    fields = [menu("metric", "Metric", c.metric, METRICS)]
    if c.metric == GLOBE:
        numeric = {name: short(name, 40) for name in hints.offered}
        for axis, name in zip(["latitude", "longitude"], [*c.columns, "", ""]):
            fields.append(
                menu(axis, axis.capitalize(), name, numeric if name else {"": "…"} | numeric)
            )
    elif c.metric != GOWER:
        fields.append(menu("scaling", "Scaling", c.scaling, list(SCALINGS)))
    # Text names rows best, so in a very wide table it is not crowded out by numbers.
    namers = sorted(table.columns, key=lambda name: name != c.name and name in hints.measurements)
    names = {"": "their numbers"} | {name: short(name, 40) for name in namers[:50]}
    fields.append(menu("name", "Name rows by", c.name or "", names))
    menus = tag("div", fields, class_="fields")
    if c.metric == GOWER:
        words = "Gower counts numbers by their range and text by match, and passes over gaps."
        return joined(menus, tag("p", words, class_="aside"))
    if not hints.is_map or c.metric == GLOBE:
        return menus
    north, east = (short(name, 30) for name in hints.place)
    offer = button("metric", "Cluster the places on a map", value=GLOBE)
    return joined(menus, tag("p", f"The columns {north} and {east} look like places. ", offer))


def method(c: Choices, suggested: dict[str, Any], n: int, is_slow: bool) -> Html:
    numbers = [_number(name, c, suggested.get(name), n, is_slow) for name in c.numbers]
    ruled_out = "ward" if c.metric == GOWER and c.method != "ward" else None
    methods = {name: words for name, words in METHODS.items() if name != ruled_out}
    return joined(tag("div", menu("method", "Method", c.method, methods), class_="fields"), numbers)


def _number(name: str, c: Choices, suggested: Any, n: int, is_slow: bool) -> Html:
    """A box whose number is kept exactly, and a slider beside it."""
    value = suggested if getattr(c, name) is None else getattr(c, name)
    words = NUMBERS[name] + " (km)" * (name == "eps" and c.metric == GLOBE)
    text = "" if value is None else str(value).removesuffix(".0")
    is_valid = not isinstance(value, str | None) and 0 < value < math.inf
    at = value if is_valid else suggested or 1
    if name == "eps":  # by ratios, a hundredth of a power of ten at a time
        middle, at = round(math.log10(suggested or at), 1), round(math.log10(at), 2)
        low, high, stride = round(min(middle - 2, at), 2), round(max(middle + 1.5, at), 2), 0.01
    else:
        low, stride = 1 + (name == "min_cluster_size"), 1
        most = {"k": 30, "min_samples": 100, "min_cluster_size": max(n // 5, 30)}[name]
        high = max(min(most, n), at)
    keypad = "decimal" if name == "eps" else "numeric"
    box = tag("input", type="text", name=name, value=text, inputmode=keypad, **AS_TYPED)
    slider = tag(
        "input",
        type="range",
        name=f"slide:{name}",
        aria_label=f"Slider for {words}",
        aria_valuetext=text,
        data_on_release=is_slow and name != "k",
        **{"min": low, "max": high, "step": stride, "value": at},
    )
    offer = f"Suggested: {suggested}".removesuffix(".0")
    back = suggested not in (None, value) and button(name, offer, value="", class_="plain")
    label = tag("label", tag("span", words), box, class_="field")
    return tag("div", label, slider, back, class_="number")


def keeping(code: str, is_pasted: bool, note: str) -> Html:
    """With no code there is no result, and nothing to keep."""
    extras = {"picture": "Save the picture", "code": "Save the code"}
    extras |= {"cells": "Save the pasted cells"} if is_pasted else {}
    save = partial(button, "save")
    buttons = [save("Download", value="labels", class_="main", aria_disabled=not code)]
    buttons += [save(words, value=what, aria_disabled=not code) for what, words in extras.items()]
    told = "The download is your file with one more column, which holds each row's cluster."
    listing = code and tag("pre", code, tabindex=0, role="group", aria_label="The code")
    return joined(
        tag("div", buttons, class_="strip"),
        tag("p", note or told, class_="aside", aria_live="polite"),
        listing and [tag("p", "This code gives the same labels."), listing],
    )
