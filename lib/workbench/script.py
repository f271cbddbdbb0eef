"""The code that repeats a result."""

import textwrap

from lib.engine.paths import COMPILED_ABOVE
from lib.validate.subsamples import Stability
from lib.workbench.analysis import Result
from lib.workbench.choices import GOWER
from lib.workbench.source import IN_BROWSER, PAGE_ROWS, Source

SCALED = {"standardise": "standardise(X)", "log, then standardise": "standardise(np.log(X))"}


def script(source: Source, result: Result, tested: Stability | None = None) -> str:
    c = result.choices
    numbers = "".join(f"{name}={getattr(c, name)}, " for name in c.numbers)
    call = {
        "dbscan": f"dbscan(X, {numbers}metric={c.metric!r}).labels",
        "hdbscan": f"hdbscan(X, {numbers}metric={c.metric!r}).labels",
        "diana": f"diana(X, metric={c.metric!r}).cut(k={c.k})",
    }.get(c.method, f"linkage(X, {c.method!r}, metric={c.metric!r}).cut(k={c.k})")
    if source.is_path:
        data = f"FILES / {source.name!r}" if source.is_shipped else repr(str(source.data))
        remark = ""
    elif source.is_frame:
        data, remark = "frame", "  # the DataFrame that you gave the workbench"
    else:
        data, remark = repr(source.name), "  # run this in the file's folder"
    options = "".join(f", {key}={value!r}" for key, value in source.options.items())
    helpers = ["FILES"] * source.is_shipped + ["standardise"] * (c.scaling in SCALED)
    # The browser has no Numba, whose kernels may merge tied clusters in another order.
    as_on_page = IN_BROWSER and call.startswith("linkage") and len(result.labels) > COMPILED_ABOVE
    labelling = f"labels = {call}"
    if tested:
        labelling = (
            f"\ndef cluster(X):\n    return {call}\n\nlabels = cluster(X)\n"
            f"tested = stability(X, cluster, resamples={len(tested.scores)}, precomputed=False)\n"
            "print(tested.jaccard.round(2))"
        )
    lines = [
        "import numpy as np" * ("log" in c.scaling),
        f"from lib import {call.partition('(')[0]}",
        f"from lib.data.datasets import {', '.join(helpers)}" * bool(helpers),
        "from lib.data.tables import Table",
        "from lib.engine import paths" * as_on_page,
        "from lib.validate import stability" * bool(tested),
        f"\ntable = Table({data}{options}){remark}",
        f"X, rows = table.{'mixed' if c.metric == GOWER else 'complete'}({_listed(c.columns)})",
        f"X = {SCALED.get(c.scaling)}" * (c.scaling in SCALED),
        f"paths.COMPILED_ABOVE = {PAGE_ROWS}  # to break ties as the page does" * as_on_page,
        labelling,
        "# table.save(labels, rows)",
    ]
    return "\n".join(filter(None, lines)) + "\n"


def _listed(names: tuple[str, ...]) -> str:
    if len(flat := repr(list(names))) <= 75:
        return flat
    lines = [", ".join(map(repr, names[i : i + 4])) + "," for i in range(0, len(names), 4)]
    return "[\n" + textwrap.indent("\n".join(lines), "    ") + "\n]"
