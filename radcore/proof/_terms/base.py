"""What every term declares, and operations on whole expressions."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Self

import sympy as sp

from radcore.proof._kernel.terms import Refusal, Term
from radcore.proof._terms.domains import VECTORS, Hull, Variable, ranges_over

if TYPE_CHECKING:
    from radcore.proof._terms.meaning import Reader


class Expression(sp.Expr):
    is_commutative = True
    is_number = False
    arity = 2

    def __new__(cls, *args: Any) -> Self:
        if len(args) != cls.arity:
            usage = str(cls.__doc__).split("``")[1:2] or [f"{cls.arity} arguments"]
            raise TypeError(f"write {cls.__name__} as {usage[0]}")
        for arg in args:
            if isinstance(arg, tuple | list):
                raise TypeError(
                    f"{cls.__name__} takes a variable that carries its own range, such as i"
                )
        return sp.Expr.__new__(cls, *(sp.sympify(arg, strict=True) for arg in args))

    def _eval_is_real(self) -> bool | None:
        return None if is_vector(self) else True

    def is_a_vector(self) -> bool:
        return False

    def meaning(self, read: "Reader") -> Term:
        """Return the kernel's term for a number."""
        raise Refusal("{} is not a number", self)

    def entry(self, read: "Reader", j: Term) -> Term:
        """Return the kernel's term for coordinate j of a vector."""
        raise NotImplementedError

    def typeset(self, style: Any) -> str:
        """Return the term in a style of printing: text or LaTeX."""
        raise NotImplementedError


class Binder(Expression):
    """An operator that binds, in its first argument, the variables that follow."""

    @property
    def body(self) -> sp.Expr:
        return self.args[0]

    @property
    def variable(self) -> Any:
        return self.args[1]

    @property
    def free_symbols(self) -> set[sp.Symbol]:
        return self.body.free_symbols - set(self.args[1:])

    def around(self, body: sp.Expr) -> Self:
        return self.func(body, *self.args[1:])


def is_vector(term: sp.Expr) -> bool:
    if isinstance(term, sp.Add | sp.Mul):
        return any(map(is_vector, term.args))
    return term.is_a_vector() if isinstance(term, Expression) else ranges_over(term, VECTORS)


def substitute(term: sp.Expr, values: dict[Any, Any]) -> sp.Expr:
    """Replace free occurrences of terms, and refuse to let a binder capture what is put in."""
    if term in values:
        return sp.sympify(values[term])
    if not isinstance(term, Binder):
        return term.func(*(substitute(arg, values) for arg in term.args)) if term.args else term
    bound = set(term.args[1:])
    live = {
        old: new for old, new in values.items() if not old.free_symbols & bound and term.has(old)
    }
    if any(sp.sympify(new).free_symbols & bound for new in live.values()):
        raise Refusal("the variable {} would be captured; rename it first", term.variable)
    return term.around(substitute(term.body, live))


def depends(term: sp.Expr, *variables: sp.Expr) -> bool:
    return not term.free_symbols.isdisjoint(variables)


def parts(*terms: sp.Expr) -> Iterator[sp.Expr]:
    """Yield every part of the terms, those in the ranges of their variables included."""
    waiting = list(reversed(terms))
    while waiting:
        term = waiting.pop()
        yield term
        inside = term.domain.parameters() if isinstance(term, Variable) else term.args
        if ranges_over(term, Hull):
            inside = (term.domain.member, term.domain.value, *inside)
        waiting.extend(reversed(inside))
