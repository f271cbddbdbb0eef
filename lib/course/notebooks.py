"""Find the exercises and flashcards in a chapter without running the chapter."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

from lib.course.exercises import Exercise, declared_by
from lib.course.running import Printed, hushed

_as_python = lru_cache(4096)(TransformerManager().transform_cell)


def read(path: Path) -> NotebookNode:
    """A notebook, or a ValueError that names the file."""
    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} is not a Jupyter notebook. Save it as .ipynb.") from error


def is_folded(cell: NotebookNode) -> bool:
    """Whether the cell's tags hide its code from a reader."""
    return not {"hide-input", "remove-input"}.isdisjoint(cell.metadata.get("tags", []))


def statements(cell: NotebookNode, forgiving: bool = False) -> list[ast.stmt]:
    """The top-level statements of a code cell. If `forgiving`, one that is not Python has none."""
    code = cell.source if cell.cell_type == "code" else ""
    try:
        return ast.parse(_as_python(code)).body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        if forgiving:
            return []
        raise ValueError(f"The cell that opens with {code[:60]!r} is not Python: {error}") from None


def calls(body: list[ast.stmt], function: str) -> Iterator[ast.Call]:
    """The statements that do nothing but call `function`."""
    for statement in body:
        match statement:
            case ast.Expr(ast.Call(ast.Name(name)) as call) if name == function:
                yield call


def exercise_name(call: ast.Call) -> str:
    """The name that a call of `exercise` or `check` opens with."""
    match call.args:
        case [ast.Constant(str(name)), *_]:
            return name
    raise ValueError(f"{ast.unparse(call)[:50]}... must open with the exercise's name in quotes.")


def names_in(body: list[ast.stmt]) -> set[str]:
    """The variables that these statements mention."""
    return {node.id for line in body for node in ast.walk(line) if isinstance(node, ast.Name)}


def imports(body: list[ast.stmt]) -> Iterator[tuple[str, ast.stmt]]:
    """Each name that is imported, with a statement that imports it alone."""
    for statement in body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            for alias in statement.names:
                alone = copy(statement)
                alone.names = [alias]
                yield alias.asname or alias.name.partition(".")[0], alone


def declarations(chapter: NotebookNode) -> dict[str, str]:
    """For each checked exercise, code that declares it: the imports it needs, then its cell."""
    earlier: list[ast.stmt] = []
    found: dict[str, str] = {}
    for body in map(statements, chapter.cells):
        for call in calls(body, "exercise"):
            used = {"*", *names_in(body)}
            needed = [statement for name, statement in imports(earlier) if name in used]
            if (name := exercise_name(call)) in found:
                raise ValueError(f"Two of the chapter's exercises are called {name}. Rename one.")
            found[name] = "\n".join(map(ast.unparse, needed + body))
        earlier += body
    return found


class Starter(NamedTuple):
    """The cell in which an exercise is answered."""

    source: str
    code: str  # the same, without its calls of `check`
    imports: list[tuple[str, str]]  # each name that earlier cells import, and its statement

    def value(self, name: str, then: str = "") -> Any:
        """What `name` is after the starter and some more code; None if they cannot run alone."""
        code = f"{self.code}\n{then}"
        used = [line for word, line in self.imports if word in code]
        namespace: dict[str, Any] = {}
        with suppress(Exception), hushed(Printed()):
            exec("\n".join([*used, code]), namespace)
            return namespace[name]
        return None


def starters(chapter: NotebookNode) -> dict[str, Starter]:
    """The starter of each checked exercise."""
    earlier: list[ast.stmt] = []
    found: dict[str, Starter] = {}
    for cell in chapter.cells:
        if checks := list(calls(body := statements(cell), "check")):
            lines = cell.source.strip().splitlines()
            for call in reversed(checks):
                del lines[call.lineno - 1 : call.end_lineno]
            known = [(name, ast.unparse(statement)) for name, statement in imports(earlier)]
            starter = Starter(cell.source, "\n".join(lines).strip(), known)
            found |= dict.fromkeys(map(exercise_name, checks), starter)
        earlier += body
    return found


def separate_starters(chapter: NotebookNode) -> dict[str, Starter]:
    """`starters`, for nbgrader and the page, which put one answer in the place of one cell."""
    found, first = starters(chapter), dict[str, str]()
    for name, starter in found.items():
        if (other := first.setdefault(starter.source, name)) != name:
            raise ValueError(f"One cell checks {other} and {name}. Give each a cell of its own.")
    return found


def exercises_of(chapter: NotebookNode) -> dict[str, Exercise]:
    """The chapter's checked exercises by name, ready to judge an answer."""
    return {name: declared_by(code)[name] for name, code in declarations(chapter).items()}


def cards_of(chapter: NotebookNode) -> dict[str, str]:
    """The chapter's flashcards, from front to back."""
    decks = (call for cell in chapter.cells for call in calls(statements(cell), "flashcards"))
    return {front: back for deck in decks for front, back in ast.literal_eval(deck.args[0]).items()}
