"""The workbench on the site and in JupyterLab, from a file to its download."""

import base64
import csv
import io
import re
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from playwright.sync_api import expect
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform
from scipy.stats import zscore
from sklearn import cluster
from sklearn.metrics import adjusted_rand_score

from lib.data import datasets
from lib.data.distances import distance_matrix
from lib.data.tables import MAX_BYTES
from tests.browser.accessibility import serious_violations
from tests.browser.driver import PHONE
from tests.browser.playgrounds import centre, on_screen, settled

WORKBOOK = Path(__file__).with_name("saved-by-libreoffice.xlsx")  # holds SURVEY, after a summary
NAMES = ["Zoë", "+SUM", "<img src=x onerror=alert(1)>", "$x^2$ \\(y\\)", "NA", "Secretname"]
RNG = np.random.default_rng(0)
SURVEY = (np.array([(0, 0), (6, 0), (30, 9)])[np.arange(60) % 3] + RNG.normal(size=(60, 2))).round(
    2
)
EPS = "0,9876543"
DROP = """(root, [name, content]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(content), (c) => c.charCodeAt())], name));
  for (const type of ["dragenter", "drop"]) {
    root.dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true }));
  }
}"""


def european(padding=0):
    """SURVEY as a German spreadsheet saves it: its rows, and the file."""
    rows = [["Kundennummer", "Name", "Größe", "Preis", "Notiz", "Mehr"]]
    for i, numbers in enumerate([*SURVEY, SURVEY.sum(axis=0)]):
        cells = [f"{x:.2f}".replace(".", ",") for x in numbers]
        named = [str(7001 + 3 * i), NAMES[i % 6]] if i < 60 else ["", "Summe"]
        rows.append([*named, *cells, *["x" * padding * (i < 60)] * 2])
    csv.writer(text := io.StringIO(), delimiter=";").writerows(rows)
    return rows, text.getvalue().encode("cp1252")


def drop(bench, name, content):
    bench.evaluate(DROP, [name, base64.b64encode(content).decode()])


def choose(bench, path):
    with bench.page.expect_file_chooser() as chooser:
        bench.locator("input[type=file]").click()
    chooser.value.set_files(path)


def shows(bench, text):
    expect(bench).to_contain_text(text, timeout=120_000)
    settled(bench)


def press(bench, name):
    bench.get_by_role("button", name=name, exact=True).click()


def saved(bench, name="Download"):
    with bench.page.expect_download() as download:
        press(bench, name)
    return download.value.suggested_filename, download.value.path().read_bytes()


def from_text_to_scikit_learns_labels(bench, path, padding):
    rows, content = european(padding)
    path.write_bytes(content)
    choose(bench, path)
    shows(bench, "The 60 rows form")
    expect(bench.locator("[data-part=left_out]")).to_contain_text("Summe")
    shows(bench, "Zoë · +SUM · <img src=x")
    expect(bench.get_by_role("checkbox", name="Kundennummer")).not_to_be_checked()
    assert bench.locator("img, mjx-container").count() == 0

    bench.get_by_label("Scaling").select_option("none")
    bench.get_by_label("Method").select_option("dbscan")
    eps = bench.get_by_role("textbox", name="eps")
    eps.fill(EPS)
    name, content = saved(bench)  # with no Enter: leaving the box is enough
    expect(eps).to_have_value(EPS.replace(",", "."))
    theirs = cluster.dbscan(SURVEY, float(EPS.replace(",", ".")), min_samples=5)[1].tolist()
    assert len(set(theirs)) == 4 and name == f"{path.stem}-clusters.csv"
    back = list(csv.reader(io.StringIO(content.decode("cp1252")), delimiter=";"))
    assert [row[:-1] for row in back] == rows
    assert [row[-1] for row in back] == ["cluster", *map(str, theirs), ""]
    exec(saved(bench, "Save the code")[1], repeated := {})
    assert repeated["labels"].tolist() == theirs


def from_a_workbook_to_scipys_labels(bench):
    drop(bench, "survey.xlsx", WORKBOOK.read_bytes())
    shows(bench, "survey.xlsx has 60 rows")
    expect(bench.get_by_label("Sheet").locator("option")).to_have_text(["Summary", "Survey"])
    bench.get_by_role("slider").press("ArrowRight")
    shows(bench, "The 60 rows form 3 clusters")
    sheet = openpyxl.load_workbook(io.BytesIO(saved(bench)[1]))["Survey"]
    before = openpyxl.load_workbook(WORKBOOK)["Survey"]
    assert [row[:-1] for row in sheet.values] == list(before.values)
    assert (sheet["A3"].value, sheet["A3"].data_type, sheet["B63"].data_type) == ("=1+1", "s", "f")
    theirs = hierarchy.fcluster(hierarchy.ward(zscore(SURVEY)), 3, "maxclust")
    assert adjusted_rand_score(theirs, [cell.value for cell in sheet["D"][2:62]]) == 1


def from_mixed_columns_to_their_stability(bench, path):
    birds = datasets.penguins()[::4].drop(columns="year")
    birds.to_csv(path, index=False)
    choose(bench, path)
    shows(bench, "birds.csv has 86 rows")
    press(bench, "Use text, with Gower")
    bench.get_by_role("textbox", name="k", exact=True).fill("5")
    press(bench, "Are these clusters stable?")
    shows(bench, "in 50 random samples")
    labels = [int(line.split(b",")[-1]) for line in saved(bench)[1].splitlines()[1:]]
    tree = hierarchy.average(squareform(distance_matrix(birds, "gower")))
    assert adjusted_rand_score(hierarchy.fcluster(tree, 5, "maxclust"), labels) == 1
    exec(saved(bench, "Save the code")[1], repeated := {})
    assert repeated["labels"].tolist() == labels
    scores = [f"{score:.2f}" for score in repeated["tested"].jaccard]
    expect(bench.locator("[aria-label=Clusters] td b")).to_contain_text(scores)


@pytest.fixture(autouse=True)
def in_the_files_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_on_the_site_from_a_file_to_its_labels_with_nothing_sent(visit, server, tmp_path):
    page = visit("16", permissions=["clipboard-read", "clipboard-write"])
    bench, address = page.locator(".workbench"), page.url
    expect(bench).to_contain_text("never leaves your computer")
    page.mouse.move(*on_screen(bench, 0, 0, "rows"))
    page.wait_for_timeout(200)
    assert [asked for asked in server.requests if "/python/" in asked] == []
    stored = page.evaluate(everything_stored := "JSON.stringify([localStorage, sessionStorage])")
    with page.expect_request(re.compile("pyodide.asm.wasm")), page.expect_file_chooser():
        bench.locator("input[type=file]").click()
    settled(bench)
    asked = len(server.requests)

    from_text_to_scikit_learns_labels(bench, tmp_path / "Größen.csv", padding=0)
    from_mixed_columns_to_their_stability(bench, tmp_path / "birds.csv")
    from_a_workbook_to_scipys_labels(bench)

    page.evaluate(
        "navigator.clipboard.writeText('who\\tx\\ty\\n=1+1\\t2\\t0\\nb\\t4\\t0\\nc\\t18\\t1')"
    )
    bench.get_by_label("Paste cells here").press("Control+v")
    shows(bench, "The 3 rows form 2 clusters")
    bench.get_by_label("Scaling").select_option("none")
    settled(bench)
    page.mouse.move(*on_screen(bench, 4, 0, "rows"))
    shows(bench, "Row 3: b, in cluster 0")
    page.mouse.move(*centre(bench.locator(".level")))
    page.mouse.down()
    page.mouse.move(*on_screen(bench, 1, 1, "k"), steps=3)
    page.mouse.up()
    shows(bench, "The 3 rows form 3 clusters")
    assert saved(bench, "Save the picture")[1].startswith(b"<svg")
    sheet = openpyxl.load_workbook(io.BytesIO(saved(bench)[1])).active
    assert [cell.data_type for cell in sheet[2]] == ["s", "n", "n", "n"]

    assert server.requests[asked:] == [] and page.url == address
    assert page.evaluate(everything_stored) == stored


def test_on_a_phone_in_the_dark_by_touch_and_keys_with_a_slow_job(visit):
    page = visit("16", color_scheme="dark", **PHONE)
    page.evaluate("document.documentElement.dataset.theme = 'dark'")
    bench = page.locator(".workbench")
    page.touchscreen.tap(*on_screen(bench, 0, 1, "k"))
    shows(bench, "Row 2: Adelie, in cluster 0")
    press(bench, "Leave out row 2")
    shows(bench, "The 341 rows")
    for key in ("End", "Enter"):
        bench.locator("[data-plot=rows]").press(key)
    shows(bench, "Cluster 1 has 123 rows. What sets it apart: higher flipper_length_mm")
    bench.locator("summary").press("Enter")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.add_style_tag(content="* { transition: none !important }")
    assert serious_violations(page, ".workbench") == []

    X = np.random.default_rng(0).normal(size=(20_001, 8)).round(3)
    lines = [",".join(map(str, row)) for row in ["abcdefgh", *X]]
    drop(bench, "large.csv", "\n".join(lines).encode())
    shows(bench, "more than 20,000 rows. Try a sample")
    drop(bench, "large.csv", "\n".join(lines[:-1]).encode())
    expect(bench).to_contain_text("large.csv has 20,000 rows")
    expect(bench.locator(".notice")).to_contain_text(re.compile(r"Clustering, stage 1: \d+%"))
    press(bench, "Stop")
    shows(bench, "Stopped")
    bench.get_by_label("Method").select_option("average")
    shows(bench, "too many rows for average linkage here. The distance matrix of 20,000 rows")


def test_in_jupyterlab_from_a_dataframe_or_a_file_to_its_labels(open_notebook, tmp_path):
    page = open_notebook(
        [
            "import pandas as pd; from lib.workbench import workbench\n"
            "workbench(pd.DataFrame({'x': [1, 2.5, 9]}))"
        ]
    )
    bench = page.locator(".workbench")
    shows(bench, "The 3 rows form 2 clusters")
    shows(bench, "only to this notebook's kernel")
    bench.get_by_label("Method").focus()
    page.keyboard.type("dd")  # which would delete the cell
    settled(bench)
    expect(bench.get_by_label("Method")).to_have_value("dbscan")

    # The notes take the file past Jupyter's 10 MB for a message.
    from_text_to_scikit_learns_labels(bench, tmp_path / "Größen.csv", padding=90_000)
    from_a_workbook_to_scipys_labels(bench)
    from_mixed_columns_to_their_stability(bench, tmp_path / "birds.csv")

    page.evaluate(
        "jupyterapp.commands.execute('apputils:change-theme', {theme: 'JupyterLab Dark'})"
    )
    expect(page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
    expect(page.locator("#jupyterlab-splash")).to_have_count(0)
    assert serious_violations(page, ".workbench") == []

    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    choose(bench, tmp_path / "huge.csv")
    shows(bench, "huge.csv was not read")
    expect(bench.get_by_role("button", name="Download")).to_have_count(0)
    assert page.problems == []
