"""Turn a link in a lecture, or in a box that it shows, into an address on the site."""

import os
from pathlib import Path
from urllib.parse import unquote, urlsplit

from docutils.nodes import make_id
from myst_parser.mdit_to_docutils.base import default_slugify

from ..anchors import present_anchor
from ..catalogue import Chapter
from .errors import LectureError
from .labels import HEADING, boxes, is_published, pages


def address(page: Chapter, anchor: str = "") -> str | None:
    """Return the address from a deck, unless this edition leaves the page out."""
    if not is_published(page):
        return None
    return f"../{page.docname}.html" + f"#{anchor}" * bool(anchor)


def linked_page(href: str, source: Path) -> Chapter | None:
    url = urlsplit(href)
    path = source.parent / unquote(url.path) if url.path else source
    return None if url.scheme else pages().get(Path(os.path.normpath(path)))


def _anchor(page: Chapter, fragment: str) -> str:
    if not fragment or (fragment in boxes() and boxes()[fragment].chapter is page):
        return fragment
    fragment = present_anchor(page.docname, fragment)
    for heading in HEADING.findall(page.prose):
        if fragment in (make_id(heading), default_slugify(heading)):
            return make_id(heading)
    raise LectureError(f"{page.path.name} has no box or heading {fragment!r}")


def resolved(href: str, source: Path) -> str | None:
    """Return where a link in the file `source` leads. None means nowhere."""
    url = urlsplit(href)
    if page := linked_page(href, source):
        return address(page, _anchor(page, unquote(url.fragment)))
    if url.scheme or not url.path:
        return href
    raise LectureError(
        f"the link {href!r} leads to no page of the book. "
        "Write it as in ../l2_ball.ipynb, or in full, beginning with https://."
    )
