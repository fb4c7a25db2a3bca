"""What the book adds to Jupyter Book. The appendix imports its lists from here too."""

from typing import Any

EXTENSIONS = [
    "publishing",
    "execution",
    "edition",
    "solutions",
    "numbering",
    "anchors",
    "captions",
    "cross_references",
    "citations",
    "statements",
    "reasons",
    "formulas",
    "landing",
    "ledger",
    "playground",
    "built_pages",
    "previews",
    "search",
    "slides",
    "pdf",
]


def setup(app: Any) -> dict[str, Any]:
    for name in EXTENSIONS:
        app.setup_extension(f"{__name__}.{name}")
    return {"parallel_read_safe": True}
