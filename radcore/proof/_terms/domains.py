"""Variables that carry their own range, and what each range is in the kernel."""

from dataclasses import dataclass, fields
from typing import Any, Self

import sympy as sp

n = sp.Symbol("n", positive=True, integer=True)
p = sp.Symbol("p", positive=True, integer=True)


@dataclass(frozen=True)
class Domain:
    """The range of a variable."""

    def parameters(self) -> list[sp.Expr]:
        values = (getattr(self, field.name) for field in fields(self))
        return [value for value in values if isinstance(value, sp.Expr)]


@dataclass(frozen=True)
class Indices(Domain):
    """The whole numbers from 1 to `size`."""

    size: sp.Expr


@dataclass(frozen=True)
class Numbers(Domain):
    """The numbers between two ends, either of which may be missing. See `interval` for `kind`."""

    low: sp.Expr | None = None
    high: sp.Expr | None = None
    kind: str = "closed"

    def is_plainly_positive(self) -> bool:
        if self.low is None or not self.low.is_Rational:
            return False
        return bool(self.low > 0 or (self.low == 0 and self.kind == "open"))


@dataclass(frozen=True)
class Signs(Domain):
    """n independent fair signs."""


@dataclass(frozen=True)
class Sign(Domain):
    """One fair sign."""


@dataclass(frozen=True)
class Sample(Domain):
    """n independent points. All samples are independent and have the same distribution."""


@dataclass(frozen=True)
class Random(Domain):
    """A random variable between two ends, with a distribution of its own."""

    low: sp.Expr
    high: sp.Expr


@dataclass(frozen=True)
class Conjugate(Domain):
    """The order r with 1/r + 1/`other` = 1. It is infinite when `other` is 1."""

    other: sp.Expr


@dataclass(frozen=True)
class Vectors(Domain):
    """All vectors with p coordinates."""


@dataclass(frozen=True)
class Ball(Domain):
    """The vectors whose norm of this order is at most `radius`."""

    order: sp.Expr
    radius: sp.Expr


@dataclass(frozen=True)
class Vertices(Domain):
    """The 2p vectors ±radius·e_j."""

    radius: sp.Expr
    size = 2 * p


@dataclass(frozen=True)
class Functions(Domain):
    """A non-empty, uniformly bounded class; finite if `size` is given; into [0, 1] if `unit`."""

    name: str
    size: sp.Expr | None = None
    unit: bool = False


@dataclass(frozen=True)
class Hull(Domain):
    """The averages of finitely many members of a class, which is given as in `Family`."""

    member: sp.Expr
    value: sp.Expr

    def parameters(self) -> list[sp.Expr]:
        return []


@dataclass(frozen=True)
class Networks(Domain):
    """Two-layer ReLU networks of any width with Σ|a_j|‖w_j‖₂ at most `radius`."""

    radius: sp.Expr


POSITIVE = Numbers(sp.S.Zero, kind="open")
RANDOM = (Signs, Sign, Sample, Random)
VECTORS = (Vectors, Ball, Vertices)
CLASSES = (Functions, Hull, Networks)


class Variable(sp.Symbol):
    """A symbol with a range. Mark it `fitted` if its value may depend on the sample."""

    __slots__ = ("domain", "fitted", "_domain_as_text")
    domain: Any
    fitted: bool
    _domain_as_text: str

    def __new__(cls, name: str, domain: Domain, fitted: bool = False) -> Self:
        facts = {"real": True} if isinstance(domain, Numbers | Sign | Random) else {}
        if isinstance(domain, Numbers) and domain.is_plainly_positive():
            facts = {"positive": True}
        variable = sp.Symbol.__xnew__(cls, name, **facts)
        variable.domain, variable.fitted = domain, fitted
        variable._domain_as_text = _structure(domain)  # every comparison needs it
        return variable

    def __getnewargs_ex__(self) -> tuple[tuple[Any, ...], dict[str, Any]]:
        return (self.name, self.domain, self.fitted), {}

    def _hashable_content(self) -> tuple[Any, ...]:
        return (*super()._hashable_content(), self._domain_as_text, self.fitted)


def _structure(item: Any) -> str:
    """Spell out a range in full. SymPy sorts by this, so it has to be text."""
    if isinstance(item, Domain):
        parts = [_structure(getattr(item, field.name)) for field in fields(item)]
    elif isinstance(item, sp.Basic):
        parts = [_structure(part) for part in item._hashable_content()]
    else:
        return repr(item)
    return f"{type(item).__module__}.{type(item).__name__}({', '.join(parts)})"


def ranges_over(term: Any, kind: Any) -> bool:
    return isinstance(term, Variable) and isinstance(term.domain, kind)


def is_fitted(symbol: Any) -> bool:
    return getattr(symbol, "fitted", False)


def size_of(variable: Variable) -> sp.Expr | None:
    """Return the number of values that an index or a member takes, if that is finite."""
    return getattr(variable.domain, "size", None)


def domain_of(symbol: sp.Symbol) -> Any:
    """Return the range of any symbol. That of a plain one comes from how it was declared."""
    if isinstance(symbol, Variable):
        return symbol.domain
    facts = symbol.assumptions0
    if not facts.get("real"):
        return None
    kind, one = "whole" if facts.get("integer") else "closed", sp.S.One
    if facts.get("positive"):
        return Numbers(one, kind=kind) if kind == "whole" else POSITIVE
    if facts.get("negative") and kind == "whole":
        return Numbers(high=-one, kind=kind)
    if facts.get("negative"):
        return Numbers(high=sp.S.Zero, kind="negative")
    low, high = (sp.S.Zero if facts.get(name) else None for name in ("nonnegative", "nonpositive"))
    return Numbers(low, high, kind)


def value_symbol(function: Any) -> sp.Symbol:
    """Return a symbol with the name of an arbitrary function, and the range of its values."""
    return sp.Symbol(function.name, **function._kwargs)


def conjugate(order: Any) -> sp.Expr:
    """Return the dual of a norm's order: the q with 1/`order` + 1/q = 1."""
    order = sp.sympify(order)
    if ranges_over(order, Conjugate):
        return order.domain.other
    if order.is_Symbol:
        return Variable("r", Conjugate(order))
    return sp.oo if order == 1 else 1 / (1 - 1 / order)
