"""A chapter as students receive it: no solutions, no quiz answers and no outputs."""

import ast
import re
from numbers import Number
from types import NoneType
from typing import Any
from urllib.parse import unquote

import numpy as np
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from lib.course.comparing import plain
from lib.course.editions import stamp
from lib.course.exercises import Exercise
from lib.course.folds import Section, sections
from lib.course.needs import cells_to_run, needed, uses_of
from lib.course.notebooks import calls, exercise_name, exercises_of, starters, statements
from lib.course.quizzes import asked
from lib.course.running import Printed, hushed, outcomes

LINK_INTO_BOOK = re.compile(r"\[([^][]+)\]\([\w./-]+\.(?:md|ipynb)(?:#[\w-]+)?\)")
RECORDABLE = (Number, str, bytes, np.generic, set, frozenset, range, NoneType)


def as_code(value: Any) -> str:
    """Code that makes the value again, arrays included."""
    if isinstance(value, np.ndarray):
        return f"array({value.tolist()!r}, {str(value.dtype)!r}).reshape{value.shape}"
    if isinstance(value, list | tuple):
        items = "".join(f"{as_code(item)}," for item in value)
        return f"[{items}]" if isinstance(value, list) else f"({items})"
    if isinstance(value, dict):
        return "{" + "".join(f"{as_code(k)}: {as_code(v)}," for k, v in value.items()) + "}"
    if isinstance(value, RECORDABLE):
        return repr(plain(value))
    raise ValueError(
        f"A handout cannot record a {type(value).__name__}. Make an exercise's cases "
        "and results of numbers, text, lists, sets, dictionaries and arrays."
    )


def without_solution(call: ast.Call, body: list[ast.stmt], task: Exercise) -> str:
    """A declaration with the functions, right and wrong, replaced by what they return."""
    only_noted = f"exercise({task.name!r}, expected=None, mistakes={{}})"
    if task.cases is None:  # for a value, the expected answer is the whole solution
        return only_noted
    # The cases are written out too, since another NumPy may draw other numbers from the seed.
    records = {
        "cases": task.cases,
        "expected": task.wanted,
        "mistakes": {why: outcomes(slip, task.cases) for why, slip in task.mistakes.items()},
    }
    rules = [keyword for keyword in call.keywords if keyword.arg not in (*records, "generate")]
    recorded = [ast.keyword(k, ast.parse(as_code(v), mode="eval").body) for k, v in records.items()]
    steps = [[line] for line in body if not any(calls([line], "exercise"))]
    wanted = needed([*steps, [ast.Expr(rule.value) for rule in rules]], {len(steps)})
    kept = [steps[i][0] for i in wanted[:-1]]
    solution = [
        k.value.id for k in call.keywords if k.arg == "expected" and isinstance(k.value, ast.Name)
    ]
    if uses_of(kept).binds & set(solution):
        return only_noted  # its `accept` or `same` calls the solution
    lines = [*kept, ast.Call(call.func, call.args, recorded + rules)]
    return "\n".join(["from numpy import array, inf, nan", *map(ast.unparse, lines)])


def questions_in(cell: NotebookNode, chapter: NotebookNode) -> str:
    """A quiz without its answers. Only the statements that it needs are run."""
    end = [other.source for other in chapter.cells].index(cell.source) + 1
    *earlier, _ = cells_to_run(chapter.cells[:end], lambda c: c.source == cell.source, []).values()
    quizzes: list[str] = []
    namespace: dict[str, Any] = {}
    try:
        with hushed(Printed()):
            exec("".join(earlier), namespace)
            namespace["quiz"] = lambda *questions: quizzes.append(asked(questions))
            exec("\n".join(map(ast.unparse, statements(cell))), namespace)
    except Exception as error:
        raise ValueError(
            f"The quiz in cell {end} raises {type(error).__name__}: {error}"
        ) from error
    return "\n\n".join(quizzes)


def _refuse_leaks(chapter: NotebookNode, shown: list[NotebookNode], tasks: dict) -> None:
    for cell in shown:
        body = statements(cell)
        known, has_quiz = list(calls(body, "exercise")), any(calls(body, "quiz"))
        for call in (n for line in body for n in ast.walk(line) if isinstance(n, ast.Call)):
            name = ast.unparse(call.func).rpartition("course.")[2]
            is_question = name in ("choice", "number") and len(call.args + call.keywords) > 2
            if (name == "exercise" and call not in known) or (is_question and not has_quiz):
                raise ValueError(
                    f"{ast.unparse(call)[:50]}... would give away its answer. Make each "
                    "exercise(...) and quiz(...) a statement of its own, with the questions inside."
                )
    for name, starter in starters(chapter).items():
        if name in tasks and tasks[name].judge(starter.value(name)).status == "right":
            raise ValueError(f"The starter of {name} holds a right answer. Put ... in its place.")


def students_sections(chapter: NotebookNode) -> list[Section]:
    """The chapter's sections, with nothing of an answer in the cells that are shown."""
    found, tasks = sections(chapter), exercises_of(chapter)
    _refuse_leaks(chapter, [cell for section in found for cell in section.shown], tasks)
    for section in found:
        section.shown = [_cleaned(cell, chapter, tasks) for cell in section.shown]
    return found


def _cleaned(cell: NotebookNode, chapter: NotebookNode, tasks: dict[str, Exercise]) -> NotebookNode:
    body = statements(cell)
    declared = [
        without_solution(call, body, tasks[exercise_name(call)]) for call in calls(body, "exercise")
    ]
    if any(calls(body, "quiz")):
        clean = new_markdown_cell(questions_in(cell, chapter))
    elif cell.cell_type == "code":
        clean = new_code_cell("\n".join([stamp([*tasks]), *declared]) if declared else cell.source)
        clean.metadata.update({k: v for k, v in cell.metadata.items() if k in ("tags", "jupyter")})
    else:
        clean = new_markdown_cell(LINK_INTO_BOOK.sub(r"\1", cell.source))
        if used := {
            k: v for k, v in cell.get("attachments", {}).items() if f":{k}" in unquote(clean.source)
        }:
            clean.attachments = used
    clean.id = cell.get("id", clean.id)
    return clean


def notebook_of(cells: list[NotebookNode], chapter: NotebookNode) -> NotebookNode:
    """Of the chapter's metadata, which may hold the state of widgets, only the kernel is kept."""
    kept = {k: v for k, v in chapter.metadata.items() if k in ("kernelspec", "language_info")}
    return new_notebook(cells=cells, metadata=kept)


def handout(chapter: NotebookNode) -> NotebookNode:
    """The students' copy. Hints stay, and code exercises still check themselves."""
    return notebook_of(
        [c for section in students_sections(chapter) for c in section.shown], chapter
    )
