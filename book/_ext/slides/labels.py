"""Find what a label names: a box, a derivation or a cell of the book."""

import re
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import NamedTuple

import nbformat
from docutils.nodes import make_id
from nbformat import NotebookNode

from radcore import theorems

from ..catalogue import EXERCISE, ROOT, Chapter, Result, boxes_of, chapters, read_page
from ..solutions import is_solution
from .errors import LectureError

HEADING = re.compile(r"(?m)^#{1,3} (.*)")
QUOTED_MARKDOWN = re.compile(r"(?ms)^````markdown$.*?^````$")  # as in an example
# Given a notebook's path, return it with the outputs that the slides should show.
Outputs = Callable[[Path], NotebookNode]


class Cell(NamedTuple):
    page: Chapter
    section: str  # the id of the heading above it
    content: NotebookNode


@cache
def pages() -> dict[Path, Chapter]:
    """Return every page, those that the contents leave out included."""
    files = sorted([*ROOT.glob("book/*.ipynb"), *ROOT.glob("book/*.md")])
    listed = {page.path: page for page in chapters()}
    others = (read_page(str(x.relative_to(ROOT))) for x in files if x not in listed)
    return {page.path: page for page in others} | listed


def is_published(page: Chapter) -> bool:
    return page in chapters() or page.docname == "book/index"


@cache
def boxes() -> dict[str, Result]:
    found = {}
    for page in pages().values():
        quoted = "".join(QUOTED_MARKDOWN.findall(page.prose))
        for box in [*boxes_of(page), *boxes_of(page, EXERCISE)]:
            if box.label and f":label: {box.label}\n" not in quoted:
                found[box.label] = box
    return found


@cache
def stored(path: Path) -> NotebookNode:
    return nbformat.read(path, as_version=4)


def cells(page: Chapter, outputs: Outputs) -> Iterator[Cell]:
    """Yield a page's cells, without the solutions. A Markdown page is one cell."""
    if page.path.suffix == ".md":
        yield Cell(page, "", nbformat.v4.new_markdown_cell(page.prose))
        return
    section = ""
    for cell in outputs(page.path).cells:
        if cell.cell_type == "markdown":
            section = [section, *map(make_id, HEADING.findall(cell.source))][-1]
        if not is_solution(cell):
            yield Cell(page, section, cell)


def _named_cells(page: Chapter, outputs: Outputs) -> dict[str, Cell]:
    return {
        f"{page.path.stem}/{cell.content.metadata.name}": cell
        for cell in cells(page, outputs)
        if cell.content.cell_type == "code" and "name" in cell.content.metadata
    }


def labels_of(page: Chapter) -> dict[str, str]:
    """Return the labels that a page offers, each with a few words on what it names."""
    found = {}
    for label, box in boxes().items():
        if box.chapter is page:
            found[label] = f"{box.kind}: {box.title}"
    for name in re.findall(r"theorems\.(\w+)", page.code):
        found[name] = "derivation"
    for box in boxes_of(page):
        found |= dict.fromkeys(box.derivations, f"derivation for: {box.title}")
    for label, cell in _named_cells(page, stored).items():
        found[label] = cell.content.metadata.get("caption", "output of a cell")
    return {x: words for x, words in found.items() if _exists(x)}


def _exists(label: str) -> bool:
    """A box's class may name a derivation that is only on its page."""
    return "/" in label or label in boxes() or label in theorems.__all__


def find(label: str, outputs: Outputs) -> Result | Cell | str:
    """Return the box or the cell that has this label, or the name of a derivation."""
    if label in boxes():
        return boxes()[label]
    if label in theorems.__all__:
        return label
    for page in pages().values():
        is_here = label.startswith(f"{page.path.stem}/")
        if is_here and (cell := _named_cells(page, outputs).get(label)):
            return cell
    known = [x for page in pages().values() for x in labels_of(page)]
    guesses = " or ".join(get_close_matches(label, known))
    advice = f"Did you mean {guesses}? " if guesses else ""
    raise LectureError(
        f"the book has nothing with the label {label!r} that a slide may show. "
        f"{advice}`make labels PAGE=l2_ball` lists the labels of a chapter."
    )
