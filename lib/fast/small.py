"""Compiled twins of plain loops, with the same arithmetic in the same order and the same ties.

They run on one thread and compile without a notice. Tests hold each to its twin, bit for bit.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from lib.fast.lanes import WIDTH, load, pop, smallest, store
from lib.fast.runtime import inline, kernel
from lib.fast.sparse import measure_row
from lib.hierarchy.rules import Rule


@inline
def _measure(columns: np.ndarray, p: int, first: int, out: np.ndarray) -> None:
    """Euclidean distances from point p to a run of points, adding one axis after another."""
    for j in range(len(out)):
        out[j] = 0
    for k in range(len(columns)):
        x, others = columns[k, p], columns[k][first:]
        for j in range(len(out)):
            out[j] += (others[j] - x) * (others[j] - x)
    for j in range(len(out)):
        out[j] = np.sqrt(out[j])


@kernel
def fill_distances(columns: np.ndarray, D: np.ndarray) -> None:
    """The twin of `all_pairs`, for points given an axis a row."""
    for p in range(len(D)):
        first = p if len(columns) > 8 else 0  # in few dimensions, copying is the slower
        _measure(columns, p, first, D[p][first:])
        for q in range(first):
            D[p, q] = D[q, p]


@kernel
def list_pairs(columns: np.ndarray, limit: float, row: np.ndarray, found: tuple) -> int:
    """Write out each pair p < q within the limit, with its distance, and count them."""
    (first, second, apart), n, count = found, columns.shape[1], 0
    for p in range(n):
        later = n - p - 1
        _measure(columns, p, p + 1, row[:later])
        store(row, later, np.nan)
        for start in range(0, later, WIDTH):
            near = load(row, start) <= limit
            while near:
                slot, near = pop(near)
                first[count], second[count] = p, p + 1 + start + slot
                apart[count] = row[start + slot]
                count += 1
    return count


@inline
def _look(row: np.ndarray, a: int, sizes: np.ndarray) -> tuple[int, float]:
    """The first of the nearest clusters after a, and its distance."""
    later, present = row[a + 1 :], sizes[a + 1 :]
    for c in range(len(later)):
        later[c] = later[c] if present[c] else np.inf
    b = a + 1 + smallest(later)
    return b, row[b]


@cache
def merger(plain_rule: Rule) -> Callable:
    """The twin of the loop in `plain.merges`. Rows also remember which row was nearest."""
    rule = inline(plain_rule)

    @kernel
    def merge(D: np.ndarray, rows: np.ndarray, numbers: np.ndarray, out: np.ndarray) -> None:
        n, live, partner, sizes, nearest = len(D), rows[0], rows[1], numbers[0], numbers[1]
        for a in range(n):
            live[a], partner[a], sizes[a], nearest[a] = a, a, 1, np.inf
        for a in range(n - 1):
            partner[a], nearest[a] = _look(D[a], a, sizes)
        for step in range(n - 1):
            while True:
                a = smallest(nearest)
                b = partner[a]
                if sizes[b] and D[a, b] == nearest[a]:
                    break
                partner[a], nearest[a] = _look(D[a], a, sizes)
            A, B, height, n_A, n_B = D[a], D[b], nearest[a], sizes[a], sizes[b]
            out[0, step], out[1, step], out[2, step] = a, b, height
            for c in range(n):
                A[c] = rule(A[c], B[c], height, n_A, n_B, sizes[c])
            sizes[a], sizes[b], nearest[b], place = n_A + n_B, 0, np.inf, 0
            for i in range(n - step):
                other = np.uint64(live[i])
                D[other, a] = A[other]
                place += live[i] < b
            _close_up(live[place : n - step])
            for k in range(a):
                wins = (A[k] < nearest[k]) | (A[k] == nearest[k]) & (a < partner[k])
                wins &= sizes[k] > 0
                partner[k], nearest[k] = a if wins else partner[k], A[k] if wins else nearest[k]
            partner[a], nearest[a] = _look(A, a, sizes)

    return merge


@inline
def _close_up(values: np.ndarray) -> None:
    for j in range(len(values) - 1):
        values[j] = values[j + 1]


@kernel
def walk(
    start: int, stop: int, given: tuple, sparse: Any, leaving: np.ndarray, left: tuple, out: tuple
) -> None:
    """The twin of `plain.prim`, for some of its steps. `left` lists the rows not yet visited.

    Distances come from `sparse` rows and their scratch space, or from `columns` if it has any.
    Otherwise the pair i < j is entry ``offsets[i] + j`` of `values`, and in a square so is i > j.
    """
    (columns, values, offsets, is_square), (order, cost, source) = given, out
    rows, waiting, floor, offered_by, hops = left
    for position in range(start, stop):
        count = len(rows) - position
        at = smallest(waiting[:count])
        p = order[position] = rows[at]
        cost[p], source[p] = waiting[at], offered_by[at]
        if sparse is not None:
            measure_row(sparse[0], p, sparse[1])
            for j in range(count):
                hops[j] = sparse[1][np.uint64(rows[j])]
        elif len(columns):
            _measure(columns, at, 0, hops[:count])
        else:
            earlier, row = 0 if is_square else at, offsets[p]
            for j in range(earlier):
                hops[j] = values[np.uint64(offsets[np.uint64(rows[j])] + p)]
            for j in range(earlier, count):
                hops[np.uint64(j)] = values[np.uint64(max(row + rows[np.uint64(j)], 0))]
        least = leaving[p]
        for j in range(count):
            hop = max(least, floor[j], hops[j])
            offered_by[j] = p if hop < waiting[j] else offered_by[j]
            waiting[j] = min(waiting[j], hop)
        _close_up(rows[at:count])
        _close_up(waiting[at:count])
        _close_up(floor[at:count])
        _close_up(offered_by[at:count])
        for k in range(len(columns)):
            _close_up(columns[k][at:count])


@kernel
def condense(
    tree: tuple, level: np.ndarray, has_density: np.ndarray, smallest: int, work: tuple, out: tuple
) -> int:
    """The twin of `lib.density.condensed.condense`. Returns the number of clusters."""
    (children, sizes), (undone_at, first_part, next_part, cluster_at) = tree, work
    parent, birth, death, size, stability, last_cluster, leaves_at = out
    n, count = len(children) + 1, 1
    size[0], cluster_at[2 * n - 2] = n, 0
    for merge in range(n - 2, -1, -1):  # tied merges are undone with the highest of them
        above = undone_at[n + merge]
        top = above if above >= 0 and level[above] == level[merge] else merge
        undone_at[children[merge, 0]] = undone_at[children[merge, 1]] = top
    for node in range(2 * n - 2):
        merge = undone_at[node]
        if node < n or level[node - n] != level[merge]:
            next_part[node], first_part[merge] = first_part[merge], node
    for merge in range(n - 2, -1, -1):
        c, large_parts, part = cluster_at[n + merge], 0, first_part[merge]
        while part >= 0:
            large_parts += sizes[part] >= smallest
            last_cluster[part], leaves_at[part] = last_cluster[n + merge], leaves_at[n + merge]
            part = next_part[part]
        if c < 0:  # these points fell away higher up
            continue
        now = death[c] = level[merge] if has_density[merge] else death[c]
        part = first_part[merge]
        while part >= 0:
            last_cluster[part], leaves_at[part] = c, now
            if sizes[part] >= smallest and large_parts == 1:
                cluster_at[part] = c
            else:
                stability[c] += sizes[part] * (now - birth[c])
                if sizes[part] >= smallest:
                    parent[count], birth[count], death[count] = c, now, now
                    size[count], cluster_at[part], count = sizes[part], count, count + 1
            part = next_part[part]
    return count


@inline
def _sum(values: np.ndarray) -> float:
    """Add up to 128 numbers in NumPy's order: eight running sums, and then what is left over."""
    whole, total, half, quarter = len(values) // 8 * 8, 0.0, 0.0, 0.0
    for lane in range(8):
        running = 0.0
        for i in range(lane, whole, 8):
            running += values[i]
        quarter += running
        if lane % 2 == 1:
            half, quarter = half + quarter, 0.0
        if lane % 4 == 3:
            total, half = total + half, 0.0
    for i in range(whole, len(values)):
        total += values[i]
    return total


@kernel
def divide(D: np.ndarray, slack: float, work: tuple, out: np.ndarray) -> None:
    """The twin of `lib.hierarchy.divide`, for up to 200 rows. A cluster goes by its lowest row."""
    leader, rows, diameter, gathered, to_rest, to_group = work
    n, step = len(D), 0
    while step < n - 1:
        widest, m = 0, 0
        for row in range(n):
            widest = row if diameter[row] > diameter[widest] else widest
        for row in range(widest, n):
            rows[m] = row
            m += leader[row] == widest
        height, diameter[widest] = diameter[widest], -1
        if m == 2 or height == 0:
            for i in range(1, m):
                out[0, step], out[1, step], out[2, step] = rows[i - 1], rows[i], height
                step += 1
            continue
        leaver, middle = 0, m // 16 * 8 if m > 128 else 0  # where NumPy halves a long sum
        for i in range(m):
            for j in range(m):
                gathered[j] = D[rows[i], rows[j]]
            to_rest[i], to_group[i] = _sum(gathered[:middle]) + _sum(gathered[middle:m]), 0
            leaver = i if to_rest[i] > to_rest[leaver] else leaver
        for gone in range(1, m):
            to_rest[leaver], distances, best = -np.inf, D[rows[leaver]], -np.inf
            if gone == m - 1:
                break
            for i in range(m):
                to_group[i] += distances[rows[i]]
                to_rest[i] -= distances[rows[i]]
                gain = to_rest[i] / (m - gone - 1) - to_group[i] / gone
                if gain > best:
                    leaver, best = i, gain
            if to_rest[leaver] / (m - gone - 1) <= to_group[leaver] / gone * slack:
                break
        other = -1  # the lowest row of the part that `widest` is not in
        for i in range(1, m):
            is_apart = (to_rest[i] == -np.inf) != (to_rest[0] == -np.inf)
            other = rows[i] if is_apart and other < 0 else other
            head = leader[rows[i]] = other if is_apart else widest
            for j in range(i):
                if leader[rows[j]] == head:
                    diameter[head] = max(diameter[head], D[rows[i], rows[j]])
        out[0, step], out[1, step], out[2, step] = widest, other, height
        step += 1
