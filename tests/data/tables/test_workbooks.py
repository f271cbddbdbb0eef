import io
import re
import zipfile
from datetime import datetime

import openpyxl
import pandas as pd
import pytest
from openpyxl.chart import BarChart, Reference

from lib import read_table
from lib.data.tables import Table, TooLarge, sheet_names
from tests.data.tables.samples import CLEAN, LIBREOFFICE, ROWS, values


def test_a_workbook_is_read_past_its_cover_and_title(workbook):
    rows = [[*row[:3], float(row[3]) if row[3] else None, int(row[4])] for row in ROWS[1:]]
    path = workbook(cover=[["Notes"]], data=[["Survey"], [], ROWS[0], *rows], more=[["a"], [1.234]])
    pd.testing.assert_frame_equal(read_table(path), CLEAN)
    assert read_table(path, sheet="more").a.tolist() == [1.234]
    with pytest.raises(ValueError, match="no sheet 'less'"):
        read_table(path, sheet="less")


def test_the_stored_number_is_read_whatever_its_format(workbook):
    path = workbook(data=[["zip", "x"], [7, 1], [12, 2]])
    book = openpyxl.load_workbook(path)
    book.active["A2"].number_format = book.active["A3"].number_format = "000"
    book.save(path)
    assert read_table(path).zip.tolist() == [7, 12]


def test_a_workbook_keeps_its_dates_on_saving(workbook):
    rows = [("day", "x"), (datetime(2024, 1, 5), 1.5), (datetime(2024, 2, 1), 2)]
    saved = Table(workbook(data=rows)).save([0, 1])
    assert [row[:2] for row in openpyxl.load_workbook(saved).active.values] == rows
    assert read_table(saved).day.tolist() == ["2024-01-05", "2024-02-01"]


def test_a_workbook_keeps_its_other_sheets_formats_and_text(workbook):
    path = workbook(notes=[["By me", "=1+2"]], data=[["n", "x"], ["=1+1", 0.25], ["007", 0.5]])
    book = openpyxl.load_workbook(path)
    book["data"]["A2"].data_type, book["data"]["B2"].number_format = "s", "0%"
    book.save(path)
    table = Table(path)
    path.unlink()  # what is saved is what was read
    notes, data = openpyxl.load_workbook(table.save([1, 0]))
    assert list(notes.values) == [("By me", "=1+2")]
    assert list(data.values) == [("n", "x", "cluster"), ("=1+1", 0.25, 1), ("007", 0.5, 0)]
    assert (data.title, data["A2"].data_type, data["B2"].number_format) == ("data", "s", "0%")


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_what_libreoffice_saves_is_read_and_labelled(suffix):
    table = Table(LIBREOFFICE / f"book.{suffix}")
    assert table.sheet == "Data & more" and "Summary" in table.sheets
    assert "['Summary']" in table.cautions[0] and list(table.left_out) == [1, 8, 10]
    found = values(table)
    assert found["rent"] == [1200, -1250.5, 5900, 6050] and found["double"] == [161, 164, 480, 503]
    assert (found["shop"][0], found["day"][0]) == ("Å", "2024-01-01")
    name, content, note = table.labelled([0, 0, 1, -1])
    assert name == "book-clusters.xlsx" and ("no formulas" in note) == (suffix != "xlsx")
    copy = Table(content, name=name)
    assert values(copy) == found | {"cluster": [0, 0, 1, -1]} and copy.sheets == table.sheets
    assert openpyxl.load_workbook(io.BytesIO(content))[table.sheet]["I3"].value == "cluster"


def test_an_xlsx_file_keeps_its_formulas_their_values_and_every_other_part():
    table = Table(LIBREOFFICE / "book.xlsx")
    copy = io.BytesIO(table.labelled(["<a>", "=1+1"], [0, 2])[1])
    with zipfile.ZipFile(table.path) as before, zipfile.ZipFile(copy) as after:
        assert before.namelist() == after.namelist() and any("chart" in n for n in after.namelist())
        assert sum(before.read(name) != after.read(name) for name in before.namelist()) == 1
    for data_only in (False, True):
        before, after = (
            openpyxl.load_workbook(f, data_only=data_only)[table.sheet] for f in (table.path, copy)
        )
        changed = [c for row in after.rows for c in row if c.value != before[c.coordinate].value]
        assert {c.coordinate: c.value for c in changed} == {
            "I3": "cluster",
            "I4": "<a>",
            "I6": "=1+1",
        }
        assert {c.data_type for c in changed} == {"s"}


def test_formulas_with_no_stored_value_are_said_and_not_written_over(workbook):
    rows = [("x", "twice", None), (1, "=A2*2", "=A2*3"), (2, "=A3*2", "=A3*3")]
    table = Table(workbook(data=rows))
    assert "twice" in table.cautions[0] and "formulas with no stored value" in table.cautions[0]
    page = openpyxl.load_workbook(table.save([0, 1])).active
    assert list(page.values) == [(*row, label) for row, label in zip(rows, ["cluster", 0, 1])]


def test_an_xlsx_file_whose_cells_have_no_address_is_saved_as_its_values(workbook):
    file = io.BytesIO()
    source = zipfile.ZipFile(workbook(data=[["x", "y"], [1, 2], [3, 4]]))
    with source, zipfile.ZipFile(file, "w") as copy:
        for name in source.namelist():
            copy.writestr(name, re.sub(rb' r="B\d"', b"", source.read(name)))
    _, content, note = Table(file.getvalue()).labelled([0, 1])
    assert values(Table(content)) == {"x": [1, 3], "y": [2, 4], "cluster": [0, 1]}
    assert "no formulas" in note


def test_errors_and_text_among_stored_numbers(workbook):
    rows = [["x", "y", "z"], [0.08, 1.234, 1], ["9%", "2,5", "#DIV/0!"], [0.07, 3, 2]]
    table = Table(workbook(data=rows))
    assert values(table)["y"] == [1.234, 2.5, 3]
    assert (table.columns["x"].strays, table.columns["z"].strays) == ({3: "9%"}, {3: "#DIV/0!"})


def test_charts_and_hidden_sheets_are_not_offered(workbook):
    path = workbook(hidden=[["h"], [1], [2], [4]], data=[["x"], [1], [2]])
    book, chart = openpyxl.load_workbook(path), BarChart()
    chart.add_data(Reference(book["data"], 1, 1, 1, 3))
    book.create_chartsheet("picture", 0).add_chart(chart)
    book["hidden"].sheet_state = "hidden"
    book.save(path)
    assert Table(path).sheets == sheet_names(path.read_bytes()) == ["data"]
    assert list(Table(path, sheet="hidden").columns) == ["h"] and sheet_names(b"x\n1\n") == []
    with pytest.raises(ValueError, match=r"no sheet 'picture' with cells.*\['data'\]"):
        Table(path, sheet="picture")


def test_a_workbook_past_a_limit_is_refused(workbook):
    path = workbook(data=[["x"], *[[1]] * 1100])
    with pytest.raises(TooLarge, match="more than 50 rows"):
        Table(path, max_rows=50)
    book = openpyxl.load_workbook(path)
    book.active["XFD1048576"] = 1
    book.save(path)
    with pytest.raises(TooLarge, match="cells"):
        Table(path)
