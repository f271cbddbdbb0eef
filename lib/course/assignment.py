"""A chapter as the source of an assignment for nbgrader, which takes the answers out itself."""

import re
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from lib.course.folds import Section
from lib.course.handout import notebook_of, students_sections
from lib.course.notebooks import Starter, declarations, separate_starters

POINTS = {"Easy": 2, "Medium": 4, "Hard": 6}
APPLIED_POINTS = 10  # as in its marking scheme
CHECK_IS_ALL = ("", "by hand", "code", "counter-example")  # the other kinds ask for words too
SET_UP = """import os

import lib

if "NBGRADER_EXECUTION" in os.environ:  # explorers are slow to draw, and earn no points
    lib.explore = lib.playground = lambda *arguments, **options: None"""
TEST = '''# Worth {points:g} point{s}. Only answers above this cell count.
from lib.course import answers as _answers

_answers.validate("{name}", globals())
### BEGIN HIDDEN TESTS
_answers.autograde("{name}", globals(), points={points:g}, seed={seed}, declaration="""
{declaration}
""")
### END HIDDEN TESTS'''
TASK = """*Your written answer above is marked by hand, out of {points:g}.*

=== BEGIN MARK SCHEME ===

{model}

=== END MARK SCHEME ==="""


def assignment(chapter: NotebookNode, seed: int) -> NotebookNode:
    """The handout, read-only, with cells for the answers and for their tests or marking schemes."""
    cells = [_as(new_code_cell(SET_UP, metadata={"jupyter": {"source_hidden": True}}), "set-up")]
    declared, begun = declarations(chapter), separate_starters(chapter)
    for section in students_sections(chapter):
        checked = {begun[name].source: name for name in section.checked if name in declared}
        kind = "".join(re.findall(r"\((.*?)\)", section.title)[:1])
        is_written = section.is_exercise and not (checked and kind in CHECK_IS_ALL)
        points = _points(section, kind) / max(len(checked) + is_written, 1)
        model, code = section.model, section.code
        for cell in section.shown:
            if name := checked.get(cell.source):
                cell.source = _answer(name, begun[name], code)
                escaped = declared[name].replace("\\", "\\\\").replace('"""', r"\"\"\"")
                test = TEST.format(
                    name=name, points=points, s="s" * (points != 1), seed=seed, declaration=escaped
                )
                cells.append(_as(cell, f"{name}-answer", solution=True, locked=False))
                cells.append(_as(new_code_cell(test), name, grade=True, points=points))
            else:
                cells.append(_as(cell, f"text-{len(cells)}"))
        if is_written:
            label = re.sub(r"\W+", "-", section.title.partition("(")[0].lower()).strip("-")
            if code and not checked:
                cells.append(_as(new_code_cell(code), f"{label}-code", solution=True, locked=False))
            cells.append(new_markdown_cell("YOUR ANSWER HERE", metadata={"deletable": False}))
            task = new_markdown_cell(TASK.format(points=points, model=model))
            cells.append(_as(task, label, task=True, points=points))
    return notebook_of(cells, chapter)


def _points(section: Section, kind: str) -> int:
    opening = section.shown[0].source if section.shown else ""
    level = re.search(rf"(?m)^\*({'|'.join(POINTS)})\.\*", opening)
    return APPLIED_POINTS if kind == "applied" else POINTS[level[1] if level else "Medium"]


def _answer(name: str, starter: Starter, solution: str) -> str:
    """nbgrader puts its stub in the place of the solution: inside a function, if that is empty."""
    head, _, last = starter.code.rpartition("\n")
    empty = re.fullmatch(r"( +)return \.\.\.", last)
    opening = (
        f"{head}\n{empty[1]}### BEGIN SOLUTION\n{last}\n\n"
        if empty
        else f"{starter.code}\n### BEGIN SOLUTION"
    )
    return f'{opening}\n{solution}### END SOLUTION\n\n\ncheck("{name}", {name})'


def _as(cell: NotebookNode, grade_id: str, **role: Any) -> NotebookNode:
    """The cell with nbgrader's metadata; read-only, unless `role` says otherwise."""
    plain = {"grade": False, "solution": False, "task": False, "locked": True}
    cell.metadata["nbgrader"] = plain | role | {"grade_id": grade_id, "schema_version": 3}
    return cell
