"""Higher-order matching of a fact against the subterms of a step, modulo commutativity.

It is heuristic: the kernel checks each substitution when the fact is instantiated.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import islice, product

from radcore.proof._kernel.algebra import canonical, same
from radcore.proof._kernel.ranges import conditions, range_of, shape
from radcore.proof._kernel.signs import positive
from radcore.proof._kernel.terms import (
    ONE,
    REALS,
    ZERO,
    Refusal,
    Term,
    fresh,
    function,
    make,
    opened,
    substitute,
    variable,
)
from radcore.proof._notation import is_finite, n, p
from radcore.proof._tactics.effort import spend
from radcore.proof._tactics.linear import normal
from radcore.proof._tactics.logic import LEAVES, occurs

Substitution = dict[str, Term]  # by the name of the metavariable, which begins with "?"
_ARITHMETIC = ("add", "multiply")
_MAX_GUESSES = 40


def in_scope(binder: Term, depth: int) -> Term:
    """Return the variable with which every search opens a binder at this depth."""
    return variable(f"@{depth}", binder.args[0].args[0])


@cache
def subterms(term: Term, depth: int = 0) -> tuple[Term, ...]:
    """Return a term and all its subterms, with each binder opened by `in_scope`."""
    if term.op == "lambda":
        x = in_scope(term, depth)
        return (x, *subterms(term(x), depth + 1))
    inner = () if term.op in LEAVES else (x for arg in term.args for x in subterms(arg, depth))
    return tuple(dict.fromkeys((term, *inner)))


def has_unnormalised_argument(term: Term) -> bool:
    """Say whether a root or a logarithm has an argument that is not in normal form."""
    return term.op in ("root", "log") and normal(term.args[0]) is not canonical(term.args[0])


@cache
def parts_in_any_form(term: Term, depth: int = 0) -> tuple[Term, ...]:
    """Return the subterms, and those of the normal form of each root's or log's argument."""
    if term.op == "lambda":
        x = in_scope(term, depth)
        return (x, *parts_in_any_form(term(x), depth + 1))
    args = () if term.op in LEAVES else term.args
    args += (normal(term.args[0]),) if has_unnormalised_argument(term) else ()
    return tuple(dict.fromkeys((term, *(x for arg in args for x in parts_in_any_form(arg, depth)))))


def flattened(term: Term, op: str) -> list[Term]:
    return [x for arg in term.args for x in flattened(arg, op)] if term.op == op else [term]


def spine(term: Term) -> tuple[Term, list[Term]]:
    """Return f and [x, y] for f(x)(y)."""
    if term.op != "apply":
        return term, []
    head, args = spine(term.args[0])
    return head, [*args, term.args[1]]


def replace(term: Term, old: Term, new: Term) -> Term:
    if term is old:
        return new
    if old.op == "variable":
        return substitute(term, {old: new})
    if not occurs(old, term):
        return term
    if term.op == "lambda":
        x, body = opened(term, old, new)
        return function(x, replace(body, old, new))
    return make(term.op, *(replace(arg, old, new) for arg in term.args), value=term.value)


def abstracted(term: Term, *parts: Term, ranges: Iterable[Term] = ()) -> Term:
    """Return the function that gives the term when it is applied to these parts."""
    holes: list[Term] = []
    for within in list(ranges) or map(range_of, parts):
        holes.append(fresh(within, term, *parts, *holes))
    for part, hole in sorted(zip(parts, holes, strict=True), key=lambda x: x[0].op == "variable"):
        term = replace(term, part, hole)
    for hole in reversed(holes):
        term = function(hole, term)
    return term


def members_among(terms: Iterable[Term], within: Term) -> list[Term]:
    """Return the variables that have this range, and the arguments in it, such as the 1 of a(1)."""
    found = []
    for term in terms:
        if term.op == "variable" and term.args[0] is within:
            found.append(term)
        elif term.op == "apply" and within.op == "interval":
            with suppress(Refusal):
                found += [] if conditions(term.args[1], within) else [term.args[1]]
    return list(dict.fromkeys(found))


def _is_metavariable(term: Term) -> bool:
    return term.op == "variable" and str(term.value).startswith("?")


@cache
def _metavariables(term: Term) -> tuple[Term, ...]:
    return tuple(sorted(filter(_is_metavariable, term.free), key=lambda x: x.value))


def _substituted(pattern: Term, guess: Substitution) -> Term:
    return substitute(pattern, {x: guess[x.value] for x in pattern.free if x.value in guess})


def _match(
    pattern: Term, term: Term, guess: Substitution, bound: frozenset[Term]
) -> Iterator[Substitution]:
    """Yield the extensions of `guess` that make the pattern the term, without capture."""
    spend(0.02)
    pattern = _substituted(pattern, guess)
    if not _metavariables(pattern):
        if pattern is term or (range_of(term).op != "ranges" and same(pattern, term)):
            yield guess
    elif _is_metavariable(pattern):
        yield from _bind(pattern, term, guess) if bound.isdisjoint(term.free) else ()
    elif _is_metavariable(spine(pattern)[0]):
        yield from _match_higher_order(pattern, term, guess, bound)
    elif pattern.op in _ARITHMETIC:
        parts, given = flattened(pattern, pattern.op), flattened(term, pattern.op)
        parts.sort(key=lambda part: (bool(_metavariables(part)), _is_metavariable(spine(part)[0])))
        yield from _match_commutative(pattern.op, parts, given, guess, bound)
    elif pattern.op == "power" and pattern.value == -1 and term.op != "power":
        if shape(term) is REALS and positive(term):
            yield from _match(pattern.args[0], canonical(1 / term), guess, bound)
    elif pattern.op == term.op == "lambda":
        x = fresh(term.args[0].args[0], pattern, term, *guess.values(), *bound)
        for more in _match(pattern.args[0].args[0], x.args[0], guess, bound):
            yield from _match(_substituted(pattern, more)(x), term(x), more, bound | {x})
    elif (pattern.op, pattern.value, len(pattern.args)) == (term.op, term.value, len(term.args)):
        yield from _match_pairs(list(zip(pattern.args, term.args, strict=True)), guess, bound)


def _match_pairs(
    pairs: list[tuple[Term, Term]], guess: Substitution, bound: frozenset[Term]
) -> Iterator[Substitution]:
    if not pairs:
        yield guess
        return
    for more in _match(*pairs[0], guess, bound):
        yield from _match_pairs(pairs[1:], more, bound)


def _bind(metavariable: Term, term: Term, guess: Substitution) -> Iterator[Substitution]:
    within, guess = metavariable.args[0], guess | {metavariable.value: term}
    is_range = range_of(term).op == "ranges"
    if within.op == "ranges":
        yield from [guess] if is_range and range_of(term).value >= within.value else []
    elif within.op == "interval" and range_of(within) is not range_of(make("signs")):
        yield from [guess] if not is_range and shape(term) is REALS else []
    elif is_finite(within) and not _metavariables(within) and range_of(term) is not within:
        # An index may be given a value such as 1 or n, but not another kind of variable.
        is_value = term.op != "variable" or term is within.args[1]
        yield from [guess] if is_value and shape(term) is REALS and positive(term) else []
    elif not is_range:
        yield from _match(within, range_of(term), guess, frozenset())


def _match_higher_order(
    pattern: Term, term: Term, guess: Substitution, bound: frozenset[Term]
) -> Iterator[Substitution]:
    head, args = spine(pattern)
    other, given = spine(term)
    if len(given) == len(args) and other.op == "variable" and other not in bound:
        yield from _match_pairs([(head, other), *zip(args, given, strict=True)], guess, bound)
    if missing := [x for arg in args for x in _metavariables(arg) if x.args[0].op != "ranges"]:
        for candidate in sorted(term.free - bound - {n, p}, key=lambda x: x.key):
            for more in _bind(missing[0], candidate, guess):
                yield from _match(pattern, term, more, bound)
    elif shape(term) is REALS and shape(pattern) is REALS and not _metavariables(make("=", *args)):
        ranges, within = [], head.args[0]
        for arg in args:
            is_index = within.args[0] is REALS and arg.op == "variable" and is_finite(arg.args[0])
            own = is_index or _metavariables(within.args[0])
            ranges.append(range_of(arg) if own else within.args[0])
            within = within.args[1]
        with suppress(Refusal):
            value = abstracted(term, *args, ranges=ranges)
            range_of(value)
            if bound.isdisjoint(value.free):
                yield guess | {head.value: value}


def _match_commutative(
    op: str, parts: list[Term], given: list[Term], guess: Substitution, bound: frozenset[Term]
) -> Iterator[Substitution]:
    """Yield matches of a pattern's summands or factors with those `given`, in any order.

    Each of the `parts` matches one of them, and the last matches all the rest.
    """
    first, *rest = parts
    first = _substituted(first, guess)
    if not rest:
        whole = (
            make(op, *given)
            if len(given) > 1
            else given[0]
            if given
            else ZERO
            if op == "add"
            else ONE
        )
        yield from _match(first, whole, guess, bound) if shape(whole) is REALS else ()
    elif not _metavariables(first) and first not in given:
        if op == "add" or positive(first) or positive(-first):
            undone = canonical(make(op, *given, -first if op == "add" else 1 / first))
            yield from _match_commutative(op, rest, flattened(undone, op), guess, bound)
    else:
        for k, chosen in enumerate(given):
            for more in _match(first, chosen, guess, bound):
                yield from _match_commutative(op, rest, given[:k] + given[k + 1 :], more, bound)


def _subpatterns(pattern: Term) -> Iterator[Term]:
    if _metavariables(pattern) and pattern.op not in (*LEAVES, "lambda"):
        if pattern.op not in _ARITHMETIC and shape(pattern) is REALS:
            yield pattern
        for arg in pattern.args if pattern.op != "apply" else ():
            yield from _subpatterns(arg)


def _match_in_pool(
    subpattern: Term, pool: list[Term], guess: Substitution
) -> Iterator[Substitution]:
    subpattern = _substituted(subpattern, guess)
    for term in pool if _metavariables(subpattern) else ():
        if (term.op, term.value) == (subpattern.op, subpattern.value):
            with suppress(Refusal):
                yield from islice(_match(subpattern, term, guess, frozenset()), 4)


def _partial_matches(
    subpatterns: list[Term], pool: list[Term], guess: Substitution
) -> Iterator[Substitution]:
    """Yield substitutions that match some of the subpatterns in the pool, the most first."""
    if not subpatterns:
        yield guess
        return
    for more in _match_in_pool(subpatterns[0], pool, guess):
        yield from _partial_matches(subpatterns[1:], pool, more)
    yield from _partial_matches(subpatterns[1:], pool, guess)


def _with_defaults(
    metavariables: dict[Term, Term], guess: Substitution, pool: list[Term]
) -> Iterator[dict[Term, Term]]:
    """Yield values for all the variables: an unmatched one becomes a variable of the pool."""
    values = {
        x: guess[metavariable.value]
        for x, metavariable in metavariables.items()
        if metavariable.value in guess
    }
    variables = [term for term in pool if term.op == "variable"]
    rest, choices = [x for x in metavariables if x not in values], []
    for x in rest:
        within = substitute(x.args[0], values)
        own = next((y for y in variables if y.value == x.value), variable(x.value, within))
        is_number = within.op == "interval" and not (
            is_finite(within) and within.args[1].op != "no end"
        )
        others = [
            y for y in variables if y.args[0] is within and not (is_number and y.value[0] != "@")
        ]
        is_member = within.op != "ranges" and not x.value.endswith((" values", "()"))
        ordered = [own, *others] if own is x else [*others, own]
        choices.append(list(dict.fromkeys(ordered)) if is_member else [own])
    for chosen in product(*choices):
        yield {
            x: y for x, y in (values | dict(zip(rest, chosen, strict=True))).items() if x is not y
        }


def guesses(claim: Term, variables: Iterable[Term], pool: list[Term]) -> Iterator[dict[Term, Term]]:
    """Yield values for the variables at which a side of the claim may occur among the terms."""
    metavariables: dict[Term, Term] = {}
    for x in sorted(variables, key=lambda x: (len(x.free), x.value)):
        metavariables[x] = variable(f"?{x.value}", substitute(x.args[0], metavariables))
    sides = [
        substitute(form, metavariables) for side in claim.args for form in (side, normal(side))
    ]
    subpatterns = sorted(
        {x for side in sides for x in _subpatterns(side)},
        key=lambda x: (-x.height, -len(subterms(x)), x.key),
    )
    subpatterns += [side for side in dict.fromkeys(sides[::2]) if side.op in _ARITHMETIC]

    present = {canonical(term) for term in pool if term.op not in _ARITHMETIC}

    def score(guess: Substitution) -> tuple[int, int]:
        """Return a sort key: most subpatterns found in the pool, then most distinct values."""
        try:
            filled = [_substituted(subpattern, guess) for subpattern in subpatterns]
            found = sum(not _metavariables(x) and canonical(x) in present for x in filled)
        except Refusal:
            found = -1
        return -found, -len(set(guess.values()))

    def all_values() -> Iterator[dict[Term, Term]]:
        yield {}
        partial = islice(_partial_matches(subpatterns, pool, {}), 5 * _MAX_GUESSES)
        distinct = {frozenset(guess.items()): guess for guess in partial}
        for guess in sorted(distinct.values(), key=score):
            yield from islice(_with_defaults(metavariables, guess, pool), 8)
        yield from _with_defaults(metavariables, {}, pool)

    seen: list[dict[Term, Term]] = []
    for values in islice(all_values(), 10 * _MAX_GUESSES):
        if values not in seen and len(seen) < _MAX_GUESSES:
            seen.append(values)
            yield values
