"""Index the site by section and by result, for search.js."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from bs4 import Tag
from sphinx.application import Sphinx
from sphinx.config import Config

from .built_pages import write_script

UNREAD_TAGS = {"script", "style", "textarea", "select", "button", "summary"}
UNREAD_CLASSES = {
    "headerlink",
    "cell_input",
    "derivation",
    "stream",
    "radcore-map",
    "skip-map",
    "step-lemma",
    "try-it",
    "radcore-slider",
    "radcore-table",
    "highlight",
    "solution",
    "toctree-wrapper",
}


def _remove_unread(element: Tag) -> None:
    for child in element.find_all(recursive=False):
        is_unread = child.name in UNREAD_TAGS or child.has_attr("data-puzzle")
        if is_unread or UNREAD_CLASSES.intersection(child.get("class", [])):
            child.extract()
        else:
            _remove_unread(child)


def _text(element: Tag) -> str:
    """Return the words, with formulas kept between \\( and \\) for MathJax."""
    text = re.sub(r"\\(display|text)style ", "", element.get_text())
    return " ".join(re.sub(r"\\\[.*?\\\]", " … ", text, flags=re.DOTALL).split())


def _entries(address: str, article: Tag) -> Iterator[dict[str, Any]]:
    _remove_unread(article)
    for block in article.find_all(["p", "div", "td", "th", "dd"]):
        block.append(" ")
    chapter = _text(article.h1)
    is_chapter = chapter[0].isdigit()
    # Inner parts are taken out first, so that no text is listed twice.
    parts = article.select(
        "section:has(> h1, > h2, > h3), .proof[id]:has(> .admonition-title), "
        ".exercise, dl.py"
    )
    for part in reversed(parts):
        heading = part.select_one("h1, h2, h3, .admonition-title, dt")
        is_first, is_code = heading.name == "h1", heading.name == "dt"
        anchor = heading.get("id") if is_code else part["id"]
        title = anchor if is_code else _text(heading)
        is_aside = is_code or "exercise" in part.get("class", []) or not is_chapter
        heading.extract()
        if anchor:
            yield {
                "address": address if is_first else f"{address}#{anchor}",
                "chapter": chapter,
                "title": title,
                "text": _text(part.extract()),
                "weight": 1.5 if is_first and is_chapter else 0.5 if is_aside else 1,
            }


def write_index(app: Sphinx, articles: dict[str, Tag]) -> None:
    pages = articles.items()
    links = Counter(
        urljoin(address, str(link["href"]))
        for address, article in pages
        for link in article.select("p a[href*='#']")
    )
    entries = [entry for page in pages for entry in _entries(*page)]
    for entry in entries:  # what the book often refers to is what readers look for
        importance = 1 + math.log1p(links[entry["address"]]) / 8
        entry["weight"] = round(entry["weight"] * importance, 2)
    write_script(app, "search", entries)


def use_our_page(app: Sphinx, config: Config) -> None:
    config.templates_path.insert(0, str(Path(__file__).with_name("templates")))


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("config-inited", use_our_page)
    # Last, since it takes the articles apart.
    app.connect("articles-built", write_index, priority=900)
    return {"parallel_read_safe": True}
