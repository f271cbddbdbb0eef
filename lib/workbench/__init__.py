"""Chapter 16's tool: from a file to saved labels, and the code that repeats the result."""

from inspect import Parameter, Signature
from pathlib import Path
from typing import Any

import numpy as np
from IPython.display import display

from lib.data.datasets import FILES
from lib.show import explore
from lib.show.audience import attended
from lib.workbench import views
from lib.workbench.analysis import Analysis, suggested


def workbench(path: str | Path = FILES / "penguins.csv", **choices: Any) -> None:
    """Show the workbench, opened on a CSV, TSV or xlsx file of up to 200,000 complete rows.

    Keywords set the opening choices: ``columns``, ``name``, ``scaling``, ``metric``, ``method``,
    ``k``, ``eps``, ``min_samples`` and ``min_cluster_size``. What is left out is suggested.
    Without a reader, as in the built book, the same pictures come under a few fixed sliders.
    """
    if attended():
        from lib.workbench.app import Workbench

        display(Workbench(path, **choices))
        return

    analysis = Analysis(path)
    start = suggested(analysis, **choices)

    def draw(**moved: Any) -> str:
        result = analysis.run(start._replace(**moved))
        views.draw(result)
        return result.summary()

    controls: dict[str, Any]
    if start.method == "dbscan":
        controls = {
            "eps": [float(f"{eps:.3g}") for eps in start.eps * np.logspace(-0.6, 0.6, 7)],
            "min_samples": [start.min_samples, 2 * start.min_samples],
        }
    elif start.method == "hdbscan":
        controls = {"min_cluster_size": start.min_cluster_size * np.arange(1, 6)}
    else:
        controls = {
            "scaling": dict.fromkeys([start.scaling, "none"]).keys(),
            "method": dict.fromkeys([start.method, "average"]).keys(),
            "k": range(min(start.k, 2), min(max(start.k, 6), len(analysis.run(start).rows)) + 1),
        }
    parameters = [
        Parameter(key, Parameter.KEYWORD_ONLY, default=getattr(start, key)) for key in controls
    ]
    draw.__doc__ = views.ALT
    draw.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    display(
        {"text/html": views.what_was_read(analysis.table), "text/plain": analysis.table.name},
        raw=True,
    )
    explore(draw, **controls)
    code = f"# This gives the labels of the opening picture.\n{analysis.code(start)}"
    display({"text/markdown": f"```python\n{code}\n```"}, raw=True)
