"""Mark a handed-in notebook. This runs the student's code, with your rights on your computer."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from threading import Lock, Thread
from typing import Any

import psutil
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from lib.course.marks import Mark
from lib.course.needs import cells_to_run
from lib.course.notebooks import is_folded, names_in, statements

MARKER = "__import__('lib.course.answers').course.answers.Marker"  # whatever the student has named
# Explorers earn no marks, so they are switched off to save time.
# IPython's exit() would end the kernel a moment later, and the next cell would get the blame.
PREPARE = """import sys, lib.course
lib.explore = lib.playground = lambda *arguments, **options: None
exit = quit = sys.exit
lib.course.check = {}{!r}.check"""
STARTING = Lock()  # two kernels that start together may choose the same port
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"], "1")
# A student's `%pip install` must not change the teacher's Python.
NO_INSTALLING = {"PIP_DRY_RUN": "1", "PIP_NO_INDEX": "1"}
MOST_GB = 2  # a list that grows without end would fill the machine well within the time limit


class Kernel(NotebookClient):
    """Runs one cell at a time, and keeps none of its output."""

    death = "crashed Python"

    def output(self, *message: Any, **details: Any) -> None:
        """Drop it, so that a loop that prints cannot fill the teacher's memory."""

    def run(self, code: str, seconds: float) -> dict:
        """The error that the code raised, if any. TimeoutError if the kernel hangs or dies."""
        error: dict = {}
        self.on_cell_error = lambda execute_reply, **_: error.update(execute_reply["content"])
        self.timeout_func = lambda cell: seconds  # type: ignore[assignment]
        self.nb.cells = [new_code_cell(code)]
        try:
            self.execute_cell(self.nb.cells[0], 0)
        except CellTimeoutError:
            raise TimeoutError(f"ran for over {seconds:g} s") from None
        except DeadKernelError:
            raise TimeoutError(self.death) from None
        return error

    def watch_memory(self, pid: int) -> None:
        """Until the kernel ends, look at its size, and end it if that passes the limit."""
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(pid)
            while process.is_running():
                if process.memory_info().rss > MOST_GB * 1e9:
                    self.death = f"used over {MOST_GB:g} GB of memory"
                    return process.kill()
                time.sleep(0.1)


@contextmanager
def fresh_kernel() -> Iterator[tuple[Kernel, Path]]:
    """A kernel in an empty folder, and a file outside that folder to report in."""
    # With no folders of kernels to search, the kernel is this very Python, which has lib.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    kernel = Kernel(
        new_notebook(), manager, allow_errors=True, shutdown_kernel="immediate", startup_timeout=120
    )
    environment = os.environ | ONE_THREAD | NO_INSTALLING
    options = {"stdout": DEVNULL, "stderr": DEVNULL, "env": environment}
    with TemporaryDirectory() as folder, TemporaryDirectory() as aside, ExitStack() as stack:
        with STARTING:
            stack.enter_context(kernel.setup_kernel(cwd=folder, cleanup_kc=True, **options))
        pid = manager.provisioner.pid  # type: ignore[union-attr]
        Thread(target=kernel.watch_memory, args=[pid], daemon=True).start()
        yield kernel, Path(aside, "report.json")


def code_to_run(
    cells: list[NotebookNode], chapter: NotebookNode, names: list[str]
) -> dict[int, str]:
    """The student's own cells, and only as much of the book's as they or the answers need."""
    unchanged = {cell.source.strip() for cell in chapter.cells}

    def is_students(cell: NotebookNode) -> bool:
        # The tags also tell the book's cells in a handout of another edition.
        is_books = is_folded(cell) or cell.source.strip() in unchanged
        return not is_books or "check" in names_in(statements(cell, forgiving=True))

    try:
        return cells_to_run(cells, is_students, names)
    except RecursionError:  # an expression too deep to follow, which Python may still run
        return {n: cell.source for n, cell in enumerate(cells, 1) if cell.cell_type == "code"}


def grade(
    cells: dict[int, str], declared: dict[str, str], seconds: float, seed: int
) -> tuple[dict[str, Mark], list[str]]:
    """A mark for each declared exercise, and notes on failed cells and on which answer counts.

    Every cell has `seconds` to run. When a cell or a check hangs or kills the kernel, a fresh
    kernel runs the notebook again without it, so that it costs no other answer.
    """
    # Cell 0 stands for the end, where answers that were never checked are looked up by name.
    steps = [*cells.items(), *((0, f"{MARKER}.current.finish({n!r}, globals())") for n in declared)]
    stopped: dict[tuple[int, str], str] = {}
    notes: dict[int, str] = {}
    while True:
        with fresh_kernel() as (kernel, report):
            prepare = PREPARE.format(MARKER, (declared, seed, stopped, str(report)))
            if error := kernel.run(prepare, 600):
                raise OSError(f"The kernel cannot load lib and the checks ({error['evalue']}).")
            try:
                for step in steps:
                    position, code = step
                    kernel.run(f"{MARKER}.current.cell = {position}", seconds)
                    if (raised := kernel.run(code, seconds)) and position:
                        notes[position] = f"raised {raised['ename']}"
            except TimeoutError as error:
                judging, _ = json.loads(report.read_text())
                if judging and (position, judging) not in stopped:
                    stopped[position, judging] = str(error)
                else:
                    notes[position] = str(error)
                    steps.remove(step)
                continue
            _, found = json.loads(report.read_text())
        remarks = [f"Cell {position} {note}." for position, note in sorted(notes.items())]
        remarks += [f"{name}: {choice}" for name, (*_, choice) in found.items() if choice]
        return {name: Mark(*mark) for name, (*mark, _) in found.items()}, remarks
