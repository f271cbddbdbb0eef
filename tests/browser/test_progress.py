"""Answers and progress: kept, shown in the contents, saved, loaded and cleared."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser import driver
from tests.browser.accessibility import violations
from tests.browser.answers import check

LABELS, RATIO = "06-dendrograms/six_labels", "06-dendrograms/k_by_ratio"
PAGE = "chapters/2-hierarchies/06-dendrograms.html"


def saved(exercises, **changes):
    return json.dumps(
        {"format": "clustering-book-work", "version": 1, "exercises": exercises} | changes
    )


def entry(answer, solved=False, aside=()):
    return {"answer": answer, "solved": solved, "aside": list(aside)}


def press(page, name):
    panel = page.locator("article .work")
    panel.evaluate("panel => panel.open = true")
    panel.get_by_role("button", name=name).click()


def load(page, text):
    news = page.locator("article .work .news")
    news.evaluate("news => news.replaceChildren()")
    with page.expect_file_chooser() as chooser:
        press(page, "Load")
    chooser.value.set_files({"name": "work.json", "mimeType": "", "buffer": text.encode()})
    expect(news).not_to_be_empty()
    return news.text_content()


def save(page):
    with page.expect_download() as download:
        press(page, "Save")
    return download.value.path().read_text("utf-8")


def test_work_survives_a_reload_travels_in_a_file_and_can_be_cleared(visit):
    page = visit("06")
    page.locator(".exercise textarea").first.fill("unfinished")
    assert "Right" in check(page.locator(".exercise").first, "0 1 2 1 1 0")
    page.reload()
    elsewhere = visit("06")
    assert "2 exercises" in load(elsewhere, save(page))
    for tab in page, elsewhere:
        expect(tab.locator(".exercise input")).to_have_value("0 1 2 1 1 0")
        expect(tab.locator(".exercise textarea").first).to_have_value("unfinished")
        expect(tab.locator(".solved:visible")).to_have_count(1)
        expect(tab.get_by_role("link", name="dendrogram (1 of 3 exercises solved)")).to_be_visible()

    for respond, left in ("dismiss", "0 1 2 1 1 0"), ("accept", ""):
        page.once("dialog", lambda dialog, respond=respond: getattr(dialog, respond)())
        press(page, "Clear")
        page.reload()
        expect(page.locator(".exercise input")).to_have_value(left)
    expect(page.locator(".tally")).to_have_count(0)


def test_loading_loses_no_answer_and_runs_nothing(visit, server):
    page, markup = visit("06"), "<img src=x onerror=alert(1)>"
    load(page, saved({LABELS: entry("mine", solved=True)}))
    server.requests.clear()
    theirs = {LABELS: entry(markup), RATIO: entry("while True: 0"), "99-later/x": entry("kept")}
    for _ in range(2):
        assert "set aside" in load(page, "\ufeff" + saved(theirs))
    merged = theirs | {LABELS: entry("mine", solved=True, aside=[markup])}
    assert json.loads(save(page))["exercises"] == merged
    expect(page.locator(".aside pre")).to_have_text([markup])
    assert server.requests == []


def test_a_wrong_file_changes_nothing(open_page):
    page = open_page("06")
    for text, words in {
        "x,y\n1,2": "not a file of work",
        "null": "not a file of work",
        saved({}, version=2): "newer edition",
        saved({LABELS: entry("fine"), RATIO: entry(7)}): "damaged",
        saved(None): "damaged",
    }.items():
        assert words in load(page, text)
    assert json.loads(save(page))["exercises"] == {}


def test_tabs_share_their_work_and_books_do_not(browser, site, tmp_path):
    for book in "one", "two":
        (tmp_path / book / PAGE).parent.mkdir(parents=True)
        shutil.copy(site / PAGE, tmp_path / book / PAGE)
        (tmp_path / book / "_static").symlink_to(site / "_static")
    with driver.served(tmp_path) as server, browser.new_context() as context:
        context.route("**/runtime.json", lambda route: route.abort())
        first, second, other = tabs = [context.new_page() for _ in range(3)]
        for tab, book in zip(tabs, ["one", "one", "two"]):
            tab.goto(f"{server.home}{book}/{PAGE}")
        first.locator(".exercise input").fill("1 2")
        second.locator(".exercise textarea").first.fill("code")
        for tab in first, second:
            expect(tab.locator(".exercise input")).to_have_value("1 2")
            expect(tab.locator(".exercise textarea").first).to_have_value("code")
        other.reload()
        expect(other.locator(".exercise input")).to_have_value("")
        other.once("dialog", lambda dialog: dialog.accept())
        press(other, "Clear")
        assert json.loads(save(first))["exercises"] == {LABELS: entry("1 2"), RATIO: entry("code")}


@pytest.mark.parametrize(
    "trouble",
    [
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error('blocked'); } })",
        "for (let n = 2 ** 23; n >= 1; n /= 2) try { localStorage[n] = 'x'.repeat(n); } catch {}",
    ],
    ids=["blocked", "full"],
)
def test_without_storage_answers_are_checked_and_can_be_saved(visit, trouble):
    page = visit("06")
    page.evaluate(f"() => {{ {trouble} }}")
    section = page.locator(".exercise").first
    assert "Right" in check(section, "0 1 2 1 1 0")
    expect(section.get_by_text("not keeping your answer")).to_be_visible()
    assert json.loads(save(page))["exercises"] == {LABELS: entry("0 1 2 1 1 0", solved=True)}


def test_a_phones_drawer_shows_progress(visit):
    page = visit("06", **driver.PHONE)
    answers = {LABELS: "", RATIO: None, "06-dendrograms/meeting_height": None}
    load(page, saved({key: entry(answer, solved=True) for key, answer in answers.items()}))
    page.evaluate("scrollTo(0, 0)")
    page.locator(".primary-toggle:visible").tap()
    drawer = page.get_by_role("dialog")
    expect(drawer.get_by_role("link", name="(3 of 3 exercises solved)")).to_contain_text("✓ 3/3")
    drawer.get_by_text("Your work: 3 of").tap()
    expect(drawer.get_by_role("button", name="Save to a file")).to_be_in_viewport()
    assert violations(page, "dialog .work, .tally") == []
