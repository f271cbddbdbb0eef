import csv
import io
from pathlib import Path

import numpy as np
import pandas as pd

from lib.data.tables import Table

# One workbook of made-up shops, saved by LibreOffice in three formats. A small summary comes before
# the data, which has a title, formulas, a chart, a total, a note and a header styled out to Z.
LIBREOFFICE = Path(__file__).with_name("saved_by_libreoffice")
ROWS = [
    ["id", "name", "code", "x", "y"],
    ["007", "José Peña", "NA", "1.5", "2"],
    ["012", "Søren, Jr", "DK", "", "-30"],
    ["100", "São Tomé", "ST", "1234.25", "4000"],
]
CLEAN = pd.DataFrame(
    {
        "id": ["007", "012", "100"],
        "name": ["José Peña", "Søren, Jr", "São Tomé"],
        "code": ["NA", "DK", "ST"],
        "x": [1.5, np.nan, 1234.25],
        "y": [2, -30, 4000],
    }
)


def text(separator=",", end="\n", **dialect):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, lineterminator=end, **dialect).writerows(ROWS)
    return file.getvalue()


GERMAN = text(";").replace(".", ",")


def read(rows, **options):
    """The table of a CSV file whose rows are parted here by " / "."""
    return Table(rows.replace(" / ", "\n").encode() + b"\n", name="data.csv", **options)


def values(table):
    """Each column as a list, with None for a gap."""
    columns = table.columns.items()
    return {name: [v if v == v else None for v in c.values.tolist()] for name, c in columns}
