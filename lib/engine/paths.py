"""The one rule that chooses among plain.py, small.py and compiled.py, which do the same jobs."""

import sys
from typing import Any

from lib.data.spaces.points import Points
from lib.data.spaces.precomputed import Distances
from lib.data.spaces.space import Space
from lib.data.spaces.sparse import SparseRows
from lib.engine import plain
from lib.lazy import optional

COMPILED_ABOVE = 1024  # rows; NumPy finishes fewer before Numba has loaded
WORTH_LOADING = 200_000  # rows in all, which take NumPy about as long as Numba takes to load
rows_so_far = 0


def path_for(rows: int, searched: Space | None = None) -> Any:
    """The quickest path that can run. The compiled one needs coordinates to split, if it searches.

    Few rows wait for Numba only when the process has had so many that loading it pays.
    """
    global rows_so_far
    if rows <= COMPILED_ABOVE:
        rows_so_far += rows
        is_loaded = "numba" in sys.modules or rows_so_far > WORTH_LOADING
        path = is_loaded and _if_it_can_run("lib.engine.small")
    elif isinstance(searched, Distances | SparseRows):
        path = _if_it_can_run("lib.engine.small")
    else:
        path = isinstance(searched, Points | None) and _if_it_can_run("lib.engine.compiled")
    return path or plain


def _if_it_can_run(path: str) -> Any:
    numba = optional("numba")
    return numba and not numba.config.DISABLE_JIT and optional(path)
