"""Call a student's function, and see what it returns, prints, raises and borrows."""

import io
import linecache
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from copy import deepcopy
from inspect import isfunction
from itertools import starmap, takewhile
from types import FrameType
from typing import Any

import numpy as np

from lib.course.comparing import plain

# Packages that could do an exercise for the student.
LIBRARIES = ("lib", "scipy", "sklearn", "fastcluster", "hdbscan", "networkx")


class Raised(str):
    """The outcome of a call that failed: the error's name and message, then where it arose."""


class Flood(BaseException):
    """Stops code that prints without end. ``except Exception`` lets it pass."""


class Printed(io.StringIO):
    """Keeps the start of what is printed, and raises `Flood` when it has had too much."""

    def __init__(self, kept: int = 600, most: float = 1_000_000) -> None:
        super().__init__()
        self.kept, self.most, self.length = kept, most, 0

    def write(self, text: str) -> int:
        if self.length < self.kept:
            room = self.kept - self.length
            super().write(text if len(text) < room else f"{text[:room]}…")
        self.length += len(text)
        if self.length > self.most:
            raise Flood(f"It printed over {self.most:,} characters. Does a loop never end?")
        return len(text)


# After one of these, there is no use in trying the other cases.
FATAL = (Flood, MemoryError, SystemExit)


def as_arguments(case: Any) -> tuple:
    """A case is a tuple of arguments, or a lone argument."""
    return tuple(map(_with_native_integers, case if isinstance(case, tuple) else (case,)))


def _with_native_integers(value: Any) -> Any:
    """``rng.integers`` gives 64 bits, which ``np.bincount`` refuses in a 32-bit browser."""
    if isinstance(value, np.ndarray) and value.dtype == np.int64:
        return native if np.array_equal(native := value.astype(np.intp), value) else value
    return value


def outcome(
    function: Callable[..., Any],
    case: tuple,
    printed: Printed | None = None,
    tracer: Callable[..., Any] | None = None,
) -> Any:
    """What a function makes of a copy of the case; ``...`` if it is not written yet."""
    try:
        return plain(finish(function, deepcopy(case), printed or Printed(), tracer))
    except FATAL:
        raise
    except NotImplementedError:
        return ...
    except Exception as error:
        return outcome_of_error(error, home_of(function))


def outcome_of_error(error: BaseException, home: dict | None) -> Raised:
    """The error, with the last line that it passed through of the code whose globals are `home`."""
    frames = traceback.walk_tb(error.__traceback__)
    own = [(frame, line) for frame, line in frames if frame.f_globals is home]
    return Raised("\n".join([_described(error), *starmap(_place, own[-1:])]))


def home_of(function: Any) -> dict | None:
    return getattr(function, "__globals__", None)


def outcomes(
    answer: Any, cases: list[tuple] | None, tracer: Callable[..., Any] | None = None
) -> list:
    """What a function returns or raises on each case. A value is its own single outcome."""
    if cases is None:
        return [plain(answer)]
    if not callable(answer):
        return list(answer)  # a handout records the outcomes, since the function is a solution
    return [outcome(answer, case, tracer=tracer) for case in cases]


def finish(
    function: Callable[..., Any], case: tuple, printed: Printed, tracer: Callable[..., Any] | None
) -> Any:
    """Run a function to its end, even if it is a generator, while Python reports to `tracer`."""
    with hushed(printed):
        earlier = sys.gettrace()
        sys.settrace(tracer or earlier)
        try:
            return list(result) if isinstance(result := function(*case), Iterator) else result
        finally:
            sys.settrace(earlier)


class Loans:
    """Its tracer, `note_call`, finds the first call into a library that is not allowed."""

    def __init__(self, may_use: Sequence[str], may_not_use: Sequence[str]) -> None:
        self.may_use, self.may_not_use, self.first = may_use, set(may_not_use), ""
        self.watched = {*LIBRARIES, "numpy"} if may_not_use else set(LIBRARIES)

    def note_call(self, frame: FrameType, event: str, argument: Any) -> None:
        if package_of(frame) not in self.watched or self.first:
            return
        stack = (caller for caller, _ in traceback.walk_stack(frame.f_back))
        callers = list(takewhile(lambda caller: caller.f_code is not finish.__code__, stack))
        if not any(package_of(c) in LIBRARIES for c in callers) and self._is_forbidden(frame):
            places = [_place(caller, caller.f_lineno) for caller in callers[:1]]
            self.first = "\n".join([f"it hands the work to {package_of(frame)}", *places])

    def _is_forbidden(self, frame: FrameType) -> bool:
        name = frame.f_code.co_name
        if name in ("<module>", "__getattr__") or frame.f_globals is globals():
            return False
        words = {name, *(value for value in frame.f_locals.values() if isinstance(value, str))}
        named = (f".{tool}." in f".{full}." for full in _names(frame) for tool in self.may_use)
        return bool(words & self.may_not_use) or not (package_of(frame) == "numpy" or any(named))


@contextmanager
def hushed(printed: Printed) -> Iterator[None]:
    with redirect_stdout(printed), warnings.catch_warnings(action="ignore"):
        yield


def _described(error: BaseException) -> str:
    match error:
        case Flood():
            return str(error)
        case MemoryError():
            return "It ran out of memory. Does a list grow without end, or is an array huge?"
        case SystemExit():
            return "It called exit(). Give the result with return instead."
        case RecursionError():
            return "RecursionError: the calls went too deep. Does the recursion ever stop?"
    return f"{type(error).__name__}: {error}"


def _names(frame: FrameType) -> Iterator[str]:
    """The running function's full name and, if it is a decorator's wrapper, that of the wrapped."""
    yield f"{frame.f_globals['__name__']}.{frame.f_code.co_qualname}"
    for value in filter(isfunction, map(frame.f_locals.get, frame.f_code.co_freevars)):
        yield f"{value.__module__}.{value.__qualname__}"


def package_of(frame: FrameType) -> str:
    return frame.f_globals.get("__name__", "").partition(".")[0]


def _place(frame: FrameType, line: int) -> str:
    code = linecache.getline(frame.f_code.co_filename, line).strip()
    return f"in line {line}" + (f": {code}" if code else "")
