"""Collect the statements that links point at, for previews.js to show in place."""

import copy
from typing import Any
from urllib.parse import urljoin

from bs4 import Tag
from sphinx.application import Sphinx

from .built_pages import write_script

PREVIEWED = ".proof, .derivation, .derivation-given, .step-lemma > div, .citation"


def _statement(target: Tag) -> str | None:
    if str(target["id"]).startswith("statement-"):
        target = target.find_parent("li")
    elif not target.css.match(PREVIEWED):
        return None
    shown = copy.copy(target)
    for link in shown.select("a"):  # its address is relative to another page
        link.unwrap()
    for element in [shown, *shown.select("[id]")]:
        del element["id"]
    if shown.name == "li":
        shown.name = "div"
    return str(shown)


def write_previews(app: Sphinx, pages: dict[str, Tag]) -> None:
    wanted = {
        urljoin(address, str(link["href"]))
        for address, article in pages.items()
        for link in article.select("a[href*='#']")
    }
    statements = {
        f"{address}#{target['id']}": _statement(target)
        for address, article in pages.items()
        for target in article.select("[id]")
        if f"{address}#{target['id']}" in wanted
    }
    write_script(app, "previews", {key: x for key, x in statements.items() if x})


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("articles-built", write_previews)
    return {"parallel_read_safe": True}
