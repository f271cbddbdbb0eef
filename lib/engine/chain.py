"""Ward's method in O(n) memory with NumPy alone: a nearest-neighbour chain on clusters' means."""

import numpy as np

from lib.progress import progress


def ward_merges(X: np.ndarray) -> tuple[np.ndarray, ...]:
    """For each merge, lowest first: a row of one cluster, a row of the other, and the height."""
    n = len(X)
    means = np.ascontiguousarray((X - X[0]).T)  # far from the origin, a mean would lose digits
    rows, sizes, made_at = np.arange(n), np.ones(n), np.zeros(n)
    barred = np.zeros(n)  # infinite for a cluster that is gone, or on the chain
    pairs, costs = np.empty((2, n - 1), int), np.empty(n - 1)
    chain: list[int] = []
    links: list[float] = []  # the cost of merging each cluster on the chain with the one before it
    for step in progress(n - 1, "Ward linkage"):
        nearest, cost = int(barred.argmin()), np.inf
        while True:
            if chain:
                gaps = means - means[:, chain[-1], np.newaxis]
                weights = 1 / sizes + 1 / sizes[chain[-1]]
                offers = np.einsum("ij,ij->j", gaps, gaps) / weights + barred
                cost = offers[nearest := int(offers.argmin())]
                if cost >= links[-1]:  # the last two are each other's nearest
                    break
            chain.append(nearest)
            links.append(cost)
            barred[nearest] = np.inf

        a, b = sorted(chain[-2:])
        # Rounding must not put a merge below those that it rests on.
        costs[step] = made_at[b] = max(links[-1], made_at[a], made_at[b])
        pairs[:, step] = rows[a], rows[b]
        del chain[-2:], links[-2:]
        sizes[b] += sizes[a]
        means[:, b] += (means[:, a] - means[:, b]) * (sizes[a] / sizes[b])
        sizes[a], barred[b] = -np.inf, 0

        if n - step < 0.9 * len(rows):  # stop measuring the clusters that are gone
            left = np.flatnonzero(sizes > 0)
            rows, sizes, made_at, barred = rows[left], sizes[left], made_at[left], barred[left]
            means, chain = means.take(left, axis=1), np.searchsorted(left, chain).tolist()
    order = np.argsort(costs, kind="stable")
    return *pairs[:, order], np.sqrt(2 * costs[order])
