"""Make a deck from a list of passages: a slide for each thing that they display."""

import re
from collections.abc import Iterator
from html import escape
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple, Self

from docutils.nodes import make_id

from ..anchors import present_anchor
from ..boxes import box_of
from ..catalogue import EXERCISE, Chapter, boxes_of
from . import derivations, labels, outputs
from .errors import LectureError
from .labels import Cell, Outputs
from .markup import Slide, numbered_box, rendered, rendered_line
from .parser import PARSER

STEPS_ON_A_SLIDE = 5


class Passage(NamedTuple):
    docname: str
    first: str  # the id of a section, or "" for the chapter's own start or end
    last: str

    @classmethod
    def read(cls, line: str, folder: Path) -> Self:
        """Read "page" or "page first..last", where either end may be left open."""
        page, _, ends = line.strip().partition(" ")
        first, _, last = ends.partition("..")
        docname = (folder / page).as_posix()
        if all(x.docname != docname for x in labels.pages().values()):
            raise LectureError(
                f"{line.strip()!r} names no page. A {{slides}} block lists passages "
                "only, so write a lecture in book/lectures to add slides of your own."
            )
        return cls(
            docname, *(present_anchor(docname, x.strip()) for x in (first, last))
        )

    @property
    def page(self) -> Chapter:
        return next(x for x in labels.pages().values() if x.docname == self.docname)


class Plan(NamedTuple):
    title: str
    topics: list[str]
    exercises: list[str]  # their titles
    passages: list[Passage]


def _in_prose(cell: Cell, slide: Slide) -> Iterator[tuple[str, str]]:
    """Yield ("heading", its Markdown) or ("shown", HTML), in the order of the page."""
    lines = cell.content.source.split("\n")
    blocks = [x for x in PARSER.parse(cell.content.source) if x.level == 0 and x.map]
    paragraph = heading = ""
    for block in blocks:
        text = "\n".join(lines[slice(*block.map)])
        box = box_of(block)
        if block.type == "heading_open" and block.markup == "##":
            heading = text.removeprefix("##").strip()
            yield "heading", heading
        elif box and (result := labels.boxes().get(box.options.get("label", ""))):
            yield "shown", numbered_box(result, slide)
        elif box and box.kind.startswith("prf:"):
            yield "shown", rendered(text, slide, cell.page.path)
        elif block.type == "math_block":
            yield "shown", rendered(f"{paragraph}\n\n{text}", slide, cell.page.path)
        elif block.type.endswith("list_open") and heading == "What to remember":
            yield "shown", rendered(text, slide, cell.page.path)
        paragraph = text if block.type == "paragraph_open" else ""


def _in_outputs(cell: Cell) -> Iterator[tuple[str, str]]:
    for kind, html in outputs.shown(cell.content):
        if kind == "derivation":
            steps = html.count('class="derivation-reason"')
            for first in range(0, steps, STEPS_ON_A_SLIDE):
                last = min(first + STEPS_ON_A_SLIDE, steps) - 1
                yield "shown", derivations.for_a_slide(html, f"{first}-{last}")
        elif kind != "text":
            yield "shown", html


def _displayed(page: Chapter, stored: Outputs) -> Iterator[tuple[str, str]]:
    """Yield (heading, HTML) for each thing displayed. A section opens with no HTML."""
    heading = page.title
    yield heading, ""
    for cell in labels.cells(page, stored):
        is_code = cell.content.cell_type == "code"
        for kind, text in (
            _in_outputs(cell) if is_code else _in_prose(cell, Slide(stored))
        ):
            if kind == "heading":
                heading, text = text, ""
            yield heading, text


def _slides_of(passage: Passage, stored: Outputs) -> Iterator[Slide]:
    page = passage.page
    sections = [
        (heading, [html for _, html in things if html])
        for heading, things in groupby(_displayed(page, stored), itemgetter(0))
    ]
    ids = [make_id(re.sub(r"[`*$]", "", heading)) for heading, _ in sections]
    if missing := {passage.first, passage.last} - {"", *ids}:
        raise LectureError(
            f"{passage.docname} has no section {missing.pop()}. "
            f"Its sections are {', '.join(ids[1:])}."
        )
    start = ids.index(passage.first, 1) if passage.first in ids[1:] else 0
    stop = ids.index(passage.last, start) + 1 if passage.last in ids[start:] else None
    for anchor, (heading, things) in zip(
        ids[start:stop], sections[start:stop], strict=True
    ):
        for html in things if anchor != "exercises" else []:
            slide = Slide(stored, body=html)
            slide.title = rendered_line(heading, slide, page.path)
            slide.cite("In the book", page, anchor)
            yield slide


def slides_of(plan: Plan, stored: Outputs) -> list[Slide]:
    topics = "".join(f"<p>{escape(topic)}</p>" for topic in plan.topics)
    slides = [Slide(stored, escape(plan.title), topics)]
    for passage in plan.passages:
        slides += _slides_of(passage, stored)
    exercises = [
        x for passage in plan.passages for x in boxes_of(passage.page, EXERCISE)
    ]
    for title in plan.exercises:
        if box := next((x for x in exercises if x.title == title), None):
            slides.append(
                Slide(stored, "For next time", numbered_box(box, Slide(stored)))
            )
    return slides
