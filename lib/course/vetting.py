"""Try a chapter's checks before a student meets them, so that a broken one costs no mark."""

import builtins
from collections.abc import Iterator
from symtable import SymbolTable, symtable
from typing import Any

import numpy as np
from nbformat import NotebookNode

from lib.course.exercises import Exercise
from lib.course.folds import solutions
from lib.course.marks import Scheme
from lib.course.notebooks import declarations, starters
from lib.course.running import Raised, as_arguments


def vetted(chapter: NotebookNode, seed: int) -> dict[str, Scheme]:
    """The scheme of each checked exercise. ValueError if one of them is broken."""
    solved, begun, found = solutions(chapter), starters(chapter), {}
    declared = declarations(chapter)
    if unknown := begun.keys() - declared.keys():
        raise ValueError(f"A cell checks {min(unknown)}, but no exercise(...) has that name.")
    for name, declaration in declared.items():
        try:
            _find_unknown_names(declaration)
            found[name] = Scheme(name, declaration, seed)
            _try_out(found[name].task)
            if name in solved:
                _try_solution(found[name].task, begun[name].value(name, solved[name]))
        except Exception as error:
            raise ValueError(
                f"The chapter's check of {name} is broken ({type(error).__name__}: {error}). "
                "Mend it, and run this again."
            ) from error
    return found


def _find_unknown_names(code: str) -> None:
    """A function may lack a variable only on a branch that a student's answer is first to take."""
    namespace: dict[str, Any] = {}
    exec(code, namespace)
    if unknown := {*_globals_in(symtable(code, "cell", "exec"))} - {*namespace, *vars(builtins)}:
        raise NameError(f"{min(unknown)} is neither imported nor defined in its cell")


def _globals_in(scope: SymbolTable) -> Iterator[str]:
    for inner in scope.get_children():
        yield from (symbol.get_name() for symbol in inner.get_symbols() if symbol.is_global())
        yield from _globals_in(inner)


def _try_out(task: Exercise) -> None:
    """Raise whatever fault of the check would otherwise pass for a wrong answer."""
    if task.cases and not callable(task.expected):
        raise TypeError("`expected` must be a function")
    for case, result in zip(task.cases or [()], task.wanted):
        if isinstance(result, Raised) or result is ... or (result is None and not task.cases):
            raise ValueError(f"`expected` gives {result} for {task.call(case)[:200]}")
        if not (task.accept(result, *case) if task.accept else task.same(result, result)):
            raise ValueError(f"it refuses its own answer to {task.call(case)[:200]}")
    for why in task.mistakes:
        task.slips(why)
    if task.cost:
        task.expected(*as_arguments(task.cost.case(np.random.default_rng(0), task.cost.sizes[0])))


def _try_solution(task: Exercise, solution: Any) -> None:
    """The printed solution is a second opinion, if it runs without the rest of the chapter."""
    if solution is None:
        return
    verdict = task.judge(solution)
    if verdict.status == "wrong" and "NameError" not in verdict.message:
        raise ValueError(f"it refuses the chapter's own solution. {verdict.message[:900]}")
