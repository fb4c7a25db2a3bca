"""Theorems, and the only ways to make one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import InitVar, dataclass
from functools import cache

from radcore.proof._kernel.algebra import evident, same
from radcore.proof._kernel.ranges import conditions, range_of, shape
from radcore.proof._kernel.signs import positive
from radcore.proof._kernel.terms import (
    ONE,
    REALS,
    STATEMENTS,
    ZERO,
    Refusal,
    Term,
    fresh,
    function,
    make,
    require,
    substitute,
)

_SEAL = object()


@dataclass(frozen=True, eq=False)
class Postulate:
    """A statement that is taken without proof. Every theorem that rests on it names it."""

    name: str
    formula: Term


@dataclass(frozen=True, eq=False)
class Theorem:
    """`claim` holds for all values of the free variables at which the `assumptions` do."""

    claim: Term
    assumptions: frozenset[Term]
    basis: frozenset[Postulate]
    seal: InitVar[object]

    def __post_init__(self, seal: object) -> None:
        require(seal is _SEAL, "only a rule of inference can make a theorem")


@cache
def _check(statement: Term) -> None:
    require(range_of(statement) is STATEMENTS, "a statement is needed")
    require(all(isinstance(x.value, str) for x in statement.free), "a bound variable has escaped")


def _conclude(claim: Term, *premises: Theorem, assuming: Iterable[Term] | None = None) -> Theorem:
    inherited: frozenset[Term] = frozenset()
    basis: frozenset[Postulate] = frozenset()
    for premise in premises:
        require(type(premise) is Theorem, "a theorem is needed")
        inherited |= premise.assumptions
        basis |= premise.basis
    assumptions = inherited if assuming is None else frozenset(assuming)
    for statement in (claim, *(assumptions - inherited)):
        _check(statement)
    return Theorem(claim, assumptions, basis, _SEAL)


def _parts(theorem: Theorem, *ops: str) -> tuple[Term, ...]:
    require(theorem.claim.op in ops, f"the premise must have the form {' or '.join(ops)}")
    return theorem.claim.args


def cite(postulate: Postulate) -> Theorem:
    _check(postulate.formula)
    return Theorem(postulate.formula, frozenset(), frozenset({postulate}), _SEAL)


def assume(statement: Term) -> Theorem:
    return _conclude(statement, assuming=[statement])


def discharge(statement: Term, theorem: Theorem) -> Theorem:
    """From Q under the assumption P, conclude that P implies Q."""
    claim = make("implies", statement, theorem.claim)
    return _conclude(claim, theorem, assuming=theorem.assumptions - {statement})


def modus_ponens(implication: Theorem, premise: Theorem) -> Theorem:
    """From P, and that P implies Q or is equivalent to it, conclude Q."""
    condition, consequence = _parts(implication, "implies", "=")
    require(same(condition, premise.claim), "the premise is not the one that is needed")
    return _conclude(consequence, implication, premise)


def _bind(x: Term, term: Term, theorem: Theorem) -> Term:
    held = any(x in assumption.free for assumption in theorem.assumptions)
    require(not held, "it is assumed for one value of a variable, not for all")
    return function(x, term)


def generalise(x: Term, theorem: Theorem) -> Theorem:
    return _conclude(make("all", _bind(x, theorem.claim, theorem)), theorem)


def specialise(theorem: Theorem, value: Term) -> Theorem:
    """From "for all x", pass to one value. It is assumed to be in range, if that is not evident."""
    (binder,) = _parts(theorem, "all")
    needed = conditions(value, range_of(binder).args[0])
    return _conclude(binder(value), theorem, assuming=theorem.assumptions.union(needed))


def instantiate(theorem: Theorem, values: Mapping[Term, Term]) -> Theorem:
    """Replace free variables: numbers, sizes, functions or ranges. See `specialise`."""
    assumptions = {substitute(assumption, values) for assumption in theorem.assumptions}
    for x, value in values.items():
        require(x.op == "variable", "only a variable can be replaced")
        within = substitute(x.args[0], values)
        range_of(make("variable", within, value=x.value))
        assumptions.update(conditions(value, within))
    return _conclude(substitute(theorem.claim, values), theorem, assuming=assumptions)


def by_algebra(claim: Term) -> Theorem:
    """Conclude an identity, or an inequality whose gap has an evident sign."""
    _check(claim)
    require(evident(claim), "it does not follow by algebra")
    return _conclude(claim)


def add(first: Theorem, second: Theorem) -> Theorem:
    """Add two equations or inequalities."""
    (a, b), (c, d) = _parts(first, "=", "<="), _parts(second, "=", "<=")
    relation = "=" if first.claim.op == second.claim.op == "=" else "<="
    return _conclude(make(relation, a + c, b + d), first, second)


def congruence(like: Term, equations: Sequence[Theorem]) -> Theorem:
    """The operation of `like` gives equal results on equal arguments."""
    require(like.op not in ("variable", "constant"), "a name has no arguments")
    sides = zip(*(_parts(equation, "=") for equation in equations), strict=True)
    results = [make(like.op, *args, value=like.value) for args in sides]
    _check(make("=", *results))  # before a function is applied, so that its domain is checked
    if like.op == "apply":
        results = [result.args[0](*result.args[1:]) for result in results]
    return _conclude(make("=", *results), *equations)


def abstract(x: Term, equation: Theorem) -> Theorem:
    """Functions that agree at every x are equal."""
    sides = (_bind(x, side, equation) for side in _parts(equation, "="))
    return _conclude(make("=", *sides), equation)


def mean_value(curve: Term, low: Term, high: Term) -> Theorem:
    """A function on the real line rises from `low` to `high` if its slope there is non-negative."""
    require(range_of(curve).args[:1] == (REALS,), "the function must be defined on all numbers")
    require(shape(low) is REALS is shape(high), "the ends must be numbers")
    x = fresh(REALS, curve, low, high)
    rising = make("implies", low <= x, make("implies", x <= high, slope(curve(x), x) >= ZERO))
    claim = make("implies", make("all", function(x, rising)), curve(low) <= curve(high))
    return _conclude(make("implies", low <= high, claim))


def slope(term: Term, x: Term) -> Term:
    """Return the derivative of a term that is differentiable for every x."""
    op, args = term.op, term.args
    if x not in term.free or term is x:
        return ONE if term is x else ZERO
    if op == "add":
        return make("add", *(slope(arg, x) for arg in args))
    if op == "multiply":
        terms = (make(op, *args[:k], slope(a, x), *args[k + 1 :]) for k, a in enumerate(args))
        return make("add", *terms)
    if op == "power" and term.value:
        return term.value * args[0] ** (term.value - 1) * slope(args[0], x)
    if op in ("exp", "log"):
        return (term if op == "exp" else args[0] ** -1) * slope(args[0], x)
    if op == "root" and positive(args[0]):
        return term * slope(args[1] * make("log", args[0]), x)
    raise Refusal("it may not be differentiable")
