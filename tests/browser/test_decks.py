"""The chapters' slides, as a lecturer uses them."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import driver
from tests.browser.conftest import lacking

SCREEN = {"viewport": {"width": 1280, "height": 720}}
# In pixels. Footers, formulas' small parts and the insides of pictures are not held to it.
LEAST_TYPE, LEAST_PICTURE, MOST_WORDS = 20, 260, 130
FAULTS = """([leastType, leastPicture, mostWords]) => {
  const slides = Reveal.getSlides(), faults = [];
  for (const slide of slides) slide.style.display = "flex";
  for (const isFinished of [false, true]) {
    for (const step of document.querySelectorAll(".fragment")) {
      step.classList.toggle("visible", isFinished);
    }
    slides.forEach((slide, i) => {
      const report = (what) => faults.push(`slide ${i + 1}: ${what}`);
      const body = slide.querySelector(".body");
      for (const box of [slide, body, ...body.querySelectorAll("pre, .app > *")]) {
        const { scrollHeight, clientHeight, scrollWidth, clientWidth } = box;
        const excess = Math.max(scrollHeight - clientHeight, scrollWidth - clientWidth);
        if (excess > 1 && (box === body || getComputedStyle(box).overflow !== "visible")) {
          report(`overflows by ${excess}`);
        }
      }
      for (const words of body.querySelectorAll("p, li, td, pre, code, select, button, output")) {
        const size = parseFloat(getComputedStyle(words).fontSize);
        if (words.offsetWidth && size < leastType) report(`has type of ${size}`);
      }
      for (const picture of body.querySelectorAll(".picture, .sheet")) {
        if (picture.offsetHeight < leastPicture) report("has a small picture");
      }
      if (!isFinished) return;
      const lines = [...body.querySelectorAll(".point, .step")].map((p) => p.textContent).join(" ");
      if (lines.split(/[a-z][,.]?\\s/).length > mostWords) report("is a wall of text");
      if (!body.querySelector(".piece, li")) report("is bare");
      if (body.querySelector(".piece:first-child > div.math")) report("opens with a formula");
      if (body.querySelector("mjx-merror, .math:not(:has(mjx-container))")) report("has bad maths");
    });
  }
  return faults;
}"""


def deck_of(name):
    return driver.built(name).with_suffix(".slides.html")


def load(page, address):
    page.goto(address)
    driver.wait_until(page.locator(".deck"), "deck => 'ready' in deck.dataset")


@pytest.fixture(scope="module")
def shared_tab(browser, site):
    """In the dark theme, with nothing but the disk to load from."""
    with driver.watched_page(browser, site.as_uri(), color_scheme="dark", **SCREEN) as page:
        yield page


@pytest.fixture
def present(tab):
    """present("05", selector) opens a deck, at the first slide that holds such an element."""

    def present(name, selector="h1"):
        load(tab, deck_of(name).as_uri())
        if tab.locator(".lacking").is_visible():
            lacking("The book was built without reveal.js. Install Node.js.")
        return tab, go_to(tab, selector)

    return present


def go_to(page, selector):
    go = "part => Reveal.slide(Reveal.getIndices(part.closest('.slide')).h, 0, -1)"
    page.locator(f".slide {selector}").first.evaluate(go)
    return page.locator("section.present")


def place(page):
    return page.evaluate("[Reveal.getIndices().h, Reveal.getIndices().f]")


@pytest.mark.parametrize("chapter", driver.CHAPTERS, ids=lambda path: path.stem)
def test_every_slide_fits_and_can_be_read(present, chapter):
    page, _ = present(chapter.name)
    assert page.evaluate(FAULTS, [LEAST_TYPE, LEAST_PICTURE, MOST_WORDS]) == []
    lesson = chapter.read_text("utf-8").partition('"## Exercises')[0]
    wanted = {
        ".piece > :is(.callout-definition, .callout-theorem)": r'"> \*\*(Def|Theorem|Lemma|Prop)',
        ".piece > .callout-predict": r'"> \*\*Predict first',
        ".experiment": r'"<(Explorer|Playground|Workbench) ',
    }
    for selector, pattern in wanted.items():
        assert page.locator(selector).count() == len(re.findall(pattern, lesson)), selector
    assert page.locator(".ask").count() >= 4 and page.locator(".mistake").count()
    assert not page.locator(".slide h2").filter(has_text="Exercise").count()
    assert f'href="{deck_of(chapter.name).name}"' in driver.built(chapter.name).read_text("utf-8")


def test_a_derivation_and_a_quiz_unfold_key_by_key(present):
    page, slide = present("05", ".body .right.fragment")
    row = slide.locator(".right.fragment").first
    before = int(row.get_attribute("data-fragment-index"))
    for _ in range(before):
        page.keyboard.press("Space")
    expect(row).to_be_hidden()
    page.keyboard.press("Space")
    expect(row).to_be_visible()

    slide = go_to(page, ".ask .right")
    right, wrong = slide.locator("li.right"), slide.locator("li:not(.right)").first
    look = "option => getComputedStyle(option).background"
    expect(slide.locator(".answer")).to_be_hidden()
    assert right.evaluate(look) == wrong.evaluate(look)
    page.keyboard.press("ArrowRight")
    expect(slide.locator(".answer")).to_contain_text(
        f"The answer is {right.locator('b').inner_text()}"
    )
    expect(slide.locator(".answer")).to_be_visible()
    assert right.evaluate(look) != wrong.evaluate(look)
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_an_explorer_and_the_deck_each_keep_their_keys(present):
    page, slide = present("05", ".explorer")
    caption, notice, start = (
        slide.locator(".figure-caption"),
        slide.locator(".noticed"),
        place(page),
    )
    picture = slide.locator(".picture img").get_attribute("src")
    slide.get_by_role("slider").press("ArrowLeft")
    expect(caption).to_contain_text("t = 2.5.")
    assert place(page) == start and slide.locator(".picture img").get_attribute("src") != picture
    expect(slide.locator(".asked")).to_be_visible()
    expect(notice).to_be_hidden()
    page.keyboard.press("PageDown")  # as a presenter's clicker sends
    expect(notice).to_be_visible()
    slide.get_by_role("slider").press("Escape")
    page.keyboard.press("ArrowLeft")
    expect(notice).to_be_hidden()
    expect(caption).to_contain_text("t = 2.5.")


def test_the_speaker_has_typeset_notes_and_can_move_the_rooms_slider(present):
    page, slide = present("05", ".explorer")
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    with opened.value as speaker:
        notes = speaker.locator(".speaker-controls-notes .value")
        expect(notes).to_contain_text("The lower part of the bar never changes")
        assert notes.locator("math").count() and "\\(" not in notes.inner_text()
        mirror = speaker.frame_locator("#current-slide iframe").locator("section.present")
        mirror.get_by_role("slider").fill("0")
        expect(slide.locator(".figure-caption")).to_contain_text("t = -2.")


def test_a_deck_prints_a_slide_a_page_with_everything_shown(present):
    page, slide = present("05", ".explorer")
    slide.get_by_role("slider").fill("0")
    sheets = re.findall(rb"/MediaBox \[0 0 (\d+) (\d+)\]", page.pdf(prefer_css_page_size=True))
    assert sheets == [(b"960", b"540")] * page.locator("section.slide").count()
    page.emulate_media(media="print")
    hidden = (
        "steps => steps.filter(step => !step.checkVisibility({visibilityProperty: true})).length"
    )
    unprinted, printed = page.locator(".fragment").evaluate_all(hidden), slide.inner_text()
    page.emulate_media(media="null")
    assert unprinted == 0 and "t = 3. The sum" in printed and "t = -2." not in printed


def test_a_playground_runs_on_its_slide_and_the_slide_links_to_its_section(browser, server):
    with driver.watched_page(browser, server.home, **SCREEN) as page:
        load(page, driver.address(server.home, deck_of("03")))
        slide, start = go_to(page, ".playground"), place(page)
        point = slide.locator(".point[tabindex='0']")
        label = point.get_attribute("aria-label")
        point.press("ArrowRight")
        expect(point).not_to_have_attribute("aria-label", label)
        assert place(page) == start and page.problems == []
        address = slide.locator("footer a").get_attribute("href")
    assert address == "03-five-points.html#playground-move-the-houses"


def test_without_reveal_a_deck_says_so_and_can_still_be_read(browser, site):
    with driver.watched_page(browser, site.as_uri(), **SCREEN) as page:
        page.route("**/_static/reveal/*", lambda route: route.abort())
        load(page, deck_of("07").as_uri())
        expect(page.locator(".lacking")).to_be_visible()
        expect(page.locator(".answer").last).to_be_visible()
        assert not [problem for problem in page.problems if "script error" in problem]
