"""Find the boxes, such as a theorem or a solution, in a page's Markdown."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.colon_fence import colon_fence_plugin

PARSER = MarkdownIt().use(colon_fence_plugin)


@dataclass(frozen=True)
class Box:
    kind: str
    title: str
    options: dict[str, str]
    body: str
    source: str


def box_of(token: Token, source: str = "") -> Box | None:
    """Return the box that a token of Markdown is, if it is one."""
    opening = re.fullmatch(r"\{([\w:-]+)\}\s*(.*)", token.info.strip())
    if opening is None:
        return None
    _, options, body = re.split(r"\A((?::[\w-]+:.*\n)*)", token.content)
    return Box(
        kind=opening[1],
        title=opening[2],
        options=dict(re.findall(r":([\w-]+): *(.*?) *\n", options)),
        body=body.strip(),
        source=source,
    )


def rewrite_boxes(text: str, rewrite: Callable[[Box], str]) -> str:
    """Replace each outermost box by what `rewrite` makes of it."""
    lines = text.splitlines(keepends=True)
    for token in reversed(PARSER.parse(text)):
        start, stop = token.map or (0, 0)
        if box := box_of(token, "".join(lines[start:stop])):
            lines[start:stop] = [rewrite(box)]
    return "".join(lines)
