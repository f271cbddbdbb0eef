"""What a page calls to check an answer. A `form` is what the build wrote of an exercise."""

import ast
import linecache
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NoReturn

from lib.course.comparing import shown
from lib.course.exercises import Exercise, Verdict, declared_by
from lib.course.running import Printed, Raised, hushed, outcome, outcome_of_error
from lib.course.typed import Unreadable, read_answer

PRINTED = 4000  # characters that are shown
ONLY_NUMPY = (
    "This page has Python's own library, NumPy and the functions of lib, such as linkage and "
    "dbscan. SciPy, pandas, Matplotlib, scikit-learn and lib's estimators, such as DBSCAN, need "
    "the chapter's notebook."
)


def prepare(forms: list[dict]) -> None:
    """Work out the right results and those of the mistakes, so that no check waits for them."""
    for task in map(_task_of, forms):
        for why in task.mistakes:
            task.slips(why)


def sample_of(task: Exercise) -> int:
    """Which case to show: of the first three, the one that is neither shortest nor longest."""
    first = (task.cases or [])[:3]
    return sorted(range(len(first)), key=lambda i: len(task.call(first[i])))[len(first) // 2]


def reply(form: dict, text: str) -> dict[str, str]:
    """The verdict on the text in a box, what it printed, and its result on the sample."""
    printed, sample = Printed(kept=PRINTED), ""
    if form["is_code"]:
        verdict, sample = _run(form, text, printed)
    else:
        verdict = _read(_task_of(form), text)
    extras = {"title": verdict.title, "printed": printed.getvalue(), "sample": sample}
    return verdict._asdict() | extras


def _task_of(form: dict) -> Exercise:
    return _declared(form["declaration"])[form["name"]]


_declared = cache(declared_by)


def _read(task: Exercise, text: str) -> Verdict:
    if text.strip() in ("", "..."):
        return Verdict("not attempted", "Type your answer in the box.")
    try:
        answer = read_answer(text, like=task.wanted[0])
    except Unreadable as error:
        return Verdict("not understood", str(error))
    verdict = task.judge(answer)
    return verdict._replace(message=verdict.message or f"You gave {shown(answer)}.")


def _run(form: dict, code: str, printed: Printed) -> tuple[Verdict, str]:
    task, sample = _task_of(form), ""
    namespace: dict[str, Any] = {"__name__": "__main__"}
    lacking = _import_into(namespace, form["imports"], code)
    namespace |= {"input": _no_input, "check": lambda name, answer: None}
    # An error quotes its line from a file.
    with TemporaryDirectory() as folder:
        (file := Path(folder, "answer.py")).write_text(code, "utf-8", "replace")
        try:
            with hushed(printed):
                _execute(code, file, namespace)
            if task.name not in namespace:
                return Verdict("wrong", f"Nothing is called {task.name}. Keep that name."), ""
            answer = namespace[task.name]
            if task.cases and callable(answer):
                result = outcome(answer, task.cases[sample_of(task)], printed)
                sample = result.partition("\n")[0] if isinstance(result, Raised) else shown(result)
            verdict = task.judge(answer)
        except SyntaxError as error:
            place = (
                f"\nin line {error.lineno}: {(error.text or '').strip()}" if error.lineno else ""
            )
            verdict = Verdict("wrong", f"{type(error).__name__}: {error.msg}{place}")
        except BaseException as error:
            verdict = Verdict("wrong", outcome_of_error(error, namespace))
        finally:
            linecache.clearcache()
            namespace.clear()  # frees at once whatever has filled the memory
    if verdict.status == "not attempted":
        return verdict._replace(message="Replace ... with your answer."), ""
    signs = ["ModuleNotFoundError", *(f"NameError: name '{name}'" for name in lacking)]
    if any(sign in verdict.message for sign in signs):
        verdict = verdict._replace(message=f"{ONLY_NUMPY}\n{verdict.message}")
    return verdict, sample


def _import_into(namespace: dict, imports: list, code: str) -> list[str]:
    """Make those of the chapter's imports that the code mentions, and list any that fail."""
    words = {"*", *re.findall(r"\w+", code)}
    mentioned = [(name, statement) for name, statement in imports if name in words]
    for _, statement in mentioned:
        with suppress(ImportError):
            exec(statement, namespace)
    return [name for name, _ in mentioned if name not in namespace]


def _execute(code: str, file: Path, namespace: dict) -> None:
    """Run code as a notebook would, which shows the value of its last line."""
    module = ast.parse(code, file)
    last = module.body.pop() if module.body and isinstance(module.body[-1], ast.Expr) else None
    exec(compile(module, file, "exec"), namespace)
    if isinstance(last, ast.Expr):
        value = eval(compile(ast.Expression(last.value), file, "eval"), namespace)
        if value is not None:
            print(shown(value))


def _no_input(prompt: str = "") -> NoReturn:
    raise RuntimeError("input() has nobody to ask here. Use the function's arguments.")
