"""Commands for teachers: write students' copies of chapters, and mark what they hand in."""

import csv
import secrets
from argparse import ArgumentParser
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from lib.course.assignment import assignment
from lib.course.editions import STAMP
from lib.course.folds import sections
from lib.course.handout import handout
from lib.course.marksheet import header, rows
from lib.course.notebooks import declarations, read
from lib.course.submissions import submissions
from lib.course.vetting import vetted


def write_handouts(chapters: list[Path], to: Path) -> None:
    """Write each chapter, without its solutions, into a folder."""
    for chapter in chapters:
        _tried_checks(chapter, seed=0)
    _write_copies([(c, to / c.name, handout(read(c))) for c in chapters])


def write_assignments(chapters: list[Path], to: Path, seed: int) -> None:
    """Write each chapter as an assignment, into the source folder of a course of nbgrader's."""
    for chapter in chapters:
        _tried_checks(chapter, seed)
    _write_copies(
        [(c, to / "source" / c.stem / c.name, assignment(read(c), seed)) for c in chapters]
    )


def _write_copies(copies: list[tuple[Path, Path, NotebookNode]]) -> None:
    """Each is a chapter, the path for its copy, and that copy."""
    sources: dict[Path, Path] = {}
    for chapter, path, _ in copies:
        if path.exists():
            raise ValueError(f"{path} exists. Move it, or choose another folder with --to.")
        if not (other := sources.setdefault(path, chapter)).samefile(chapter):
            raise ValueError(f"{other} and {chapter} would both become {path}. Rename one.")
    for chapter, path, copy in copies:
        path.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(copy, path)
        print(f"Wrote {path}")
        withheld = [part for section in sections(read(chapter)) for part in section.withheld]
        for what in dict.fromkeys(what for _, what, _ in withheld):
            cells = ", ".join(str(n) for n, kind, _ in withheld if kind == what)
            print(f"  Kept from students: {what}, in cell {cells}")


def _tried_checks(path: Path, seed: int) -> list[str]:
    """The names of the chapter's checked exercises, once each is known to work."""
    chapter = read(path)
    is_stamped = any(STAMP in cell.source for cell in chapter.cells)
    if is_stamped or "expected=None" in "".join(declarations(chapter).values()):
        raise ValueError(f"{path} holds no answers. Give the book's chapter, not a handout.")
    if seed < 0:
        raise ValueError(f"--seed cannot be negative, as {seed} is.")
    for name, scheme in (schemes := vetted(chapter, seed)).items():
        if scheme.task.cases and not scheme.fresh:
            print(f"{name} has no `generate` that makes new cases, so students see all its cases.")
    return list(schemes)


def write_marks(chapter: Path, folder: Path, to: Path, seconds: float, seed: int) -> None:
    """Mark every notebook in a folder or a zip into a CSV file. This runs the students' code."""
    if not seconds > 0:
        raise ValueError(f"--seconds must be positive, not {seconds:g}.")
    if to.exists():
        raise ValueError(f"{to} exists. Move it, or choose another file with --to.")
    if not (exercises := _tried_checks(chapter, seed)):
        raise ValueError(f"{chapter} has no exercise with a check.")
    if not (handed_in := submissions(folder)):
        raise ValueError(f"Found no .ipynb file in {folder}. Give the folder of handed-in work.")
    to.parent.mkdir(parents=True, exist_ok=True)
    not_run = 0
    with to.open("x", buffering=1, encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(header(exercises))
        for row in rows(handed_in, read(chapter), seconds, seed):
            writer.writerow(row.cells(exercises, seed))
            not_run += not row.marks
            said = f"{row.mark:g} of {len(row.names)}" if row.marks else row.notes[0]
            print(f"{row.file}: {said}", flush=True)
    print(f"Wrote {to}. Files marked: {len(handed_in) - not_run}. Not run: {not_run}.")
    print(f"To mark more work on the same cases, add --seed {seed}")


def main(arguments: list[str] | None = None) -> None:
    """Run the command that the arguments name."""
    parser = ArgumentParser(prog="python -m lib.course", description=__doc__)
    commands = parser.add_subparsers(required=True)
    out = commands.add_parser("handout", help=write_handouts.__doc__)
    out.add_argument("--to", type=Path, default="handouts", help="default: handouts")
    out.set_defaults(command=write_handouts)
    mark = commands.add_parser("grade", help=write_marks.__doc__, description=write_marks.__doc__)
    mark.add_argument("chapter", type=Path, help="the book's notebook, which has the checks")
    mark.add_argument("folder", type=Path, help="handed-in work: a folder, a zip or one notebook")
    mark.add_argument("--to", type=Path, default="marks.csv", help="default: marks.csv")
    mark.add_argument("--seconds", type=float, default=30, help="for each cell; default: 30")
    mark.set_defaults(command=write_marks)
    export = commands.add_parser("nbgrader", help=write_assignments.__doc__)
    export.add_argument("--to", type=Path, required=True, help="the course's folder")
    export.set_defaults(command=write_assignments)
    for command in out, export:
        command.add_argument("chapters", nargs="+", type=Path, help="the book's notebooks")
    for command in mark, export:
        secret = secrets.randbelow(10**11)  # a spreadsheet shows up to 11 digits in full
        command.add_argument(
            "--seed", type=int, default=secret, help="of the unseen cases; default: random"
        )
    options = vars(parser.parse_args(arguments))
    try:
        options.pop("command")(**options)
    except (ValueError, OSError) as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
