"""What happens at each stage of a build, for the site and for paper."""

from collections.abc import Callable

from docutils import nodes
from sphinx.application import Sphinx

from lib.book import (
    callouts,
    course,
    downloads,
    edition,
    forms,
    formulas,
    launch,
    links,
    paper,
    reference,
    runtime,
    search,
    site,
    slides,
)

AFTER_READING = [
    links.link_dois,
    reference.link_names,
    callouts.classify,
    course.mark_exercises,
    slides.mark_slide_types,
]
BEFORE_WRITING: dict[str, list[Callable[..., None]]] = {
    "html": [
        downloads.link_from_front_page,
        edition.announce,
        edition.unlink_outputs,
        links.add_slugs,
        formulas.let_wrap,
        forms.add_forms,
    ],
    "latex": [edition.announce, course.unfold_for_print, paper.lay_out],
}
AFTER_THE_PAGES = [
    site.copy_mathjax,
    runtime.write_runtime,
    downloads.write_downloads,
    search.write_index,
    course.write_anki_file,
    forms.write_catalogue,
    slides.remove_stale_decks,
]


def prepare(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for step in BEFORE_WRITING.get(app.builder.format, []):
        step(app, doctree, docname)


def finish(app: Sphinx, error: Exception | None) -> None:
    if not error and app.builder.format == "html":
        for step in AFTER_THE_PAGES:
            step(app)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("config-inited", site.configure)
    app.connect("config-inited", launch.configure)
    app.connect("config-inited", edition.choose)
    app.connect("source-read", course.gather_cards)
    for step in AFTER_READING:
        app.connect("doctree-read", step)
    app.connect("env-get-updated", downloads.rewrite_front_page)
    app.add_post_transform(edition.Unlink)
    app.connect("doctree-resolved", prepare)
    app.connect("html-collect-pages", edition.stand_ins)
    app.connect("html-page-context", search.add_scripts)
    app.connect("html-page-context", launch.redirect_colab, priority=900)
    app.connect("html-page-context", slides.write_deck, priority=900)
    app.connect("html-page-context", site.drop_thebe, priority=999)
    app.connect("build-finished", finish)
    site.add_assets(app)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
