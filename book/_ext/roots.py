"""What each result rests on, read from the strings of `uses_of` and from its prose."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from radcore.proof import trusted_rules

from .catalogue import Result, results
from .proofs import book_names, derivation, proofs_of

RULES = {rule.name: rule for rule in trusted_rules()}


def result_of(name: str) -> Result | None:
    """Return the box that a derivation proves, or helps to."""
    return next((x for x in results() if name in x.derivations), None)


@cache
def names_by_title() -> dict[str, str]:
    return {derivation(name).title: name for x in results() for name in book_names(x)}


def words(text: str) -> set[str]:
    return set(re.findall(r"\w\w+", text.lower()))


def parse(use: str) -> tuple[str, str, str]:
    """Split a use into its kind, its name, and its statement if it has one."""
    head, _, statement = use.partition("\n")
    kind, _, name = head.partition(":")
    return kind, name, statement


@cache
def result_behind(use: str) -> Result | None:
    """Return the box that a rule stands for, a theorem proves or a hypothesis names."""
    kind, name, _ = parse(use)
    if kind == "theorem":
        return result_of(names_by_title().get(name, ""))
    if kind == "rule":
        label = RULES[name].result if name in RULES else None
        return next((x for x in results() if x.label == label), None)
    if re.search(r"\w's (lemma|theorem|inequality)$", name):  # such as Sauer's lemma
        return next((x for x in results() if words(name) <= words(x.title)), None)
    return None


def numbered_uses(uses: Iterable[str], owner: Result | None) -> Iterator[str]:
    """Yield the first use on each path that is of a box other than the owner."""
    for path in uses:
        others = (x for x in path.split("\t") if result_behind(x) not in (None, owner))
        if use := next(others, None):
            yield use


@cache
def _checked_uses(result: Result) -> set[str]:
    uses = {use for proof in proofs_of(result) for use in proof.uses}
    return set(numbered_uses(uses, result))


def assumed_by(result: Result) -> list[Result]:
    """Return the boxes that its derivations take as hypotheses."""
    uses = (use for use in _checked_uses(result) if parse(use)[0] == "hypothesis")
    found = set(map(result_behind, uses))
    return [x for x in results() if x in found]


def _linked_by(result: Result) -> list[Result]:
    proof = re.search(r"\{prf:proof\}.*?```", result.following, re.DOTALL)
    text = proof[0] if proof and "prose" in result.tags else ""
    labels = re.findall(r"\]\([\w.]*#([\w-]+)\)", text)
    return [x for x in results() if x.label in labels]


@cache
def rests_on(result: Result) -> list[Result]:
    """Return what its checked steps use, and what its proof in prose links to."""
    used = {*map(result_behind, _checked_uses(result)), *_linked_by(result)}
    # The kernel proves a rule for itself, so its box may come in a later chapter.
    so_far = [x for x in results() if x.chapter.number <= result.chapter.number]
    return [x for x in so_far if x in used - {result} and x.kind != "definition"]


def uses_checked_part(result: Result, root: Result) -> bool:
    """Say whether a root is argued in prose, and is used only where it is checked.

    A step never relies on prose: the kernel proves the case that the step needs.
    """
    whole = [*assumed_by(result), *_linked_by(result)]
    return "prose" in root.tags and root in rests_on(result) and root not in whole
