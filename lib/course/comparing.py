"""When two answers are the same answer."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

LONGEST = 2000  # characters of a value that are shown


def plain(value: Any) -> Any:
    """Turn arrays and NumPy scalars, however deeply nested, into Python's own types."""
    if type(value) in (int, float, str, bool):
        return value
    if hasattr(value, "__array__"):
        return np.asarray(value).tolist()
    if isinstance(value, dict):
        return {plain(key): plain(item) for key, item in value.items()}
    for kind in (tuple, set, frozenset):
        if isinstance(value, kind):
            return kind(map(plain, value))
    return list(map(plain, value)) if isinstance(value, list | range | Iterator) else value


def shaped_like(got: Any, wanted: Any) -> Any:
    """Where a list is wanted, a set stands for its members in rising order."""
    is_set_for_list = isinstance(got, set | frozenset) and isinstance(wanted, list | tuple)
    return sorted(got) if is_set_for_list else got


def same_values(got: Any, wanted: Any, tolerance: float) -> bool:
    """Equal up to rounding and capitals. A tuple is as good as a list, and a set has no order."""
    if isinstance(wanted, set | frozenset):
        return len(got) == len(wanted) and all(
            any(holds(same_values, item, member, tolerance) for item in got) for member in wanted
        )
    if isinstance(wanted, list | tuple):
        return len(got) == len(wanted) and all(
            map(partial(same_values, tolerance=tolerance), shaped_like(got, wanted), wanted)
        )
    if isinstance(wanted, dict):
        return got.keys() == wanted.keys() and all(
            same_values(got[key], item, tolerance) for key, item in wanted.items()
        )
    if isinstance(wanted, Real) and isinstance(got, Real):
        both_nan = math.isnan(got) and math.isnan(wanted)
        return both_nan or math.isclose(got, wanted, rel_tol=0, abs_tol=tolerance)
    if isinstance(wanted, str) and isinstance(got, str):
        return got.strip().casefold() == wanted.casefold()
    return got == wanted


def same_clusters(got: Sequence[int], wanted: Sequence[int]) -> bool:
    """Whether two lists of labels give the same clusters and the same noise (label -1).

    >>> same_clusters([5, 5, 2, -1], [0, 0, 1, -1]), same_clusters([0, 0, 1], [0, 0, -1])
    (True, False)
    """
    pairs = set(zip(got, wanted))
    one_to_one = len(got) == len(wanted) and len(pairs) == len(set(got)) == len(set(wanted))
    return one_to_one and all((ours == -1) == (theirs == -1) for ours, theirs in pairs)


def holds(test: Callable[..., Any], *arguments: Any) -> bool:
    """An answer of the wrong shape or type, on which the test itself fails, is simply wrong."""
    try:
        return bool(test(*arguments))
    except Exception:
        return False


def shown(value: Any) -> str:
    """A value as it would be typed, without the last digits that binary arithmetic spoils.

    >>> shown([0.1 + 0.2, 2.0])
    '[0.3, 2.0]'
    """
    text = repr(value)
    text = text if len(text) <= LONGEST else f"{text[:LONGEST]}…"
    return re.sub(r"\d+\.\d{11,}(?![\de])", lambda x: repr(float(f"{float(x[0]):.10g}")), text)
