"""Expand a term into a sum of products, by the laws of a field, of powers, of exp and of log.

Whatever cannot be expanded is an atom. An atom has a fractional exponent only if it is
non-negative, and a negative one only if it is never zero. ``root(x, e)`` means |x| to the power e.
"""

from fractions import Fraction
from functools import cache, reduce
from math import ceil, floor
from typing import Any, TypeAlias

from sympy import factorint

from radcore.proof._kernel import ranges, signs
from radcore.proof._kernel.terms import (
    ONE,
    REALS,
    SIGNS,
    ZERO,
    Term,
    as_term,
    fresh,
    function,
    make,
    require,
)

Monomial: TypeAlias = frozenset[tuple[Term, Any]]  # each atom with its exponent
Polynomial: TypeAlias = dict[Monomial, Any]  # each monomial with its coefficient
UNIT: Monomial = frozenset()
MAX_PRODUCTS, MAX_EXPONENT = 4_000, 2_000
_COMPOUND = ("add", "multiply", "number")  # atoms only while their exponent is below 1


def _plain(number: Fraction | int) -> Fraction | int:
    """Return a whole number as an int, with which arithmetic is many times faster."""
    return number.numerator if number.denominator == 1 else number


def plus(*parts: Polynomial) -> Polynomial:
    total: Polynomial = {}
    for part in parts:
        for monomial, c in part.items():
            total[monomial] = total[monomial] + c if monomial in total else c
    return {monomial: _plain(c) for monomial, c in total.items() if c}


def times(left: Polynomial, right: Polynomial) -> Polynomial:
    require(len(left) * len(right) <= MAX_PRODUCTS, "it is too large to expand")
    total: Polynomial = {}
    for first, a in left.items():
        for second, b in right.items():
            for monomial, c in _merged(first, second).items():
                product = a * b if c == 1 else a * b * c
                total[monomial] = total[monomial] + product if monomial in total else product
    return {monomial: _plain(c) for monomial, c in total.items() if c}


def atom(base: Term, exponent: Any = 1) -> Polynomial:
    return _merged(UNIT, frozenset({(base, exponent)}))


@cache
def _merged(left: Monomial, right: Monomial) -> Polynomial:
    exponents = dict(left)
    for base, exponent in right:
        exponents[base] = exponents.get(base, 0) + exponent
    expanded = []
    for base, exponent in exponents.items():
        whole = 0
        if base.op == "number" or (base.op in _COMPOUND and exponent >= 1):
            whole = floor(exponent)
            expanded += [_whole_power(expand(base), whole)] if whole else []
        elif base.op == "root" and base.args[1] is ONE and exponent >= 2:
            whole = 2 * (exponent // 2)
            expanded.append(_whole_power(expand(base.args[0]), whole))
        elif ranges.declared(base) is SIGNS:
            whole = 2 * (exponent // 2)
        exponents[base] = exponent - whole
    return reduce(times, expanded, {frozenset(pair for pair in exponents.items() if pair[1]): 1})


def _whole_power(base: Polynomial, exponent: int) -> Polynomial:
    require(abs(exponent) <= (MAX_EXPONENT if len(base) < 2 else 32), "a power is too high")
    if set(base) == {UNIT}:
        require(len(str(as_sum(base).value)) * abs(exponent) <= 4_000, "a number is too large")
        return {UNIT: Fraction(base[UNIT]) ** exponent}
    return reduce(times, [base] * exponent, {UNIT: 1})


def in_order(polynomial: Polynomial) -> list[Monomial]:
    return sorted(polynomial, key=_sort_key)


@cache
def _sort_key(monomial: Monomial) -> list[tuple[int, Any]]:
    return sorted((base.key, exponent) for base, exponent in monomial)


@cache
def _as_product(coefficient: Term, monomial: Monomial) -> Term:
    factors = [coefficient] if coefficient is not ONE or not monomial else []
    for base, exponent in sorted(monomial, key=lambda pair: pair[0].key):
        whole = base if exponent == 1 else base ** int(exponent)
        factors.append(make("root", base, exponent) if exponent % 1 else whole)
    return factors[0] if len(factors) == 1 else make("multiply", *factors)


def as_sum(polynomial: Polynomial) -> Term:
    summands = [_as_product(as_term(polynomial[m]), m) for m in in_order(polynomial)]
    return make("add", *summands) if len(summands) > 1 else summands[0] if summands else ZERO


def _factors(polynomial: Polynomial) -> list[tuple[Term, Any]]:
    """Write ±polynomial as a product of powers: of primes, of common atoms, and of what is left."""
    atoms = {base for monomial in polynomial for base, _ in monomial}
    least = {base: min(dict(m).get(base, 0) for m in polynomial) for base in atoms}
    rest = times(polynomial, {frozenset((base, -e) for base, e in least.items() if e): 1})
    size = abs(Fraction(rest[in_order(rest)[0]])) if rest else Fraction(1)
    found = [(base, exponent) for base, exponent in least.items() if exponent]
    for whole, side in [(size.numerator, 1), (size.denominator, -1)]:
        found += [(as_term(int(q)), side * int(e)) for q, e in factorint(whole, limit=999).items()]
    return found if set(rest) == {UNIT} else [*found, (as_sum(times(rest, {UNIT: 1 / size})), 1)]


def _root(base: Polynomial, exponent: Polynomial) -> Polynomial:
    parts = (_root_of_factor(x, times(exponent, {UNIT: k})) for x, k in _factors(base))
    return reduce(times, parts, {UNIT: 1})


def _root_of_factor(base: Term, exponent: Polynomial) -> Polynomial:
    if base is ZERO or ranges.declared(base) is SIGNS:
        return {} if base is ZERO else {UNIT: 1}
    if base.op == "exp":
        return _exp(times(expand(base.args[0]), exponent))
    if base.op == "root":
        return _root(expand(base.args[0]), times(expand(base.args[1]), exponent))
    if not signs.nonnegative(base):
        terms = expand(base)
        if signs.nonnegative(-base) or terms[in_order(terms)[0]] < 0:
            base = canonical(-base)
    if set(exponent) <= {UNIT}:
        size = base if signs.nonnegative(base) else make("root", base, 1)
        return atom(size, exponent.get(UNIT, 0))
    if signs.positive(base):
        return _exp(times(exponent, _log(expand(base))))
    if not all(c > 0 and signs.positive(as_sum({m: 1})) for m, c in exponent.items()):
        return atom(make("root", base, as_sum(exponent)))
    powers = (atom(make("root", base, as_sum({m: 1})), c) for m, c in exponent.items() if m)
    return reduce(times, powers, _root_of_factor(base, plus({UNIT: exponent.get(UNIT, 0)})))


def _exp(exponent: Polynomial) -> Polynomial:
    result: Polynomial = {UNIT: 1}
    for monomial, coefficient in exponent.items():
        part = as_sum({monomial: 1})
        if part.op == "log":
            result = times(result, _root(expand(part.args[0]), {UNIT: coefficient}))
        else:
            result = times(result, atom(make("exp", part), coefficient))
    return result


def _log(argument: Polynomial) -> Polynomial:
    factors = _factors(argument)
    if not all(signs.positive(base) for base, _ in factors):
        return atom(make("log", as_sum(argument)))
    logs = [(expand(x.args[0]) if x.op == "exp" else atom(make("log", x)), k) for x, k in factors]
    return plus(*(times(logarithm, {UNIT: k}) for logarithm, k in logs))


@cache
def expand(term: Term) -> Polynomial:
    """Expand a well-formed number. Callers must not change the result."""
    op, args = term.op, term.args
    if op == "number":
        return plus({UNIT: term.value})
    if op == "add":
        return plus(*map(expand, args))
    if op == "multiply":
        return reduce(times, map(expand, args), {UNIT: 1})
    if op == "power" and term.value >= 0:
        return _whole_power(expand(args[0]), term.value)
    if op == "power":
        sign = 1 if signs.nonnegative(args[0]) or term.value % 2 == 0 else -1
        require(sign == 1 or signs.nonnegative(-args[0]), "a denominator may be zero")
        return times(_root(expand(args[0]), {UNIT: term.value}), {UNIT: sign})
    if op == "root":
        return _root(*map(expand, args))
    if op in ("exp", "log"):
        return (_exp if op == "exp" else _log)(expand(args[0]))
    chosen = _branch(term)
    return atom(_inside(term)) if chosen is None else expand(chosen)


def _branch(term: Term) -> Term | None:
    """Return the argument that a maximum or a conditional evidently equals."""
    if term.op == "max":
        first, second = term.args
        return second if evident(first <= second) else first if evident(second <= first) else None
    if term.op == "if":
        condition, yes, no = term.args
        if condition.op == "<=" and signs.positive(condition.args[0] - condition.args[1]):
            return no
        return yes if evident(condition) or same(yes, no) else None
    return None


def _inside(term: Term) -> Term:
    if term.op == "variable":
        return term
    if term.op == "apply":
        head = term.args[0]
        return make("apply", _inside(head), canonical(term.args[1]))
    args = list(map(canonical, term.args))
    if term.op in ("max", "="):
        args.sort(key=lambda arg: arg.key)
    return make(term.op, *args, value=term.value)


@cache
def canonical(term: Term) -> Term:
    """Return an equal term in a standard form."""
    if term.op in ("interval", "functions", "ranges", "no end"):
        return _inside(term)
    shape = ranges.shape(term)
    if shape is REALS:
        return as_sum(expand(term))
    if shape.op == "functions":
        x = fresh(shape.args[0], term)
        return function(x, canonical(term(x)))
    if term.op == "<=":
        return canonical(term.args[1] - term.args[0]) >= ZERO
    chosen = _branch(term)
    return _inside(term) if chosen is None else canonical(chosen)


def cleared(polynomial: Polynomial) -> Polynomial:
    """Multiply by positive factors until no positive atom is left in a denominator."""
    for base, exponent in sorted(frozenset().union(*polynomial), key=lambda x: (x[1], x[0].key)):
        if exponent < 0 and signs.positive(base):
            return cleared(times(polynomial, {frozenset({(base, ceil(-exponent))}): 1}))
    return polynomial


@cache
def same(left: Term, right: Term) -> bool:
    """Say whether two well-formed terms are equal for all values. Undecided counts as no."""
    if left is right:
        return True
    if ranges.shape(left) is REALS and ranges.shape(right) is REALS:
        return not cleared(expand(left - right))
    if left.op == right.op in ("<=", "=") and ranges.shape(left.args[0]) is REALS:
        gap, (low, high) = left.args[1] - left.args[0], right.args
        if ranges.shape(low) is REALS:
            return same(gap, high - low) or (left.op == "=" and same(gap, low - high))
    return canonical(left) is canonical(right)


@cache
def evident(claim: Term) -> bool:
    if claim.op == "<=":
        return signs.nonnegative(claim.args[1] - claim.args[0])
    return claim.op == "=" and same(*claim.args)
