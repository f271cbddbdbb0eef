from bs4 import BeautifulSoup
from playwright.sync_api import expect

from lib.problems.app import Practice
from lib.problems.kinds import KINDS
from tests.browser import driver
from tests.browser.accessibility import serious_violations
from tests.browser.playgrounds import settled


def test_the_pages_problems_are_cpythons_and_can_be_solved_on_a_phone(visit):
    page = visit("practice", "?practice.v=1&practice.number=42&practice.kind=ward", **driver.PHONE)
    root = page.locator("#practice")
    settled(root)
    link = root.get_by_role("link", name="Link to this problem")
    assert "number=42&practice.kind=ward#" in link.get_attribute("href")
    for kind in KINDS:
        root.get_by_role("combobox").select_option(kind)
        settled(root)
        here, address = Practice(), link.get_attribute("href").partition("#")[0]
        here.on_follow(address)
        root.locator("[name=step]").evaluate(
            "(button, n) => { while (n--) button.click(); }", len(here.steps)
        )
        settled(root)
        for part, markup in {"statement": here.posed.statement, "working": here.steps}.items():
            text = BeautifulSoup("".join(markup), "html.parser").text
            assert root.locator(f"[data-part={part}]").text_content() == text, address
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, address

    for box, part in zip(root.get_by_role("textbox").all(), here.posed.parts, strict=True):
        box.fill(part.answer())
    root.get_by_role("button", name="Check").tap()
    expect(root.locator(".score")).to_have_text("3 of 3 parts right.")
    assert serious_violations(page, "#practice") == []

    # A chapter's section works by keyboard, and a reload keeps its new numbers.
    ward = page.locator("#practice-5")
    ward.get_by_role("button", name="New numbers").press("Enter")
    settled(ward)
    here = Practice(5, int(ward.locator(".number").text_content().split()[-1]))
    for part in here.posed.parts:
        page.keyboard.press("Tab")
        page.keyboard.type(part.answer())
    page.keyboard.press("Enter")
    expect(ward.locator(".verdict.right")).to_have_count(3)
    page.wait_for_url(f"**/*practice-5.number={here.number}&*")
    page.reload()
    expect(ward.locator(".number")).to_have_text(f"Problem {here.number}")
