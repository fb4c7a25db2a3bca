"""Lay out a proof for a slide, so that it appears a line at a time."""

import ast
import re
from typing import Any

from bs4 import BeautifulSoup, Tag

from radcore.proof import Derivation

from .errors import LectureError
from .parser import inline_formula

PARTS = ".derivation, .derivation > div, .derivation-row > div"
EQUALS, AT_MOST = r"\;=\;", r"\;\le\;"  # as they begin a derivation's lines
RELATION = re.compile(r" (=|<|>|\\leq?|\\geq?|\\approx) ")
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


def _sum_up(done: list[Tag]) -> None:
    """Make the last of these steps say how its line compares with the first line."""
    if any(AT_MOST in row.get_text() for row in done):
        opening = done[-1].select_one(".math")
        opening.string = opening.get_text().replace(EQUALS, AT_MOST, 1)
    done[-1].select_one(".derivation-reason").string = "so far"


def for_a_slide(html: str, steps: str = "", heading: str = "") -> str:
    """Return a derivation with only `steps`, such as "3-5", after what comes before.

    `heading` is "yes" or "no". By default the conditions are shown only with step 0.
    """
    proof = BeautifulSoup(html, "html.parser")
    for part in proof.select(PARTS):
        part.attrs = {"class": part["class"]}  # without a notebook's styles
    first, *rows = proof.select(".derivation-row")
    chosen = chosen_range("steps", steps, range(len(rows)))
    done = rows[: chosen.start]
    unwanted = [*proof.select(".derivation-title"), *done[:-1], *rows[chosen.stop :]]
    if heading == "no" or (done and not heading):
        unwanted += proof.select(".derivation-given")
    if rows and len(first.get_text()) <= LONGEST_BESIDE and len(first.contents) == 1:
        first["class"] = [*first["class"], "beside"]
    if done:
        _sum_up(done)
    for row in rows[chosen.start : chosen.stop]:
        row["class"] = [*row["class"], "fragment"]
    for part in unwanted:
        part.decompose()
    return str(proof)


def _left_side(formula: str) -> str:
    """Return what comes before a formula's first relation, outside all brackets."""
    for relation in RELATION.finditer(formula):
        left = formula[: relation.start()]
        if sum(map(left.count, "([{")) == sum(map(left.count, ")]}")):
            return left
    return ""


def written(lines: list[tuple[str, str]]) -> str:
    """Return an unchecked proof, from each line's TeX and the HTML of its reason."""
    (opening, reason), *rest = lines
    left = _left_side(opening)
    if left and len(rf"\(\displaystyle {{}}{left} \)") <= LONGEST_BESIDE:
        lines = [(left, ""), (opening.removeprefix(left), reason), *rest]
    rows = []
    for tex, reason in lines:
        # The empty group keeps the space before a relation that begins the line.
        formula = inline_formula(r"\displaystyle {}" + tex.strip())
        line = f'<div class="derivation-line">{formula}</div>'
        note = f'<div class="derivation-reason">{reason}</div>' * bool(reason)
        rows.append(f'<div class="derivation-row">{line}{note}</div>')
    return f'<div class="derivation">{"".join(rows)}</div>'


def checked(code: str) -> str:
    """Run Python whose last line is a derivation, and return its HTML."""
    names: dict[str, Any] = {}
    try:
        *statements, last = ast.parse(code or "None").body
        exec(compile(ast.Module(statements, []), "<derivation>", "exec"), names)
        is_value = isinstance(last, ast.Expr)
        proof = eval(ast.unparse(last), names) if is_value else None
    except Exception as error:
        raise LectureError(f"{type(error).__name__}: {error}") from None
    if not isinstance(proof, Derivation):
        raise LectureError("the code has to end in a line whose value is a Derivation")
    return str(proof._repr_html_())
