"""Render the Markdown of one slide, with the blocks that only a lecture has."""

import mimetypes
import re
from base64 import b64encode
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from bs4 import BeautifulSoup
from markdown_it.token import Token
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from ..boxes import Box, box_of
from ..catalogue import STATEMENTS, Chapter, Result
from ..cross_references import for_this_edition
from ..proofs import derivation
from ..roots import result_of
from . import derivations, labels, links, outputs
from .errors import LectureError
from .parser import PARSER

PAUSE = re.compile(r"(?m)^[ \t]*\. \. \.[ \t]*$")
PROOF_OPTIONS = {"steps", "heading"}
# A lecture's own blocks, and the options that each takes.
BLOCKS = {
    "book": {"show", "paragraphs", *PROOF_OPTIONS},
    "derivation": {"show", *PROOF_OPTIONS},
    "steps": set(),
    "vote": set(),
    "answer": set(),
    "notes": set(),
}
BOXES = re.compile(rf"prf:({STATEMENTS}|proof|example|remark)|exercise|admonition")


@dataclass
class Slide:
    """A slide while it is rendered. All of its text is HTML."""

    outputs: labels.Outputs
    title: str = ""
    body: str = ""
    notes: str = ""
    minutes: float = 0
    sources: dict[str, str] = field(default_factory=dict)  # words, and their address

    def cite(self, words: str, page: Chapter, anchor: str) -> None:
        if address := links.address(page, anchor):
            self.sources.setdefault(words, address)


def _code(text: str) -> str:
    return highlight(text, PythonLexer(), HtmlFormatter(noclasses=True))


def _fence(_: Any, tokens: list[Token], k: int, options: Any, env: Any) -> str:
    token = tokens[k]
    if box := box_of(token):
        return _block(box, env["slide"], env["source"])
    if token.info.strip() == "python":
        return _code(token.content)
    return f"<pre>{escape(token.content)}</pre>"


for _kind in ("fence", "colon_fence"):
    PARSER.add_render_rule(_kind, _fence)


def _embedded(src: str, source: Path) -> str:
    """Return an image's bytes as an address, so that a deck needs no other file."""
    path = source.parent / unquote(src)
    if not path.is_file():
        raise LectureError(f"there is no image {src!r}. Put it beside {source.name}.")
    kind = mimetypes.guess_type(path)[0] or ""
    if kind.removeprefix("image/") not in ("png", "jpeg", "gif", "webp", "svg+xml"):
        raise LectureError(f"a browser cannot show {src!r}. Save it as PNG or SVG.")
    return f"data:{kind};base64,{b64encode(path.read_bytes()).decode()}"


def rendered(text: str, slide: Slide, source: Path) -> str:
    """Render Markdown from the file `source`. Its notes and sources go on `slide`."""
    env = {"slide": slide, "source": source}
    text = PAUSE.sub("\n\\g<0>\n", text)  # makes each a paragraph of its own
    text = for_this_edition(text, source)
    html = BeautifulSoup(PARSER.render(text, env), "html.parser")
    for link in html.select("a[href]:not([target])"):
        if address := links.resolved(str(link["href"]), source):
            link["href"], link["target"] = address, "_blank"
        else:
            link.unwrap()
    for image in html.select("img[src]:not([src^='data:'])"):
        image["src"] = _embedded(str(image["src"]), source)
    # A full stop or a comma after a formula must not begin a line.
    formula = r'<span class="math">[^<]*</span>[.,;:?)]+'
    return re.sub(formula, r'<span class="unbroken">\g<0></span>', str(html))


def rendered_line(text: str, slide: Slide, source: Path) -> str:
    heading = rendered(f"# {text}", slide, source)  # so that "1. Risk" is not a list
    return heading.strip().removeprefix("<h1>").removesuffix("</h1>")


def _framed(kind: str, heading: str, body: str) -> str:
    return f'<div class="box {kind}"><p class="box-title">{heading}</p>{body}</div>'


def _paragraphs(text: str, wanted: str) -> str:
    starts = [x.map[0] for x in PARSER.parse(text) if x.level == 0 and x.map]
    chosen = derivations.chosen_range("paragraphs", wanted, range(1, len(starts) + 1))
    lines = text.split("\n")
    starts.append(len(lines))
    return "\n".join(lines[starts[chosen.start - 1] : starts[chosen.stop - 1]])


def numbered_box(box: Result, slide: Slide, paragraphs: str = "") -> str:
    name = box.name if box.chapter.number else box.kind.title()
    if address := links.address(box.chapter, box.label):
        name = f'<a href="{address}" target="_blank">{name}</a>'
    title = rendered_line(box.title, slide, box.chapter.path)
    body = rendered(_paragraphs(box.statement, paragraphs), slide, box.chapter.path)
    return _framed(box.kind, f"{name} ({title})" if title else name, body)


def _proof(html: str, options: dict[str, str]) -> str:
    if (heading := options.get("heading", "")) not in ("", "yes", "no"):
        raise LectureError(f":heading: is yes or no, not {heading!r}")
    return derivations.for_a_slide(html, options.get("steps", ""), heading)


def _parts(parts: list[tuple[str, str]], code: str, options: dict[str, str]) -> str:
    """Return the outputs, or those kinds of output and code that `:show:` lists."""
    if not parts:
        raise LectureError("the cell has no output. `make notebooks` stores outputs.")
    if "paragraphs" in options:
        raise LectureError("only a box takes :paragraphs:")
    if PROOF_OPTIONS & set(options) and "derivation" not in dict(parts):
        raise LectureError("only a derivation takes :steps: or :heading:")
    wanted = options.get("show", "").replace(",", " ").split() or [x for x, _ in parts]
    parts = [("code", _code(code)), *parts]
    offered = dict.fromkeys(kind for kind, _ in parts)
    if not set(wanted) <= set(offered):
        raise LectureError(f":show: can name only {', '.join(offered)} here")
    return "".join(
        _proof(html, options) if kind == "derivation" else html
        for kind, html in parts
        if kind in wanted
    )


def _from_the_book(block: Box, slide: Slide) -> str:
    if block.body:
        raise LectureError(
            "{book} takes a label, and options on the very next lines. "
            "Put your own words outside it."
        )
    match labels.find(block.title, slide.outputs):
        case Result() as box:
            if set(block.options) - {"paragraphs"}:
                raise LectureError("the only option of a box is :paragraphs:")
            return numbered_box(box, slide, block.options.get("paragraphs", ""))
        case labels.Cell(page, section, cell):
            words = f"Chapter {page.number}" if page.number else "In the book"
            slide.cite(words, page, section)
            return _parts(outputs.shown(cell), cell.source, block.options)
        case name:
            if box := result_of(name):
                slide.cite(box.name, box.chapter, box.label)
            parts = [("derivation", str(derivation(name)._repr_html_()))]
            return _parts(parts, f"theorems.{name}()", block.options)


def _steps(block: Box, slide: Slide, source: Path) -> str:
    lines = []
    for line in filter(str.strip, block.body.splitlines()):
        if not (parts := re.fullmatch(r"\s*\$([^$]+)\$(.*)", line)):
            raise LectureError(
                f"a step is a $formula$ and then its reason, not {line!r}"
            )
        lines.append((parts[1], rendered_line(parts[2], slide, source)))
    if not lines:
        raise LectureError("{steps} needs a line for each step")
    return derivations.for_a_slide(derivations.written(lines))


def _notes(block: Box, slide: Slide, source: Path) -> str:
    time = re.fullmatch(r"(\d+(?:\.\d+)?) *(?:min|mins|minutes?)?|", block.title)
    if not time:
        raise LectureError(f"write the time as in {{notes}} 3 min, not {block.title!r}")
    slide.minutes += float(time[1] or 0)
    slide.notes += rendered(block.body, slide, source)
    return ""


def _check(block: Box) -> None:
    if block.kind not in BLOCKS and not BOXES.fullmatch(block.kind):
        raise LectureError(
            f"a lecture has no block {{{block.kind}}}. It has {', '.join(BLOCKS)}, and "
            "boxes such as prf:lemma. An image is ![what it shows](file.png)."
        )
    if unknown := set(block.options) - BLOCKS.get(block.kind, set(block.options)):
        raise LectureError(f"{{{block.kind}}} has no option :{unknown.pop()}:")
    if block.title and block.kind in ("derivation", "steps", "vote", "answer"):
        raise LectureError(f"start a new line after {{{block.kind}}}")


def _block(block: Box, slide: Slide, source: Path) -> str:
    if source not in labels.pages():  # a page may hold any block that MyST has
        _check(block)
    match block.kind:
        case "book":
            return _from_the_book(block, slide)
        case "derivation":
            parts = [("derivation", derivations.checked(block.body))]
            return _parts(parts, block.body, block.options)
        case "steps":
            return _steps(block, slide, source)
        case "notes":
            return _notes(block, slide, source)
    body = rendered(block.body, slide, source)
    kind = block.kind.removeprefix("prf:")
    title = rendered_line(block.title, slide, source)
    if kind == "admonition":
        return _framed(kind, title, body)
    heading = f"{kind.title()} ({title})" if title else kind.title()
    return _framed("answer fragment" if kind == "answer" else kind, heading, body)
