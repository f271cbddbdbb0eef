"""A chapter's page as a flat list of blocks, each of a kind that slides know."""

from collections.abc import Iterator
from typing import NamedTuple

from bs4 import BeautifulSoup, Comment, Tag

MARK = "slide_type:"  # opens a comment that holds a cell's type, up to the next such comment
WHOLE = ("slide", "subslide", "fragment")  # a cell of such a type is shown in full
SLIDE_TYPES = (*WHOLE, "skip", "notes")
HOMEWORK = ("Exercise", "Flashcards", "Further reading")  # such a heading's section is left out
HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]
MARKDOWN = {
    ", ".join(HEADINGS): "heading",
    "p": "paragraph",
    "div.math": "formula",
    "ul, ol": "list",
    "blockquote": "callout",
    "table, .pst-scrollable-table-container": "table",
    "div[class*=highlight-]": "listing",
    "img, figure": "image",
}
OUTPUTS = {
    ".explorer": "explorer",
    ".app": "app",
    ".picture": "figure",
    ".figure-caption": "caption",
    ".quiz > .question": "question",
    "table": "table",
    ".stream, .text_plain": "printed",
    ".highlight-python": "listing",
    "img": "image",
}


class Block(NamedTuple):
    """`slide_type` is that of its cell, and `cell` tells one marked cell from the next."""

    kind: str
    tag: Tag
    slide_type: str = ""
    cell: int = 0

    @property
    def text(self) -> str:
        return " ".join(self.tag.get_text().split())

    @property
    def is_unseen(self) -> bool:
        """Whether it is code or its output, and left off the slides."""
        return self.slide_type == "notes" and self.kind in ("code", "printed", "listing", "table")

    @property
    def role(self) -> str:
        """Its kind, with the callouts told apart."""
        if self.kind != "callout":
            return self.kind
        if self.text.startswith("What to notice"):
            return "notice"
        styles = (name for name in self.tag.get_attribute_list("class") if "callout-" in name)
        return next(styles, "callout").removeprefix("callout-")


def shown_beside(blocks: list[Block], place: int, step: int) -> int | None:
    """The place of the nearest block on that side which is not only for the speaker."""
    side = range(place + step, len(blocks) if step > 0 else -1, step)
    return next((i for i in side if blocks[i].slide_type != "notes"), None)


def role_beside(blocks: list[Block], place: int, step: int) -> str:
    beside = shown_beside(blocks, place, step)
    return "" if beside is None else blocks[beside].role


def blocks_of(body: str) -> list[Block]:
    page = BeautifulSoup(body, "html.parser")
    unlink(page)
    found, slide_type, cell = [], "", 0
    for node in contents(page):
        if isinstance(node, Comment):
            slide_type, cell = node.removeprefix(MARK), cell + 1
        elif slide_type != "skip" or node.name in HEADINGS:  # later cells lie under it
            found += [Block(kind, tag, slide_type, cell) for kind, tag in parts(node)]
    return found


def unlink(page: Tag) -> None:
    """Nobody in a room can follow a link. A term of the glossary is marked as a term instead."""
    for link in page.find_all("a", class_=["headerlink", "reference"]):
        if "headerlink" in link["class"]:
            link.decompose()
        elif "glossary.html#" in link["href"]:
            link.name, link.attrs = "dfn", {}
        elif "appendices/" in link["href"]:
            unlink_appendix(link)
        else:
            link.unwrap()
    for note in page.find_all("abbr"):  # what is left of a link to a chapter that is left out
        note.unwrap()


def unlink_appendix(link: Tag) -> None:
    """Alone in brackets, its words say nothing without the link, so the brackets go too."""
    before, after = link.previous_sibling, link.next_sibling
    if before and after and str(before).endswith("(") and str(after).startswith(")"):
        before.replace_with(str(before)[:-1].rstrip())
        after.replace_with(str(after)[1:])
        link.decompose()
    else:
        link.unwrap()


def contents(section: Tag) -> Iterator[Tag | Comment]:
    for node in section.children:
        if (
            isinstance(node, Comment)
            and node.startswith(MARK)
            or isinstance(node, Tag)
            and node.name != "section"
        ):
            yield node
        elif isinstance(node, Tag):
            heading = node.find(HEADINGS)
            if heading and (heading.name == "h1" or not heading.get_text().startswith(HOMEWORK)):
                yield from contents(node)
            else:
                yield from (c for c in node.descendants if isinstance(c, Comment) and MARK in c)


def parts(tag: Tag) -> Iterator[tuple[str, Tag]]:
    if "cell" not in tag.get_attribute_list("class"):
        yield from ((kind, tag) for rule, kind in MARKDOWN.items() if tag.css.match(rule))
        return
    if code := tag.select_one(":scope > .cell_input"):  # drawing code lies deeper, in a fold
        yield "code", code
    for output in tag.select(":scope > .cell_output"):
        yield from outputs(output)


def outputs(parent: Tag) -> Iterator[tuple[str, Tag]]:
    for tag in parent.find_all(recursive=False):
        if kind := next((kind for rule, kind in OUTPUTS.items() if tag.css.match(rule)), None):
            yield kind, tag
        elif tag.css.match(".output, .quiz, .pst-scrollable-table-container"):
            yield from outputs(tag)
