"""The Markdown of a lecture, and the mistakes in it that would lose text unseen."""

import re
from collections.abc import Iterator
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ..boxes import box_of


def inline_formula(tex: str) -> str:
    # The line break ends any comment.
    return f'<span class="math">\\({escape(tex)}\n\\)</span>'


def _inline(_: Any, tokens: list[Token], k: int, *settings: Any) -> str:
    return inline_formula(tokens[k].content)


def _displayed(_: Any, tokens: list[Token], k: int, *settings: Any) -> str:
    tex = tokens[k].content
    if r"\\" in tex and r"\begin" not in tex:  # MathJax would ignore the breaks
        tex = f"\\begin{{gathered}}{tex}\n\\end{{gathered}}"
    return f'<span class="formula">\\[{escape(tex)}\n\\]</span>'


PARSER = MarkdownIt("commonmark", {"typographer": True})
PARSER.enable(["table", "smartquotes"])
PARSER.disable("lheading")  # a line of --- begins a slide, and underlines nothing
PARSER.use(colon_fence_plugin).use(amsmath_plugin)
PARSER.use(dollarmath_plugin, double_inline=True, allow_blank_lines=False)
PARSER.add_render_rule("math_inline", _inline)
for _kind in ("math_block", "math_block_label", "math_inline_double", "amsmath"):
    PARSER.add_render_rule(_kind, _displayed)


def _is_left_open(fence: Token, last_line: str) -> bool:
    """Such a block would swallow the slides after it."""
    is_code = fence.info.strip() in ("python", "{derivation}")
    signs = (fence.markup + "{",) if is_code else (fence.markup + "{", "## ")
    if any(line.startswith(signs) for line in fence.content.splitlines()):
        return True
    return not last_line.strip(" >").startswith(fence.markup)


def _mistake(token: Token, lines: list[str]) -> str | None:
    if token.type.endswith("fence") and _is_left_open(token, lines[-1]):
        return (
            f"close this block with a line of {token.markup}. If it holds another "
            "block, give it a longer fence than that one's."
        )
    is_meant_as_block = token.type == "colon_fence" or token.info.strip() == "notes"
    if is_meant_as_block and not box_of(token):
        return "put the name of a block in braces, as in {notes}"
    if token.content.startswith("<!--") and "-->" not in token.content:
        return "close this comment with -->"
    if token.type == "table_open":
        formulas = (x for line in lines for x in re.findall(r"\$[^$]*\$", line))
        if any("|" in formula for formula in formulas):
            return r"in a table's formula, write \vert or \Vert, since | ends a cell"
    if any(x.type == "text" and "![" in x.content for x in token.children or []):
        return "write an image as ![words](file.png), or as ![words](<a file.png>)"
    return None


def mistakes(tokens: list[Token], lines: list[str]) -> Iterator[tuple[int, str]]:
    """Yield the line on which each mistake's block begins, and how to mend it."""
    for token in tokens:
        if token.map and (advice := _mistake(token, lines[slice(*token.map)])):
            yield token.map[0], advice
