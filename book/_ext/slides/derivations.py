"""Lay out a proof for a slide, so that it appears a line at a time."""

import ast
import re
from typing import Any

from bs4 import BeautifulSoup, Tag

from radcore.proof import Derivation

from .errors import LectureError

PARTS = ".derivation, .derivation > div, .derivation-row > div"
LONGEST_BESIDE = 60  # letters of TeX in a first line that shares the row of step 0


def chosen_range(option: str, text: str, offered: range) -> range:
    """Read the value of an option, such as "3-5" or "3". An empty one chooses all."""
    if not text:
        return offered
    ends = re.fullmatch(r"(\d+)(?: *[-–] *(\d+))?", text)
    chosen = range(int(ends[1]), int(ends[2] or ends[1]) + 1) if ends else range(0)
    if not chosen or not set(chosen) <= set(offered):
        whole = f"{offered.start}-{offered.stop - 1}"
        raise LectureError(f":{option}: takes a range within {whole}, not {text!r}")
    return chosen


def for_a_slide(html: str, steps: str = "", heading: bool = True) -> str:
    """Return a derivation with only `steps`, such as "3-5", and the line before."""
    proof = BeautifulSoup(html, "html.parser")
    for part in proof.select(PARTS):
        part.attrs = {
            "class": part["class"]
        }  # a notebook's styles, and the checker's data
    rows = proof.select(".derivation-row")
    chosen = chosen_range("steps", steps, range(len(rows) - 1))
    unwanted: list[Tag] = rows[: chosen.start] + rows[chosen.stop + 1 :]
    unwanted += proof.select(".derivation-title")
    if chosen.start or not heading:
        unwanted += proof.select(".derivation-given")
    for row in rows[chosen.start + 1 : chosen.stop + 1]:
        row["class"] = [*row["class"], "fragment"]
    is_short = len(rows[0].get_text()) <= LONGEST_BESIDE
    if is_short and not chosen.start and not rows[0].select(".derivation-reason"):
        rows[0]["class"] = [*rows[0]["class"], "beside"]
    for part in unwanted:
        part.decompose()
    return str(proof)


def written(lines: list[tuple[str, str]]) -> str:
    """Return an unchecked proof, from the HTML of each formula and its reason."""
    rows = (
        f'<div class="derivation-row"><div class="derivation-line">{formula}</div>'
        + f'<div class="derivation-reason">{reason}</div>' * bool(reason)
        + "</div>"
        for formula, reason in lines
    )
    return f'<div class="derivation">{"".join(rows)}</div>'


def checked(code: str) -> str:
    """Run Python whose last line is a derivation, and return its HTML."""
    names: dict[str, Any] = {}
    try:
        *statements, last = ast.parse(code).body
        exec(compile(ast.Module(statements, []), "<derivation>", "exec"), names)
        is_value = isinstance(last, ast.Expr)
        proof = eval(ast.unparse(last), names) if is_value else None
    except Exception as error:
        raise LectureError(f"{type(error).__name__}: {error}") from None
    if not isinstance(proof, Derivation):
        raise LectureError("the code has to end in a line whose value is a Derivation")
    return str(proof._repr_html_())
