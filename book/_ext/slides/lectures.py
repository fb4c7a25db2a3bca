"""Read a written lecture: a Markdown file in which each heading begins a slide."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Self

from markdown_it.token import Token

from ..catalogue import ROOT
from . import links
from .errors import LectureError
from .labels import Outputs, is_published
from .markup import Slide, rendered, rendered_line
from .parser import PARSER, mistakes

LECTURES = ROOT / "book" / "lectures"


def lecture_files() -> dict[str, Path]:
    return {path.stem: path for path in sorted(LECTURES.glob("*.md"))}


def _begins_a_slide(token: Token) -> bool:
    is_heading = token.type == "heading_open" and token.markup in ("#", "##")
    return token.level == 0 and (is_heading or token.type == "hr")


@dataclass(frozen=True)
class Lecture:
    path: Path
    text: str

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls(path, path.read_text(encoding="utf-8-sig"))
        except UnicodeDecodeError:
            raise LectureError(f"{path.name} has to be saved as UTF-8") from None

    def _error(self, line: int, cause: str) -> LectureError:
        return LectureError(f"{self.path.name}, line {line + 1}: {cause}")

    def _check(self, tokens: list[Token], lines: list[str]) -> None:
        if not (tokens and tokens[0].markup == "#" and tokens[1].content):
            raise self._error(0, "begin with a title, as in: # Week 4")
        if mistake := next(mistakes(tokens, lines), None):
            raise self._error(*mistake)

    def _sources(self) -> list[tuple[int, str, str]]:
        """Return each slide's first line, its heading and the Markdown below that."""
        lines, tokens = self.text.split("\n"), PARSER.parse(self.text)
        self._check(tokens, lines)
        starts = [token.map[0] for token in tokens if _begins_a_slide(token)]
        found = []
        for start, stop in pairwise([*starts, len(lines)]):
            opening = lines[start].strip()
            heading = opening.lstrip("#").strip() if opening.startswith("#") else ""
            body = "\n".join(lines[start + 1 : stop])
            if heading or body.strip():
                found.append((start, heading, body))
        return found

    def is_in_this_edition(self) -> bool:
        """Say whether the contents keep any page that the first slide links to."""
        opening = PARSER.parseInline(self._sources()[0][2])[0].children or []
        hrefs = (str(x.attrs["href"]) for x in opening if x.type == "link_open")
        reading = [page for x in hrefs if (page := links.linked_page(x, self.path))]
        return not reading or any(map(is_published, reading))

    def slides(self, outputs: Outputs) -> list[Slide]:
        slides = []
        for line, heading, body in self._sources():
            slide = Slide(outputs)
            try:
                slide.title = rendered_line(heading, slide, self.path)
                slide.body = rendered(body, slide, self.path)
            except LectureError as error:
                raise self._error(line, f'on the slide "{heading}", {error}') from None
            slides.append(slide)
        return slides
