"""Massart's lemma, the VC bound, and contraction."""

from functools import cache

import sympy as sp

from radcore.proof import (
    Derivation,
    Expect,
    Family,
    Hypothesis,
    Inf,
    Product,
    Sum,
    Sup,
    function,
    functions,
    number,
    rules,
)
from radcore.proof.symbols import epsilon, i, lam, n, sigma, sigma_i, t
from radcore.theorems._definition import best_fit

_FINITE = functions(finite=True)
_PSI, _LIPSCHITZ = function("psi"), sp.Symbol("rho", positive=True)


@cache
def cosh_bound() -> Derivation:
    r"""Derive :math:`\cosh t \le e^{t^2/2}`."""
    return Derivation(sp.cosh(t), "The bound on cosh").at_most(
        sp.exp(t**2 / 2),
        rules.curvature(t, sp.tanh(t) ** 2, logarithms=True),
        "t²/2 - log cosh t is convex, and least at 0",
    )


def largest_square(F: Family) -> sp.Expr:
    return Sup(Sum(F.value**2, i), F.member)


@cache
def soft_maximum() -> Derivation:
    """Derive Massart's bound for N functions, with a free parameter λ > 0."""
    F = _FINITE
    f, N, a = F.member, F.size, F.value
    weight, ceiling = sp.exp(lam * Sum(sigma_i * a, i)), sp.exp(lam**2 * Sum(a**2, i) / 2)

    def softened(total: sp.Expr) -> sp.Expr:
        return sp.log(total) / (n * lam)

    return (
        Derivation(F.complexity, "Massart's bound for any λ")
        .equals(best_fit(F) / n, rules.definition)
        .equals(
            Expect(sp.log(Sup(weight, f)), sigma) / (n * lam), rules.increasing, "exp is increasing"
        )
        .at_most(Expect(sp.log(Sum(weight, f)), sigma) / (n * lam), rules.max_below_sum)
        .at_most(softened(Expect(Sum(weight, f), sigma)), rules.jensen, "Jensen: log is concave")
        .equals(softened(Sum(Product(sp.cosh(lam * a), i), f)), rules.independent_signs)
        .at_most(softened(Sum(ceiling, f)), cosh_bound(), "the bound on cosh")
        .at_most(softened(N * Sup(ceiling, f)), rules.sum_below_max)
        .equals(
            sp.log(N) / (n * lam) + lam * largest_square(F) / (2 * n),
            rules.increasing,
            "take the logarithm; exp is increasing",
        )
    )


@cache
def massart() -> Derivation:
    r"""Derive :math:`\widehat R \le \sqrt{2\log N \max_f \sum_i f(z_i)^2}/n` for N functions."""
    F, any_lambda = _FINITE, soft_maximum()
    N = F.size
    return (
        Derivation(F.complexity, "Massart's lemma")
        .at_most(Inf(any_lambda.lines[-1], lam), any_lambda, "the last bound holds for every λ")
        .equals(sp.sqrt(2 * sp.log(N) * largest_square(F)) / n, rules.best_balance)
    )


@cache
def massart_for_bounded_values() -> Derivation:
    r"""Derive :math:`\widehat R \le M\sqrt{2\log N/n}`, if each mean square is at most M²."""
    F, M = _FINITE, number("M", 0)
    N = F.size
    small = Hypothesis(
        "bounded mean squares", Sum(F.value**2, i) / n, "<=", M**2, for_all=(F.member,)
    )
    return (
        Derivation(F.complexity, "Massart's lemma, for values of size M")
        .at_most(massart().lines[-1], massart())
        .at_most(M * sp.sqrt(2 * sp.log(N) / n), small)
    )


@cache
def vc_bound() -> Derivation:
    r"""Derive :math:`\widehat R \le \sqrt{2d\log(en/d)/n}` from Massart and Sauer, for d ≤ n."""
    F, d = _FINITE, number("d", high=n, positive=True)
    N = F.size
    binary = Hypothesis("values are 0 or ±1", F.value**2, "<=", 1, for_all=(F.member, i))
    sauer = Hypothesis("Sauer's lemma", sp.log(N), "<=", d * sp.log(sp.E * n / d))
    lemma = massart()
    return (
        Derivation(F.complexity, "The VC bound")
        .at_most(lemma.lines[-1], lemma, "Massart, for the N patterns on the sample")
        .at_most(sp.sqrt(2 * sp.log(N) / n), binary)
        .at_most(sp.sqrt(2 * d * sp.log(sp.E * n / d) / n), sauer)
    )


@cache
def contraction_step() -> Derivation:
    """Derive that a ρ-Lipschitz ψ can be removed at one point; A(f) holds all the other terms."""
    F, rho = functions(), _LIPSCHITZ
    G = F.pick("g")
    f, g, a, b = F.member, G.member, F.value, G.value
    psi, rest = _PSI, function("A")
    lipschitz = Hypothesis("ψ is ρ-Lipschitz", psi(a) - psi(b), "<=", rho * abs(a - b), (f, g))

    def halves(x: sp.Expr) -> sp.Expr:
        return Sup(rest(f) + x, f) / 2 + Sup(rest(f) - x, f) / 2

    def pairs(x: sp.Expr) -> sp.Expr:
        return Sup(Sup(rest(f) + rest(g) + x, g), f) / 2

    return (
        Derivation(Expect(Sup(rest(f) + epsilon * psi(a), f), epsilon), "Contraction at one point")
        .equals(halves(psi(a)), rules.two_signs)
        .equals(pairs(psi(a) - psi(b)), rules.rename(f, g), "call the second function g")
        .at_most(pairs(rho * abs(a - b)), lipschitz)
        .equals(pairs(rho * (a - b)), rules.symmetric_pair)
        .equals(halves(rho * a), rules.rename(f, g), "separate the suprema again")
        .equals(Expect(Sup(rest(f) + epsilon * rho * a, f), epsilon), rules.two_signs)
    )


@cache
def contraction() -> Derivation:
    """Derive that ρ-Lipschitz functions, one at each point, multiply complexity by at most ρ."""
    F, rho = functions(), _LIPSCHITZ
    composed = F.map(lambda x: _PSI(i, x))
    at_one_point = contraction_step().at({_PSI: lambda x: _PSI(i, x)})
    return (
        Derivation(composed.complexity, "Contraction")
        .equals(best_fit(composed) / n, rules.definition)
        .at_most(
            best_fit(F.map(lambda x: rho * x)) / n,
            rules.one_sign_at_a_time(at_one_point),
            "the step above, one point at a time",
        )
        .equals(rho * F.complexity, rules.definition, "ρ leaves the supremum")
        .where(r"\psi \circ \mathcal F", composed)
    )
