"""What was read: the sheet, each column's kind and use, and every row that is left out."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from lib.data.tables import AmbiguousDecimal, Column, Table, TooLarge
from lib.frontend.markup import Html, alert, button, counted, joined, menu, select, tag, text_box
from lib.workbench.choices import GLOBE, GOWER, Choices, Suggestions, thin_rows
from lib.workbench.source import Source
from lib.workbench.tables import glimpse, paged, short

PAGE = 12  # columns
BLANK = "nothing in any ticked column"
MARKS = {"": "automatic", ".": "point: 1.5", ",": "comma: 1,5"}
SEPARATORS = {
    "": "automatic",
    ",": "comma",
    ";": "semicolon",
    "\t": "tab",
    " ": "space",
    "|": "bar",
}
CONTROLS = {
    "sheet": "Sheet",
    "decimal": "Decimal mark",
    "separator": "Separator",
    "missing": "Missing",
    "header_row": "Header row",
    "encoding": "Encoding",
    "skip_rows": "Skip rows",
}
KEYWORD = re.compile("|".join(CONTROLS))
ADVICE = re.compile(
    rf"([Gg]ive|Check)(?: another| its)? ((?:(?:, | or )?(?:{KEYWORD.pattern}))+)\b"
)


def found(source: Source) -> Html:
    """The file and its sheets, with any doubt about it, or why it was refused."""
    table, error, name = source.table, source.error, tag("b", short(source.name, 80))
    sheet = table.sheet if table else source.options.get("sheet", "")
    names = {name: name for name in source.sheets}
    sheets = source.sheets and menu("sheet", "Sheet", sheet, names if sheet else {"": "…"} | names)
    if isinstance(error, AmbiguousDecimal):
        place = f"Row {error.row}, column {error.column!r}, holds {error.cell}."
        answers = [button("decimal", f"A {MARKS[mark]}", value=mark) for mark in ".,"]
        said = joined(alert(f"{place} Which is this file's decimal mark?"), _strip(answers))
        return joined(tag("p", name), _strip(sheets), said)
    if not table:
        return joined(
            tag("p", name, " was not read."), _strip(sheets), alert(_for_page(str(error)))
        )
    size = f"{counted(len(table.row_numbers), 'row')} and {counted(len(table.columns), 'column')}"
    header = f"named in row {table.header_row}" if table.header_row else "with no header"
    header += f" ({table.origin})"
    if source.is_shipped:
        name = joined("The example ", name)
    if source.is_frame:
        name = tag("b", "Your DataFrame")
        header = "and its rows are counted from 2, as in a spreadsheet"
    doubts = (tag("p", _for_page(doubt), class_="doubt") for doubt in table.doubts)
    return joined(tag("p", name, f" has {size}, {header}."), _strip(sheets), doubts)


def columns(table: Table, hints: Suggestions, c: Choices, pages: Mapping[str, int]) -> Html:
    def line(column: Column) -> list[Any]:
        name, can_use = column.name, column.name in hints.usable(c.metric)
        use = {"name": f"use:{name}", "checked": name in c.columns, "disabled": not can_use}
        kind = select(f"kind:{name}", column.kind, ["number", "text"], aria_label=f"Kind of {name}")
        notes = [hints.passed_over.get(name)]
        if c.metric == GLOBE and name in c.columns[:2]:
            notes = [("latitude", "longitude")[c.columns.index(name)]]
        if c.metric == GOWER and name in table.categories:
            notes = [hints.unlike_categories[name], *_readings(table.categories[name])]
        if can_use and not column.strays and (gaps := table.gaps(name).sum()):
            notes.append(counted(gaps, "gap"))
        if column.strays:
            notes.append(f"holds {_strays(column, 1)}")
        box = tag("label", tag("input", type="checkbox", **use), tag("span", short(name, 40)))
        note = any(notes) and tag("i", "; ".join(filter(None, notes)), ". ")
        return [box, kind, glimpse(column.cells.tidied(0, min(4, len(column.cells))), 60, note)]

    header, every = ["Cluster by", "Kind", "First cells"], list(table.columns.values())
    many = len(every) > PAGE and [
        button(
            "use_all",
            "Tick the measurements" + " and categories" * (c.metric == GOWER),
            value="yes",
        ),
        button("use_all", "Untick all", value=""),
        tag("span", _tally(hints, c)),
    ]
    questions = [_question(table.columns[name], c) for name in c.columns if name in table.strays]
    offer = None
    if hints.categories and c.metric != GOWER:
        words = f"Gower can also use {counted(len(hints.categories), 'column')} of text. "
        offer = tag("p", words, button("metric", "Use text, with Gower", value=GOWER))
    listing = paged("Columns", header, every, line, pages, PAGE)
    return joined(listing, _strip(many), questions[:3], offer)


def left_out(table: Table, c: Choices, pages: Mapping[str, int]) -> Html:
    """The rows that get no label: first those that are no data, then those with a gap."""
    can_use = (
        table.columns.keys() - table.strays - ({} if c.metric == GOWER else table.categories).keys()
    )
    used = [name for name in c.columns if name in can_use]
    gaps = np.array([*map(table.gaps, used)], bool).reshape(len(used), len(table.row_numbers))
    is_blank = np.logical_and(gaps.all(axis=0), 0 < len(used) == len(c.columns))
    patchy = np.flatnonzero(is_blank if c.metric == GOWER else gaps.any(axis=0))
    causes = Counter(table.left_out.values())
    if c.metric == GOWER:
        causes.update([BLANK] * len(patchy))
    else:
        causes.update({f"a gap in {name}": int(n) for name, n in zip(used, gaps.sum(axis=1)) if n})
    if not causes:
        return tag("p", "No row is left out.")
    rows = list(table.left_out)

    def line(item: int) -> list[Any]:
        if item < len(rows):
            row = rows[item]
            action = button("restore", "Restore", value=row, aria_label=f"Restore row {row}")
            return [row, [action, table.left_out[row]], glimpse(table.cells(row), 50)]
        at = patchy[item - len(rows)]
        row, names = table.row_numbers[at], [used[j] for j in np.flatnonzero(gaps[:, at])]
        more = f" and {len(names) - 1} more" * (len(names) > 1)
        why = BLANK if c.metric == GOWER else f"a gap in {short(names[0], 30)}{more}"
        return [row, why, glimpse(table.cells(row), 50)]

    total, size = len(rows) + len(patchy), 5
    words = f"{counted(total, 'row')} {'is' if total == 1 else 'are'} left out, and unlabelled."
    if total > size:
        commonest = [f"{short(why, 40)} ({n:,})" for why, n in causes.most_common(6)]
        words += f" The reasons: {', '.join(commonest)}{' and others' * (len(causes) > 6)}."
    offer = None
    if len(patchy) and c.metric != GOWER:
        words += " To bring back a row with a gap, untick that column."
        if partial := int(np.sum(~is_blank[patchy])) * (c.metric != GLOBE):
            keep = button("keep_gaps", "Keep gaps, with Gower")
            offer = tag("p", f"Gower can use {counted(partial, 'row')} in spite of gaps. ", keep)
    listing = paged("Rows left out", ["Row", "Why", "Its cells"], range(total), line, pages, size)
    return joined(tag("p", words), listing, offer)


def thin(table: Table, c: Choices) -> Html:
    """A row that is mostly gaps is near to every row that agrees with the little it has."""
    if not (rows := thin_rows(table, c)):
        return Html()
    many = counted(len(rows), "row")
    words = (
        f"Half the ticked columns or more are gaps in {many} ({short(_spans(rows), 40)}). "
        "Such a row can bridge two clusters, or share no column with another row. "
    )
    return tag("p", words, button("leave_out_thin", f"Leave out {many}"))


def options(source: Source) -> Html:
    given = source.options.get
    missing = given("missing", [])
    missing = missing if isinstance(missing, str | int | float) else "; ".join(map(str, missing))
    menus = {"decimal": MARKS, "separator": SEPARATORS}
    examples = {"missing": "absent; -999", "header_row": "0 for none"}
    examples |= {"encoding": "such as cp1250", "skip_rows": "4, 7-9"}
    texts = {"missing": str(missing), "skip_rows": _spans(given("skip_rows", []))}
    idle = ["sheet", "separator", "encoding"] if source.sheets else ["sheet"]
    idle += ["separator", "encoding", "header_row"] * source.is_frame
    fields = [
        menu(name, words, given(name, ""), menus[name])
        if name in menus
        else text_box(name, words, texts.get(name, given(name, "")), placeholder=examples[name])
        for name, words in CONTROLS.items()
        if name not in idle
    ]
    may_help = not source.table and not isinstance(source.error, AmbiguousDecimal | TooLarge)
    summary = tag("summary", "Reading options")
    return tag("details", summary, tag("div", fields, class_="fields"), open=may_help)


def _for_page(message: str) -> str:
    """A message of `Table`, with the page's controls in place of its keywords.

    >>> _for_page("If so, give skip_rows.")
    'If so, set “Skip rows” (under Reading options).'
    """

    def reworded(advice: re.Match) -> str:
        names = KEYWORD.sub(lambda keyword: f"“{CONTROLS[keyword[0]]}”", advice[2])
        verb = {"give": "set", "Give": "Set"}.get(advice[1], advice[1])
        return f"{verb} {names}" + " (under Reading options)" * (advice[2] != "sheet")

    return ADVICE.sub(reworded, message)


def _tally(hints: Suggestions, c: Choices) -> str:
    """Which columns are used, for a table that has more than one page of them."""
    usable, kind = hints.usable(c.metric), " of numbers" * (c.metric != GOWER)
    unused = sorted({*usable} - {*c.columns})
    words, few = ("Not ticked", unused) if len(unused) < len(c.columns) else ("Ticked", c.columns)
    tally = f"{len(c.columns):,} of {len(usable):,} columns{kind} are used."
    return tally + f" {words}: {short(', '.join(few), 120)}." * bool(few)


def _readings(counts_as: dict[str, str | None]) -> list[str]:
    """How many categories a column has, and the first cells that do not count as they stand."""
    changed = [(cell, word) for cell, word in counts_as.items() if cell and cell != word][:2]
    told = (f"“{short(a, 20)}” is {f'“{short(b, 20)}”' if b else 'a gap'}" for a, b in changed)
    return [counted(len({*counts_as.values()} - {None}), "value"), *told]


def _question(column: Column, c: Choices) -> Html:
    name = column.name
    answers = [
        button(f"kind:{name}", "Treat such cells as gaps", value="number"),
        c.metric == GOWER and button(f"kind:{name}", "Treat all as categories", value="text"),
        button(f"use:{name}", "Leave the column out", value=""),
    ]
    return joined(
        alert(f"Column {name!r} holds numbers, but also {_strays(column, 3)}."), _strip(answers)
    )


def _strays(column: Column, most: int) -> str:
    some = zip(column.strays.items(), range(most))
    words = ", ".join(f"“{short(cell, 20)}” in row {row}" for (row, cell), _ in some)
    return words + f" and {len(column.strays) - most:,} more" * (len(column.strays) > most)


def _spans(rows: Any) -> str:
    if isinstance(rows, str):  # as it was mistyped
        return rows
    rows = np.unique(np.array(list(rows), int))
    runs = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1) if len(rows) else []
    return ", ".join(f"{run[0]}" + f"-{run[-1]}" * (len(run) > 1) for run in runs)


def _strip(content: Any) -> Html:
    return tag("div", content, class_="strip") if content else Html()
