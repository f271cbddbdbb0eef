"""Sparse rows whose distances a kernel measures, to the same bits."""

from dataclasses import fields
from functools import cached_property
from typing import Any

import numpy as np

from lib.data.spaces.points import SAME_DIRECTION
from lib.data.spaces.space import ALL, Space
from lib.data.spaces.sparse import CANCELLED, SparseRows
from lib.fast import sparse
from lib.fast.lanes import WIDTH


class CompiledRows(SparseRows):
    def between(self, rows: Any, columns: Any = ALL) -> np.ndarray:
        D = np.empty((len(chosen := self._every[rows]), len(self.arrays.squares)))
        sparse.fill(self.arrays, chosen, D)
        return D[:, : len(self)][:, columns]

    @cached_property
    def arrays(self) -> sparse.Rows:
        by_row, by_column = (
            sparse.Compressed(M.indptr.astype(int), M.indices.astype(np.uint64), M.data)
            for M in (self.given, self._transposed)
        )
        squares = np.r_[self._sizes, np.full(-len(self) % WIDTH, np.nan)]
        least_chord = SAME_DIRECTION if self.metric == "cosine" else -1.0
        return sparse.Rows(by_row, by_column, squares, self._kinds, CANCELLED, least_chord)


def quickened(space: Space) -> Space:
    """The same space, with a kernel for its distances if it is one of those that have it."""
    if type(space) is not SparseRows or space.metric not in ("euclidean", "cosine"):
        return space
    return CompiledRows(*(getattr(space, field.name) for field in fields(space)))
