import numpy as np
import pandas as pd
import pytest

from lib import read_table
from lib.data.tables import Table
from tests.data.tables.samples import read, values


def test_a_row_taken_for_units_is_saved_and_can_be_declared_data(file):
    path = file("x,y\nill,ill\n3,4\n5,6\n")
    assert Table(path).save([0, 1]).read_text() == "x,y,cluster\nill,ill,\n3,4,0\n5,6,1\n"
    assert Table(path, missing=["ill"]).frame.x.isna().tolist() == [True, False, False]


def test_a_file_without_a_header_loses_no_row(file):
    with pytest.warns(UserWarning, match="header_row"):
        assert read_table(file("a,1,2\nb,3,4\n")).shape == (2, 3)
    assert list(read_table(file("a,400,450\nb,3,4\n"), header_row=1)) == ["a", "400", "450"]


TOTAL = "totals of other rows"


@pytest.mark.parametrize(
    ("rows", "left_out"),
    [
        ("n,x / a,1 / b,3 / c,5 / Total,9 / Source: ONS", {5: TOTAL, 6: "a note"}),
        ("n,x / Total,40 / a,20 / b,20", {2: TOTAL}),
        ("n,x / a,20 / All,40 / b,20", {3: TOTAL}),
        ("n,x / a,20 / b,20 / Total sales,40", {4: TOTAL}),
        ("n,x / a,33.3 / b,33.3 / c,33.3 / Total,100", {5: TOTAL}),
        ("year,x / 2019,5 / 2020,7 / 2021,4 / Total,16", {5: TOTAL}),
        ("n;x;y / a;1.200;0,5 / b;900;0,2 / Summe;2.100;", {4: TOTAL}),
        (
            "n,x,y,rate / N,765,884,4 / England,2765,2881,5 / S,1200,1100,6 / E,800,897,4",
            {3: TOTAL},
        ),
        ("n,x / a,170 / b,180 / c,160 / Mean,170 / Total,510", {5: TOTAL, 6: TOTAL}),
        ("n,x / a,1 / b,5 / Source: ONS, 2024", {4: "a note"}),
        ("n,x,y / a,1,2 / b,5,3 / ,, / Notes,, / 1,Rounded,", {5: "a note", 6: "a note"}),
        ("n,x / a,1 / b,5 / Figures are rounded to units,", {4: "a note"}),
        ("x,y / 1,2 / # moved, 3 / 5,4", {3: "a comment"}),
    ],
)
def test_a_row_that_is_no_data_is_left_out_and_said_and_can_be_restored(rows, left_out):
    table, every = read(rows), [i for i, row in enumerate(rows.split(" / "), 1) if row.strip(",")]
    assert table.left_out == left_out and not table.strays and not table.doubts
    assert table.row_numbers == [row for row in every[1:] if row not in left_out]
    assert all(f"left out as {why}" in " ".join(table.cautions) for why in left_out.values())
    restored = read(rows, keep_rows=left_out)
    assert restored.row_numbers == every[1:] and not restored.left_out


@pytest.mark.parametrize(
    "rows",
    [
        "x / 1 / 2 / 3",
        "n,x,y / a,1,2 / b,2,4 / c,3,6",
        "n,x / a,1 / b, / c,5 / d,",
        "n,x,y / a,NA,NA / b,1,2 / c,3,5 / d,NA,NA",
        "colour,x / #ff0000,1 / #00ff00,2",
        "#,name,x / 1,a,5 / 2,b,7",
        "code,x / NA,1 / DK,2 / FR,4",
        "Total,x / 1,2 / 3,4",
    ],
)
def test_plain_data_loses_no_row_and_gets_no_caution(rows):
    table = read(rows)
    assert len(table.row_numbers) == rows.count(" / ") and not table.cautions


@pytest.mark.parametrize(
    "rows",
    [
        "x / 1 / 2 / 3 / 6",
        "n,x / a,100 / b,200 / c,300 / d,600",
        "n,x / a,1 / b,2 / c,9 / All Saints,7",
    ],
)
def test_what_may_be_a_total_by_chance_is_kept_and_said(rows):
    table = read(rows)
    assert not table.left_out and "Row 5 is kept as data" in table.cautions[0]
    assert not read(rows, keep_rows=[5]).cautions


@pytest.mark.parametrize(
    ("rows", "left_out", "doubt"),
    [
        ("n,x,r,s / World,706,4,2 / a,101,5,1 / b,202,3,4 / c,403,4,2", [], "Row 2 is kept"),
        ("g,x / A,1 / A,2 / A Total,3 / B,4 / B,5 / B Total,9 / Total,12", [8], "Rows 4, 7 are"),
        ("n,x / a,1 / b,3 / c,8 / Mean,4 / Median,3 / Std. dev.,3.6", [5], "Rows 6, 7 are kept"),
        ("rating,x / Good,1 / Average,2 / Poor,3 / Average,2", [], "Rows 3, 5 are kept"),
    ],
)
def test_a_total_of_one_column_or_of_some_rows_is_kept_and_said(rows, left_out, doubt):
    table = read(rows)
    assert list(table.left_out) == left_out and doubt in table.doubts[0]


@pytest.mark.parametrize(
    ("rows", "stray"),
    [
        ("x,y / 1,2 / x,y / 5,4", "'x' in row 3"),
        ("x,y,id / Age?,Height?,Answer / 30,170,R1 / 40,180,R2", "'Age?' in row 2"),
    ],
)
def test_a_second_header_is_named_by_its_strays(rows, stray):
    assert stray in read(rows).strays["x"]


def test_random_tables_lose_no_row_but_their_total_is_found_anywhere():
    rng = np.random.default_rng(0)
    for _ in range(60):
        X = rng.lognormal(6, 1, (rng.integers(4, 30), 3)).round()
        place = rng.integers(len(X) + 1)
        for Y, left_out in ((X, []), (np.insert(X, place, X.sum(axis=0), 0), [place + 2])):
            assert (
                list(Table.from_text(pd.DataFrame(Y, columns=[*"abc"]).to_csv()).left_out)
                == left_out
            )


def test_the_user_can_leave_out_any_row_without_hiding_the_total():
    table = read("Shops / n,x / a,1 / b,oops / c,3 / d,7 / Total,11", skip_rows=[4, 5])
    assert table.left_out == {1: "a title", 4: "your choice", 5: "your choice", 7: TOTAL}
    assert values(table) == {"n": ["a", "d"], "x": [1, 7]} and table.cells(4) == ["b", "oops"]
    for row in (0, 1, 3):
        with pytest.raises(ValueError, match=f"Row {row} is the header or empty"):
            read("x / 1", skip_rows=[row])


@pytest.mark.parametrize(
    ("rows", "header", "caution"),
    [
        ("0,1 / 1,1 / 0,0 / 1,0", 0, "No row seems to name"),
        ("0,1 / 2,3 / 4,5", 1, "Row 1 is taken to name"),
        ("1850,2010 / 1700,1650 / 2200,900", 1, "Row 1 is taken to name"),
        ("1850,2010 / 1900,1990 / 2200,900", 0, "No row seems to name"),
        (",400,450 / a,.2,.3 / b,.5,.6", 1, "Row 1 is taken to name"),
        ("land,2019 / A,5 / B,7", 1, "Row 1 is taken to name"),
        ("# of rooms,price / 3,5 / 4,7", 1, "Row 1 is taken to name"),
        ("id,400,450 / 1,.2,.3 / 2,.5,.6", 1, "Row 1 is taken to name"),
        ("a,1 / b,2 / c,oops / d,4 / e,5 / f,6 / g,7", 0, "No row seems to name"),
        ("n,x /  / a,ill / b,1 / c,2", 3, "Row 3 is taken to name"),
    ],
)
def test_a_doubtful_header_is_said(rows, header, caution):
    table = read(rows)
    assert table.header_row == header and caution in table.cautions[0]


def test_a_comment_and_a_rule_are_passed_over():
    table = read("# station 4, Oslo / x,y / ---,--- / 1,2 / 3,4")
    assert values(table) == {"x": [1, 3], "y": [2, 4]}
    assert table.left_out == {1: "a comment", 3: "a rule"} and not table.cautions


def test_an_export_of_a_statistics_office():
    table = read(
        "Tabelle: 12 / Einwohner: Orte;; / ;Stichtag; / ;31.12.2020;31.12.2021 / Au;13140;13176 / "
        "Berg;3664;... / Cham;680;676 / Insgesamt;17484;... / __________ / © Amt, 2024 / Stand: Mai"
    )
    assert values(table) == {
        "column 1": ["Au", "Berg", "Cham"],
        "31.12.2020": [13140, 3664, 680],
        "31.12.2021": [13176, None, 676],
    }
    assert list(table.left_out) == [1, 2, 3, 8, 9, 10, 11]
