"""Answers as a page sends them, judged here in CPython."""

import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from lib.book.forms import described
from lib.course.page import reply

CELLS = [
    "import numpy as np\nfrom absent import tool\nfrom lib.course import check, exercise",
    "exercise('width', cases=[[1, 4], [5, 2, 9], [3, 9, 4, 7]], expected=np.ptp,"
    " mistakes={'measuring from zero.': max})",
    'def width(x):\n    return ...\n\n\ncheck("width", width)',
    "exercise('pair', expected=[1, 2.5], mistakes={'swapping them.': [2.5, 1]})",
    'pair = ...  # two numbers\ncheck("pair", pair)',
    "exercise('sizes', expected={'a': 1}, mistakes={})",
    'sizes = ...\ncheck("sizes", sizes)',
    "exercise('total', expected=45, mistakes={})",
    'data = np.arange(10)\ntotal = ...\ncheck("total", total)',
]
FORMS = described(new_notebook(cells=list(map(new_code_cell, CELLS))))


def test_only_a_bare_value_that_can_be_typed_gets_a_plain_box():
    assert [name for name, form in FORMS.items() if not form["is_code"]] == ["pair"]
    assert reply(FORMS["total"], "total = np.arange(10).sum()")["status"] == "right"


@pytest.mark.parametrize(
    ("text", "status", "words"),
    [
        ("1 5/2", "right", "You gave [1, 2.5]."),
        ("2,5 1", "wrong", "swapping them."),
        (" ", "not attempted", "Type your answer"),
        ("1 Right", "not understood", '"right"'),
    ],
)
def test_a_typed_answer(text, status, words):
    said = reply(FORMS["pair"], text)
    assert said["status"] == status and words in said["message"]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return ...", "Replace ... with"),
        ("return max(x)", "measuring from zero."),
        ("return x[9]", "IndexError: list index out of range\nin line 2: return x[9]"),
        ("return (1,", "SyntaxError: '(' was never closed\nin line 2: return (1,"),
        ("pass\n  pass", "IndentationError: unindent does not match"),
        ("pass\n1 / 0", "ZeroDivisionError: division by zero\nin line 3: 1 / 0"),
        ("pass\ndel width", "Nothing is called width"),
        ("pass\nreturn 1", "'return' outside function\nin line 3"),
        ("while True: print(x)", "printed over 1,000,000 characters"),
        ("return width(x)", "Does the recursion ever stop?\nin line 2"),
        ("return input()", "input() has nobody to ask"),
        ("raise SystemExit", "It called exit()"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("return np.ones(2**55)", "ran out of memory"),
        ("return tool(x)", "need the chapter's notebook"),
        ("import absent", "need the chapter's notebook"),
    ],
)
def test_whatever_the_code_does_is_put_into_words(body, words):
    said = reply(FORMS["width"], f"def width(x):\n    {body}")
    assert said["status"] != "right" and words in said["message"]
    assert "Right" not in str(said) and len(said["printed"]) < 5000


def test_printing_and_the_sample_are_shown_as_in_a_notebook():
    code = "def width(x):\n    print('at', x)\n    return np.ptp(x)\ncheck('width', width)\n2 + 2"
    said = reply(FORMS["width"], code)
    assert (said["status"], said["sample"]) == ("right", "7")
    assert said["printed"] == "4\nat [5, 2, 9]\n"


def test_an_attempt_sees_nothing_of_the_last_one_or_of_the_check():
    assert reply(FORMS["width"], "helper = width = np.ptp")["status"] == "right"
    for name in "helper", "__exercises__":
        assert "NameError" in reply(FORMS["width"], f"width = {name}")["message"]


def test_a_huge_result_is_cut_short():
    said = reply(FORMS["width"], "def width(x): return np.arange(5000)")
    assert len(str(said)) < 6000 < len(str(np.arange(5000).tolist()))
