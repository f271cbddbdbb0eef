"""Suggestions, labels and the code that repeats them."""

import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy
from scipy.stats import zscore
from sklearn import cluster
from sklearn.metrics import adjusted_rand_score

from lib.data import datasets, memory
from lib.data.tables import Table
from lib.density import suggest_eps
from lib.engine import paths
from lib.workbench import analysis, opened, script, source, workbench
from lib.workbench.choices import METHODS, METRICS, SCALINGS, Suggestions

BIRDS = datasets.penguins().iloc[:, 2:6].dropna()


def labels_from(code, **names):
    exec(code, names)
    return names["labels"].tolist()


def test_the_penguins_get_scipys_clusters_and_pandas_means(reader):
    theirs = hierarchy.fcluster(hierarchy.ward(zscore(BIRDS)), 3, "maxclust")
    assert reader.result.choices.columns == tuple(BIRDS)
    assert adjusted_rand_score(theirs, reader.result.labels) == 1
    first = BIRDS[theirs == theirs[0]].mean()
    assert "Cluster 0 162 {:.2f} {:.2f} {:.1f} {:,.0f}".format(*first) in reader.sees("profile")


@pytest.mark.parametrize(
    ("name", "value"),
    [("method", method) for method in METHODS]
    + [("scaling", scaling) for scaling in SCALINGS]
    + [("metric", metric) for metric in METRICS[1:5]],
)
def test_the_code_gives_the_same_labels(reader, name, value):
    reader.press("leave_out", 7).set("missing", "181").set(name, value)
    code = reader.page("keep").pre.text
    assert labels_from(code) == reader.result.labels.tolist()
    assert reader.saved("code").decode() == code and len(reader.result.labels) < 341


def test_the_code_of_an_upload_or_a_dataframe_runs(reader, reader_of, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "it's.csv").write_text(text := "a'\"b;y\n1,5;1\n2;1\n9;8\n")
    assert labels_from(reader.drop(text).page("keep").pre.text) == [0, 0, 1]

    frame = pd.DataFrame({"x": [1, 2, None, 9]}, index=pd.Index(list("pqrs"), name="who"))
    reader = reader_of(opened(frame, {}))
    assert labels_from(reader.page("keep").pre.text, frame=frame) == [0, 0, 1]
    assert reader.saved().decode("utf-8-sig").split() == [
        "who,x,cluster",
        "p,1,0",
        "q,2,0",
        "r,,",
        "s,9,1",
    ]


def test_code_from_the_page_breaks_ties_as_the_page_did(reader_of, tmp_path, monkeypatch):
    X = np.random.default_rng(0).integers(0, 40, (1100, 2))
    np.savetxt(tmp_path / "a.csv", X, "%d", ",", header="x,y", comments="")
    monkeypatch.setattr(script, "IN_BROWSER", True)
    monkeypatch.setattr(paths, "COMPILED_ABOVE", np.inf)
    reader = reader_of(opened(tmp_path / "a.csv", {"k": 200, "method": "complete"}))
    paths.COMPILED_ABOVE = 1024
    assert labels_from(reader.page("keep").pre.text) == reader.result.labels.tolist()


@pytest.mark.parametrize(("typed", "eps"), [("2", 2), ("0,70000001", 0.70000001), (" 5e-1", 0.5)])
def test_a_typed_eps_is_kept_exactly(reader, typed, eps):
    reader.set("method", "dbscan").set("eps", typed).set("min_samples", "4")
    reader.set("use:bill_depth_mm", False)
    X = zscore(BIRDS.drop(columns="bill_depth_mm"))
    assert reader.result.labels.tolist() == cluster.dbscan(X, eps, min_samples=4)[1].tolist()
    assert float(reader.page("method").select_one("input[name=eps]")["value"]) == eps


def test_the_suggested_eps_is_the_knee_and_holds_still_while_min_samples_moves(reader):
    eps = reader.set("method", "dbscan").result.choices.eps
    assert eps == pytest.approx(suggest_eps(zscore(BIRDS), 8), rel=0.01)
    assert reader.set("slide:min_samples", "30").result.choices.eps == eps
    assert reader.set("scaling", "none").result.choices.eps > 10 * eps


@pytest.mark.parametrize(
    ("name", "values", "is_measurement"),
    [
        *(
            (name, [7, 3, 90, 3], False)
            for name in ["userId", "Customer number", "CUST_NO", "Order #"]
        ),
        *((name, [7, 3, 90, 4], False) for name in ["Kundennummer", "postcode", "", "cluster_2"]),
        ("speech_year", [1790, 1900, 1900], False),
        ("n", [3, 1, 2, 5, 4, 7, 6, 10, 9, 12], False),
        ("customer", 40_000 + np.arange(12) ** 3, False),
        ("card", 4_000_000_000 + np.arange(12)[::-1] ** 7, False),
        ("one", [1, 1, 1], False),
        ("number of rooms", [7, 3, 9], True),
        ("Mach number", [0.7, 0.3, 2], True),
        ("account", [0, 0, 4], True),
        ("paid", [7, 3, 90], True),
        ("visits per year", [7, 3, 90], True),
        ("salary", 30_000 + np.arange(12) ** 4, True),
    ],
)
def test_only_measurements_are_suggested(name, values, is_measurement):
    frame = pd.DataFrame({name: values, "x": np.arange(len(values)) / 7})
    hints = Suggestions(Table(frame.to_csv(index=False).encode()))
    assert hints.measurements == [name] * is_measurement + ["x"]


def test_latitude_is_told_by_name_and_can_be_swapped(reader, reader_of):
    reader.drop("pickupLongitude,pickupLatitude\n10,60\n11,60\n50,5\n")
    reader.set("eps", "56").set("min_samples", "2")
    assert reader.result.labels.tolist() == [0, 0, -1]  # 55.6 km apart, and 111 if swapped
    assert reader.set("latitude", "pickupLongitude").result.labels.tolist() == [-1, -1, -1]
    assert "complete(['pickupLongitude', 'pickupLatitude'])" in reader.sees("keep")

    frame = pd.DataFrame({"lon": [10, 11], "lat": [60, 60], "size": [1, 5]})
    given = {"columns": ["lon", "lat"], "metric": "great_circle_km"}
    assert reader_of(opened(frame, given)).result.choices.columns == ("lat", "lon")
    offered = reader_of(opened(frame, {})).press("metric", "great_circle_km")
    assert offered.result.choices[:5] == (("lat", "lon"), None, "none", "great_circle_km", "dbscan")


@pytest.mark.parametrize(
    ("text", "setting", "message"),
    [
        ("x,y\n1,2\n\n0,3\n", ("scaling", "log, then standardise"), "Row 4, column 'x'"),
        ("x,y\n1,2\n\n0,0\n", ("metric", "cosine"), "Row 4 is all zeros"),
        ("x,y\n1,2\n1e308,3\n", ("use:x", True), "Row 3, column 'x': 1e+308 is too large"),
        ("x,y\n1,2\n1,2\n", ("use:x", True), "no two complete rows"),
        ("x,y\n1,2\n3,5\n", ("use_all", ""), "at least one column"),
        ("x,y\n1,2\n3,5\n", ("k", "3"), "only 2 rows"),
        ("x,y\n1,2\n3,5\n", ("k", "1,000"), "give a whole number"),
        ("lat,lon\n1,2\n3,5\n", ("eps", "-1"), "above 0"),
        ("lat,lon\n1,2\n3,5\n", ("eps", "nan"), "above 0"),
        ("lat,lon\n1,2\n3,5\n", ("method", "ward"), "Ward needs the euclidean"),
        ("lat,lon\n1,2\n\n3,150\n", ("latitude", "lon"), "Row 4 has latitude 150"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_no_result(reader, text, setting, message):
    assert message in reader.drop(text).set(*setting).sees("status")
    assert reader.saved() is None and reader.parts["stage"] == reader.parts["profile"] == ""


def test_past_a_limit_it_refuses_and_says_how_to_go_on(reader, monkeypatch):
    monkeypatch.setattr(analysis, "MOST_FOR_DIANA", 341)
    assert "341 rows. Choose Ward" in reader.set("method", "diana").sees("status")

    monkeypatch.setattr(paths, "COMPILED_ABOVE", np.inf)
    monkeypatch.setattr(memory, "_memory_allowances", lambda: [1e7])
    reader.drop("x\n" + "\n".join(map(str, np.random.default_rng(0).random(1500))))
    refusal = reader.set("method", "average").sees("status")
    assert "too many rows for average linkage" in refusal and "Ward, single" in refusal

    monkeypatch.setattr(source, "IN_BROWSER", True)
    refusal = reader.drop("x\n" + "1.5\n" * 20_001).sees("found")
    assert "more than 20,000 rows" in refusal and "JupyterLab" in refusal


def test_wrong_arguments_are_refused():
    with pytest.raises(TypeError, match="no choice 'epsilon'"):
        workbench(epsilon=2)
    with pytest.raises(TypeError, match="a path or a DataFrame"):
        workbench(np.eye(3))
    with pytest.raises(FileNotFoundError, match="absent.csv"):
        workbench("absent.csv")
