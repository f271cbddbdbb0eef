"""Every file that was handed in, those in zip files too. Nothing is unpacked onto the disk."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from io import BytesIO, FileIO
from pathlib import Path
from typing import IO
from zipfile import ZipFile

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

LARGEST_MB = 100  # for a notebook, or a zip inside a zip
MOST_FILES, MOST_MB, DEEPEST = 10_000, 2000, 3  # for a zip, with all the zips inside it
CLUTTER = re.compile(r"(^|/)(__MACOSX/|\.ipynb_checkpoints/|\._[^/]*$|\.DS_Store$)")


@dataclass
class Submission:
    """A file's name, and either its notebook or the reason why that is empty."""

    name: str
    problem: str = ""
    notebook: NotebookNode = field(default_factory=new_notebook)


def submissions(given: Path) -> list[Submission]:
    """What a folder, a zip or a lone file holds, by name, with the clutter last."""
    is_folder = given.is_dir()
    paths = given.rglob("*") if is_folder else [given] * given.exists()
    found: list[Submission] = []
    for path in (path for path in paths if path.is_symlink() or not path.is_dir()):
        name = path.relative_to(given if is_folder else given.parent).as_posix()
        name = name.encode(errors="replace").decode()
        if path.is_file():
            found += _contents(name, partial(FileIO, path), [MOST_FILES, MOST_MB], 0)
        else:
            found.append(Submission(name, "It is not an ordinary file. Put a copy in its place."))
    return sorted(found, key=lambda work: (bool(CLUTTER.search(work.name)), work.name))


def _contents(
    name: str, opener: Callable[..., IO[bytes]], room: list[float], depth: int
) -> Iterator[Submission]:
    """`room` is how many more files and megabytes may be unpacked."""
    try:
        if CLUTTER.search(name):
            raise ValueError("Jupyter or macOS made this file by itself.")
        with opener() as file:
            if not name.lower().endswith(".zip"):
                yield Submission(name, notebook=_notebook(_within_limit(file)))
                return
            with ZipFile(BytesIO(_within_limit(file)) if depth else file) as archive:
                members = [m for m in archive.infolist() if not m.filename.endswith("/")]
                left = room[0] - len(members), room[1] - sum(m.file_size for m in members) / 1e6
                if min(left) < 0 or depth == DEEPEST:
                    limits = f"{MOST_FILES:,} files, {MOST_MB:,} MB or {DEEPEST} levels of zips"
                    raise ValueError(f"It goes past the limit of {limits}. Unpack it yourself.")
                if not members:
                    raise ValueError("The zip is empty.")
                room[:] = left
                for member in members:
                    inside = f"{name}/{member.filename}"
                    yield from _contents(inside, partial(archive.open, member), room, depth + 1)
    except ValueError as error:
        yield Submission(name, str(error))
    except Exception as error:  # each kind of damage, compression and password has its own
        yield Submission(name, f"It cannot be read ({error}).")


def _within_limit(file: IO[bytes]) -> bytes:
    if len(data := file.read(LARGEST_MB * 10**6 + 1)) > LARGEST_MB * 10**6:
        raise ValueError(f"It is larger than {LARGEST_MB} MB.")
    return data


def _notebook(data: bytes) -> NotebookNode:
    """A notebook is known by what it holds, whatever its name. Outputs and text are dropped."""
    try:
        whole, kept = nbformat.convert(nbformat.reader.reads(data), 4), new_notebook()
        for cell in whole.cells:
            is_code = cell.cell_type == "code"
            kept.cells.append(new_code_cell(cell.source) if is_code else new_markdown_cell())
            kept.cells[-1].metadata.tags = [*map(str, cell.get("metadata", {}).get("tags") or [])]
    except Exception as error:
        raise ValueError("It is not a Jupyter notebook or a .zip file, or is damaged.") from error
    return kept
