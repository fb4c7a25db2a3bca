"""Read the finished pages, and write what the site's scripts need to know."""

import json
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag
from sphinx.application import Sphinx


def articles(app: Sphinx) -> dict[str, Tag]:
    """Return the article of each page, by its address from the root of the site."""
    found = {}
    for docname in sorted(app.env.found_docs):
        address = app.builder.get_target_uri(docname)
        html = Path(app.outdir, address).read_text(encoding="utf-8")
        article = html[html.index("<article") : html.rindex("</article>")]
        found[address] = BeautifulSoup(article, "html.parser")
    return found


def announce_articles(app: Sphinx, error: Exception | None) -> None:
    """Parse once for all listeners. Only the last of them may edit the trees."""
    if not error and app.builder.name == "html":
        app.emit("articles-built", articles(app))


def write_script(app: Sphinx, name: str, data: Any) -> None:
    """A script, unlike a JSON file, also loads in a site that is opened from disk."""
    path = Path(app.outdir, "_static", f"{name}-data.js")
    content = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    path.write_text(f"window.radcore_{name} = {content};\n", encoding="utf-8")


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_event("articles-built")
    app.connect("build-finished", announce_articles)
    return {"parallel_read_safe": True}
