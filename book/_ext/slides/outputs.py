"""Show a cell's figures, tables and text on a slide."""

from base64 import b64decode
from html import escape
from io import BytesIO

from bs4 import BeautifulSoup, Tag
from nbformat import NotebookNode
from PIL import Image

from radcore.plots._slider import FRAME_DPI

# At this scale, the 12 pt labels of the book's figures are 24 px high.
PIXELS_PER_INCH = 144
TALLEST_ABOVE_WORDS = 490  # pixels; a taller figure has the slide's words beside it


def _scale(image: Tag) -> int:
    """Give an image its size on a slide, and return the height."""
    png = Image.open(BytesIO(b64decode(str(image["src"]).partition(",")[2])))
    dpi = png.info.get("dpi", [FRAME_DPI])[0]
    width, height = (round(side * PIXELS_PER_INCH / dpi) for side in png.size)
    image["width"], image["height"] = str(width), str(height)
    return height


def _figure(html: str) -> str:
    figure = BeautifulSoup(html, "html.parser")
    height = max(map(_scale, figure.select("img")))
    shape = "tall" if height > TALLEST_ABOVE_WORDS else "wide"
    return f'<div class="figure {shape}" data-prevent-swipe>{figure}</div>'


def shown(cell: NotebookNode) -> list[tuple[str, str]]:
    """Return each output's kind (figure, table, derivation or text) and its HTML."""
    found = []
    for output in cell.outputs:
        forms = output.get("data", {})
        html = forms.get("text/html", "")
        if 'class="radcore-slider"' in html:
            found.append(("figure", _figure(html)))
        elif "image/png" in forms:
            alt = cell.metadata.get("mystnb", {}).get("image", {}).get("alt")
            alt = escape(alt or cell.metadata.get("caption", ""))
            source = f"data:image/png;base64,{forms['image/png'].strip()}"
            found.append(("figure", _figure(f'<img src="{source}" alt="{alt}">')))
        elif 'class="derivation"' in html:
            found.append(("derivation", html))
        elif "<table" in html:
            found.append(("table", html))
        elif text := output.get("text") or forms.get("text/plain"):
            found.append(("text", f"<pre>{escape(text.rstrip())}</pre>"))
    return found
