import csv
import gzip
import io
import unicodedata
import zipfile

import numpy as np
import pandas as pd
import pytest

from lib import read_table
from lib.data.tables import Table, TooLarge, sheets
from tests.data.tables.samples import CLEAN, GERMAN, ROWS, read, text, values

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
    "comment": "# station 4, Oslo, by the pier, 2024\n" + text(),
    "rule": text().replace("y\n", "y\n--,----,----,-,-\n", 1),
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


@pytest.mark.parametrize("separator", [", ", '"', "\n"])
def test_what_cannot_be_a_separator_is_refused(separator):
    with pytest.raises(ValueError, match="The separator"):
        read("x,y / 1,2", separator=separator)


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


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("x y / 120 250 / 130 450", {"x": [120, 130], "y": [250, 450]}),
        ("120 250 / 130 450", {"column 1": [120, 130], "column 2": [250, 450]}),
        ("x / 120 250 / 1 450", {"x": [120250, 1450]}),
        ("Temp C / 1.5 / 2.5", {"Temp C": [1.5, 2.5]}),
        ("name / Jo Smith / Ann Lee", {"name": ["Jo Smith", "Ann Lee"]}),
        ("My survey / x\ty / 1\t2 / 3\t", {"x": [1, 3], "y": [2, None]}),
        ("n,x / u;v;w,1 / u;v;z,2", {"n": ["u;v;w", "u;v;z"], "x": [1, 2]}),
        ("n;x / Smith, J;1 / Lee, K;2", {"n": ["Smith, J", "Lee, K"], "x": [1, 2]}),
        ("1,5;2,5 / 3,5;4", {"column 1": [1.5, 3.5], "column 2": [2.5, 4]}),
        ('n\tx / 5" disk\t1 / 3" disk\t2', {"n": ['5" disk', '3" disk'], "x": [1, 2]}),
        ("| a | b | / |---|--:| / | 1 | 2 | / | 3 | 4 |", {"a": [1, 3], "b": [2, 4]}),
    ],
)
def test_the_separator_is_found(rows, expected):
    assert values(read(rows)) == expected


@pytest.mark.parametrize("header", ["", "a b c"])
@pytest.mark.parametrize("style", ["%.18e", "%9.3f", "%d"])
def test_what_numpy_saves_is_read_and_numpy_reads_the_copy(tmp_path, header, style):
    np.savetxt(
        tmp_path / "X.txt", np.random.default_rng(0).uniform(100, 999, (5, 3)), style, header=header
    )
    X, table = np.loadtxt(tmp_path / "X.txt"), Table(tmp_path / "X.txt")
    assert list(table.columns) == (header.split() or ["column 1", "column 2", "column 3"])
    np.testing.assert_array_equal(table.frame, X)
    copy = np.loadtxt(table.save([0, 1, 0, 1], [0, 1, 2, 4]))
    np.testing.assert_array_equal(copy, np.c_[X, [0, 1, 0, np.nan, 1]])


@pytest.mark.parametrize("separator", [" ", "\t", ","])
def test_the_row_names_of_r_get_a_column_and_stay_row_names(separator):
    rows = '"mpg"|"wt" / "Car A"|21|2.62 / "7"|22.8|NA'.replace("|", separator)
    table = read(rows)
    assert values(table) == {"column 1": ["Car A", "7"], "mpg": [21, 22.8], "wt": [2.62, None]}
    assert "name the rows" in table.cautions[0]
    for suffix in (".csv", ".tsv", ".xlsx"):
        name, content, _ = table.labelled([0, 1], suffix=suffix)
        assert values(Table(content, name=name)) == values(table) | {"cluster": [0, 1]}


def test_a_row_of_another_length_is_refused_or_said():
    ragged = "x\ty\tz / 1\t2\t3 / 4\t\t5\t6 / 7\t8\t9"
    with pytest.raises(ValueError, match="row 3 has more cells"):
        read(ragged)
    assert values(read(ragged, separator=" "))["y"] == [2, 5, 8]
    assert read(ragged, skip_rows=[3]).row_numbers == [2, 4]
    assert "Rows 1, 3 are short of cells" in read(ragged.partition(" / ")[2]).cautions[1]
    assert "Row 3 is short of cells" in read("x,y,z / 1,2,3 / 4,6 / 7,8,9").cautions[0]


def zipped(content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("a.csv", content)
    return file.getvalue()


OTHERS = {
    "a.pdf": b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n1 0 obj\n",
    "a.csv.gz": gzip.compress(text().encode(), mtime=0),
    "a.zip": zipped(text()),
    "a.json": b'[{"x": 1, "y": 2},\n{"x": 3, "y": 4}]',
    "a.xls": b"<html><table><tr><td>1,2</td></tr></table></html>",
}


@pytest.mark.parametrize("is_renamed", [False, True])
@pytest.mark.parametrize("name", OTHERS)
def test_another_kind_of_file_is_told_which_kinds_are_read(name, is_renamed):
    with pytest.raises(ValueError, match=r"CSV.*\.xlsx.*\.ods"):
        Table(OTHERS[name], name="a.csv" if is_renamed else name)


def test_a_wrong_path_is_named(tmp_path):
    for path in (tmp_path / "nowhere.csv", tmp_path):
        with pytest.raises(FileNotFoundError, match=f"no file .*{path.name}.*CSV"):
            Table(path)


def test_text_that_is_called_a_workbook_is_read_as_text(file):
    pd.testing.assert_frame_equal(read_table(file(text("\t"), "export.xls")), CLEAN)


def test_too_many_rows_are_refused_before_the_rest_is_read():
    assert len(read("x / 1 / 2 / 4" + " / ," * 3000, max_rows=3).row_numbers) == 3
    for n_rows in (4, 2000, 200_000):
        open_quote = ' / "' * (n_rows > 4)  # which would be refused in its turn
        with pytest.raises(TooLarge, match="more than 3 rows"):
            read("x" + " / 1.5" * n_rows + open_quote, max_rows=3)
