"""However a teacher writes a solution down, it stays out of the handout."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as text
from nbformat.v4 import new_notebook, new_output, new_raw_cell

from lib.course.folds import sections
from lib.course.handout import handout
from lib.course.notebooks import exercises_of

IMPORTS = code("from lib.course import check, choice, exercise, number, quiz")
QUESTION = text("### Exercise 1.1 (proof): KEPT")
STARTER = [code("exercise('h', expected=1, mistakes={})"), code("h = ...\ncheck('h', h)")]
OTHER, BOTH = (
    "exercise('g', expected=2, mistakes={})",
    "g, h = ..., 1\ncheck('g', g)\ncheck('h', h)",
)
ON_A_SERIES = "exercise('f', cases=[pd.Series([1])], expected=len, mistakes={})"
END = text("## Flashcards\n\nKEPT")


def fold(title, inside="SECRET"):
    return f"<details><summary>{title}</summary>\n\n{inside}\n\n</details>"


def chapter_of(*cells):
    return new_notebook(cells=[IMPORTS, *cells, END])


TITLES = ["Model solution", "SOLUTION", "<b>Answer</b>", "Hint and solution", "Lösung", ""]
LEAKS = [
    *([text(fold(title))] for title in TITLES),
    [text("<DETAILS open>\n<SUMMARY class='a'>Proof</SUMMARY>SECRET</DETAILS >")],
    [text("<details>SECRET</details>")],
    [text(fold("Solution", fold("Hint") + "\n\n## SECRET"))],
    [text(fold("Hint", fold("Solution")))],
    [text("<details><summary>Key</summary>"), code("SECRET"), text("SECRET</details>")],
    [code("SECRET", metadata={"tags": ["Solution"]})],
    [text("SECRET", metadata={"tags": ["remove-cell"]})],
    [new_raw_cell("SECRET")],
    [text("<!-- SECRET -->")],
    [text("```{dropdown} Why\nSECRET\n```")],
    [text("<div hidden>SECRET</div>")],
    [text("**Solution.** SECRET"), text("SECRET")],
    [text("## Problem 2"), text(fold("Key")), text("SECRET")],
    [text("## Solutions"), text("### Exercise 1.1\n\nSECRET"), code("SECRET")],
]
LEAKS_IN_AN_EXERCISE = [
    [text("### Model answer"), code("SECRET")],
    [text(fold("Hint", "Sort.") + "\n\nSECRET")],
    [text(fold("Solution") + "\n\n**Marking scheme.** SECRET")],
    [*STARTER, code("SECRET", metadata={"tags": ["hide-input"]}), text("#### Why\n\nSECRET")],
]


@pytest.mark.parametrize("cells", LEAKS + [[QUESTION, *c] for c in LEAKS + LEAKS_IN_AN_EXERCISE])
def test_a_solution_is_removed_and_reported(cells):
    chapter = chapter_of(*cells)
    copy = nbformat.writes(handout(chapter))
    assert "SECRET" not in copy and copy.count("KEPT") == 1 + (QUESTION in cells)
    assert "SECRET" in str([section.withheld for section in sections(chapter)])


def test_hints_stay_and_so_does_a_question_that_shares_a_cell_with_a_solution():
    hints = fold("Hint", "KEPT") + fold("<b>Hint 2</b>", "KEPT")
    shared = text(f"{hints}\n\n{fold('Solution')}\n\n### Exercise 1.2\n\nKEPT")
    copy = nbformat.writes(handout(chapter_of(QUESTION, shared)))
    assert copy.count("KEPT") == 5 and "SECRET" not in copy


def test_a_word_in_italics_is_no_label():
    assert "KEPT too" in nbformat.writes(handout(chapter_of(text("The\n*answers*: KEPT too"))))


def test_nothing_stays_in_outputs_metadata_or_attachments():
    pictures = {"a.png": {"image/png": "SECRET"}, "b c.png": {"image/png": "KEPT"}}
    chapter = chapter_of(
        code("1", metadata={"note": "SECRET"}, outputs=[new_output("stream", text="SECRET")]),
        text(
            "![](attachment:b%20c.png)" + fold("Key", "![](attachment:a.png)"), attachments=pictures
        ),
    )
    chapter.metadata.widgets = {"state": "SECRET"}
    copy = nbformat.writes(handout(chapter))
    assert "SECRET" not in copy and copy.count("KEPT") == 2


@pytest.mark.parametrize(
    "source",
    [
        "SECRET = lambda x: x\nexercise('f', cases=[1], expected=SECRET, mistakes={})",
        "exercise('f', expected=1, mistakes={})\nexercise('g', expected='SECRET', mistakes={})",
        "def SECRET(x): return x\n"
        "exercise('f', cases=[1], expected=SECRET, mistakes={}, "
        "accept=lambda y, x: y == SECRET(x))",
    ],
)
def test_nothing_stays_in_a_declaration(source):
    assert "SECRET" not in nbformat.writes(handout(chapter_of(code(source))))


@pytest.mark.parametrize(
    ("case", "solution"),
    [
        ("np.array(['to', 'be'])", "lambda x: x[::-1].tolist()"),
        ("{'x': np.arange(3.0)}", "lambda table: table['x'].mean()"),
        ("[set(), {1}, None, range(3), np.float32(2)]", "lambda x: len(x[0] | x[1]) + sum(x[3])"),
    ],
)
def test_a_recorded_case_is_the_case_that_was_declared(case, solution):
    declaration = f"exercise('f', cases=[{case}], expected={solution}, mistakes={{}})"
    copy = handout(chapter_of(code("import numpy as np"), code(declaration)))
    assert exercises_of(copy)["f"].judge(eval(solution)).status == "right"


@pytest.mark.parametrize("stored", [[], [new_output("display_data", {"text/markdown": "Stale"})]])
def test_a_quiz_comes_from_its_source(stored):
    asking = "quiz(number(f'Halve {n}.', n / 2, 'SECRET', {}))\n"
    asking += "quiz(choice('Or?', {'a': 'SECRET'}, {'b': 'SECRET'}))"
    copy = nbformat.writes(handout(chapter_of(code("n = 7\n1 / 0"), code(asking, outputs=stored))))
    assert "Halve 7. (Answer to 2" in copy and "Or?" in copy
    assert not any(word in copy for word in ["SECRET", "Stale", "3.5"])


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ([text("<details><summary>Solution</summary>")], "never closed"),
        ([STARTER[0], code("h = 1\ncheck('h', h)")], "holds a right answer"),
        ([code("for n in 'ab': exercise(n, expected=1, mistakes={})")], "give away"),
        ([code("q = number('?', 1, 'so', {})"), code("quiz(q)")], "give away"),
        ([code("quiz(number('?', absent, 'so', {}))")], "quiz in cell 2 raises NameError"),
        ([*STARTER, code(STARTER[0].source)], "Two of the chapter's exercises"),
        ([code("def f(:")], "is not Python"),
        ([code("exercise(name='h', expected=1, mistakes={})")], "name in quotes"),
        ([STARTER[0], code("name = 'h'\ncheck(name, ...)")], "name in quotes"),
        ([code("exercise('f', cases=[max], expected=callable, mistakes={})")], "cannot record"),
        ([code(f"import pandas as pd\n{ON_A_SERIES}")], "cannot record a Series"),
        ([STARTER[0], code(OTHER), code(BOTH)], "holds a right answer"),
    ],
)
def test_what_cannot_be_made_safe_is_refused(cells, cause):
    with pytest.raises(ValueError, match=cause):
        handout(chapter_of(*cells))
