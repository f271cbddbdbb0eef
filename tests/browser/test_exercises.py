"""Exercises answered on the built pages, with Python running in the browser."""

import pytest
from playwright.sync_api import expect

from lib.book.forms import described
from lib.course.notebooks import declarations, read
from tests.browser import answers, driver
from tests.browser.accessibility import serious_violations
from tests.browser.answers import check

SOLUTION = "def k_by_ratio(h):\n    return len(h) - np.argmax(np.divide(h[1:], h[:-1]))\n"


def open_editor(page):
    section = page.locator(".exercise:has(.sample)").first
    section.get_by_role("textbox").focus()
    expect(section.locator(".cm-content")).to_be_focused()
    return section


def code_in(section):
    return "\n".join(section.locator(".cm-line").all_text_contents())


@pytest.fixture(scope="module")
def shared_tab(browser, server):
    with driver.watched_page(browser, server.home) as page:
        # Typesetting takes half of a page's loading, and has tests of its own.
        page.route("**/mathjax/*.js*", lambda route: route.fulfill(content_type="text/javascript"))
        yield page


@pytest.mark.parametrize("chapter", driver.CHAPTERS, ids=lambda path: path.stem)
def test_every_exercise_takes_its_solution_and_names_a_mistake(tab, server, chapter):
    driver.load(tab, driver.address(server.home, driver.built(chapter.name)))
    found = answers.exercises_on(tab)
    assert [form["name"] for _, form in found] == list(declarations(read(chapter)))
    for section, form in found:
        why, mistake = answers.declared_mistake(form)
        reply = check(section, mistake)
        assert why in reply and "Right" not in reply
        expect(section.locator(".solved")).to_be_hidden()
        assert check(section, answers.printed_solution(section)).startswith("✓ Right.")
        expect(section.locator(".solved")).to_be_visible()


@pytest.fixture
def optimised_page(browser, server):
    """A page with all of V8's compilers, as a reader has. Long work in Python repays them."""
    with browser.browser_type.launch(executable_path=driver.find_chromium()) as ordinary:
        page = driver.watched_page(ordinary, server.home)
        yield driver.load(page, driver.address(server.home, driver.built("bibliography")))
    assert page.problems == []


def test_other_attempts_get_the_same_verdicts_as_in_cpython(optimised_page):
    page, judged = optimised_page, 0
    page.evaluate("window.python = new Python({ megabytes: 256 })")
    for chapter in driver.CHAPTERS:
        for form in described(read(chapter)).values():
            for label, status, text in answers.attempts(chapter, form):
                reply = page.evaluate("x => python.call('lib.course.page:reply', x)", [form, text])
                if "NameError" in reply["message"] and form["is_code"]:
                    continue  # it needs SciPy or the like
                due = {status, "not understood"} if status == "wrong" else {status}
                assert reply["status"] in due, (form["name"], label, reply)
                assert "Likely mistake" not in reply["message"], (form["name"], label, reply)
                judged += 1
    assert judged > 300
    counting = described(read(driver.source_of("14")))["mean_silhouette"]
    code = "def mean_silhouette(x, labels): return np.bincount(labels).sum()"
    reply = page.evaluate("x => python.call('lib.course.page:reply', x)", [counting, code])
    assert reply["sample"] == "4"


def test_code_that_misbehaves_ends_clearly_and_the_next_attempt_works(visit):
    page = visit("06")
    section = open_editor(page)
    for body, words in {
        "return h[99]": "in line 2: return h[99]",
        "return (": "SyntaxError",
        "while True: print(h)": "printed over",
        "return k_by_ratio(h)": "recursion",
        "return input()": "nobody to ask",
        "exit()": "exit()",
        "return np.ones(10**8)": "out of memory",
        "while True: h.append([0] * 10**6)": "out of memory",
        "from scipy import stats": "need the chapter's notebook",
        "print('<img src=x>'); return 1": "<img src=x>",
    }.items():
        reply = check(section, f"def k_by_ratio(h):\n    {body}")
        assert words in reply and "Right" not in reply
    expect(section.locator(".yours")).to_have_text("1")
    expect(section.locator(".printed")).to_have_text("<img src=x>")
    assert "Right" in check(section, SOLUTION)
    assert "crashed" in check(section, "import os; os.abort()")
    page.problems.clear()  # Pyodide reports its own death

    page.clock.install()
    status, stop = section.get_by_role("status"), section.get_by_role("button", name="Stop")
    for end, words in (
        (stop.click, "You stopped"),
        (lambda: page.clock.run_for(10_000), "10 seconds"),
    ):
        section.get_by_role("textbox").fill("while True: pass")
        section.get_by_role("button", name="Check").click()
        expect(stop).to_be_visible()
        end()
        expect(status).to_contain_text(words)
        expect(stop).to_be_hidden()
    assert "Right" in check(section, SOLUTION)


def test_the_editor_takes_over_what_was_typed_and_lets_the_keyboard_go(visit):
    page, held = visit("06"), []
    page.route("**/editor.js*", lambda route: held.append(route))
    keys, section = page.keyboard, page.locator(".exercise:has(.sample)").first
    starter = section.get_by_role("textbox").input_value()
    section.get_by_role("textbox").focus()
    keys.press("ControlOrMeta+A")
    keys.type("def k_by_ratio(h): oops")
    keys.press("ControlOrMeta+Enter")
    expect(section.get_by_role("status")).to_contain_text("NameError: name 'oops'")
    for _ in " oops":
        keys.press("Shift+ArrowLeft")
    held[0].continue_()
    expect(section.locator(".cm-content")).to_be_focused()
    expect(section.get_by_role("textbox")).to_have_count(1)
    keys.press("Delete")
    keys.type("\nreturn len(h) - np.argmax(np.divide(h[1:], h[:-1])) // 1")
    keys.press("Tab")
    assert code_in(section).split("\n")[1].startswith(8 * " " + "return")
    keys.press("ControlOrMeta+Enter")
    expect(section.get_by_role("status")).to_contain_text("Right")

    typed, button = code_in(section), section.get_by_role("button", name="Check")
    for key in "Escape", "Tab":
        keys.press(key)
    expect(button).to_be_focused()
    for key in "Shift+Tab", "Tab":  # passing through changes nothing
        keys.press(key)
    expect(button).to_be_focused()
    assert code_in(section) == typed

    for key in "Tab", "Enter":  # Start again
        keys.press(key)
    assert code_in(section) == starter
    expect(section.get_by_role("status")).to_be_empty()
    for key in "Tab", "Enter", "Tab", "Enter":  # Answers set aside; Bring this back
        keys.press(key)
    assert code_in(section) == typed


def test_a_phone_shows_editor_and_replies_to_everyone_in_both_themes(visit):
    page = visit("06", **driver.PHONE)
    page.add_style_tag(content="* { transition: none !important }")
    box = page.locator(".exercise input")
    box.fill("0 1 2 1 1 0")
    box.press("Enter")
    expect(page.locator(".exercise").first.get_by_role("status")).to_contain_text("Right")
    section = open_editor(page)
    check(section, f'def k_by_ratio(h):  # {"long " * 30}\n    print("h" * 900)\n    return 2.5')
    expect(section.locator(".tok-keyword").first).to_have_text("def")
    for typed_in in box, section.get_by_role("textbox"):
        for name in "autocorrect", "autocapitalize":
            expect(typed_in).to_have_attribute(name, "off")
        expect(typed_in).to_have_css("font-size", "16px")
    page.locator("article .work summary").tap()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    for theme in "light", "dark":
        page.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
        assert serious_violations(page, ".answer, article .work") == []


def test_without_javascript_the_starter_and_the_sample_are_shown(open_page):
    section = open_page("06", java_script_enabled=False).locator(".exercise:has(.sample)").first
    assert section.get_by_role("textbox").input_value().startswith("def k_by_ratio(heights):")
    expect(section.locator(".sample")).to_contain_text("k_by_ratio([")
    expect(section.get_by_role("button", name="Check")).to_be_disabled()
