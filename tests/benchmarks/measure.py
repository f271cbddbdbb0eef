"""Measure one row: interleaved rounds of every library, then a comparison of their results."""

import datetime
import statistics
import tempfile
import time
from contextlib import closing
from dataclasses import asdict, dataclass, field
from typing import Any

import psutil

from .agreement import difference
from .rows import APPROXIMATE, SEED, Row
from .worker import Failure, Worker

MOST_ROUNDS = 5
ALLOWANCE_SECONDS = 1.0  # a library that has used this much sits out the later rounds
LOOP_SECONDS = 0.02  # small inputs are timed in a loop, as resampling calls them
OUR_FEWEST_ROUNDS = 3  # on the rows that have a target


@dataclass
class Cell:
    library: str
    seconds: list[float] = field(default_factory=list)
    megabytes: list[float] = field(default_factory=list)
    result: Any = None
    failure: str | None = None

    def wants_round(self, row):
        fewest = OUR_FEWEST_ROUNDS if self.library == "lib" and row.target else 1
        has_time = len(self.seconds) < fewest or sum(self.seconds) < ALLOWANCE_SECONDS
        return has_time and not self.failure

    def add(self, seconds, megabytes, result):
        if not self.seconds:
            self.result = result
        self.seconds.append(seconds)
        if megabytes is not None:
            self.megabytes.append(megabytes)

    def summary(self):
        if self.failure:
            return {"library": self.library, "failure": self.failure}
        return {
            "library": self.library,
            "seconds": float(f"{statistics.median(self.seconds):.4g}"),
            **({"approximate": True} if self.library == APPROXIMATE else {}),
            "rounds": len(self.seconds),
            "megabytes": round(max(self.megabytes), 1) if self.megabytes else None,
        }


def warm_up(worker, library, row, X):
    """Run once untimed. The kernels that lib loads depend on the size, so it gets the most rows."""
    settings = row.settings()
    ours = max(row.n // 10, 20_000) if row.group == "growth" else row.n
    ours = 7_000 if row.group in ("embeddings", "kinds") else ours
    rows = {"lib": ours, "fast_hdbscan": 5_000, APPROXIMATE: 5_000}.get(library, 300)
    if library == "lib":  # small inputs are timed once Numba is loaded, as a large call leaves it
        worker.prepare("single", Row("", "single", 2_000).points(), {"metric": None})
        worker.run()
    worker.prepare(row.work, X[:rows], settings)
    worker.run()
    worker.prepare(row.work, X, settings)


def fresh_start(library, row, X):
    """Time a new process from launch to result. A cold one has an empty Numba cache."""
    settings = row.settings()
    with tempfile.TemporaryDirectory() as empty:
        environment = {"NUMBA_CACHE_DIR": empty} if row.start == "cold" else {}
        began = time.perf_counter()
        with closing(Worker(library, **environment)) as worker:
            worker.prepare(row.work, X, settings)
            _, _, result = worker.run(send_result=True)
            return time.perf_counter() - began, None, result


def one_round(cell, row, X, workers):
    if cell.library not in workers:
        workers[cell.library] = Worker(cell.library)
    worker = workers[cell.library]
    try:
        if not cell.seconds:
            warm_up(worker, cell.library, row, X)
        if row.start:
            cell.add(*fresh_start(cell.library, row, X))
        else:
            least_seconds = LOOP_SECONDS if row.group in ("small", "real") else 0
            cell.add(*worker.run(not cell.seconds and bool(row.peers), least_seconds))
    except Failure as failure:
        cell.failure = str(failure)
        workers.pop(cell.library).close()


def measure(row, workers):
    """Return the row as it is stored. `workers` keeps each library's process between rows."""
    X = row.points()
    busy = psutil.cpu_percent(0.08) * psutil.cpu_count() > 50  # half a core, while we are idle
    cells = [Cell(library) for library in ("lib", *row.peers)]
    for _ in range(MOST_ROUNDS):
        for cell in cells:
            if cell.wants_round(row):
                one_round(cell, row, X, workers)
    summaries = [cell.summary() for cell in cells]
    for cell, summary in zip(cells[1:], summaries[1:]):
        if not (cell.failure or cells[0].failure):
            found = difference(row, X, cells[0].result, cell.result)
            summary.update(agrees=found is None, difference=found)
    about = {key: value for key, value in asdict(row).items() if key not in ("peers", "start")}
    today = datetime.date.today().isoformat()
    return {
        "name": row.name,
        **about,
        "seed": SEED,
        "date": today,
        "busy": busy,
        "cells": summaries,
    }
