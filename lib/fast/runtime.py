"""Compiling kernels and running them on threads.

Kernels release the interpreter lock, so ordinary Python threads run them side by side.
``logging.getLogger("lib").setLevel("ERROR")`` silences the compile notice and progress bars.
"""

import hashlib
import inspect
import logging
import os
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import numba
from numba.core import event
from numba.extending import intrinsic, register_jitable
from platformdirs import user_cache_dir
from threadpoolctl import ThreadpoolController

from lib.progress import progress
from lib.threads import allowed

_HERE = Path(__file__).parent
_BORROWED = [_HERE.parent / "hierarchy" / name for name in ("rules.py", "nodes.py")]
SOURCES = sorted(_HERE.rglob("*.py")) + _BORROWED  # every file that holds compiled code

_SOON_COMPILED = [f"lib.fast.{name}" for name in ("small", "sparse", "lanes")]

_log = logging.getLogger("lib")
_blas_lock = threading.RLock()
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}

instruction: Any = intrinsic  # lets kernels use a processor instruction that Python has no word for


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function on its first call from Python, and keep the result on disk."""
    config: Any = numba.config
    folder, usual = _cache_folder(), config.CACHE_DIR
    config.CACHE_DIR = folder or usual  # Numba reads this as it wraps a function
    try:
        options: dict[str, Any] = _OPTIONS | {"_nrt": True}  # even if `inline` code calls it
        return numba.njit(cache=bool(folder), **options)(_watched(function))
    finally:
        config.CACHE_DIR = usual


def inline(function: Callable[..., Any]) -> Any:
    """Compile a helper into the kernels that call it. It cannot make or return arrays."""
    # Counting references to shared arrays would make the threads queue in the inner loops.
    options: dict[str, Any] = _OPTIONS | {"fastmath": False}  # even if `summing` code calls it
    return register_jitable(forceinline=True, _nrt=False, **options)(_watched(function))


def summing(function: Callable[..., Any]) -> Any:
    """As `inline`, but its own sums may be taken in any order, so that they can be vectorised."""
    options: dict[str, Any] = _OPTIONS | {"fastmath": {"reassoc", "contract"}}
    return register_jitable(forceinline=True, _nrt=False, **options)(_watched(function))


def _watched(function: Callable[..., Any]) -> Callable[..., Any]:
    if function.__module__.startswith("lib.") and Path(inspect.getfile(function)) not in SOURCES:
        raise ValueError(f"Add the file of {function.__name__} to SOURCES, or edits are missed.")
    return function


@cache
def _cache_folder() -> str | None:
    """A folder for this version of `SOURCES`, or None if there is nowhere to write.

    Numba watches only a kernel's own file, and would keep stale copies of what it calls.
    """
    version = hashlib.sha256(b"".join(path.read_bytes() for path in SOURCES)).hexdigest()[:16]
    places = os.environ.get("NUMBA_CACHE_DIR"), str(_HERE / "__pycache__"), user_cache_dir()
    for place in filter(None, places):
        folder = Path(place, f"clustering-book-{version}")
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=folder).close()
            return str(folder)
    return None


@cache
def _announce_once() -> None:
    _log.warning("Compiling a fast path. This takes some seconds, and later runs reuse the result.")


class _CompileNotice(event.Listener):
    def on_start(self, compilation: Any) -> None:
        module = compilation.data["dispatcher"].py_func.__module__
        if module.startswith("lib.fast.") and module not in _SOON_COMPILED:
            _announce_once()

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Stop matrix products from starting threads of their own, which would fight with ours."""
    with _blas_lock, _blas().limit(limits=1):  # the limit is global, so callers take turns
        yield


@cache
def _helpers() -> ThreadPoolExecutor:
    """Threads that wait between jobs, since starting one takes as long as a small job."""
    return ThreadPoolExecutor(os.cpu_count(), "lib")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_helpers.cache_clear)  # a child inherits no threads


def in_chunks(work: Callable[..., Any], total: int, size: int, *args: Any, label: str = "") -> list:
    """Call ``work(start, stop, *args)`` over ``range(total)`` in chunks, and list the results.

    Numba's thread count and ``n_jobs`` apply, and the caller's thread is one of those. Ctrl-C
    takes effect when the running chunks end. A job with a ``label`` shows its progress.
    """
    count = -(-total // size)
    if count <= 1:
        return [work(0, total, *args)]
    results, waiting = [None] * count, iter(range(count))  # threads can share it with no lock

    def take_chunks(report: Callable[[int], None]) -> None:
        try:
            for i in waiting:
                results[i] = work(i * size, min((i + 1) * size, total), *args)
                report(i + 1)
        finally:
            deque(waiting, maxlen=0)  # after an error, leave nothing for the others

    others = range(min(allowed(numba.get_num_threads()), count) - 1)
    with progress(count, label) as bar:
        helping = []
        try:
            with suppress(RuntimeError):  # once the main thread has ended, no helper will start
                for _ in others:
                    helping.append(_helpers().submit(take_chunks, lambda done: None))
            take_chunks(lambda done: bar.update(done - bar.n))
        finally:
            for helper in helping:
                if not helper.cancel():
                    helper.result()
    return results
