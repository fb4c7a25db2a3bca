"""The playground's Python, under CPython. tests/site/test_playground.py has the page."""

import json
import sys
from types import SimpleNamespace

import pytest

from book._ext.playground import checker, links, puzzles, snippets
from radcore import theorems
from scripts.playground import __main__ as assembly

pytestmark = pytest.mark.proofs

LADDER = {puzzle.name: puzzle for puzzle in puzzles.ladder()}
each_puzzle = pytest.mark.parametrize("puzzle", LADDER.values(), ids=LADDER)
IMPORTS = "from radcore.proof import Derivation, rules\nfrom radcore.proof.symbols import u\n"


def check(code, solution=""):
    return SimpleNamespace(**json.loads(checker.check(code, solution)))


def attempt(puzzle, ending):
    return check(puzzle.program(ending), puzzle.program(puzzle.solution))


@pytest.mark.parametrize("name", theorems.__all__)
def test_a_snippet_runs_alone_and_gives_the_books_proof(name):
    ours, books = checker.run(snippets.program(name)), getattr(theorems, name)()
    assert ours is not books
    assert ours.lines == books.lines and ours.hypotheses == books.hypotheses
    assert [step.reason for step in ours.steps] == [step.reason for step in books.steps]


def test_a_comprehension_does_not_define_its_variable():
    assert snippets.assigned("squares = [k * k for k in range(3)]") == {"squares"}


def test_a_proof_past_the_stated_length_gets_no_snippet(monkeypatch):
    page = (assembly.ROOT / "book" / "playground.md").read_text(encoding="utf-8")
    assert f"at most {snippets.MOST_LINES} lines" in page
    length = len(snippets.program("l2_ball").splitlines())
    for limit, is_short in [(length, True), (length - 1, False)]:
        monkeypatch.setattr(snippets, "MOST_LINES", limit)
        assert bool(snippets.snippet.__wrapped__("l2_ball")) == is_short


@pytest.mark.parametrize(
    "body",
    [
        "scale = 5\n    return helper() + scale - 5",  # a local hides the helper's global
        "if scale:\n        return helper()\n    return 0",
    ],
)
def test_a_body_that_cannot_be_a_script_stays_a_function(body):
    script = snippets.unwrapped(f"def result():\n    {body}", {"scale", "helper"})
    assert checker.run(f"scale = 2\nhelper = lambda: scale\n{script}") == 2


@pytest.mark.parametrize(
    ("cells", "shown"),
    [
        (["theorems.l2_ball()"], "l2_ball"),
        (["x = 1\nrc.theorems.massart()  # shown"], "massart"),
        (["proof = theorems.l2_ball()\nproof"], "l2_ball"),
        (["proof = theorems.l2_ball()", "proof"], "l2_ball"),
        (["proof = theorems.l2_ball()", "proof = proof[:2]\nproof"], None),
        (["proof = theorems.l2_ball()", "for proof in others: pass", "proof"], None),
        (["proof = theorems.l2_ball()"], None),
        (["theorems.l2_ball().evaluate(Z)"], None),
        (["%time theorems.l2_ball()"], None),
    ],
)
def test_only_a_cell_that_shows_a_theorem_gets_a_link(cells, shown):
    variables = {}
    assert [links.theorem_shown(cell, variables) for cell in cells][-1] == shown


@each_puzzle
def test_a_puzzle_begins_unsolved_and_its_solution_passes(puzzle):
    expected = "refused" if puzzle.kind == "Find the false step" else "unfinished"
    assert attempt(puzzle, puzzle.start).verdict == expected
    assert attempt(puzzle, puzzle.solution).verdict == "solved"


@each_puzzle
@pytest.mark.parametrize(
    "shortcut",
    [
        "Derivation(first).equals(first)",
        "Derivation(last).equals(last)",
        "proof.at_most(last + 1)",
        "Derivation(first - 1).at_most(first).at_most(last, proof)",
        "step(last, rules.written('clear'))",
        "step(last, Hypothesis('the goal', first, proof.relation, last))",
    ],
)
def test_a_trivial_changed_or_assumed_goal_solves_nothing(puzzle, shortcut):
    ending = f"""{puzzle.solution}
from radcore.proof import Hypothesis
first, last = proof.start, proof.lines[-1]
step = Derivation(first).equals if proof.relation == "=" else Derivation(first).at_most
{shortcut}"""
    assert attempt(puzzle, ending).headline == "Not solved yet."


def test_another_proof_solves_a_puzzle_but_the_books_own_does_not():
    puzzle = LADDER["the-best-weights"]
    other = "Derivation(Sup(Inner(beta, a), beta)).equals(B * Norm(a, 2), rules.duality)"
    assert attempt(puzzle, other).verdict == "solved"
    copied = "from radcore import theorems\ntheorems.l2_ball()"
    assert attempt(LADDER["the-l2-ball"], copied).verdict == "unfinished"


@pytest.mark.parametrize(
    ("code", "verdict", "line", "words"),
    [
        ("Derivation(0).at_most(u**2)", "checked", None, "every step"),
        ("proof = Derivation(0).at_most(u**2)\nprint('done')", "checked", None, "done"),
        ("Derivation(1).at_most(u, rules.written('trust me'))", "unfinished", None, "trust me"),
        ("mine = Derivation(0).at_most(u**2)", "checked", None, "every step"),
        (
            "proof = Derivation(0).at_most(u**2)\nmine = Derivation(u)",
            "unfinished",
            None,
            "no steps",
        ),
        ("proof = Derivation(0).at_most(u**2)\ncount = 1", "checked", None, "every step"),
        ("Derivation(a)", "error", 3, 'a = number("a")'),
        ("Derivation(f(u))", "error", 3, 'f = function("f")'),
        ("Derivation(sqrt(u))", "error", 3, "from sympy import sqrt"),
        ("Derivation(0).at_most(u**2, gap(u**2))", "error", 3, "rules.gap"),
        ("Derivation(u)", "unfinished", None, "no steps"),
        ("", "unfinished", None, "no derivation"),
        ("(Derivation(0)\n.at_most(u**2)\n.at_most(u))", "refused", 5, "Counterexample"),
        ("Derivation(0).at_most(\n...)", "unfinished", 4, "gap"),
        ("Derivation(0).at_most(u^2)", "error", 3, "u**2"),
        ("Derivation(Sup(u, u))", "error", 3, "from radcore.proof import Sup"),
        ("Derivation(0", "error", 3, "never closed"),
        ("raise SystemExit", "error", 3, "SystemExit"),
        ("print('x' * 10**6)", "unfinished", None, "(cut)"),
    ],
)
def test_a_report_says_what_happened_and_where(code, verdict, line, words):
    report = check(IMPORTS + code)
    assert (report.verdict, report.line) == (verdict, line)
    assert words in report.headline + report.message + report.advice + report.printed


def test_code_pasted_with_an_indent_and_windows_line_ends_runs():
    lines = (IMPORTS + "\nDerivation(0).at_most(u**2)").splitlines()
    pasted = "\r\n".join(f"    {line}" if line else "" for line in lines)
    assert check(pasted).verdict == "checked"


def test_an_archive_that_is_not_the_pinned_one_is_refused(tmp_path):
    (tmp_path / f"pyodide-{assembly.PYODIDE}.tgz").write_bytes(b"something else")
    with pytest.raises(SystemExit, match="not the pinned"):
        assembly.download_pyodide(tmp_path)


def test_without_npm_the_script_says_what_it_needs(tmp_path, monkeypatch):
    (tmp_path / "_static" / "playground" / "runtime").mkdir(parents=True)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(sys, "argv", ["playground", str(tmp_path)])
    with pytest.raises(SystemExit, match="npm"):
        assembly.main()
