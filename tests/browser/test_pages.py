import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import serious_violations
from tests.browser.driver import CHAPTERS, DESK, PAGES, PHONE, built, load, watched_page

SHOWN = """async (explorer) => {
  const image = explorer.querySelector("img");
  await image.decode();
  return (await fetch(image.src)).text();
}"""
LOOSE_MATHS = r"""() => {
  const article = document.querySelector("article").cloneNode(true);
  article.querySelectorAll("pre, code, script, style, mjx-container").forEach((e) => e.remove());
  return article.textContent.match(/.{0,30}(\\[(\[]|\$|\\[a-z]{3,}|```|:::).{0,30}/g) ?? [];
}"""
# MathJax makes thousands of elements, which triple axe's time. A box of the same size stands in.
BOX_THE_MATHS = """() => {
  const formulas = [...document.querySelectorAll("mjx-math")];
  const boxes = formulas.map((formula) => formula.getBoundingClientRect());
  formulas.forEach((formula, i) => {
    formula.style.cssText = `display:inline-block; width:${boxes[i].width}px`;
    formula.replaceChildren();
    formula.nextElementSibling.replaceChildren("formula");
  });
}"""
# Most of the other elements are words of code. The classes on and around one settle its colours, so
# axe is shown the first of each kind. A run of the others becomes one hidden element.
HIDE_REPEATED_TOKENS = r"""() => {
  const kind = (e) => (e ? `${e.tagName}.${e.className} ${kind(e.parentElement)}` : "");
  const seen = new Set();
  let run;
  for (const token of document.querySelectorAll("article pre span:not(:has(*))")) {
    // Axe may pass over a lone sign, so that stands only for its equals.
    const key = kind(token) + (/\w\w/.test(token.textContent) ? "" : token.textContent);
    const gap = token.previousSibling?.data?.trim() === "" ? token.previousSibling : null;
    if (!seen.has(key)) seen.add(key);
    else if ((gap ?? token).previousSibling === run) {
      run.textContent += (gap?.data ?? "") + token.textContent;
      gap?.remove();
      token.remove();
    } else (run = token).style.visibility = "hidden";
  }
}"""
CUT_OFF_MATHS = """() => [...document.querySelectorAll("article mjx-math")]
  .filter((formula) => {
    const box = formula.closest(".math, p, summary, td") ?? document.body;
    if (box.matches("div") && box.scrollWidth > box.clientWidth + 1) return true;
    return formula.getBoundingClientRect().right > box.getBoundingClientRect().right + 2;
  })
  .map((formula) => formula.nextElementSibling.textContent)"""
# An explorer must fit under the header, with each panel at least 45% of its size on a desk.
MISFITS = """() => [...document.querySelectorAll(".explorer")].filter((explorer) => {
  const room = innerHeight - document.querySelector(".bd-header-article").offsetHeight;
  const picture = explorer.querySelector(".picture");
  const widths = [...picture.querySelectorAll("img")].map((image) => image.offsetWidth);
  return explorer.offsetHeight > room || Math.min(...widths) < 0.45 * parseInt(picture.style.width);
}).map((explorer) => explorer.id)"""
NEXT_PAINT = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
# The other rules read the markup, which is the same in every theme and at every width.
RULES_OF_APPEARANCE = ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]


def pictures_along(explorer, control):
    """The distinct pictures met by going to each end of one control, by keyboard."""
    seen = {explorer.evaluate(SHOWN)}
    start = control.input_value()
    for key in ("Home", "End"):
        control.press(key)
        seen.add(explorer.evaluate(SHOWN))
    control.evaluate("(c, v) => { c.value = v; c.dispatchEvent(new Event('input')) }", start)
    return seen


@pytest.fixture(scope="module")
def shared_tab(browser, site):
    with watched_page(browser, site.as_uri()) as page:
        yield page


@pytest.mark.parametrize("source", PAGES, ids=lambda path: path.stem)
def test_page_works_offline_for_everyone(tab, source):
    assert built(source.name).stat().st_size <= 1_000_000
    tab.set_viewport_size(DESK["viewport"])
    page = load(tab, built(source.name).as_uri())

    assert page.locator("mjx-merror, mjx-mtext[style*='red']").count() == 0
    assert page.evaluate(LOOSE_MATHS) == []
    alts = page.locator("article img:not(.panel + .panel img)").evaluate_all(
        "images => images.map(image => image.alt)"
    )
    assert [alt for alt in alts if len(alt.split()) < 8] == []

    explorers = page.locator(".explorer").all()
    assert len(explorers) >= 2 or source not in CHAPTERS
    for explorer in explorers:
        for control in explorer.locator("input, select").all():
            assert len(pictures_along(explorer, control)) > 1, control.get_attribute("name")

    page.add_style_tag(content="* { transition: none !important; animation: none !important }")
    page.evaluate("document.querySelectorAll('article details').forEach(d => d.open = true)")
    page.set_viewport_size(PHONE["viewport"])
    page.evaluate(NEXT_PAINT)
    assert page.evaluate(CUT_OFF_MATHS) == []
    assert page.evaluate(MISFITS) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 390

    page.evaluate(BOX_THE_MATHS)
    page.evaluate(HIDE_REPEATED_TOKENS)
    assert serious_violations(page) == []
    page.evaluate("document.documentElement.dataset.theme = 'dark'")
    page.evaluate(NEXT_PAINT)
    assert serious_violations(page, runOnly=RULES_OF_APPEARANCE) == []


def test_play_runs_to_the_last_step_and_stops(open_page):
    explorer = open_page("03").locator("#explorer-1")
    explorer.get_by_role("button", name="Play").press("Enter")
    expect(explorer.locator("output")).to_have_text("4")
    expect(explorer.locator(".play")).to_have_text("Play")
    expect(explorer).to_contain_text("step = 4. One cluster is left")


def test_without_javascript_the_opening_frame_is_shown(open_page):
    explorer = open_page("03", java_script_enabled=False).locator(".explorer:has(.play)").first
    expect(explorer.locator("img")).to_be_visible()
    assert explorer.locator("img").bounding_box()["height"] > 150
    expect(explorer).to_contain_text("step = 2.")
    expect(explorer.get_by_role("slider")).to_be_disabled()
