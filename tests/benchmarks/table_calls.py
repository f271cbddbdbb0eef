"""As calls.py, for the jobs on a DataFrame: Gower's distances, reading a file and saving one."""

import tempfile
from io import BytesIO
from pathlib import Path

import numpy as np

JOBS = ("gower", "read csv", "save xlsx")


def table(n, d, random, shape):
    """Numbers, or half of them categories. A "mixed" table lacks a twentieth of its cells."""
    import pandas as pd

    frame = pd.DataFrame(random.normal(50, 20, (n, d)).round(6)).add_prefix("x")
    for kinds, name in enumerate(frame.columns[d // 2 :] if shape != "numbers" else [], 2):
        frame[name] = random.choice(list("abcdefgh"[:kinds]), n)
    return frame.mask(random.random((n, d)) < 0.05) if shape == "mixed" else frame


def csv_of(frame):
    folder = tempfile.TemporaryDirectory()  # it lasts as long as the call that holds it
    frame.to_csv(Path(folder.name, "table.csv"), index=False)
    return lambda: Path(folder.name, "table.csv")


def ours(work, frame):
    from lib import read_table
    from lib.data.distances import distance_matrix
    from lib.data.tables import Table

    if work == "gower":
        return lambda: distance_matrix(frame, "gower")
    path = csv_of(frame)
    if work == "read csv":
        return lambda: read_table(path())
    opened, labels = Table(path()), np.arange(len(frame)) % 4
    return lambda: opened.labelled(labels, suffix=".xlsx")[1]


def gower(work, frame, metric):
    from gower import gower_matrix

    is_category = np.array([dtype.kind != "f" for dtype in frame.dtypes])
    return lambda: gower_matrix(frame.astype(object), cat_features=is_category)


def pandas(work, frame, metric):
    import pandas as pd

    def save():
        frame.assign(cluster=np.arange(len(frame)) % 4).to_excel(file := BytesIO(), index=False)
        return file.getvalue()

    path = csv_of(frame)
    return (lambda: pd.read_csv(path())) if work == "read csv" else save
