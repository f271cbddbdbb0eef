"""What a slide says of a paragraph, which depends on what stands round it."""

import re
from itertools import takewhile
from typing import NamedTuple

from lib.book.slides import sentences
from lib.book.slides.blocks import WHOLE, Block, role_beside, shown_beside
from lib.book.slides.exhibits import code_lines
from lib.book.slides.sentences import BRIEF, LONGEST, Sentence, without_asides, words

IS_TALKED_OF = {"definition", "formula", "table", "printed", "figure", "caption"}
NEEDS_A_LEAD_IN = {"formula", "list", "table", "code", "printed"}
LONG_LISTING = 16  # lines, which leave no room for a lead-in
OPENS_A_SECTION, DRAWS_A_LESSON = 36, 20  # words that such a paragraph needs, at least
RUN_IN_HEADING = re.compile(r"<strong>.*?\.</strong>", re.DOTALL)
SINGLE_NAME = re.compile(r"\\\(\\?\w+\\\)|\w+")
AIMS = "By the end"


class Excerpt(NamedTuple):
    said: list[Sentence]
    is_stepped: bool = False  # each sentence waits for a key


def shares_a_name(paragraph: Block, callout: Block) -> bool:
    """Whether a callout uses a symbol, a name from code or a term that the paragraph has."""
    names = {tag.get_text() for tag in paragraph.tag.select("span.math, code")}
    names &= {tag.get_text() for tag in callout.tag.select("span.math, code")}
    terms = {tag.get_text() for tag in paragraph.tag.select("em") if len(tag.get_text()) > 4}
    return any(map(SINGLE_NAME.fullmatch, names)) or any(term in callout.text for term in terms)


def leads(blocks: list[Block], place: int, said: list[Sentence]) -> bool:
    """Whether what follows a paragraph would make no sense without its end."""
    if (after := shown_beside(blocks, place, 1)) is None:
        return False
    following = blocks[after]
    sets_up = any(sentence.introduces or sentence.sets_up for sentence in said)
    match following.role:
        case "figure":
            return sets_up
        case "listing":
            is_recipe = "highlight-text" in following.tag.get_attribute_list("class")
            has_room = len(code_lines(following.tag)) <= LONG_LISTING and words(said) <= BRIEF
            return is_recipe or has_room
        case "predict" | "theorem":
            is_all = shown_beside(blocks, place, -1) is None and words(said) <= LONGEST
            return is_all or sets_up or shares_a_name(blocks[place], following)
        case "paragraph":
            first = sentences.of(following.tag)[:1]
            return any(s.leans_back and s in excerpt(blocks, after).said for s in first)
    return following.role in NEEDS_A_LEAD_IN


def without_talk_of_the_unseen(
    blocks: list[Block], place: int, said: list[Sentence]
) -> list[Sentence]:
    """Take off the ends of a paragraph that speak of an output which the slides leave out."""
    is_cut_off = place and blocks[place - 1].is_unseen and blocks[place - 1].kind != "code"
    if is_cut_off:
        while said and said[0].leans_back:
            said = said[1:]
    has_exhibit = role_beside(blocks, place, 1) in {*NEEDS_A_LEAD_IN, "figure", "predict"}
    if any(block.is_unseen for block in blocks[place + 1 : place + 2]) and not has_exhibit:
        said = list(takewhile(lambda sentence: "function below" not in sentence.text, said))
        while said and said[-1].points_ahead:
            said = said[:-1]
    return said


def excerpt(blocks: list[Block], place: int) -> Excerpt:
    block = blocks[place]
    said = sentences.of(block.tag)
    if block.slide_type in WHOLE:
        return Excerpt(said)
    previous, following = role_beside(blocks, place, -1), role_beside(blocks, place, 1)
    derives = following == "formula" or (previous, following) == ("formula", "theorem")
    if any(b.is_unseen and b.kind == "listing" for b in blocks[place + 1 : place + 3]) and previous:
        return Excerpt([])  # it is about code that is too long to show
    if derives:
        return Excerpt(without_asides(said), is_stepped=True)
    said = without_talk_of_the_unseen(blocks, place, without_asides(said))
    if sentences.is_worked_example(said) or (said and RUN_IN_HEADING.match(said[0].html)):
        return Excerpt(said, is_stepped=True)
    if AIMS in block.text or (words(said) <= BRIEF and following in ("table", "printed")):
        return Excerpt(said)
    goes_on = previous in IS_TALKED_OF or block.text.startswith(("Second,", "Third,"))
    opening = DRAWS_A_LESSON * goes_on if previous else OPENS_A_SECTION
    return Excerpt(sentences.chosen(said, opening, leads(blocks, place, said)))
