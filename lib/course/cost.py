"""How a function's work grows with its input, found by counting, so that no clock is involved."""

import math
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from lib.course.running import Printed, as_arguments, finish, home_of, outcome_of_error, package_of

SLACK = 0.5  # added to each power of n, to leave room for logarithms
SHORTEST = 8  # below this size, even lines do not follow their power of n
TINY_MARGIN = 1.5  # Python's small integers take no bytes, which flatters a tiny input
DRIFT = 1.1  # a rise in the bytes per line that could hide a higher power
GLIMPSE = 3000  # lines that are followed on the large input, if the others show no trouble


class Work(NamedTuple):
    """A loop shows in the lines, and a whole-array operation in the bytes that it allocates."""

    lines: float = math.inf
    allocated: float = math.inf
    peak: float = math.inf


ANY = Work()
LEAST = Work(lines=100, allocated=8000, peak=8000)  # below this, counts are mostly overhead


class OverBudget(BaseException):
    """Stops a function that has already done too much. ``except Exception`` lets it pass."""


class Watched(float):
    """A number whose comparisons are lines of Python, even inside ``min`` or ``list.index``."""

    __hash__ = float.__hash__

    def __eq__(self, other: object) -> bool:
        return float(self) == other

    def __lt__(self, other: float) -> bool:
        return float(self) < other

    def __sub__(self, other: float) -> float:
        return Watched(gap) if isinstance(gap := float(self) - other, float) else gap


@dataclass
class Cost:
    """The most that an answer's time and memory may grow, for the `cost` of an `exercise`.

    Parameters
    ----------
    aim : str
        The demand in the student's words, such as "O(n log n) time".
    case : function
        ``case(rng, n)`` makes the arguments for an input of size n.
    sizes : pair of int
        The two sizes that are compared. Arrays must outweigh their overhead in both, so linear
        time needs about (200, 3200), and quadratic time (20, 160).
    time : float
        The power of n by which the work may grow. Logarithms are not counted.
    memory : float, optional
        Likewise for the memory that is held at once.
    """

    aim: str
    case: Callable[[np.random.Generator, int], Any]
    sizes: tuple[int, int]
    time: float
    memory: float | None = None

    def excess(self, function: Callable[..., Any]) -> str:
        """Words for how the function exceeds the cost; none if it does not."""
        try:
            return self._hidden_loops(function) or self._growth(function)
        except Exception as error:
            return f"on a long input it raises {outcome_of_error(error, home_of(function))}"

    @property
    def _tiny(self) -> int:
        """A third size, as far below the small one as the large one is above it."""
        small, large = self.sizes
        return max(small * small // large, min(SHORTEST, small))

    def _hidden_loops(self, function: Callable[..., Any]) -> str:
        """A trial on short lists of `Watched` numbers, which shows the loops inside built-ins."""
        tiny, small = self._tiny, self.sizes[0]
        if not any(map(_is_list_of_floats, self._case(tiny))):
            return ""
        before = _work(function, _watched(self._case(tiny)), bytes_too=False)
        allowed = Work(lines=self._allowed(before, tiny, small).lines)
        work = _work(function, _watched(self._case(small)), allowed, bytes_too=False)
        return self._words(work, allowed, tiny, small)

    def _growth(self, function: Callable[..., Any]) -> str:
        """Compare the work at the two sizes.

        Counting is slow, and an answer in plain loops may run a million lines at the large size.
        But lines are counted exactly, so the tiny size and the small one show how they grow.
        The large size is there for the bytes, and is cut short if those are well on course.
        """
        tiny, (small, large) = self._tiny, self.sizes
        least = _work(function, self._case(tiny))
        lines, allocated, _ = self._allowed(least, tiny, small)
        allowed = Work(max(lines, GLIMPSE), allocated * TINY_MARGIN)
        first = _work(function, self._case(small), allowed)
        if words := self._words(first, allowed, tiny, small):
            return words
        allowed = self._allowed(first, small, large)
        if first.lines > GLIMPSE and tiny < small and self._is_steady(least, first):
            power = math.log(first.lines / least.lines, small / tiny)
            all_lines = first.lines * (large / small) ** power
            start = _work(function, self._case(large), allowed._replace(lines=GLIMPSE))
            # What is held is made once. The rest is made again and again.
            foreseen = start.peak + (start.allocated - start.peak) * all_lines / start.lines
            if foreseen <= allowed.allocated and start.peak <= allowed.peak:
                return ""
        return self._words(_work(function, self._case(large), allowed), allowed, small, large)

    def _is_steady(self, least: Work, first: Work) -> bool:
        """Whether from the tiny size to the small one, bytes kept step with lines, and memory
        kept to its power without the slack. If not, only the whole large run can tell."""
        room = math.inf if self.memory is None else (self.sizes[0] / self._tiny) ** self.memory
        keeps_step = first.allocated / first.lines <= DRIFT * least.allocated / least.lines
        return keeps_step and first.peak <= room * least.peak

    def _case(self, n: int) -> tuple:
        return as_arguments(self.case(np.random.default_rng(0), n))

    def _factors(self, small: int, large: int) -> Work:
        """How many times each measure may grow."""
        powers = self.time, self.time, math.inf if self.memory is None else self.memory
        return Work(*((large / small) ** (power + SLACK) for power in powers))

    def _allowed(self, work: Work, small: int, large: int) -> Work:
        return Work(*(np.maximum(work, LEAST) * self._factors(small, large)).tolist())

    def _words(self, work: Work, allowed: Work, small: int, large: int) -> str:
        if all(np.less_equal(work, allowed)):
            return ""
        times = self._factors(small, large)
        what, factor = ("memory", times.peak) if work.peak > allowed.peak else ("work", times.lines)
        return (
            f"it does not run in {self.aim}: from n = {small} to n = {large}, "
            f"its {what} grows more than {factor:.0f} times."
        )


def _is_list_of_floats(given: Any) -> bool:
    return type(given) is list and float in map(type, given)


def _watched(case: tuple) -> tuple:
    return tuple(
        [Watched(x) if type(x) is float else x for x in given] if type(given) is list else given
        for given in case
    )


def _work(
    function: Callable[..., Any], case: tuple, allowed: Work = ANY, bytes_too: bool = True
) -> Work:
    """The work on a case, up to the moment when it passes what is allowed."""
    lines = allocated = peak = start = held = 0
    most_lines, most_allocated, highest_peak = allowed

    def count_lines(frame: FrameType, event: str, argument: Any) -> Callable[..., Any]:
        nonlocal lines
        lines += 1
        if lines > most_lines:
            raise OverBudget
        return count_lines

    def count_all(frame: FrameType, event: str, argument: Any) -> Callable[..., Any]:
        nonlocal lines, allocated, peak, held
        now, highest = tracemalloc.get_traced_memory()
        lines, allocated, held = lines + 1, allocated + highest - held, now
        if highest - start > peak:
            peak = highest - start
        if lines > most_lines or allocated > most_allocated or peak > highest_peak:
            raise OverBudget
        tracemalloc.reset_peak()
        return count_all

    def enter(frame: FrameType, event: str, argument: Any) -> Callable[..., Any] | None:
        """NumPy's own lines are not followed. Its bytes show at the caller's next line."""
        if frame.f_globals is not home and package_of(frame) == "numpy":
            return None
        return count_all if bytes_too else count_lines

    home, was_tracing = home_of(function), tracemalloc.is_tracing()
    if bytes_too:
        tracemalloc.start()
        tracemalloc.reset_peak()
        start = held = tracemalloc.get_traced_memory()[0]
    try:
        with np.errstate():  # restores the size of NumPy's buffers, which would blur the count
            np.setbufsize(16)
            finish(function, case, Printed(most=math.inf), enter)
    except OverBudget:
        pass
    finally:
        if not was_tracing:
            tracemalloc.stop()
    return Work(lines, allocated, peak)
