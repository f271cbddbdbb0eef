import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from lib.data.tables import Table
from tests.data.tables.samples import CLEAN, LIBREOFFICE, text, values
from tests.test_architecture import ONLY_NUMPY, ROOT


def test_bytes_and_pasted_cells_give_the_same_table_as_a_file():
    upload, pasted = Table(text().encode(), name="up.csv"), Table.from_text(text("\t", "\r\n"))
    for table, name in ((upload, "up-clusters.csv"), (pasted, "pasted-clusters.tsv")):
        pd.testing.assert_frame_equal(table.frame, CLEAN)
        assert table.path is None and table.labelled([0, 1, 2])[0] == name


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_frame_keeps_its_index_and_its_values(suffix):
    days = pd.to_datetime(["2024-01-05", None, "2024-03-01"])
    frame = pd.DataFrame({"x": [0.1 + 0.2, np.nan, 1.234], "day": days, 3: [5, 6, 8]}, [30, 10, 0])
    table = Table(frame)
    assert values(table) == {
        "index": ["30", "10", "0"],
        "x": [0.1 + 0.2, None, 1.234],
        "day": ["2024-01-05", "", "2024-03-01"],
        "3": [5, 6, 8],
    }
    for labels, rows in (
        ([7, 9], table.numbers(["x"]).index),
        ([7, 9], table.complete(["x"])[1]),
        (pd.Series({0: 9, 30: 7}), None),
    ):
        name, content, _ = table.labelled(labels, rows, suffix)
        copy = Table(content, name=name, kinds={"index": "text"})
        assert values(copy) == values(table) | {"cluster": [7, None, 9]}


def test_a_frame_keeps_a_row_of_gaps_and_names_infinity():
    table = Table(pd.DataFrame({"x": [np.nan, 1, 2], "y": [np.nan, np.inf, 4]}))
    assert values(table)["x"] == [None, 1, 2] and table.columns["y"].strays == {3: "inf"}


@pytest.mark.parametrize(
    ("source", "suffix", "packages"),
    [
        ("b'n;x\\na;1,5\\nb;2\\nc;3\\nd;9'", ".csv", "'chardet'"),
        ("b'n;x\\na;1,5\\nb;2\\nc;3\\nd;9'", ".xlsx", "'chardet', 'openpyxl', 'et_xmlfile'"),
        (repr(str(LIBREOFFICE / "book.ods")), ".csv", "'python_calamine'"),
    ],
    ids=["text", "text to workbook", "workbook to text"],
)
def test_reading_and_saving_need_no_pandas_and_only_the_package_for_the_job(
    source, suffix, packages
):
    # The compiled half of chardet has a name of its own, so it is loaded before the rest is hidden.
    start = "import chardet; chardet.detect(b'x')" * ("chardet" in packages)
    script = (
        start
        + ONLY_NUMPY.replace('"numpy",', f'"numpy", {packages},')
        + (
            "from lib.data.tables import Table\n"
            f"table = Table({source})\n"
            "X, rows = table.complete(n for n, c in table.columns.items() if c.kind == 'number')\n"
            f"sys.stdout.buffer.write(table.labelled([3, 1, 4, 1], rows, {suffix!r})[1])"
        )
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert values(Table(done.stdout))["cluster"] == [3, 1, 4, 1]
