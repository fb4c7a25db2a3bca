"""Build a deck for each lecture, and link the lecture plans to them."""

import re
from functools import cache
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from ..execution import executed, previewed_page
from . import labels, passages
from .decks import copy_assets, write_deck
from .errors import LectureError
from .lectures import Lecture, lecture_files
from .passages import Passage, Plan


class Slides(SphinxDirective):
    """Link to the written lecture of this name, or to a deck of the passages listed."""

    required_arguments = 1
    has_content = True

    def run(self) -> list[nodes.Node]:
        (name,) = self.arguments
        folder = Path(self.env.docname).parent
        listed = [Passage.read(line, folder) for line in self.content if line.strip()]
        kept = [x for x in listed if x.docname in self.env.found_docs]
        written = lecture_files().get(name)
        if not (listed or written):
            raise LectureError(f"there is no book/lectures/{name}.md")
        if not (kept if listed else Lecture.read(written).is_in_this_edition()):
            return []
        address = f"{'../' * len(folder.parts)}slides/{name}"
        links = (
            f'<p id="slides-{name}"><a href="{address}.html">Slides</a> · '
            f'<a href="{address}.html?handout">Handout</a></p>'
        )
        return [nodes.raw("", links, format="html", deck=name, passages=kept)]


def note_plans(app: Sphinx, doctree: nodes.document) -> None:
    """A deck of passages takes its title, topics and exercises from its plan."""
    for link in doctree.findall(nodes.raw):
        if listed := link.attributes.pop("passages", None):
            section = link.parent
            while not isinstance(section, nodes.section):
                section = section.parent
            rows = (row for body in section.findall(nodes.tbody) for row in body)
            homework = " ".join(section.astext().partition("Set:")[2].split())
            plan = Plan(
                title=section[0].astext(),
                topics=[row[-1].astext() for row in rows],
                exercises=re.findall(r'["“](.+?)["”]', homework.replace("’", "'")),
                passages=listed,
            )
            plans = app.env.metadata[app.env.docname].setdefault("decks", {})
            plans[link["deck"]] = plan


def _fresh_outputs(app: Sphinx) -> labels.Outputs:
    @cache
    def notebook(path: Path) -> nbformat.NotebookNode:
        config, page = app.config, labels.pages()[path]
        if page.docname in app.env.found_docs:
            folder = app.env.mystnb_config.output_folder
            return nbformat.read(Path(folder, f"{page.docname}.ipynb"), as_version=4)
        if config.nb_execution_mode == "off" or previewed_page(app):
            return labels.stored(path)
        # This edition leaves the chapter out, so nothing has run it.
        return executed(path, config.nb_execution_timeout, allow_errors=False)

    return notebook


def write_decks(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    outputs, decks = _fresh_outputs(app), {}
    for page in app.env.metadata.values():
        for name, plan in page.get("decks", {}).items():
            decks[name] = passages.slides_of(plan, outputs)
    for name, path in lecture_files().items():
        lecture = Lecture.read(path)
        if name not in decks and lecture.is_in_this_edition():
            decks[name] = lecture.slides(outputs)
    folder = Path(app.outdir, "slides")
    if decks:
        copy_assets(folder)
    for name, slides in decks.items():
        write_deck(folder, name, slides)


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_directive("slides", Slides)
    app.connect("doctree-read", note_plans)
    app.connect("build-finished", write_decks)
    return {"parallel_read_safe": True}
