"""Which of a section's code and printed text is worth a room's attention."""

import re
from itertools import takewhile

from bs4 import Tag

from lib.book.slides.blocks import WHOLE, Block
from lib.book.slides.exhibits import CODE_LINES
from lib.book.slides.sentences import FEW, LONGEST, Sentence

SHORT_CALL, SHORT_FUNCTION, SHORT_PRINTOUT = 6, 16, 10  # lines
CITES = re.compile(r"\b(?:first|last|printed) (?:two )?lines?\b")


def is_spoken_of(code: str, prose: Tag) -> bool:
    """Whether a cell is a few calls, or only definitions, that the prose before it discusses."""
    if re.search(r"\bshow\.|^assert ", code, re.MULTILINE) or "(" not in code:
        return False
    named = {re.split(r"[(=]", name.get_text())[0] for name in prose.find_all("code")}
    is_named = bool(named & set(re.findall(r"\w+(?=\()", code)))
    if all(part.startswith("def ") for part in code.split("\n\n\n")):
        return code.count("\n") < SHORT_FUNCTION and (is_named or "function" in prose.get_text())
    return code.count("\n") < SHORT_CALL and (is_named or "SciPy" in prose.get_text())


def is_report(text: str, shown: list[Block]) -> bool:
    """Whether printed text tells something without its code, after a brief lead-in.

    A single line only checks the prose, and so does what is printed straight after an explorer.
    """
    if not shown or shown[-1].kind != "paragraph" or any(b.role == "notice" for b in shown[-2:]):
        return False
    is_labelled = re.match(r".*(?:[A-Za-z]{2}|[A-Za-z] =).*\n", text)
    is_brief = Sentence(str(shown[-1].tag)).words <= LONGEST - FEW
    return is_brief and bool(is_labelled or text.count("\n") > 1)


def is_cited(later: list[Block]) -> bool:
    """Whether the prose that follows some printed text points to one of its lines."""
    prose = takewhile(lambda block: block.kind in ("paragraph", "callout"), later)
    return any(CITES.search(block.text) for block in prose)


def is_shown(block: Block, before: Block | None, later: list[Block], shown: list[Block]) -> bool:
    if block.slide_type:
        return block.slide_type in WHOLE
    text = block.tag.get_text().strip()
    match block.kind:
        case "code":
            return bool(before and before.kind == "paragraph" and is_spoken_of(text, before.tag))
        case "listing":
            return all(part.count("\n") < CODE_LINES for part in text.split("\n\n\n"))
        case "printed":
            has_its_code = bool(shown) and shown[-1] is before and before.kind == "code"
            is_wanted = has_its_code or is_cited(later) or is_report(text, shown)
            return is_wanted and text.count("\n") < SHORT_PRINTOUT
    return True


def sifted(blocks: list[Block]) -> list[Block]:
    """The blocks, with those that are not for a slide marked as notes."""
    marked: list[Block] = []
    shown: list[Block] = []
    for place, (before, block) in enumerate(zip([None, *blocks], blocks)):
        # The listings that follow one which is too long are of its helpers.
        is_helper = (
            block.kind == "listing"
            and not block.slide_type
            and any(other.kind == "listing" and other.is_unseen for other in marked)
        )
        if is_shown(block, before, blocks[place + 1 :], shown) and not is_helper:
            shown.append(block)
            marked.append(block)
        else:
            marked.append(block._replace(slide_type="notes"))
    return marked
