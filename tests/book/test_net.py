"""Break lib or a chapter on purpose, and see that nbval notices."""

import os
import re
import shutil
import subprocess
import sys

import nbformat
import pytest

from tests.browser.driver import NOTEBOOKS, ROOT, source_of


def nbval(folder, chapter, *, until=None, cell_edits=(), lib_edit=None):
    """Run a chapter as far as the cell that holds `until`. Return nbval's exit code and report."""
    shutil.copytree(ROOT / "lib", folder / "lib", ignore=shutil.ignore_patterns("__pycache__"))
    if lib_edit:
        name, old, new = lib_edit
        text = (folder / name).read_text()
        assert text.count(old) == 1
        (folder / name).write_text(text.replace(old, new))
    notebook = nbformat.read(source_of(chapter), as_version=4)
    # A printed listing would reveal any edit. The results must reveal it without that help.
    cells = [cell for cell in notebook.cells if not cell.source.startswith("show.source(")]
    if until:
        cells = cells[: next(i for i, cell in enumerate(cells) if until in cell.source) + 1]
    for old, new in cell_edits:
        (cell,) = [cell for cell in cells if old in cell.source]
        cell.source = cell.source.replace(old, new)
    notebook.cells = cells
    nbformat.write(notebook, folder / "chapter.ipynb")
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "-x", "chapter.ipynb"],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(folder)},
        capture_output=True,
        text=True,
    )
    return run.returncode, run.stdout


def test_a_wrong_factor_in_wards_formula(tmp_path):
    edit = "lib/hierarchy/ward.py", "(n_A + n_B) * (gap", "(n_A + n_B + 1) * (gap"
    code, report = nbval(tmp_path, "05", until="def ring(", lib_edit=edit)
    assert code == 1 and "merge_cost" in report


def test_a_strict_core_test(tmp_path):
    edit = "lib/density/reachability.py", ">= min_samples", "> min_samples"
    code, report = nbval(tmp_path, "08", until="explore(draw", lib_edit=edit)
    assert code == 1 and "Cell outputs differ" in report


def test_one_moved_point_in_an_ordinary_figure(tmp_path):
    edit = "show.scatter(ax, X)", "X[17] += 0.01\nshow.scatter(ax, X)"
    code, report = nbval(tmp_path, "08", until="show.caption(", cell_edits=[edit])
    assert code == 1 and "Cell outputs differ" in report and "<Figure" in report


def test_a_changed_middle_frame(tmp_path):
    edit = "merges=step)", "merges=step - (step == 3))"
    code, report = nbval(tmp_path, "03", until="explore(draw", cell_edits=[edit])
    assert code == 1 and "Cell outputs differ" in report and "<Explorer" in report


def test_an_exception_at_another_slider_position(tmp_path):
    edit = "merges=step)", "merges=step + 0 // (step - 1))"
    code, report = nbval(tmp_path, "03", until="explore(draw", cell_edits=[edit])
    assert code == 1 and "while drawing step = 1" in report


def test_a_changed_label_in_a_small_panel_of_a_playground(tmp_path):
    edit = "lib/density/optics.py", "within(core, eps)", "within(core, 2 * eps)"
    code, report = nbval(tmp_path, "playground", lib_edit=edit)
    assert code == 1 and "Cell outputs differ" in report and "<Playground" in report


def test_noise_passes(tmp_path):
    jitter = "\n{0} = {0} + 1e-12 * np.random.default_rng(1).normal(size={0}.shape)\n"
    edits = [
        ("[crescents, strays])", "[crescents, strays])" + jitter.format("X")),
        ("(3.55, 1.5)])", "(3.55, 1.5)])" + jitter.format("strips")),
        (
            "standardise(penguins[columns])",
            "standardise(penguins[columns])" + jitter.format("lengths"),
        ),
    ]
    code, report = nbval(tmp_path, "08", cell_edits=edits)
    assert code == 0, report


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_no_cell_slips_through(path):
    for cell in nbformat.read(path, as_version=4).cells:
        assert not re.search("nbval[_-]|raises-exception", cell.source + str(cell.metadata), re.I)
        if cell.cell_type == "markdown":
            assert not re.search(r"^(```|:::)\{|\{[a-z:]+\}`", cell.source, re.M)
            continue
        assert cell.execution_count is not None
        for data in (output.get("data", {}) for output in cell.outputs):
            assert "application/vnd.jupyter.widget-view+json" not in data
            if "image/png" in data:
                assert re.search(r"\b[0-9a-f]{12}>", data["text/plain"])
