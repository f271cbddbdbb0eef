"""Cut a paragraph into sentences, and choose the few that a slide needs."""

import re
from html import escape, unescape
from typing import NamedTuple

from bs4 import Tag

STOP = re.compile(r"""[.?!]["”’)]?\s+(?=[A-Z0-9("“]|k-|scikit|t-SNE|$)""")
ABBREVIATION = re.compile(r"\b(?:[A-Z]|al|e\.g|i\.e|cf|vs|Dr|St)\.\s+$")
MATHS = re.compile(r"\\\((.*?)\\\)", re.DOTALL)
SETS_UP = re.compile(
    r"(?:^|, |^(?:Now|So|First|Then|For brevity) )(?:we (?:shall |can )?)?"
    r"(?:let|write|take|call|say that|suppose|put|fix|consider|draw|try|keep|give)\b"
    r"|^(?:Here (?:is|are|we)|Now|We|To see)\b",
    re.IGNORECASE,
)
NAMES_A_TERM = re.compile(
    r"^<strong>|\b[Cc]all(?:ed)?\b.*<(?:dfn|em|strong)>|^(?:An? |The |Its )<(?:dfn|em)>|^<dfn>"
    r"|</(?:dfn|em)>,? (?:is|are)\b|\bis (?:the|its|an?) <(?:dfn|em)>",
    re.DOTALL,
)
NAMES_A_SYMBOL = re.compile(r"(?:^Let|\b[Ww]rite|\b[Ss]ay that|^Call) .*\\\(")
# A sentence that opens so makes no sense without the one before it.
LEANS_BACK = re.compile(
    r"(?:It|Its|They|Their|This(?! chapter)|That|These|Those|Such|Both|Neither|Either"
    r"|Each (?:is|of)|So|But|And|Or|Nor|Yet|Then|Hence|Thus|Otherwise|Instead|Meanwhile|Conversely"
    r"|Second|Third|The (?:other|rest|same|second|third|latter|reason|result)"
    r"|In (?:that|the same|other)"
    r"|For (?:that|example|comparison)|(?:\S+ ){1,3}(?:then|these|those|also)|.*, though"
    r"|.* that(?=[,.]))\b"
)
POINTS_AHEAD = re.compile(
    r"^(?:Here|Let us|We|Draw)\b|\b(?:below|this\.|show it\.|we should)|[:?]$"
)
EXAMPLE = re.compile(r"(?:Take|Try|Go back|For example)\b.*\d|Check it on|.*\\\{-?\d")
ASIDE = re.compile(r"^\(.*\)$|\b[Ee]xercises? \d|\bappendix\b")
# In words: too few to leave out, a brief paragraph, and the longest run.
FEW, BRIEF, LONGEST = 16, 55, 80
CURT = 7  # a sentence of fewer words looks lost on a line of its own


class Sentence(NamedTuple):
    html: str

    @property
    def text(self) -> str:
        return " ".join(unescape(re.sub("<.*?>", "", self.html)).split())

    @property
    def words(self) -> int:
        return len(MATHS.sub("x", self.text).split())

    @property
    def introduces(self) -> bool:
        """Whether it names a term or a symbol that later slides will lean on."""
        return bool(NAMES_A_TERM.search(self.html) or NAMES_A_SYMBOL.search(self.text))

    @property
    def sets_up(self) -> bool:
        return bool(SETS_UP.search(self.text))

    @property
    def leans_back(self) -> bool:
        return bool(LEANS_BACK.match(self.text))

    @property
    def points_ahead(self) -> bool:
        return bool(POINTS_AHEAD.search(self.text))


def of(paragraph: Tag) -> list[Sentence]:
    """No cut falls inside markup or brackets, or before the square that ends a proof."""
    found, depth = [""], 0
    for node in paragraph.children:
        if isinstance(node, Tag):
            if node.get_text() == r"\(\square\)" and not found[-1] and len(found) > 1:
                found.pop()
            found[-1] += str(node)
            continue
        text, start = str(node), 0
        for stop in STOP.finditer(text):
            before = text[: stop.end()]
            if depth + before.count("(") <= before.count(")") and not ABBREVIATION.search(before):
                found[-1] += escape(before[start:], quote=False)
                found.append("")
                start = stop.end()
        found[-1] += escape(text[start:], quote=False)
        depth += text.count("(") - text.count(")")
    return [Sentence(html.strip()) for html in found if html.strip()]


def words(said: list[Sentence]) -> int:
    return sum(sentence.words for sentence in said)


def as_points(said: list[Sentence]) -> list[Sentence]:
    """A very short sentence shares a line: with the one before it if it leans on that."""
    points = said[:1]
    for sentence in said[1:]:
        last = points[-1]
        joins = last.words < CURT or (sentence.words < CURT and sentence.leans_back)
        if joins and not last.text.endswith("?") and not sentence.text.startswith("("):
            points[-1] = Sentence(f"{last.html} {sentence.html}")
        else:
            points.append(sentence)
    return points


def is_worked_example(said: list[Sentence]) -> bool:
    return any(EXAMPLE.match(sentence.text) for sentence in said[:2])


def without_asides(said: list[Sentence]) -> list[Sentence]:
    """The last sentence stays if it runs on into a formula."""
    return [s for s in said if not (ASIDE.search(s.text) and s.text.endswith((".", ")")))]


def end_of_opening(said: list[Sentence], enough: int) -> int:
    """How many sentences it takes to make the paragraph's first point."""
    for end in range(1, len(said)):
        goes_on = said[end].leans_back and words(said[: end + 1]) <= BRIEF
        if words(said[:end]) >= enough and not goes_on:
            return end
    return len(said)


def start_of_lead_in(said: list[Sentence]) -> int:
    """Where the paragraph turns to setting up what comes after it. A brief one is all set-up."""
    starts = [i for i in range(len(said)) if words(said[i:]) <= LONGEST]
    turns = [i for i in starts if said[i].sets_up and not said[i].leans_back]
    start = min(turns or starts, default=len(said) - 1)
    while start > 0 and said[start].leans_back:
        start -= 1
    return start


def chosen(said: list[Sentence], opening: int, leads: bool) -> list[Sentence]:
    """The sentences for a slide: a run from the start, and a run to the end.

    The first holds at least `opening` words, and reaches any term that the paragraph names. The
    second is there if the paragraph `leads` into something. The rest is left to the speaker.
    """
    end = end_of_opening(said, opening) if opening else 0
    for i, sentence in enumerate(said):
        is_near = words(said[: i + 1]) <= LONGEST or sentence.html.startswith("<strong>")
        is_listed = end and sentence.text.startswith(("First,", "Second,", "Third,"))
        is_answer = i == end > 0 and said[i - 1].text.endswith("?")
        if is_listed or is_answer:
            end = max(end, i + 1)
        if sentence.introduces and is_near:  # a name alone says little, so go on a sentence or two
            end = max(end, i + end_of_opening(said[i:], FEW))
    start = start_of_lead_in(said) if leads else len(said)
    kept = [s for i, s in enumerate(said) if not end <= i < start]
    return said if kept and words(said) - words(kept) <= FEW else kept
