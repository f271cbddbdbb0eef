"""Part a chapter's cells into what students may see and what is held back."""

import re
from copy import deepcopy
from dataclasses import dataclass, field

from markdown_it import MarkdownIt
from nbformat import NotebookNode

from lib.course.notebooks import calls, exercise_name, statements

# A cell with any other tag, such as "solution" or "hide-cell", is held back.
SAFE_TAGS = re.compile(
    r"(hide|remove)-(input|output|stderr|stdout)|scroll-output|output_scroll|full-width|margin"
    r"|raises-exception|skip-execution|parameters|(explorer|nbval)-.*|slides?(-.*)?"
)
FOLD_EDGE = re.compile(r"(<details\b[^>]*>|</details\s*>)", re.I)
SUMMARY = re.compile(r"\s*<summary[^>]*>(.*?)</summary\s*>", re.I | re.S)
HINT = re.compile(r"(<\w+>|\W)*((a|another|first|second) )?hints?( \d+)?(</\w+>|\W)*", re.I)
# Comments, MyST's directives and hidden elements can all hold what a reader does not see.
UNSEEN = re.compile(
    r"<!--.*?-->|^(`{3,}|:{3,})\{(?!hint\}).*?^\1[ \t]*$"
    r"|<(\w+)\b[^<>]*(\shidden\b|display: *none)[^<>]*>.*</\2>",
    re.I | re.S | re.M,
)
LABEL = re.compile(
    r"^[> ]*(?![*_](?-i:[a-z]))"  # a word in italics may open a line in the middle of a sentence
    r"[#*_]+ ?((model|worked|sample) )?(solution|answer|marking scheme)s?"
    r"( key| to [\w. ]+| [\d.]+)?([.:*_]|$)",
    re.I | re.M,
)


@dataclass
class Section:
    """The cells from one heading to the next. A heading within an exercise does not end it."""

    title: str
    is_past: bool = False  # whether the question is over, so that only hints may follow
    shown: list[NotebookNode] = field(default_factory=list)
    withheld: list[tuple[int, str, str]] = field(default_factory=list)  # cell, what it is, text

    @property
    def is_exercise(self) -> bool:
        return bool(re.match(r"#+ (Exercise \w|(Question|Problem|Task) \d)", self.title, re.I))

    @property
    def model(self) -> str:
        """All that is held back: for an exercise, its solution and any marking scheme."""
        return "\n\n".join(text.strip() for *_, text in self.withheld)

    @property
    def code(self) -> str:
        return "\n".join(re.findall(r"(?s)```python\n(.*?)```", self.model))

    @property
    def checked(self) -> list[str]:
        checks = (call for cell in self.shown for call in calls(statements(cell), "check"))
        return list(map(exercise_name, checks))

    def is_ended_by(self, title: str) -> bool:
        is_deeper = len(title.split()[0]) > len(self.title.partition(" ")[0])
        if self.is_exercise and LABEL.match(title):
            return len(title.split()[0]) < len(self.title.split()[0])
        return not (is_deeper and (self.is_exercise or LABEL.match(self.title)))


def sections(chapter: NotebookNode) -> list[Section]:
    """Of folds, only hints are shown. After an exercise's starter or first fold, nothing else."""
    found = [Section("")]
    folds: list[bool] = []  # whether each open fold is shown; one may run over several cells
    for n, cell in enumerate(chapter.cells, 1):
        section, body = found[-1], statements(cell)
        tags = [tag for tag in cell.metadata.get("tags", []) if not SAFE_TAGS.fullmatch(tag)]
        is_ours = any(any(calls(body, f)) for f in ("exercise", "check", "quiz", "flashcards"))
        if tags or cell.cell_type == "raw":
            what = f"a cell tagged {tags[0]}" if tags else "a raw cell"
            section.withheld.append((n, what, cell.source))
        elif cell.cell_type == "markdown":
            section.withheld += [(n, "hidden text", m[0]) for m in UNSEEN.finditer(cell.source)]
            copy = deepcopy(cell)
            copy.source = ""
            for title, text in _by_heading(UNSEEN.sub("", cell.source)):
                if title and not folds and found[-1].is_ended_by(title):
                    found.append(Section(title, is_past=bool(LABEL.match(title))))
                copy.source += _shown_text(text, n, found[-1], folds)
            copy.source = copy.source.strip()
            found[-1].shown += [copy] * bool(copy.source)
        elif not all(folds) or (section.is_past and not is_ours and not folds):
            section.withheld.append((n, "code in a fold or after the question", cell.source))
        else:
            section.shown.append(cell)
            section.is_past |= section.is_exercise and any(calls(body, "check"))
    if folds:
        raise ValueError(f"A <details> under {found[-1].title!r} is never closed by </details>.")
    return found


def solutions(chapter: NotebookNode) -> dict[str, str]:
    """The code in the printed solution of each checked exercise that has any."""
    return {name: part.code for part in sections(chapter) if part.code for name in part.checked}


def _by_heading(text: str) -> list[tuple[str, str]]:
    lines = text.splitlines(keepends=True)
    tokens = MarkdownIt("commonmark", {"html": False}).parse(text)
    starts = [t.map[0] for t in tokens if t.type == "heading_open" and t.map and "#" in t.markup]
    titles = ["", *(lines[i].strip() for i in starts)]
    return [(t, "".join(lines[a:b])) for t, a, b in zip(titles, [0, *starts], [*starts, None])]


def _shown_text(text: str, n: int, section: Section, folds: list[bool]) -> str:
    pieces, shown = FOLD_EDGE.split(text), ""
    for edge, piece in zip(["", *pieces[1::2]], pieces[::2]):
        what, summary = "the rest of a fold", SUMMARY.match(piece)
        if edge.startswith("</"):
            shown += f"{edge}\n\n" * all(folds)
            del folds[-1:]
        elif edge:
            what = f"the fold {summary[1] if summary else ''!r}"
            folds.append(bool(summary and HINT.fullmatch(summary[1])))
            shown += edge * all(folds)
            section.is_past |= section.is_exercise
        if not all(folds):
            section.withheld.append((n, what, SUMMARY.sub("", piece, 1)))
            continue
        label = LABEL.search(piece)
        cut = 0 if section.is_past and not folds else label.start() if label else len(piece)
        shown += piece[:cut]
        section.is_past |= bool(label)
        if piece[cut:].strip():
            section.withheld.append((n, "text after the question", piece[cut:]))
    return shown
