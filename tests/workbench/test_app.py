"""Reading, correcting, waiting and saving."""

import io
import threading
from pathlib import Path
from unittest.mock import patch
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pandas as pd
import pytest

from lib.data import datasets
from lib.progress import progress
from lib.workbench import analysis, app, on_shipped, opened, workbench

SHOPS = "Survey;;\nshop;area;staff\na;1,5;2\nb;2;3\nc;;4\nd;9;9\nTotal;12,5;18\n"


def clustered_rows(reader):
    return reader.result.points.numbers.tolist()


def test_what_was_read_is_painted_before_anything_is_clustered(reader):
    with patch.object(analysis, "linkage", wraps=analysis.linkage) as linkage:
        reader.drop(SHOPS, wait=False)
        assert "4 rows and 3 columns" in reader.sees("found") and linkage.call_count == 0
        assert reader.parts["stage"] == "" and "penguins" not in reader.sees()
        reader.send("work").set("slide:k", "3")
    assert "3 rows form 3 clusters" in reader.sees("status") and linkage.call_count == 1


def test_any_row_can_be_left_out_or_restored(reader):
    listed = [row.text for row in reader.drop(SHOPS).page("left_out").select("tbody tr")]
    assert [row[0] for row in listed] == ["1", "7", "5"]
    assert "total" in listed[1] and "a gap in area" in listed[2]
    assert clustered_rows(reader.press("restore", 7)) == [3, 4, 6, 7]
    assert clustered_rows(reader.press("leave_out", 7).press("leave_out", 3)) == [4, 6]
    assert clustered_rows(reader.press("restore", 7).set("use:area", False)) == [4, 5, 6, 7]
    assert clustered_rows(reader.set("skip_rows", "5-6")) == [3, 4, 7]


@pytest.mark.parametrize("option", ["skip_rows", "header_row"])
def test_a_mistyped_option_stays_in_its_box_and_nothing_is_offered(reader, option):
    assert reader.drop(SHOPS).set(option, "3 to 4").press("restore", 7).saved() is None
    assert "'3 to 4' is no row" in reader.sees("found")
    assert reader.page("options").find(attrs={"name": option})["value"] == "3 to 4"
    assert clustered_rows(reader.set(option, "")) == [3, 4, 6]


def test_leaving_rows_out_does_not_tick_another_column(reader):
    reader.drop("seat,area,x\n" + "".join(f"{i},{95 + 5 * i:03},{i % 3}\n" for i in range(10)))
    assert reader.result.choices.columns == ("x",)
    assert reader.press("leave_out", 2).result.choices.columns == ("x",)
    reader.set("use:area", True).press("restore", 2)  # with 095 it is text again
    assert reader.result.choices.columns == ("x",)


def test_a_total_stays_out_when_the_column_that_names_it_is_made_numbers(reader):
    reader.drop("age,x\n20,1\n30,3\n?!,5\n45,2\n50,2\nTotal,13\n").press("kind:age", "number")
    assert clustered_rows(reader.set("use:age", False)) == [2, 3, 4, 5, 6]


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        ("1\n2\n", "If one does, set “Header row” (under Reading options)."),
        ("x,y\n1,2\n4,5,6\n7,7\n", "set “Separator”, “Header row” or “Skip rows” (under"),
        ("n,x\na,1\nb,3\nTotal,9\n", "If so, set “Skip rows”"),
    ],
)
def test_advice_names_the_controls_of_the_page(reader, content, advice):
    assert advice in reader.drop(content).sees("found")


def test_it_says_why_a_text_file_comes_back_as_a_workbook(reader):
    assert reader.drop("n,x\n=1+1,1\nb,3\n").saved().startswith(b"PK")
    assert "looks like a formula stays text" in reader.sees("keep")


def test_a_dataframe_keeps_its_short_floats_and_may_count_its_booleans(reader_of):
    frame = pd.DataFrame({"x": np.float32([0.1, 0, np.nan, 0.7]), "ok": [True, False, True, True]})
    reader = reader_of(opened(frame, {"k": 1})).set("kind:ok", "number")
    assert reader.result.points.values.tolist() == [[0.1, 1], [0, 0], [0.7, 1]]
    lines = reader.saved().decode("utf-8-sig").split()
    assert lines == ["x,ok,cluster", "0.1,True,0", "0,False,0", ",True,", "0.7,True,0"]
    assert "Separator" not in reader.sees("options") and "Missing" in reader.sees("options")


def test_thousands_of_rows_left_out_are_grouped_and_paged(reader):
    reader.drop("n,x,y\na,1.5,2\n" + "b,,\n" * 3000 + "c,3,4\n").set("use:x", True).set(
        "use:y", True
    )
    assert "a gap in y (3,000)" in reader.sees("left_out") and len(reader.parts["left_out"]) < 2000
    assert "2,996 to 3,000 of 3,000" in reader.press("page", "Rows left out:599").sees("left_out")


def test_it_asks_about_a_decimal_mark_and_a_stray_word(reader):
    reader.drop("x;y\n1.234;1\n2.500;oops\n9.000;3\n9.100;4\n")
    assert "Which is this file's decimal mark?" in reader.sees("found") and reader.saved() is None
    assert "“oops” in row 3" in reader.press("decimal", ",").sees("columns") and not reader.result
    reader.press("kind:y", "number")
    assert reader.result.points.values.tolist() == [[1234, 1], [9000, 3], [9100, 4]]
    assert reader.set("kind:x", "text").result.choices.columns == ("y",)
    assert reader.set("kind:x", "number").result.choices.columns == ("x", "y")


def test_a_sheet_is_chosen_from_a_list_even_after_a_refusal(reader):
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        pd.DataFrame({"x": [1.5, 2, 9]}).to_excel(writer, sheet_name="first", index=False)
        pd.DataFrame().to_excel(writer, sheet_name="blank")
        pd.DataFrame({"y": [1.5, 8, 9]}).to_excel(writer, sheet_name="<b>", index=False)
    reader.drop(book.getvalue(), "a.xlsx").press("leave_out", 2).set("sheet", "blank")
    assert [o.text for o in reader.page("found").select("option")] == ["first", "blank", "<b>"]
    saved = openpyxl.load_workbook(io.BytesIO(reader.set("sheet", "<b>").saved()))
    assert list(saved["<b>"].values) == [("y", "cluster"), (1.5, 0), (8, 1), (9, 1)]


def test_the_download_is_the_file_with_one_more_column(reader):
    lines = reader.set("k", "5").saved().decode().splitlines()
    original = Path(datasets.FILES / "penguins.csv").read_text().splitlines()
    assert [line.rpartition(",")[0] for line in lines] == original
    labels = [line.rpartition(",")[2] for line in lines]
    assert labels[4] == "" and set(labels) == {"cluster", "", *"01234"}


@pytest.mark.parametrize(
    ("piece", "message"),
    [
        ({"size": 10**9}, "limit of 100 MB"),
        ({"files": 2}, "one at a time"),
        ({"content": None}, "could not open"),
        ({"name": "a.pdf"}, "These can be read"),
        ({"size": 0, "content": ""}, "was not read"),
    ],
)
def test_a_file_that_fails_takes_the_last_result_with_it(reader, piece, message):
    whole = {"name": "a.csv", "size": 3, "files": 1, "start": 0, "content": "eAox"}
    assert message in reader.send("piece", **whole | piece).sees("found")
    assert reader.set("k", "2").saved() is None and "Cluster" not in reader.sees()


@pytest.mark.parametrize("method", ["ward", "dbscan", "hdbscan"])
@pytest.mark.parametrize("columns", [1, 2, 3])
def test_markup_in_cells_stays_text(reader, method, columns):
    evil = "<u a='\"\"'>"
    header = ",".join(f'"{evil}{j}\x01"' for j in range(columns + 1))
    rows = [f'"{evil}\x02",1.5,2,3', "$\\x$,2,2,5", "=1+1,9,8,1"]
    reader.drop(
        "\n".join([header, *(",".join(r.split(",")[: columns + 1]) for r in rows)]), "<u>.csv"
    )
    reader.set("method", method).set("find", "2").press("cluster", reader.result.labels[0])
    assert reader.page().u is None and "Row 2: <u a='\"'>" in reader.sees("pointed")
    picture = ElementTree.fromstring(reader.saved("picture"))
    assert picture.find(".//{*}u") is None and picture.find(".//{*}path") is not None


def test_a_slow_job_reports_and_stops_and_nothing_stale_is_saved(reader, monkeypatch):
    may_go_on, steps = threading.Event(), []

    def slow_linkage(*arguments):
        with progress(4, "") as bar:
            for step in range(4):
                list(progress(3, "a job within"))
                steps.append(step)
                assert step < 2 or may_go_on.wait(60)
                bar.update()
        return linkage(*arguments)

    linkage = analysis.linkage
    monkeypatch.setattr(analysis, "linkage", slow_linkage)
    monkeypatch.setattr("lib.workbench.session.QUICK", 0)
    reader.set("method", "single", wait=False)
    while len(steps) < 3:
        reader.send("work", wait=False)
    assert reader.send("work", wait=False).reply["progress"][1] == 0.5
    assert reader.page("status").select(".pending") and reader.page("keep").pre is None
    assert "Stopped" in reader.press("stop").sees("status") and reader.saved() is None

    reader.send("press", wait=False, name="start")
    assert "download" not in reader.send("press", wait=False, name="save", value="code").reply
    may_go_on.set()
    assert "download" in reader.send("work").reply and "'single'" in reader.sees("keep")
    assert steps == [0, 1, 2, 0, 1, 2, 3]


def test_a_fresh_python_takes_up_where_the_page_ended_the_last(reader, reader_of, monkeypatch):
    monkeypatch.setattr(app, "IN_BROWSER", True)
    memo = reader.drop(SHOPS).press("restore", 7).set("method", "single").reply["memo"]
    fresh = reader_of(on_shipped("penguins.csv", {})).drop(SHOPS, wait=False)
    assert "Stopped" in fresh.send("resume", memo=memo, crashed=False).sees("status")
    assert fresh.press("start").sees("keep") == reader.sees("keep")


def test_no_run_of_events_breaks_it(reader):
    """Press, set and point at random, among whatever the page offers."""
    rng = np.random.default_rng(0)
    files = [
        SHOPS,
        "lat,lon\n90,0\n90,5\n-3,180\n-3,180\n",
        "x\n1e-30\n2e-30\n2e-30\n",
        "a\nb\nc\n",
    ]
    files += ["x,y,z\n" + "1e15,1,0\n" * 6 + "2e15,3,0\n" * 6, "1.5,2\n3,4\n"]
    files += ["x,y,pet,ok\n1.5,,cat,\n2,3,cat,no\n,,,\n9,?,dog,no\n8,2,Dog,yes\n7,x,NA,yes\n"]
    typed = ["", "1", "2", "3", "0", "1e300", "1e-300", "x", "9" * 30, "²"]
    for step in range(350):
        if step % 50 == 0:
            reader.drop(files[step // 50 % len(files)])
        controls = reader.page().select(":is(button, select, input)[name]:not([disabled])")
        control = controls[rng.integers(len(controls))]
        name, kind = control["name"], control.get("type")
        if kind == "button":
            reader.press(name, control.get("value", ""))
        elif kind == "checkbox":
            reader.set(name, not control.has_attr("checked"))
        elif kind == "range":
            reader.set(name, control[rng.choice(["min", "max"])])
        elif rng.random() < 0.2 or name not in ("encoding", "separator", "header_row", "skip_rows"):
            values = [option["value"] for option in control.select("option")] or typed
            reader.set(name, str(rng.choice(values)))
        reader.send("key", handle=rng.choice(["k", "rows"]), key="ArrowRight", shift=False)
        assert bool(reader.result) == (
            "form" in reader.sees("status") if reader.parts["status"] else False
        )
        assert "nan" not in reader.parts["stage"].replace("dominant", "")


def test_yes_and_no_are_numbers_only_in_a_column_of_nothing_else(reader):
    reader.drop("x,ok\n1,Yes\nno,no\n5,no\n7,\n9,yes\n").press("kind:x", "number")
    assert reader.set("kind:ok", "number").result.points.values.tolist() == [[1, 1], [5, 0], [9, 1]]


@pytest.mark.parametrize(
    ("pasted", "values", "name", "first_line"),
    [
        ("1\n2\n9\n", [[1], [2], [9]], "pasted-clusters.tsv", b"1\t0"),
        ("1,5\n2,5\n9,25\n", [[1.5], [2.5], [9.25]], "pasted-clusters.tsv", b"1,5\t0"),
        ("x,y\n1,5\n2,6\n", [[1, 5], [2, 6]], "pasted-clusters.csv", b"x,y,cluster"),
    ],
)
def test_a_paste_with_no_tabs_is_read_and_saved_rightly(reader, pasted, values, name, first_line):
    assert reader.drop(pasted, "pasted.tsv").result.points.values.tolist() == values
    assert reader.saved().splitlines()[0] == first_line and reader.reply["download"]["name"] == name


def test_saved_pasted_cells_open_as_any_other_file(reader, reader_of, tmp_path):
    pasted = reader.drop("x\n1\n2\n9", "pasted.tsv")
    assert "Save the pasted cells" in pasted.sees("keep")
    (path := tmp_path / "pasted.tsv").write_bytes(pasted.saved("cells"))
    reader = reader_of(opened(path, {}))
    assert all(reader.saved(button["value"]) for button in reader.page("keep").select("button"))


def test_a_mistyped_column_of_names_is_reported(reader_of):
    reader = reader_of(on_shipped("penguins.csv", {"name": "speceis"}))
    assert "There is no column 'speceis'" in reader.sees("status")
    assert reader.set("name", "species").result.name(0) == "row 2: Adelie"


def test_a_frames_columns_may_be_named_by_numbers():
    frame = pd.DataFrame([[1, 5, "ash"], [2, 7, "elm"], [9, 6, "oak"]])
    with patch("lib.show.apps.present") as present:
        workbench(frame, columns=[1], name=0)
    make, *arguments = present.call_args.args
    assert make(*arguments).session.result.name(2) == "row 4: 9"
