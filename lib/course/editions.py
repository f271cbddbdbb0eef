"""Which exercises a student was set, when the chapter has gained some since the handout."""

import ast
import re
from collections import Counter

from nbformat import NotebookNode

from lib.course.notebooks import calls, statements

# A comment in each of a handout's checks, where it outlives metadata and the copying of cells.
STAMP = "# Handout, format 1. Its exercises: "


def stamp(names: list[str]) -> str:
    return STAMP + ", ".join(names)


def exercises_set(work: list[NotebookNode], chapter: NotebookNode) -> list[list[str]]:
    """For each notebook, those of the chapter's exercises that count for it.

    A handout lists its own. Those of older releases do not, and deleting an exercise must not
    excuse it, so they get the exercises that half of them hold. Any other notebook gets those that
    half of the class was set.
    """
    names, books = _named(chapter, "exercise"), {cell.source for cell in chapter.cells}
    held = [{*_named(w, "exercise"), *_named(w, "check")} & {*names} for w in work]

    def is_older_handout(notebook: NotebookNode) -> bool:
        checks = [cell.source for cell in notebook.cells if "exercise(" in cell.source]
        return bool(checks) and not any(STAMP in source or source in books for source in checks)

    older = [i for i, w in enumerate(work) if held[i] and is_older_handout(w)]
    given = [_stamped(w, names) for w in work]
    for i in older:
        given[i] = _usual([held[j] for j in older])
    usual = _usual([found for found in given if found]) or {*names}
    return [[n for n in names if n in (found or usual) | own] for found, own in zip(given, held)]


def _named(notebook: NotebookNode, function: str) -> list[str]:
    bodies = (statements(c, forgiving=True) for c in notebook.cells if function in c.source)
    firsts = (first for body in bodies for call in calls(body, function) for first in call.args[:1])
    return [str(first.value) for first in firsts if isinstance(first, ast.Constant)]


def _stamped(notebook: NotebookNode, names: list[str]) -> set[str]:
    """The names that a handout lists; empty for another chapter's, which may share a few."""
    lines = re.findall(f"{re.escape(STAMP)}(.*)", "\n".join(c.source for c in notebook.cells))
    listed = {name for line in lines for name in line.strip().split(", ")}
    return listed & {*names} if 2 * len(listed & {*names}) > len(listed) else set()


def _usual(sets: list[set[str]]) -> set[str]:
    counts = Counter(name for found in sets for name in found)
    return {name for name, count in counts.items() if 2 * count >= len(sets)}
