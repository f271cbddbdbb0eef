import csv
import io
import unicodedata
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

from lib import read_table
from lib.data import datasets
from lib.data.tables import Table, sheets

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


@pytest.fixture
def file(tmp_path):
    def write(content, name="data.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(content.encode(encoding))
        return tmp_path / name

    return write


@pytest.fixture
def workbook(tmp_path):
    def write(**pages):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in pages.items():
            page = book.create_sheet(name)
            for row in rows:
                page.append(row)
        book.save(tmp_path / "data.XLSX")
        return tmp_path / "data.XLSX"

    return write


GERMAN = text(";").replace(".", ",")
FORMS = {
    "clean": text(),
    "tabs": text("\t"),
    "bars": text("|"),
    "semicolons": text(";"),
    "decimal commas": GERMAN,
    "thousands points": GERMAN.replace("1234", "1.234").replace("4000", "4.000"),
    "thousands spaces": GERMAN.replace("1234", "1\u202f234"),
    "thousands commas": text().replace("1234.25", '"1,234.25"').replace("4000", '"4,000"'),
    "currency": GERMAN.replace("1,5", "1,5 €").replace(",25", ",25 €"),
    "windows": text(end="\r\n"),
    "old mac": text(end="\r"),
    "quoted": text(quoting=csv.QUOTE_ALL),
    "spaces": text(quoting=csv.QUOTE_ALL).replace('","', '" , "'),
    "spaces in cells": GERMAN.replace(";", " ; "),
    "title": "Survey, 2024\n\n" + GERMAN,
    "padded title": "Survey;;;;\n;;;;\n" + GERMAN,
    "details": "sep=,\nExported,2024-01-05\nRows,3\n" + text(),
    "group names": "Who,,,Size,\n" + text(),
    "empty rows": "\n" + text(end="\n\n") + "  \n,,,,\n",
    "last separator": text(end=",\n"),
    "separate accents": unicodedata.normalize("NFD", text()),
    "minus sign": text().replace("-", "−"),
    "padding": text().replace("DK", "DK\0"),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", FORMS)
def test_every_way_of_saving_gives_the_same_table(file, form):
    pd.testing.assert_frame_equal(read_table(file(FORMS[form])), CLEAN)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be"])
def test_every_encoding_is_read_and_kept_on_saving(file, encoding):
    table = Table(file(GERMAN, "DATA.CSV", encoding))
    pd.testing.assert_frame_equal(table.frame, CLEAN)
    assert "007;José Peña;NA;1,5;2;0" in table.save([0, 1, 2]).read_text(encoding)


@pytest.mark.filterwarnings("ignore:The encoding")
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accent_far_down_is_read(file, encoding):
    path = file("name,x\n" + "a long name, 1\n" * 15_000 + "crème,2\n", encoding=encoding)
    assert read_table(path).name.iloc[-1] == "crème"


@pytest.mark.parametrize(
    ("encoding", "towns"),
    [
        ("cp1251", "Москва Казань Самара Пермь"),
        ("cp932", "東京 大阪 名古屋 さいたま"),
        ("cp1253", "Αθήνα Πάτρα Λάρισα"),
        ("mac_roman", "Köln München Düsseldorf Gießen"),
    ],
)
def test_other_code_pages_are_read_and_the_guess_is_shown(file, encoding, towns):
    path = file("town;x\n" + "".join(f"{town};1\n" for town in towns.split()), encoding=encoding)
    with pytest.warns(UserWarning, match=f"is a guess, which gives .'{towns.split()[0]}'"):
        assert read_table(path).town.tolist() == towns.split()


def test_a_wrong_guess_does_not_spoil_the_saved_text_and_can_be_corrected(file):
    path = file("town;x\nŁódź;1\nPlzeň;2\n", encoding="cp1250")
    saved = Table(path).save([0, 1])
    assert saved.read_text("cp1250") == "town;x;cluster\nŁódź;1;0\nPlzeň;2;1\n"
    table = Table(path, encoding="cp1250")
    assert table.frame.town[0] == "Łódź" and not table.cautions


def test_a_row_taken_for_units_is_saved_and_can_be_declared_data(file):
    path = file("x,y\nill,ill\n3,4\n5,6\n")
    assert Table(path).save([0, 1]).read_text() == "x,y,cluster\nill,ill,\n3,4,0\n5,6,1\n"
    assert Table(path, missing=["ill"]).frame.x.isna().tolist() == [True, False, False]


def test_a_declared_separator_stays_declared(file):
    saved = Table(file("sep=;\nx;y\n1;2\n")).save([0])
    assert saved.read_text() == "sep=;\nx;y;cluster\n1;2;0\n"


def test_a_workbook_is_read_past_its_cover_and_title(workbook):
    rows = [[*row[:3], float(row[3]) if row[3] else None, int(row[4])] for row in ROWS[1:]]
    path = workbook(cover=[["Notes"]], data=[["Survey"], [], ROWS[0], *rows], more=[["a"], [1.234]])
    pd.testing.assert_frame_equal(read_table(path), CLEAN)
    assert read_table(path, sheet="more").a.tolist() == [1.234]
    with pytest.raises(ValueError, match="no sheet 'less'"):
        read_table(path, sheet="less")


def test_zeros_shown_by_a_number_format_are_kept(workbook):
    path = workbook(data=[["zip", "x"], [7, 1], [12, 2]])
    book = openpyxl.load_workbook(path)
    book.active["A2"].number_format = book.active["A3"].number_format = "000"
    book.save(path)
    assert read_table(path).zip.tolist() == ["007", "012"]


@pytest.mark.parametrize("name", ["penguins", "earthquakes_2018_week", "gapminder-health-income"])
def test_numbers_agree_with_pandas_on_the_shipped_files(name):
    path = datasets.FILES / f"{name}.csv"
    theirs = pd.read_csv(path).select_dtypes("number")
    pd.testing.assert_frame_equal(read_table(path).select_dtypes("number"), theirs)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("x;y\n1,5;2,5", {"x": [1.5], "y": [2.5]}),
        ("x\n1.5\n2\n", {"x": [1.5, 2]}),
        ("x,y\n1.234,2\n", {"x": [1.234], "y": [2]}),
        ("x;y\n1.234;0,5\n", {"x": [1234], "y": [0.5]}),
        ("x;y\n1,234;0,5\n", {"x": [1.234], "y": [0.5]}),
        ("x\ty\n1.234\t2.345\n0.567\t3.100\n", {"x": [1.234, 0.567], "y": [2.345, 3.1]}),
        ("x;y\n1,234;2,345\n1234,567;3,100\n", {"x": [1.234, 1234.567], "y": [2.345, 3.1]}),
        ("x\n1,5\n2,25\n3\n", {"x": [1.5, 2.25, 3]}),
        ("h, cm;w, kg\n1,5;2,5\n3,5;4,5\n", {"h, cm": [1.5, 3.5], "w, kg": [2.5, 4.5]}),
        ("sep=;\na\n1,5\n2,5\n", {"a": [1.5, 2.5]}),
        (",x\nA,2000\nB,3\nC,5\n", {"column 1": ["A", "B", "C"], "x": [2000, 3, 5]}),
        ("a,,c\nu,v,w\nx,y,z\n", {"a": ["u", "x"], "column 2": ["v", "y"], "c": ["w", "z"]}),
        ("id,x\n1E5,1E5\n2345,0.5\n", {"id": ["1E5", "2345"], "x": [1e5, 0.5]}),
        ("tel,x\n+4917012345,+1\n\x1a", {"tel": ["+4917012345"], "x": [1]}),
        ("x,X,\n1,2,3\n", {"x": [1], "X_2": [2], "column 3": [3]}),
        (",x\n0,5\n1,6\n", {"column 1": [0, 1], "x": [5, 6]}),
        ("0,1\n5,6\n7,8\n", {"0": [5, 7], "1": [6, 8]}),
        ("land,2019,2020\nA,5,6\nB,7,8\n", {"land": ["A", "B"], "2019": [5, 7], "2020": [6, 8]}),
        ("By,Anne\nRows,2\n\nx,y\n1,2\n3,4\n", {"x": [1, 3], "y": [2, 4]}),
        ("id,x\n12345678901234567,1\n", {"id": ["12345678901234567"], "x": [1]}),
        ('a,x\n"say ""b"" , c\nd",1\n', {"a": ['say "b" , c\nd'], "x": [1]}),
        ("a,b\nu,v\n\nw,z\n", {"a": ["u", "w"], "b": ["v", "z"]}),
    ],
)
def test_small_tables(file, content, expected):
    assert read_table(file(content)).to_dict("list") == expected


@pytest.mark.parametrize("content", ["x;y\n1.234;2\n", 'x,y\n"1,234",2\n', "x\ty\n1,234\t2\n"])
def test_an_ambiguous_number_is_never_guessed(file, content):
    with pytest.raises(ValueError, match=r"Row 2, column 'x'.*decimal="):
        read_table(file(content))
    assert {read_table(file(content), decimal=mark).x[0] for mark in ".,"} == {1.234, 1234}


@pytest.mark.parametrize(
    ("content", "warning", "x"),
    [
        ("x,y\ncm,kg\n1,2\n3,4\n", "Row 2 is left out as units", [1, 3]),
        ("n,x\na,1\nb,3\nTotal,4\n", "Row 4 is left out as totals", [1, 3]),
        ("n,day,x\n,date,cm\na,Mon,1\nb,Tue,3\n", "Row 2 is left out as units", [1, 3]),
        ("n,x\na,1\nb,3\nMean,2\n", "Row 4 is left out as totals", [1, 3]),
        ("n,x\na,1\nb,3\nc,5\n,9\n", "Row 5 is left out as totals", [1, 3, 5]),
        ("n,x\nBP,1\nShell,3\nTotal,9\n", "Row 4 is kept as data", [1, 3, 9]),
        (",x,y\na,ill,ill\nb,3,4\nc,5,6\n", "'ill' in row 2", ["ill", "3", "5"]),
        ("By,Anne,Lee\nn,x,y,z\na,1,2,3\nb,4,5,6\n", "Row 2 is taken to name", [1, 4]),
        ("n,x\n\na,1\nb,oops\nc,3\n", "'x'.*'oops' in row 4", ["1", "oops", "3"]),
        ("n;x\na;1,5\nb;2.5\nc;3,5\n", "'x'.*'2.5' in row 3", ["1,5", "2.5", "3,5"]),
        ("n,x\na,1\nb,1e999\nc,3\n", "'1e999' in row 3", ["1", "1e999", "3"]),
        ("n,x\na,1\nb,5%\nc,3\n", "'5%' in row 3", ["1", "5%", "3"]),
    ],
)
def test_doubtful_cells_are_reported_with_their_place(file, content, warning, x):
    with pytest.warns(UserWarning, match=warning):
        assert read_table(file(content)).x.tolist() == x


def test_a_stray_word_stops_clustering_until_it_is_declared_missing(file):
    path = file("x,y\n1,2\nAbsent,3\n-999,4\n5,n/a\n6,7\n")
    with pytest.raises(ValueError, match="'Absent' in row 3"):
        Table(path).numbers(["x", "y"])
    assert Table(path, missing=["absent", -999]).numbers(["x", "y"]).index.tolist() == [0, 4]


def test_a_file_without_a_header_loses_no_row(file):
    with pytest.warns(UserWarning, match="header_row"):
        assert read_table(file("a,1,2\nb,3,4\n")).shape == (2, 3)
    assert list(read_table(file("a,400,450\nb,3,4\n"), header_row=1)) == ["a", "400", "450"]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "a.csv", "no rows of data"),
        ("x,y\n", "a.csv", "no rows of data"),
        ("n,x\nLee,1\nSmith, A,2\nKim,3\nWu,4\n", "a.csv", "row 3 has more cells"),
        ('n,x\nLee,1\n"Smith,2\nKim,3\n', "a.csv", "Row 3.*quotation mark"),
        ("x\n1,234\n2,345\n", "a.csv", "could be 1234 or 1.234"),
        ("x,y\n1,2\n", "a.xlsx", "no workbook"),
    ],
)
def test_what_cannot_be_read_safely_is_refused(file, content, name, message):
    with pytest.raises(ValueError, match=message):
        read_table(file(content, name))


def test_files_past_the_limits_are_refused(file, workbook, monkeypatch):
    path = file("x\n1\n")
    with path.open("r+b") as handle:
        handle.truncate(sheets.MAX_BYTES + 1)
    with pytest.raises(ValueError, match="limit of 100 MB"):
        read_table(path)
    monkeypatch.setattr(sheets, "MAX_CELLS", 10)
    for path in (file(text()), workbook(data=ROWS)):
        with pytest.raises(ValueError, match="10 cells"):
            read_table(path)


def test_saving_adds_one_column_and_changes_nothing_else(file):
    lines = ["Survey;;", "id;cluster;x", "007;NA; -1,50", "", "008;b;n/a", "009;c;+2", "Total;;0,5"]
    path = file("\n".join(lines))
    table = Table(path)
    saved = table.save([0, -1], table.numbers(["x"]).index)
    added = [";", ";cluster_2", ";0", "", ";", ";-1", ";"]
    assert saved.name == "data-clusters.csv"
    assert saved.read_text().splitlines() == [line + end for line, end in zip(lines, added)]


def test_saving_never_overwrites(file):
    path = file(text())
    names = [Table(path).save([0, 0, 1], path=path).name for _ in range(2)]
    assert names == ["data-2.csv", "data-3.csv"]
    assert path.read_text("utf-8") == text()


def test_saving_refuses_labels_that_do_not_fit(file):
    with pytest.raises(ValueError, match="Expected 3 labels"):
        Table(file(text())).save([0, 1])


def test_formulas_stay_text_and_numbers_stay_numbers(file):
    path = file("=name,id,x\n=1+1,007,0.30000000000000004\n-2+3,008,NA\n#N/A,009,-5\n")
    saved = Table(path).save([0, 1, 2])
    page = openpyxl.load_workbook(saved).active
    assert list(page.values) == [
        ("=name", "id", "x", "cluster"),
        ("=1+1", "007", 0.1 + 0.2, 0),
        ("-2+3", "008", "NA", 1),
        ("#N/A", "009", -5, 2),
    ]
    assert {cell.data_type for cell in page["A"]} == {"s"}
    lines = Table(path).save([0, 1, 2], path=path).read_text().splitlines()
    assert lines[2:] == ["'-2+3,008,NA,1", "#N/A,009,-5,2"]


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
