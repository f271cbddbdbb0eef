"""Refuse a job for which there is not enough memory, before any of it is taken."""

import sys
from collections.abc import Iterator
from pathlib import Path

from lib.lazy import optional

NO_MATRIX = (
    "Use a sample of the rows, or pass the points themselves to a method that needs no matrix: "
    "single or Ward linkage, DBSCAN or HDBSCAN."
)


class TooLargeError(MemoryError, ValueError):
    """The input needs more memory than is free."""


def require_memory(n_bytes: float, what: str, remedy: str) -> None:
    """Refuse at once a job that would otherwise swap, or be killed, minutes later."""
    if n_bytes < 2**24:  # asking costs more than so small a job
        return
    free = max(0, min(_memory_allowances(), default=n_bytes))
    if n_bytes > free:
        raise TooLargeError(
            f"{what} needs {n_bytes / 1e9:,.2f} GB of memory, "
            f"and {free / 1e9:,.2f} GB is free. {remedy}"
        )


def _memory_allowances() -> Iterator[int]:
    """Bytes left under each limit: the machine's, the process's and the container's."""
    if sys.platform == "emscripten":
        # A browser ends a greedy tab without warning, and at best tells the whole machine's GB.
        gigabytes = getattr(getattr(optional("js"), "navigator", None), "deviceMemory", 2.5)
        yield int(min(gigabytes, 8) / 8 * 1e9)
    if not (psutil := optional("psutil")):
        return
    yield psutil.virtual_memory().available
    if psutil.LINUX:
        process = psutil.Process()
        limit, _ = process.rlimit(psutil.RLIMIT_AS)
        if limit != psutil.RLIM_INFINITY:
            yield limit - process.memory_info().vms
        yield from _cgroup_allowances(Path("/proc/self/cgroup"), Path("/sys/fs/cgroup"))


def _cgroup_allowances(membership: Path, root: Path) -> Iterator[int]:
    """Bytes left in our control group and those above it. File caches count as free."""
    for line in membership.read_text().splitlines() if membership.exists() else []:
        _, controllers, path = line.split(":", 2)
        if controllers not in ("", "memory"):  # version 2 and version 1
            continue
        cap, used = ("limit_in_bytes", "total_rss") if controllers else ("max", "anon")
        group = Path(path.lstrip("/"))
        for folder in (root / controllers / part for part in (group, *group.parents)):
            try:
                limit = int((folder / f"memory.{cap}").read_text())
                words = (folder / "memory.stat").read_text().split()
                yield limit - int(words[words.index(used) + 1])
            except (OSError, ValueError):  # hidden from us, or no limit ("max")
                continue
