"""Chapter 16's tool: from a file to its labels, and the code that repeats the result.

`source` reads the file, `choices` says what may be set, `analysis` clusters (as a `job`, if that is
slow), and `script` writes the code. A `session` keeps those in step, and `app` passes the reader's
events to it. `page` puts together what is shown: the `reading` of the file, the `controls`, the
`display` with its `pictures`, and the `profile` of the clusters.
"""

from pathlib import Path
from typing import Any

from lib.data.datasets import FILES
from lib.workbench.app import Workbench
from lib.workbench.choices import Choices
from lib.workbench.source import OPTIONS, Source


def workbench(path: Any = FILES / "penguins.csv", **choices: Any) -> None:
    """Show the workbench, on which a table is read, clustered, explored and saved with its labels.

    It takes up to 200,000 rows in a notebook, and 20,000 on the site or with ``metric="gower"``,
    which uses columns of text and rows with gaps too.

    Parameters
    ----------
    path : str, Path or DataFrame
        What it opens on: a text file such as CSV, a workbook, or a DataFrame.
    **choices
        The opening choices, among ``columns``, ``name``, ``scaling``, ``metric``, ``method``,
        ``k``, ``eps``, ``min_samples`` and ``min_cluster_size``. What is left out is suggested.
        It also takes the options of `read_table`, such as ``sheet``, except ``max_rows``.
    """
    from lib.show.apps import present  # not at the top, as the browser has no Matplotlib

    if unknown := choices.keys() - {*Choices._fields, *OPTIONS}:
        known = ", ".join([*Choices._fields, *OPTIONS])
        raise TypeError(f"The workbench has no choice {min(unknown)!r}; it has {known}.")
    if not (isinstance(path, str | Path) or hasattr(path, "columns")):
        raise TypeError("Give the workbench a path or a DataFrame, such as pd.DataFrame(array).")
    # The site and the code that is shown both need plain lists and numbers.
    choices = {key: v.tolist() if hasattr(v, "tolist") else v for key, v in choices.items()}
    if "columns" in choices:
        names = choices["columns"]
        choices["columns"] = [names] if isinstance(names, str) else list(map(str, names))
    if choices.get("name") is not None:
        choices["name"] = str(choices["name"])
    if isinstance(path, str | Path) and Path(path).parent == FILES:
        present(on_shipped, Path(path).name, choices)
    else:
        present(opened, path, choices, on_site=False)  # a build must not publish a private file


def opened(data: Any, choices: dict[str, Any]) -> Workbench:
    options = {key: value for key, value in choices.items() if key in OPTIONS}
    given = {key: value for key, value in choices.items() if key not in OPTIONS}
    return Workbench(Source(data, options=options), given)


def on_shipped(name: str, choices: dict[str, Any]) -> Workbench:
    app = opened(FILES / name, choices)
    app.key = f"workbench-{Path(name).stem}"
    return app
