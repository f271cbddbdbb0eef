"""The book's layout on paper: parts, a preface, and no drawing code."""

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

FIGURE_SCALE = 0.8  # of the size on a screen, where text is larger too


def latex(command: str) -> nodes.raw:
    return nodes.raw("", command, format="latex")


def drop_folded_code(book: nodes.document) -> None:
    for cell in list(book.findall(nodes.container)):
        if cell.get("nb_element") == "cell_code_source" and cell.parent.get("hide_mode"):
            cell.parent.remove(cell)


def shrink_figures(book: nodes.document) -> None:
    for image in book.findall(nodes.image):
        if str(image.get("width")).isdigit():
            image["width"] = f"{FIGURE_SCALE * int(image['width']):.0f}px"


def make_preface(book: nodes.document) -> None:
    """Without this, each heading of the front page would start a chapter."""
    front = next(book.findall(nodes.section))
    front.insert(1, latex(r"\chapter{Preface}"))
    for section in [child for child in front if isinstance(child, nodes.section)]:
        title, *body = section.children
        anchor, heading = nodes.target(ids=section["ids"]), nodes.rubric(text=title.astext())
        section.replace_self(nodes.container("", anchor, heading, *body))


def add_parts(book: nodes.document, contents: nodes.Element) -> None:
    parts = {
        part["includefiles"][0]: part["caption"] for part in contents.findall(addnodes.toctree)
    }
    for page in book.findall(addnodes.start_of_file):
        if page["docname"] in parts:
            page.insert(0, latex(rf"\part{{{parts[page['docname']]}}}"))


def lay_out(app: Sphinx, book: nodes.document, docname: str) -> None:
    drop_folded_code(book)
    shrink_figures(book)
    make_preface(book)
    add_parts(book, app.env.tocs[app.config.root_doc])
