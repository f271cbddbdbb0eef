"""From a page's body to a deck. tests/browser/test_decks.py presents the real ones."""

import random
from itertools import combinations, pairwise
from types import SimpleNamespace

import pytest
from bs4 import BeautifulSoup

from lib.book import slides
from lib.book.formulas import wrapping_html
from lib.book.slides import breaks, sentences
from lib.book.slides.deck import deck_html

CHATTER = "<p>Nothing in this paragraph is needed by anything that the room will see.</p>"
OPENER = f"<p>{'The opening of the section has plenty of words to say for itself. ' * 3}</p>"


def deck(*parts, heading="Topic"):
    """The slides after the title, for a chapter of one section."""
    section = f'<section id="topic"><h2>{heading}</h2>{"".join(parts)}</section>'
    body = f'<section id="top"><h1>1. Title</h1>{section}</section>'
    page = BeautifulSoup(deck_html(body, "chapters/1-part/01-name", "Book"), "html.parser")
    return page.select(".slide")[1:]


def shown(slides):
    return " ".join(slide.select_one(".body").get_text() for slide in slides)


def spoken(slides):
    return " ".join(slide.aside.get_text() for slide in slides)


def output(html):
    return (
        f'<div class="cell"><div class="cell_output"><div class="output">{html}</div></div></div>'
    )


@pytest.mark.parametrize(
    "parts",
    [
        ["It is 0.5 wide.", "Is it?", "k-means says so."],
        ["So J. H. Ward et al. Found it.", "<code>lib</code> agrees."],
        ["<strong>First merge.</strong> Go on.", "(It is odd. Very odd.)", "1 &lt; 2."],
        [r'Take <span class="math">\(a. B\)</span>.', r"Done. <span>\(\square\)</span>"],
    ],
)
def test_a_paragraph_is_cut_only_between_sentences(parts):
    paragraph = BeautifulSoup(f"<p>{' '.join(parts)}</p>", "html.parser").p
    assert [sentence.html for sentence in sentences.of(paragraph)] == parts


def test_prose_goes_to_the_notes_and_a_formula_keeps_its_lead_in():
    formula = wrapping_html(r"\begin{aligned} a &= b \\ &= c \\ &= d \end{aligned}")
    made = deck(OPENER, CHATTER, "<p>Expanding the square gives</p>", formula)
    assert "Nothing in this" in spoken(made) and "Nothing in this" not in shown(made)
    (slide,) = [slide for slide in made if slide.select(".body .math")]
    assert "Expanding the square" in shown([slide])
    cells = slide.select(".body .wrapping > div")
    first, *later = (cell.get("data-fragment-index") for cell in cells[::2])
    assert first is None and int(later[1]) == int(later[0]) + 1
    assert [cell.get("data-fragment-index") for cell in cells[1::2]] == [first, *later]


def test_a_long_proof_loses_no_step_and_keeps_its_theorem_in_sight():
    steps = [f"Step number {n} of the proof follows from the one before." for n in range(25)]
    theorem = '<blockquote class="callout-theorem"><p>Theorem. All is well.</p></blockquote>'
    made = deck(theorem, rf"<p>Proof. {' '.join(steps)} <span>\(\square\)</span></p>", CHATTER)
    assert len(made) > 2 and all("All is well" in shown([slide]) for slide in made)
    assert [step for step in steps if step in shown(made)] == steps
    assert "Nothing in this" not in shown(made)


def test_a_long_table_runs_on_under_its_heading():
    rows = "".join(f"<tr><td>{n}</td></tr>" for n in range(30))
    made = deck(output(f"<table><thead><tr><th>n</th></tr></thead><tbody>{rows}</tbody></table>"))
    assert len(made) == 3 and all(slide.th for slide in made)
    assert [int(td.text) for slide in made for td in slide.select(".body td")] == list(range(30))


@pytest.mark.parametrize("heading", ["Exercises", "Exercise 1.1 (code)", "Flashcards"])
def test_homework_is_left_out(heading):
    assert deck(OPENER, heading=heading) == []


def test_text_stays_text_and_links_are_undone():
    link = '<a class="reference internal" href="../elsewhere.html">chapter 9</a>'
    (slide,) = deck(f"<p>If x &lt;b&gt; $y, read {link}. Then &lt;script&gt; costs {{$5}}.</p>")
    assert "x <b> $y, read chapter 9." in shown([slide]) and "<script> costs {$5}" in shown([slide])
    assert [a["href"] for a in slide.select("a")] == ["01-name.html#topic"]


@pytest.mark.parametrize("seed", range(10))
def test_the_breaks_are_the_best_of_all(seed):
    draw = random.Random(seed)
    cuts = [breaks.ALWAYS, breaks.FREELY, breaks.RELUCTANTLY, breaks.NEVER]
    pieces = [
        breaks.Piece(str(n), draw.uniform(40, 400), draw.randrange(40), draw.choice(cuts))
        for n in range(8)
    ]
    least = min(
        sum(breaks.badness(pieces[a:b]) for a, b in pairwise([0, *inner, 8]))
        for count in range(8)
        for inner in combinations(range(1, 8), count)
    )
    dealt = breaks.deal(pieces)
    assert sum(dealt, []) == pieces and sum(map(breaks.badness, dealt)) == pytest.approx(least)


def test_the_deck_of_a_chapter_that_has_left_the_book_is_removed(tmp_path):
    (folder := tmp_path / "chapters" / "1-part").mkdir(parents=True)
    for name in "01-kept.slides.html", "02-gone.slides.html", "01-kept.html":
        (folder / name).touch()
    env = SimpleNamespace(found_docs={"chapters/1-part/01-kept"})
    slides.remove_stale_decks(SimpleNamespace(outdir=tmp_path, env=env))
    assert sorted(path.name for path in folder.iterdir()) == ["01-kept.html", "01-kept.slides.html"]


@pytest.mark.parametrize(
    ("between", "leaning"),
    [
        ("", "By the end you will be able to prove that, and more."),
        (output('<div class="stream"><pre>1</pre></div>'), "There is a way, though. It gives"),
    ],
)
def test_a_sentence_that_leans_back_brings_what_it_leans_on(between, leaning):
    formula = '<div class="math">a = b</div>' * leaning.endswith("gives")
    assert "Nothing in this" in shown(deck(OPENER, CHATTER, between, f"<p>{leaning}</p>", formula))


@pytest.mark.parametrize(("start", "repeats"), [("Take 1.", True), ("Is 1 enough?", False)])
def test_a_figure_stands_over_talk_of_it_but_not_over_a_new_question(start, repeats):
    figure = output('<div class="picture" data-shape="1.3"></div><p class="figure-caption">A.</p>')
    made = deck(figure, f"<p>{start} Take 2. {'Then many more words come after it. ' * 7}</p>")
    assert len(made) > 1 and bool(made[1].select(".picture")) == repeats


def test_a_printed_line_is_shown_if_a_later_callout_points_to_it():
    printed = output('<div class="stream"><pre>0.94</pre></div>')
    mistake = '<blockquote class="callout-mistake"><p>Compare the last line above.</p></blockquote>'
    assert "0.94" in shown(deck(OPENER, printed, CHATTER, mistake))
    assert "0.94" not in shown(deck(OPENER, printed, CHATTER))


def test_brackets_that_only_point_to_an_appendix_go_with_their_link():
    link = '<a class="reference" href="../appendices/data.html">their sources</a>'
    assert "Tables are real, as" in shown(deck(f"<p>Tables are real ({link}), as ever.</p>"))
