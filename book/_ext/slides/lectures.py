"""Read a written lecture: a Markdown file in which each heading begins a slide."""

from itertools import pairwise
from pathlib import Path

from markdown_it.token import Token

from ..catalogue import ROOT
from . import links
from .errors import LectureError
from .labels import Outputs, is_published
from .markup import LECTURES, PARSER, Slide, rendered, rendered_line


def lecture_files() -> dict[str, Path]:
    return {path.stem: path for path in sorted(LECTURES.glob("*.md"))}


def _begins_a_slide(token: Token) -> bool:
    is_heading = token.type == "heading_open" and token.markup in ("#", "##")
    return token.level == 0 and (is_heading or token.type == "hr")


def _sources(path: Path) -> list[tuple[int, str, str]]:
    """Return each slide's line number, its heading and the Markdown below that."""
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise LectureError(f"{path.name} has to be saved as UTF-8") from None
    tokens = PARSER.parse("\n".join(lines))
    if not tokens or (tokens[0].type, tokens[0].markup) != ("heading_open", "#"):
        raise LectureError(f"{path.name} has to begin with a title, as in: # Week 4")
    for token in tokens:
        if token.markup == "-" and token.type == "heading_open":
            raise LectureError(
                f"{path.name}:{token.map[1]}: put a blank line above ---"
            )
        if token.type.endswith("fence") and token.info.strip().startswith("{"):
            _check_closed(token, lines, path)
    starts = [token.map[0] for token in tokens if _begins_a_slide(token)]
    found = []
    for start, stop in pairwise([*starts, len(lines)]):
        mark, _, heading = lines[start].strip().partition(" ")
        heading = heading if mark.startswith("#") else ""
        body = "\n".join(lines[start + 1 : stop])
        if heading or body.strip():
            found.append((start + 1, heading, body))
    return found


def _check_closed(block: Token, lines: list[str], path: Path) -> None:
    """A block that is left open would swallow the slides after it."""
    start, stop = block.map
    inside = block.content.splitlines()
    swallowed = any(x.startswith(("## ", block.markup + "{")) for x in inside)
    if swallowed or not lines[stop - 1].strip(" >").startswith(block.markup):
        raise LectureError(
            f"{path.name}:{start + 1}: close this block with a line of {block.markup}"
        )


def is_in_this_edition(path: Path) -> bool:
    """Say whether the contents keep any of the pages that the first slide links to."""
    opening = PARSER.parseInline(_sources(path)[0][2])[0].children or []
    addresses = (str(x.attrs["href"]) for x in opening if x.type == "link_open")
    reading = [page for x in addresses if (page := links.linked_page(x, path))]
    return not reading or any(map(is_published, reading))


def slides_of(path: Path, outputs: Outputs) -> list[Slide]:
    slides = []
    for line, heading, body in _sources(path):
        slide = Slide(outputs)
        try:
            slide.title = rendered_line(heading, slide, path)
            slide.body = rendered(body, slide, path)
        except LectureError as error:
            place = f"{path.relative_to(ROOT).as_posix()}:{line}"
            raise LectureError(f'{place}, slide "{heading}": {error}') from None
        slides.append(slide)
    return slides
