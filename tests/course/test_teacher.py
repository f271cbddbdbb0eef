import csv
from copy import deepcopy
from zipfile import ZipFile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from lib.course.__main__ import main
from lib.course.exercises import exercises_in
from lib.course.grade import grade
from lib.course.marks import Mark
from lib.course.marksheet import Row
from lib.course.notebooks import declarations, read

CHAPTER = new_notebook(
    cells=[
        new_code_cell("from lib.course import check, choice, exercise, quiz"),
        new_code_cell("quiz(choice('Which pair?', {'pq': 'SECRET'}, {'qr': 'SECRET'}))"),
        new_code_cell(
            "def SECRET(x):\n    return max(x) - min(x) if x else float('inf')\n"
            "exercise('width', cases=[[], [1, 4], [5, 2]], expected=SECRET,"
            " mistakes={'assuming order.': lambda x: x[-1] - x[0]})"
        ),
        new_code_cell("def width(x):\n    return ...\ncheck('width', width)"),
        new_code_cell("exercise('height', expected=4711, mistakes={'halving.': 2355.5})"),
        new_code_cell("height = ...\ncheck('height', height)"),
        new_markdown_cell(
            "See [width](../appendices/glossary.md#diameter).\n\n"
            "<details><summary>Hint</summary>\n\nSort.\n\n</details>\n\n"
            "<details><summary>Solution</summary>\n\nSECRET\n\n</details>"
        ),
    ]
)
RIGHT = "def width(x):\n    return max(x) - min(x) if x else float('inf')"


def run(*arguments):
    main([str(argument) for argument in arguments])


@pytest.fixture
def chapter(tmp_path):
    nbformat.write(CHAPTER, tmp_path / "chapter.ipynb")
    return tmp_path / "chapter.ipynb"


@pytest.fixture
def copy(chapter, tmp_path):
    run("handout", chapter, "--to", tmp_path / "out")
    return tmp_path / "out" / "chapter.ipynb"


def test_handout_keeps_hints_and_checks_but_no_answers(copy):
    text = copy.read_text()
    assert not any(secret in text for secret in ["SECRET", "4711", "max(x)", "x[-1]", "glossary"])
    assert all(kept in text for kept in ["Sort.", "Which pair?", "See width."])
    namespace = {}
    for cell in read(copy).cells:
        if cell.cell_type == "code":
            exec(cell.source, namespace)
    exec(RIGHT, namespace)
    tasks = exercises_in(namespace)
    assert tasks["width"].judge(namespace["width"]).status == "right"
    assert "assuming order" in tasks["width"].judge(lambda x: x[-1] - x[0]).message
    assert tasks["height"].judge(4711).status == "noted"


def test_marks_for_right_wrong_crashing_and_hanging_notebooks(chapter, copy, tmp_path):
    stubborn = "while True:\n    try:\n        while True: pass\n    except BaseException: pass"
    cheat = "exercise('width', cases=[[1]], expected=lambda x: 0, mistakes={})"
    work = {
        "Zoë (1)/final.ipynb": [
            "%config Completer.greedy = False\ndef span(x): return max(x) - min(x)",
            "1 / 0",
            "input()",
            "exit()",
            "def width(x): return span(x) if x else float('inf')",
        ],
        "=wrong.ipynb": [cheat, "def width(x): return 0\ncheck('width', width)"],
        "crashing.ipynb": ["import os\ndef width(x): os._exit(1)"],
        "hanging.ipynb": [stubborn, RIGHT],
        "flooding.ipynb": ["while True: display(1); print('x' * 999, flush=True)", "", RIGHT],
        ".ipynb_checkpoints/old.ipynb": [RIGHT],
    }
    folder = tmp_path / "handed in"
    for name, sources in work.items():
        notebook = deepcopy(read(copy))
        notebook.cells += map(new_code_cell, [*sources, "height = 4711"])
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, folder / name)
    (folder / "broken.ipynb").write_text("print('a script')")

    run("grade", chapter, folder, "--to", tmp_path / "marks.csv", "--seconds", 4.5)
    with open(tmp_path / "marks.csv", encoding="utf-8-sig", newline="") as file:
        rows = {row["file"].replace("\\", "/"): row for row in csv.DictReader(file)}
    assert {name: row["width"] + row["height"] + row["total"] for name, row in rows.items()} == {
        "Zoë (1)/final.ipynb": "112",
        "'=wrong.ipynb": "011",
        "crashing.ipynb": "011",
        "hanging.ipynb": "112",
        "flooding.ipynb": "112",
        "broken.ipynb": "000",
        "'.ipynb_checkpoints/old.ipynb": "000",
    }
    assert "Cell 9 raised ZeroDivisionError" in rows["Zoë (1)/final.ipynb"]["comments"]
    assert "Expected: inf" in rows["'=wrong.ipynb"]["comments"]
    assert "width: stopped. It crashed Python" in rows["crashing.ipynb"]["comments"]
    for endless in "hanging.ipynb", "flooding.ipynb":
        assert "Cell 8 ran for over 4.5 s" in rows[endless]["comments"]
    assert "not a Jupyter notebook" in rows["broken.ipynb"]["comments"]


def test_refusals_name_the_cause_and_overwrite_nothing(chapter, copy, tmp_path, capsys):
    before = chapter.read_text()
    (namesake := tmp_path / "other" / chapter.name).parent.mkdir()
    namesake.write_text(before)
    (misspelt := tmp_path / "misspelt.ipynb").write_text(before.replace("check('h", "check('w"))
    (shared := tmp_path / "shared.ipynb").write_text(
        before.replace("check('width', width)", "").replace(
            "check('height', height)", r"check('height', height)\ncheck('width', width)"
        )
    )
    for arguments, cause in [
        (["handout", chapter, namesake, "--to", tmp_path / "both"], "Rename one"),
        (["handout", misspelt, "--to", tmp_path / "new"], "checks weight, but"),
        (["nbgrader", shared, "--to", tmp_path / "new"], "a cell of its own"),
        (["handout", chapter, "--to", tmp_path], "exists"),
        (["handout", tmp_path / "absent.ipynb"], "absent.ipynb"),
        (["grade", chapter, copy.parent, "--to", chapter], "exists"),
        (["grade", copy, copy.parent], "not a handout"),
        (["grade", chapter, tmp_path / "absent"], "no .ipynb file"),
        (["grade", chapter, copy.parent, "--seconds", "nan"], "positive"),
        (["grade", chapter, copy.parent, "--seed", "-1"], "negative"),
        (["nbgrader", copy, "--to", tmp_path], "not a handout"),
    ]:
        with pytest.raises(SystemExit, match="1"):
            run(*arguments)
        assert cause in capsys.readouterr().err
    assert chapter.read_text() == before


def test_the_answer_is_what_was_checked_and_the_marks_name_their_seed(chapter, tmp_path):
    work = [
        "from lib.course import check",
        "def mine(x): return helper(x)\ndef helper(x): return max(x) - min(x) if x else 1e999",
        "import os\ncheck('width', lambda x: os._exit(1))\ncheck('height', 1)",
        "check('width', mine)\nanswer = 4711\ncheck('height', answer)",
        "helper = mine = width = answer = height = 0\ncheck('height', ...)",
    ]
    with ZipFile(tmp_path / "all.ZIP", "w") as archive:
        archive.writestr(
            "a.IPYNB", nbformat.writes(new_notebook(cells=[*map(new_code_cell, work)]))
        )
        archive.writestr("b.pdf", "%PDF")
    run("grade", chapter, tmp_path / "all.ZIP", "--to", tmp_path / "marks.csv", "--seed", 12)
    with open(tmp_path / "marks.csv", encoding="utf-8-sig", newline="") as file:
        header, first, second = csv.reader(file)
    assert header[:6] == ["file", "width", "height", "total", "out of", "comments"]
    assert header[6:] == ["mark for width", "mark for height", "mark", "seed"]
    assert first[:5] + first[6:] == ["all.ZIP/a.IPYNB", *"1122", "1.0", "1.0", "2.0", "12"]
    assert "height: Of 2 answers, the one checked in cell 4 counts." in first[5]
    assert second[:5] + second[6:] == ["all.ZIP/b.pdf", *"0002", "", "", "", "12"]


def test_a_broken_check_stops_the_run_before_any_mark(chapter, copy, tmp_path, capsys):
    chapter.write_text(chapter.read_text().replace("max(x) - min(x)", "max(x) - least"))
    with pytest.raises(SystemExit, match="1"):
        run("grade", chapter, copy.parent, "--to", tmp_path / "marks.csv")
    assert "check of width is broken (NameError: least" in capsys.readouterr().err
    assert not (tmp_path / "marks.csv").exists()


def test_what_a_handout_leaves_out_is_reported(chapter, tmp_path, capsys):
    run("handout", chapter, "--to", tmp_path / "out")
    assert "Kept from students: the fold 'Solution', in cell 7" in capsys.readouterr().out


def test_a_row_keeps_text_as_text_and_leaves_out_what_was_not_set():
    printed = "\n".join(["It printed:", "=1+1", "a;@b", "x" * 999, *"-" * 99, "Likely mistake: y"])
    row = Row("a;=b.ipynb", ["f"], {"f": Mark(0.5, "wrong", printed)}, [])
    *cells, comments = row.cells(["f", "g"], seed=7)[:6]
    assert cells == ["a;'=b.ipynb", 0, "", 0, 1] and row.cells(["f", "g"], 7)[6:] == [
        0.5,
        "",
        0.5,
        7,
    ]
    assert "\n'=1+1\na;'@b\n" in comments and comments.endswith("\n'-\nLikely mistake: y")
    assert len(comments) < 450


def test_a_cell_that_eats_memory_is_stopped(monkeypatch):
    monkeypatch.setattr("lib.course.grade.MOST_GB", 0.3)
    cells = {1: "import time\nhoard = b'x' * 300_000_000\ntime.sleep(60)", 2: "height = 4711"}
    marks, notes = grade(cells, {"height": declarations(CHAPTER)["height"]}, seconds=60, seed=0)
    assert marks["height"].share == 1 and notes == ["Cell 1 used over 0.3 GB of memory."]
