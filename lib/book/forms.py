"""On the site, a checked exercise's starter becomes a form, which exercises.js brings to life."""

import json
import re
from html import escape
from pathlib import Path

from docutils import nodes
from nbformat import NotebookNode
from sphinx.application import Sphinx

from lib.course.comparing import shown
from lib.course.exercises import Exercise, declared_by
from lib.course.notebooks import Starter, declarations, read, separate_starters, starters
from lib.course.page import sample_of
from lib.course.typed import can_be_typed

BLANK = re.compile(r"\w+ = \.\.\.(?: +# (.*))?")
AS_TYPED = 'autocomplete="off" autocapitalize="off" autocorrect="off" spellcheck="false"'
FORM = """\
<form class="answer tex2jax_ignore mathjax_ignore" data-exercise="{data}">
<p class="prompt"><span id="{id}-label">{label}</span>
<span class="solved" hidden>✓ Solved</span></p>
{box}
<div class="buttons">
<button class="check" disabled>Check</button>
<button type="button" class="stop" hidden>Stop</button>{extras}
</div>
<noscript><p>Checking needs JavaScript, or the chapter's notebook.</p></noscript>
<progress aria-label="Download of Python" hidden></progress>
<div class="reply" role="status"></div>{results}
<p class="unkept" hidden>This browser is not keeping your answer, since its storage is blocked or
full. Before you leave, choose Save to a file under Your work.</p>
</form>"""
LINE = f'<input type="text" aria-labelledby="{{id}}-label" enterkeyhint="go" {AS_TYPED}>'
EDITOR = (
    '<textarea aria-labelledby="{id}-label" aria-describedby="{id}-keys" rows="{rows}" wrap="off" '
    f"{AS_TYPED}>{{code}}\n</textarea>"
)
EXTRAS = """
<button type="button" class="again" disabled>Start again</button>
<span class="keys" id="{id}-keys">Ctrl+Enter or ⌘+Enter checks.
Tab indents while you edit; to leave, press Escape and then Tab.</span>"""
SAMPLE = """
<dl class="sample">
<dt>Sample call</dt><dd>{call}</dd>
<dt>Expected{caveat}</dt><dd>{result}</dd>
<dt hidden>Yours</dt><dd class="yours" hidden></dd>
</dl>"""
PRINTED = """
<dl><dt hidden>Printed</dt><dd class="printed" tabindex="0" hidden></dd></dl>"""


def described(chapter: NotebookNode) -> dict[str, dict]:
    """For each checked exercise, all that `lib.course.page` needs in order to judge it."""
    found, begun = {}, starters(chapter)
    for name, declaration in declarations(chapter).items():
        if name in begun:
            task = declared_by(declaration)[name]
            is_blank = not task.cases and BLANK.fullmatch(begun[name].code)
            is_code = not (is_blank and can_be_typed(task.wanted[0]))
            found[name] = {"name": name, "declaration": declaration, "is_code": is_code}
            found[name]["imports"] = begun[name].imports if is_code else []
    return found


def sample_html(task: Exercise) -> str:
    if not task.cases:
        return ""
    i = sample_of(task)
    call, result = escape(task.call(task.cases[i])), escape(shown(task.wanted[i]))
    return SAMPLE.format(call=call, result=result, caveat=", for example" if task.accept else "")


def form_html(page: str, data: dict, starter: Starter) -> str:
    name, code = data["name"], starter.code
    parts = {"id": f"answer-{name}", "code": escape(code), "rows": code.count("\n") + 2}
    if data["is_code"]:
        label, box, extras = "Your code", EDITOR.format(**parts), EXTRAS.format(**parts)
        results = sample_html(declared_by(data["declaration"])[name]) + PRINTED
    else:
        blank = BLANK.fullmatch(code)
        label = f"Your answer: {escape(blank[1])}" if blank and blank[1] else "Your answer"
        box, extras, results = LINE.format(**parts), "", ""
    attribute = escape(json.dumps(data | {"key": f"{page}/{name}"}))
    return FORM.format(
        data=attribute, label=label, box=box, extras=extras, results=results, **parts
    )


def notebook_of(app: Sphinx, docname: str) -> NotebookNode | None:
    path = Path(app.env.doc2path(docname))
    return read(path) if path.suffix == ".ipynb" else None


def add_forms(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if not (chapter := notebook_of(app, docname)):
        return
    cells = {
        block.astext().strip(): cell
        for cell in doctree.findall(nodes.container)
        if cell.get("nb_element") == "cell_code" and (block := cell.next_node(nodes.literal_block))
    }
    begun = separate_starters(chapter)
    for name, data in described(chapter).items():
        html = form_html(Path(docname).name, data, begun[name])
        cell = cells[begun[name].source.strip()]
        cell.parent.replace(cell, nodes.raw("", html, format="html"))


def write_catalogue(app: Sphinx) -> None:
    """The exercises of every page, so that the contents can say how many are solved."""
    catalogue = {
        f"{docname}.html": [f"{Path(docname).name}/{name}" for name in names]
        for docname in sorted(app.env.found_docs)
        if (chapter := notebook_of(app, docname))
        and (names := sorted(starters(chapter).keys() & declarations(chapter).keys()))
    }
    # A script, since a page that is opened from a disk may not fetch a file.
    script = f"const CATALOGUE = {json.dumps(catalogue)};"
    (Path(app.outdir) / "_static" / "catalogue.js").write_text(script, "utf-8")
