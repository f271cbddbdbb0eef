"""After set-up no call waits for the compiler. This holds whatever is in the cache on disk."""

import subprocess
import sys

SCRIPT = """
import gc
import numba
import numpy as np
from scipy.sparse import random_array
from scipy.spatial.distance import pdist, squareform
import lib
from lib.engine import warm_up
from lib.hierarchy.rules import NEED_EUCLIDEAN, RULES

def loaded():
    found = [one for one in gc.get_objects() if type(one) is numba.core.registry.CPUDispatcher]
    return {(one.py_func.__qualname__, str(types)) for one in found for types in one.signatures}

for job in warm_up.JOBS:
    job()
ready, rng = loaded(), np.random.default_rng(1)
for n in 60, 1300:
    plane, wide = rng.normal(size=(n, 2)), rng.normal(size=(n, 100)).astype("f4")
    clumps = 40 * rng.normal(size=(9, 6))[rng.integers(9, size=n)] + rng.normal(size=(n, 6))
    words = random_array((n, 300), density=0.1, rng=rng)
    for X, metric, eps in [
        (plane.round(1), "euclidean", 0.2),
        (np.asfortranarray(clumps), "euclidean", 2),
        (plane[:, :1], "cityblock", 0.01),
        (plane, "great_circle_km", 20),
        (wide, "cosine", 0.7),
        (wide, "euclidean", 30),
        (wide[:, :20] > 0, "jaccard", 0.3),
        (words, "cosine", 0.7),
        (pdist(plane), "precomputed", 0.2),
        (squareform(pdist(plane)), "precomputed", 0.2),
    ]:
        for method in RULES:
            if metric == "euclidean" or method not in NEED_EUCLIDEAN:
                lib.linkage(X, method, metric)
        lib.hdbscan(X, metric=metric)
        lib.optics(X, metric=metric, max_eps=eps)
        lib.dbscan(X, eps, metric=metric, sample_weight=np.ones(n))
    lib.DBSCAN().fit(clumps).predict(clumps)
    lib.diana(plane)
assert len(ready) > 40
print(*sorted(loaded() - ready), sep="\\n")
"""


def test_set_up_reaches_every_kernel_that_other_inputs_need():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.strip() == ""
