"""Compile every fast path now, so that no later call waits: ``python -m lib.engine.warm_up``."""

import logging
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module

import numpy as np
from scipy.sparse import csr_array

from lib import dbscan, diana, hdbscan, linkage, optics
from lib.engine.paths import COMPILED_ABOVE
from lib.hierarchy.rules import RULES


def samples() -> list[np.ndarray]:
    """Points that lead the probes to each route."""
    random, n = np.random.default_rng(0), 2 * COMPILED_ABOVE
    clumps = 50 * random.normal(size=(32, 16))[random.integers(32, size=n)]
    growing_gaps = np.c_[np.arange(n) ** 2.0, np.zeros(n)]
    plane, cloud = random.normal(size=(n, 2)), random.normal(size=(n, 16))
    return [plane, growing_gaps, cloud, cloud + clumps]


def linkages() -> None:
    for X in samples():
        for method in RULES.keys() - {"single"}:
            linkage(X, method)


def density_methods() -> None:
    for X in samples():
        hdbscan(X)
        optics(X)
        for eps in 0.1, 3, 1e3:
            dbscan(X, eps, border="nearest")


def small_inputs() -> None:
    import_module("numba")  # until it is loaded, few rows take the plain path
    X = np.indices((5, 5)).reshape(2, -1).T  # ties lead single linkage to both its routes
    for method in RULES:
        linkage(X, method)
    diana(X)
    for rows in X, csr_array(np.eye(40)):
        hdbscan(rows)
        dbscan(rows)


JOBS = density_methods, linkages, small_inputs  # the longest first

if __name__ == "__main__":
    logging.getLogger("lib").setLevel("ERROR")
    print("Compiling the fast paths of lib.", flush=True)
    with ProcessPoolExecutor(2) as pool:
        for job in list(map(pool.submit, JOBS)):
            job.result()
