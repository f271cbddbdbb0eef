import csv
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from lib.course import Cost, check, choice, exercise, number, same_clusters
from lib.course.cards import anki_text
from lib.course.exercises import exercises_in
from lib.course.notebooks import declarations


def judge(answer, **declaration):
    exercise("f", **{"mistakes": {}} | declaration)
    return exercises_in(globals())["f"].judge(answer)


WIDTH = {
    "cases": [[9, 4, 7, 1], [1, 2], [5, 2]],
    "expected": np.ptp,
    "mistakes": {"assuming order.": lambda x: x[-1] - x[0], "forgetting the minimum.": max},
}


def test_failure_shows_the_smallest_case_and_names_the_mistake():
    assert judge(lambda x: x[-1] - x[0], **WIDTH).message.splitlines() == [
        "2 of 3 cases fail. The smallest:",
        "f([5, 2])",
        "Expected: 3",
        "Yours: -3",
        "Likely mistake: assuming order.",
    ]


@pytest.mark.parametrize(
    ("answer", "status", "words"),
    [
        (lambda x: ..., "not attempted", "replace"),
        (lambda x: None, "wrong", "missing return"),
        (lambda x: x[7], "wrong", "IndexError"),
        (lambda x: np.zeros((2, 2)), "wrong", "on paper"),
        (3, "wrong", "should be a function"),
        (lambda x: x.sort() or x.pop() - x[0], "right", "All 3"),
    ],
)
def test_any_answer_gets_a_verdict_and_leaves_the_cases_alone(answer, status, words):
    verdict = judge(answer, **WIDTH)
    assert verdict.status == status and words in verdict.message
    assert WIDTH["cases"][0] == [9, 4, 7, 1]


@pytest.mark.parametrize(
    ("expected", "right", "wrong"),
    [
        (
            98 / 3,
            [32.67, np.float32(98 / 3), Fraction(98, 3)],
            [32.66, 33, [32.67], "32.67", np.nan],
        ),
        (np.array([1.0, 4.0]), [[1, 4], (1, 4), np.array([1, 4])], [[4, 1], [1], [1, 4, 4], 1]),
        (["core", "noise"], [["Core", " NOISE"]], [["noise", "core"], "core"]),
        ({1, 2}, [[2, 1], np.array([1, 2]), {2, 1}], [[1, 1], [1, 2, 3]]),
        ({frozenset({1, 2}), frozenset({3})}, [[[3], [2, 1]]], [[[1], [2, 3]]]),
        (20_000_000_000, [2e10], [20_000_000_001]),
    ],
)
def test_values(expected, right, wrong):
    assert {judge(answer, expected=expected).status for answer in right} == {"right"}
    assert {judge(answer, expected=expected).status for answer in wrong} == {"wrong"}


def test_labels_may_be_renumbered_but_noise_may_not():
    labels = {"expected": [0, 0, 1, -1], "same": same_clusters}
    assert judge([7, 7, 0, -1], **labels).status == "right"
    for wrong in [[0, 0, 1, 2], [-1, -1, 1, 0], [0, 0, 0, -1], [0, 1, 2, -1], [0, 0, 1]]:
        assert judge(wrong, **labels).status == "wrong"


def test_either_side_of_a_tie_is_accepted():
    tie = {"cases": [[1, 0, 0]], "expected": np.argmin, "accept": lambda i, x: x[i] == min(x)}
    assert [judge(lambda x, i=i: i, **tie).status for i in range(3)] == ["wrong", "right", "right"]


def numbers(rng, size):
    return rng.integers(-40, 40, size).tolist()


def test_random_cases_catch_what_chosen_ones_miss_and_the_smallest_is_shown():
    def first_five(x):
        return max(x[:5]) - min(x[:5])

    assert judge(first_five, **WIDTH).status == "right"
    verdict = judge(first_five, **WIDTH, generate=numbers)
    failing = [x for (x,) in exercises_in(globals())["f"].cases if first_five(x) != max(x) - min(x)]
    assert f"{len(failing)} of 63 cases fail" in verdict.message
    assert f"f({min(failing, key=lambda x: (len(x), len(str(x))))})" in verdict.message
    assert judge(first_five, **WIDTH, generate=numbers) == verdict


def test_an_error_is_shown_with_the_students_own_line_and_printing():
    def width(x):
        print("looking at", x)
        return np.sort(x).item(7)

    lines = judge(width, **WIDTH).message.splitlines()
    assert lines[3].startswith("Yours raised IndexError: index 7")
    assert lines[4] == f"in line {width.__code__.co_firstlineno + 2}: return np.sort(x).item(7)"
    assert lines[5:7] == ["It printed:", "looking at [1, 2]"]


def test_a_mistake_is_not_named_if_it_only_agrees_where_the_answer_fails():
    verdict = judge(lambda x: 2 if x == [1, 2] else np.ptp(x), **WIDTH)
    assert verdict.status == "wrong" and "Likely" not in verdict.message


def test_only_the_named_tools_may_be_borrowed():
    from scipy.spatial.distance import pdist

    def by_matrix(x):
        from lib.data.distances import distance_matrix

        return distance_matrix(x).max()

    def by_scipy(x):
        return pdist(np.c_[x]).max()

    def statuses(may_use):
        answers = np.ptp, by_matrix, by_scipy
        return [judge(answer, **WIDTH, may_use=may_use).status for answer in answers]

    assert statuses(None) == ["right", "right", "right"]
    assert statuses([]) == ["right", "wrong", "wrong"]
    assert statuses(["distance_matrix"]) == ["right", "right", "wrong"]
    assert statuses(["scipy.spatial"]) == ["right", "wrong", "right"]
    assert "to scipy\nin line" in judge(by_scipy, **WIDTH, may_use=[]).message


def test_a_decorated_tool_goes_by_its_own_name():
    from sklearn.metrics import pairwise_distances

    for tool, status in ("pairwise_distances", "right"), ("silhouette_score", "wrong"):
        verdict = judge(lambda x: pairwise_distances(np.c_[x]).max(), **WIDTH, may_use=[tool])
        assert verdict.status == status


def by_insertion(x):
    kept = []
    for value in x:
        kept = sorted([*kept, value])
    return kept[-1] - kept[0]


@pytest.mark.parametrize(
    ("answer", "linear", "quadratic_in_little_memory"),
    [
        (np.ptp, "right", "right"),
        (lambda x: sum(np.diff(sorted(x, key=lambda v: v))), "right", "right"),
        (lambda x: max(p - q for p in x for q in x), "wrong", "right"),
        (lambda x: max((p - np.array(x)).max() for p in x), "wrong", "right"),
        (by_insertion, "wrong", "right"),
        (lambda x: np.subtract.outer(x, x).max(), "wrong", "wrong"),
    ],
)
def test_cost_is_counted_in_loops_and_in_arrays(answer, linear, quadratic_in_little_memory):
    cost = Cost("O(n log n) time", numbers, (200, 3200), time=1)
    assert judge(answer, **WIDTH, cost=cost).status == linear
    cost = Cost("O(n) memory", numbers, (20, 160), time=2, memory=1)
    assert judge(answer, **WIDTH, cost=cost).status == quadratic_in_little_memory


def test_an_error_on_a_long_input_is_a_verdict():
    def largest(x):
        return x[0] if len(x) == 1 else max(x[0], largest(x[1:]))

    cost = Cost("O(n^2) time", numbers, (500, 4000), time=2)
    verdict = judge(lambda x: largest(x) - min(x), **WIDTH, cost=cost)
    assert verdict.status == "wrong" and "RecursionError" in verdict.message


def test_a_set_will_do_for_a_list_of_any_numbers():
    rising = {"expected": [0, 1, 2], "accept": lambda x: x[1] - x[0] == x[2] - x[1]}
    assert [judge(x, **rising).status for x in ({8, 0, 16}, {0, 1, 3})] == ["right", "wrong"]


def test_check_shows_an_answer_as_text(monkeypatch):
    shown = []
    monkeypatch.setattr("IPython.get_ipython", lambda: "a notebook's shell")
    monkeypatch.setattr("IPython.display.display", lambda bundle, raw: shown.append(bundle))
    exercise("f", expected=4711, mistakes={})
    check("f", "<img>")
    assert "&lt;img&gt;" in shown[0]["text/html"] and "4711" not in str(shown)
    with pytest.raises(ValueError, match="Run the folded cell"):
        check("undeclared", 1)


def test_two_notebooks_may_each_have_an_exercise_of_one_name(capsys):
    notebooks = [{"exercise": exercise, "check": check, "answer": answer} for answer in (1, 2)]
    for code in "exercise('h', expected=answer, mistakes={})", "check('h', 1)":
        for variables in notebooks:
            exec(code, variables)
    first, second, *_ = capsys.readouterr().out.splitlines()
    assert (first.strip(), second) == ("✓ Right.", "✗ Not yet. You gave 1.")


def test_a_chapters_exercise_is_judged_with_numpy_alone():
    cells = [
        "import matplotlib.pyplot as plt, numpy as np\nfrom lib import show",
        "from lib.course import Cost, check, exercise, quiz, same_clusters",
        "def case(rng, n): return rng.integers(0, 3, n)\n"
        "exercise('copy', generate=case, expected=np.copy, same=same_clusters, mistakes={},"
        " may_use=[], cost=Cost('O(n) time', case, (200, 3200), time=1))",
    ]
    code = f"""
import sys

class OnlyNumPy:
    def find_spec(self, name, path, target=None):
        if name.partition(".")[0] not in {{"lib", "numpy", *sys.stdlib_module_names}}:
            raise ModuleNotFoundError(name)

sys.meta_path.insert(0, OnlyNumPy())
{declarations(new_notebook(cells=list(map(new_code_cell, cells))))["copy"]}
from lib.course import check
check("copy", lambda x: x + 1)
check("copy", lambda x: x[:1])
"""
    said = subprocess.check_output([sys.executable, "-X", "utf8", "-c", code], encoding="utf-8")
    assert said.startswith("✓ Right. All 60 cases pass.\n✗ Not yet. 60 of 60 cases fail.")


def test_the_right_option_moves_about_and_the_key_follows_it():
    letters = set()
    for position in range(20):
        question = choice(f"Q{position}", {"yes": "so"}, {"no": "as", "never": "since"})
        letter = question.key.split("**")[1]
        assert f"{letter} yes" in question.options
        letters.add(letter)
    assert letters == {"(a)", "(b)", "(c)"}


def test_ambiguous_questions_are_refused():
    for right, wrong in [({"a": "so"}, {}), ({"a": "so"}, {"a": "as"}), ({"a": "so"}, {"b": ""})]:
        with pytest.raises(ValueError, match="one right option"):
            choice("Q", right, wrong)
    with pytest.raises(ValueError, match="differ"):
        number("Q", 1 / 3, "so", {0.33: "as"})


def test_anki_file_has_three_fields_with_anki_maths():
    lines = anki_text({"ward": {'#1: is "$a < b_i$"?': "*Yes*,\tand\nno."}}).splitlines(True)
    assert lines[:2] == ["#separator:Tab\n", "#html:true\n"]
    [(front, back, tag)] = csv.reader((line for line in lines if line[0] != "#"), delimiter="\t")
    assert front.startswith("#1") and r"\(a &lt; b_i\)" in front
    assert (back, tag) == ("<em>Yes</em>,\tand\nno.", "ward")


def test_the_values_of_a_dictionary_are_compared_as_any_others():
    right = {"mean": 1 / 3, "ends": [0, 1]}
    assert judge({"ends": (0, 1), "mean": 0.33}, expected=right).status == "right"
    for wrong in right | {"mean": 0.3}, right | {"more": 1}, {"mean": 1 / 3}, [*right]:
        assert judge(wrong, expected=right).status == "wrong"
