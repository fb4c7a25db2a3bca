"""Terms: numbers, functions, statements and ranges, all in one immutable type.

Equal terms are one object, and bound variables are numbered, so `is` compares up to renaming.
"""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from itertools import count
from typing import Any
from zlib import crc32


class Refusal(Exception):
    """Why a term or an inference is not accepted: a message, and a term for each {} in it."""


def require(condition: object, message: str, *shown: object) -> None:
    if not condition:
        raise Refusal(message, *shown)


class Term:
    """An operation `op` on `args`. `value` holds a number, a name or a whole exponent."""

    __slots__ = ("op", "args", "value", "free", "height", "key")

    def __init__(self, op: str, args: tuple["Term", ...], value: Any) -> None:
        self.op, self.args, self.value = op, args, value
        free: frozenset[Term] = frozenset()
        height, keys = 0, []
        for arg in args:
            # Most terms can share an argument's set, which saves much memory.
            if not arg.free <= free:
                free = arg.free if free <= arg.free else free | arg.free
            height = max(height, arg.height)
            keys.append(arg.key)
        if op == "lambda":
            free -= {args[0]}
        self.free: frozenset[Term] = free | {self} if op == "variable" else free
        self.height: int = height + (op == "lambda")
        # The same on every machine, so that sorting by it gives the same proofs and messages.
        self.key: int = crc32(f"{op}{value}{keys}".encode())

    def __add__(self, other: Any) -> "Term":
        return make("add", self, other)

    def __mul__(self, other: Any) -> "Term":
        return make("multiply", self, other)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Term":
        return make("multiply", _MINUS_ONE, self)

    def __sub__(self, other: Any) -> "Term":
        return self + -other

    def __rsub__(self, other: Any) -> "Term":
        return make("add", other, -self)

    def __pow__(self, exponent: int) -> "Term":
        return make("power", self, value=exponent)

    def __truediv__(self, other: Any) -> "Term":
        return self * as_term(other) ** -1

    def __rtruediv__(self, other: Any) -> "Term":
        return other * self**-1

    def __le__(self, other: Any) -> "Term":
        return make("<=", self, other)

    def __ge__(self, other: Any) -> "Term":
        return make("<=", other, self)

    def __call__(self, first: Any, *rest: Any) -> "Term":
        result = _applied(self, as_term(first))
        return result(*rest) if rest else result

    def __deepcopy__(self, memo: Any) -> "Term":
        return self


_intern, _TOO_LARGE = cache(Term), 10**2000


def as_term(item: Any) -> Term:
    if isinstance(item, Term):
        return item
    require(isinstance(item, (int, Fraction)), "a number must be exact")
    return _number(item.numerator, item.denominator)


@cache
def _number(numerator: int, denominator: int) -> Term:
    require(max(abs(numerator), denominator) < _TOO_LARGE, "a number is too large")
    return _intern("number", (), Fraction(numerator, denominator))


def make(op: str, *args: Any, value: Any = None) -> Term:
    if op in ("lambda", "number"):
        raise Refusal("use function() or as_term()")
    for arg in args:
        if type(arg) is not Term:
            return _intern(op, tuple(map(as_term, args)), value)
    return _intern(op, args, value)


def variable(name: str, within: Term) -> Term:
    return make("variable", within, value=name)


@cache
def fresh(within: Term, *avoid: Term) -> Term:
    taken = {free.value for term in avoid for free in term.free}
    return variable(next(f"_{k}" for k in count() if f"_{k}" not in taken), within)


@cache
def function(x: Term, body: Term) -> Term:
    """Return the function that maps the variable `x` to `body`."""
    require(x.op == "variable", "only a variable can be bound")
    bound = make("variable", x.args[0], value=1 + max(x.height, body.height))
    for other in body.free - {x}:
        require(x not in other.free and other is not bound, "another variable depends on this one")
    return _intern("lambda", (bound, _renamed(body, x, bound)), None)


@cache
def _renamed(term: Term, old: Term, new: Term) -> Term:
    if old not in term.free:
        return term
    if term is old:
        return new
    return _intern(term.op, tuple(_renamed(arg, old, new) for arg in term.args), term.value)


def opened(binder: Term, *avoid: Term) -> tuple[Term, Term]:
    """Return a fresh variable for a function made by `function`, and its body there."""
    x = fresh(binder.args[0].args[0], binder, *avoid)
    return x, binder(x)


@cache
def _applied(head: Term, argument: Term) -> Term:
    if head.op == "lambda":
        return substitute(head.args[1], {head.args[0]: argument})
    return make("apply", head, argument)


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """Replace free variables all at once, inside ranges too. Nothing can be captured."""
    if term.free.isdisjoint(values):
        return term
    return _substituted(term, frozenset(pair for pair in values.items() if pair[0] in term.free))


@cache
def _substituted(term: Term, pairs: frozenset[tuple[Term, Term]]) -> Term:
    values = dict(pairs)
    if term in values:
        return values[term]
    if term.op == "lambda":
        bound, body = term.args
        x = fresh(substitute(bound.args[0], values), term, *values.values())
        return function(x, substitute(body, values | {bound: x}))
    args = [substitute(arg, values) for arg in term.args]
    return args[0](args[1]) if term.op == "apply" else make(term.op, *args, value=term.value)


def interval(low: Any = None, high: Any = None, kind: str = "closed") -> Term:
    """The numbers from `low` to `high`: all ("closed"), all but `low` ("open"), or "whole"."""
    return make("interval", *(NO_END if end is None else end for end in (low, high)), value=kind)


ZERO, ONE, _MINUS_ONE, NO_END = as_term(0), as_term(1), as_term(-1), make("no end")
REALS, SIGNS, STATEMENTS = interval(), make("signs"), make("statements")
# Kinds of range. A supremum needs a bounded range, and a mean needs one with a distribution.
RANGES, BOUNDED, RANDOM = (make("ranges", value=level) for level in range(3))
