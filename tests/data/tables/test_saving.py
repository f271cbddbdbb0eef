import io

import openpyxl
import pandas as pd
import pytest

from lib.data.tables import Table
from tests.data.tables.samples import read, text, values


def test_a_declared_separator_stays_declared(file):
    saved = Table(file("sep=;\nx;y\n1;2\n")).save([0])
    assert saved.read_text() == "sep=;\nx;y;cluster\n1;2;0\n"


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
    with pytest.warns(UserWarning, match="apostrophe"):
        lines = Table(path).save([0, 1, 2], path=path).read_text().splitlines()
    assert lines[2:] == ["'-2+3,008,NA,1", "#N/A,009,-5,2"]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_every_byte_of_a_text_file_is_kept(end):
    lines = ['"note",x', "-$25.00,1", "+1 555-0100, 2 ", "  indented,3", '"say ""hi""", "4"']
    lines += ['"two\nlines",5', "@ann,6", "- item,7", "+44 (0)20 7946,8", "=,9", "-1e+05,1\xa0000"]
    name, content, note = Table(end.join(lines).encode(), name="a.csv").labelled(range(10))
    labelled = [f"{line},{label}" for line, label in zip(lines, ["cluster", *range(10)])]
    assert (name, content.decode(), note) == ("a-clusters.csv", end.join(labelled), "")


def test_spaces_and_signs_survive_in_a_workbook_too():
    _, content, _ = read('n,x /   in,-$25.00 / "a ""b""",$1').labelled([0, 1], suffix=".xlsx")
    rows = list(openpyxl.load_workbook(io.BytesIO(content)).active.values)
    assert rows[1:] == [("  in", "-$25.00", 0), ('a "b"', "$1", 1)]


@pytest.mark.parametrize(
    "cell", ["=A1", " =1+1", "+SUM(A1)", "@SUM(1)", "-2+3", "-A1", "+cmd|' /C x'!A0", "-1,*x()"]
)
def test_text_that_could_run_is_guarded(cell):
    table = read(f'n,x / "{cell}",-1 / b,2')
    assert table.default_output().suffix == ".xlsx"
    _, content, note = table.labelled([0, "=1"], suffix=".csv")
    field = f'"\'{cell}"' if "," in cell else f"'{cell}"
    assert content.decode() == f"n,x,cluster\n{field},-1,0\nb,2,'=1\n" and "apostrophe" in note
    assert f"\n'{cell}\t" in table.labelled([0, 1], suffix=".tsv")[1].decode()


def test_labels_stand_beside_the_data_in_padded_and_short_rows():
    table = read("x,y,,, / 1,2,,, / 3 / 5,6")
    expected = "x,y,cluster,,,\n1,2,0,,,\n3,,1\n5,6,2\n"
    assert table.labelled([0, 1, 2])[1].decode() == expected


def test_a_series_is_saved_by_its_index():
    table = read("n,x / a,1 / b, / c,5 / d,7")

    def saved(*arguments):
        return values(Table(table.labelled(*arguments)[1]))["cluster"]

    rows = table.numbers(["x"]).index
    assert saved(pd.Series([7, 8, 9], [3, 0, 2])) == [8, None, 9, 7]
    assert saved(pd.Series([7, 8, 9], [3, 0, 2]), rows) == [8, None, 9, 7]
    assert saved(pd.Series([7, 8, 9]), rows) == [7, None, 8, 9]
    assert saved(pd.Series([7, None, 8, 9], dtype="Int64")) == [7, None, 8, 9]
    with pytest.raises(ValueError, match="Expected 4 labels"):
        saved(pd.Series([7, 8, 9]))
    for index in ([0, 0, 1], [0, 1, 4], [0, 1, -1], [*"abc"]):
        with pytest.raises(ValueError, match="each named once"):
            saved(pd.Series([7, 8, 9], index))
