"""Rules about expectations, and about random signs in particular."""

from collections.abc import Iterator
from typing import Any

from radcore.proof import _axioms as axioms
from radcore.proof._kernel.algebra import canonical, same
from radcore.proof._kernel.inference import Theorem
from radcore.proof._kernel.signs import ends, nonnegative, positive
from radcore.proof._kernel.terms import ONE, SIGNS, ZERO, Term, function, make, opened, require
from radcore.proof._lemmas import convexity, probability, rademacher_sums, sequences
from radcore.proof._notation import PATTERNS, SAMPLES, domain, log, mean
from radcore.proof._rules.define import builder, on_each_part, rewrite_rule
from radcore.proof._steps.rule import Rule, StepContext, states
from radcore.proof._steps.statements import as_line
from radcore.proof._steps.tails import marginal
from radcore.proof._tactics.logic import chain, right, use
from radcore.proof._tactics.matching import flattened
from radcore.proof._tactics.monotone import with_argument
from radcore.proof._tactics.operators import averaged
from radcore.proof._tactics.prover import prove
from radcore.proof._tactics.recognising import as_means, as_power, coefficients
from radcore.proof._terms.meaning import meaning

Facts = Iterator[Theorem]


def mean_over(term: Term, within: Term) -> tuple[Term, Term] | None:
    """Return the variable and the body, if the term is a mean over this range."""
    return opened(term.args[0]) if term.op == "mean" and domain(term.args[0]) is within else None


def _is_convex_or_concave(term: Term) -> bool:
    return term.op in ("exp", "log", "root", "max") or (term.op == "power" and term.value > 0)


def _jensen(outer: Term, g: Term) -> Facts:
    """Compare h(E g) with E h(g), for the function h that is applied in `outer`."""
    x, body = opened(g, outer)
    if outer.op == "exp":
        yield use(convexity.convex_exp(), g=g)
    elif outer.op == "log":
        yield use(convexity.concave_log(), g=g)
    elif outer.op == "max":
        pointwise = with_argument(outer, 1, body)
        bounds = [averaged(x, prove(side <= pointwise)) for side in pointwise.args]
        yield prove(with_argument(outer, 1, mean(x, body)) <= mean(x, pointwise), *bounds)
    else:
        exponent = outer.args[1] if outer.op == "root" else ONE * outer.value
        require(
            outer.op == "root" or as_power(outer) or nonnegative(body), "{} may be negative", body
        )
        if nonnegative(exponent - 1):
            yield use(convexity.convex_power(), g=g, r=canonical(exponent))
        else:
            concave = positive(exponent) and nonnegative(1 - exponent)
            require(concave, "the power {} has no known curvature", exponent)
            require(nonnegative(body), "{} may be negative", body)
            yield use(convexity.concave_power(), g=g, theta=exponent)


def _lyapunov(x: Term, body: Term, context: StepContext) -> Facts:
    """Bound E X by (E|X|^r)^(1/r), for each root in the step.

    This starts from the mean, since X cannot be read off a power that has been multiplied out.
    """
    exponents = (part.args[1] for part in context.parts if part.op == "root")
    for exponent in dict.fromkeys(exponents):
        if positive(exponent) and positive(1 - exponent):
            yield use(convexity.power_mean(), g=function(x, body), r=canonical(1 / exponent))


@rewrite_rule("Jensen's inequality")
@states(
    "Jensen's inequality",
    r"""
    Let $X$ be a bounded random variable. If $\psi(x)$ is one of the convex functions $e^x$,
    $\max(c, x)$, or $|x|^r$ with $r \ge 1$, then

    $$
    \psi(\mathbb E X) \le \mathbb E\, \psi(X).
    $$

    The inequality is reversed for the concave functions $\log x$, if $X > 0$, and $x^\theta$ with
    $0 < \theta \le 1$, if $X \ge 0$. In particular, $\mathbb E X \le (\mathbb E |X|^r)^{1/r}$. An
    average over an index is an expectation too.
    """,
    result="inequalities-jensens-inequality",
)
def jensen(term: Term, context: StepContext) -> Facts:
    """E h(X) ≤ h(E X) for a concave h (log, roots), and the reverse for a convex one (exp, |·|,
    relu, powers above 1). An average over an index is an expectation too.
    """
    if _is_convex_or_concave(term):
        for g in as_means(term.args[term.op == "max"]):
            yield from _jensen(term, g)
    if term.op == "mean":
        x, body = opened(term.args[0])
        slot = int(body.op == "max")
        moving = [k for k, arg in enumerate(body.args) if x in arg.free]
        if _is_convex_or_concave(body) and moving == [slot]:
            with context.trying():
                yield from _jensen(body, function(x, body.args[slot]))
        yield from _lyapunov(x, body, context)


@rewrite_rule("exp lies below its chord")
@states(
    "The exponential lies below its chord",
    r"""
    For $0 \le x \le 1$ and any real $t$, by convexity,

    $$
    e^{tx} \le 1 - x + x e^t.
    $$
    """,
)
def chord(term: Term, context: StepContext) -> Facts:
    """exp(tX) ≤ 1 - X + X exp(t), if X lies in [0, 1]."""
    factors = flattened(term.args[0], "multiply") if term.op == "exp" else []
    for k, factor in enumerate(factors):
        if nonnegative(factor) and ends(factor)[1].op == "number" and nonnegative(1 - factor):
            rate = make("multiply", ONE, *factors[:k], *factors[k + 1 :])
            yield use(axioms.exp_convex, theta=factor, a=rate)


@builder
@states(
    "An indicator lies below an exponential",
    r"""
    For any real $u$ and any $\lambda \ge 0$,

    $$
    \mathbf 1(u \le 0) \le e^{-\lambda u}.
    $$

    Taking expectations bounds a tail probability by a moment generating function.
    """,
)
def markov(rate: Any) -> Rule:
    """1(u ≤ 0) ≤ exp(-λu), if the `rate` λ is non-negative."""

    def offer(term: Term, context: StepContext) -> Facts:
        if term.op == "if" and term.args[0].op == "<=" and term.args[1:] == (ONE, ZERO):
            require(nonnegative(meaning(as_line(rate))), "{} may be negative", rate)
            low, high = term.args[0].args
            yield use(probability.markov(), u=meaning(as_line(rate)), a=low - high)

    return Rule("an indicator lies below an exponential", on_each_part(offer))


def _sign_indices(term: Term) -> list[Term]:
    """Return i, k, ..., if the term is the mean of σ_i σ_k ···."""
    signs, body = mean_over(term, PATTERNS) or (None, ONE)
    factors = flattened(body, "multiply")
    are_signs = all(factor.op == "apply" and factor.args[0] is signs for factor in factors)
    return [factor.args[1] for factor in factors] if are_signs else []


@rewrite_rule("a sign has mean zero")
@states(
    "A Rademacher variable has mean zero",
    r"""
    If $\sigma_i$ is $-1$ or $+1$ with probability $1/2$ each, then $\mathbb E\, \sigma_i = 0$.
    """,
)
def mean_zero(term: Term, context: StepContext) -> Facts:
    """E σ_i = 0."""
    if len(indices := _sign_indices(term)) == 1:
        yield use(rademacher_sums.mean_zero(), k=indices[0])
    if (found := mean_over(term, SIGNS)) and found[0] is found[1]:
        yield use(axioms.fair_sign, g=term.args[0])


@rewrite_rule("cross terms vanish")
@states(
    "Rademacher variables are orthonormal",
    r"""
    For independent Rademacher variables, $\mathbb E\, \sigma_i \sigma_k$ is $1$ if $i = k$, and $0$
    otherwise. So for any numbers $a_{ik}$,

    $$
    \mathbb E \sum_i \sum_k \sigma_i \sigma_k a_{ik} = \sum_i a_{ii}.
    $$
    """,
    origin="The ℓ2 ball",
)
def cross_terms(term: Term, context: StepContext) -> Facts:
    """Σ_k E[σ_i σ_k] a_k = a_i, because independent signs are uncorrelated."""
    if len(indices := _sign_indices(term)) == 2:
        yield use(rademacher_sums.cross_terms(), i=indices[0], k=indices[1])


@rewrite_rule("negating σ keeps its distribution")
@states(
    "Symmetry of the signs",
    r"""
    A vector $\sigma$ of independent Rademacher variables has the same distribution as $-\sigma$. So
    for any function $g$,

    $$
    \mathbb E\, g(\sigma) = \mathbb E\, g(-\sigma).
    $$
    """,
)
def flip_signs(term: Term, context: StepContext) -> Facts:
    """E g(σ) = E g(-σ)."""
    if mean_over(term, PATTERNS):
        yield use(sequences.flip_signs(), g=term.args[0])


@rewrite_rule("average over the two signs")
@states(
    "The expectation over one sign",
    r"""
    If $\varepsilon$ is a Rademacher variable, such as one of the $\sigma_i$, then for any function
    $g$,

    $$
    \mathbb E\, g(\varepsilon) = \frac{g(1) + g(-1)}{2}.
    $$
    """,
    origin="definition",
)
def two_signs(term: Term, context: StepContext) -> Facts:
    """E g(ε) = (g(1) + g(-1))/2 for a single fair sign ε, or for one sign σ_i of many."""
    if mean_over(term, SIGNS):
        yield use(axioms.fair_sign, g=term.args[0])
    if single := marginal(term, PATTERNS):
        yield chain(single, use(axioms.fair_sign, g=right(single).args[0]))


@rewrite_rule("the empirical risk of a fixed function is unbiased")
@states(
    "The empirical risk is unbiased",
    r"""
    Let $z_1, \dots, z_n$ be distributed as $z$, and let $f$ not depend on them. Then
    $\mathbb E f(z_i) = \mathbb E f(z)$ for each $i$, and so

    $$
    \mathbb E\, \widehat L(f) = L(f).
    $$

    The same holds for a ghost sample.
    """,
)
def unbiased(term: Term, context: StepContext) -> Facts:
    """E L̂(f) = L(f), the expectation being over the sample that L̂ uses; so too E f(z_i)."""
    if single := marginal(term, SAMPLES):
        yield single


@rewrite_rule("the signs are independent")
@states(
    "The moment generating function of a Rademacher sum",
    r"""
    For independent Rademacher variables $\sigma_i$ and any numbers $a_i$,

    $$
    \mathbb E \exp\Big(\sum_i \sigma_i a_i\Big) = \prod_i \cosh a_i.
    $$
    """,
)
def independent_signs(term: Term, context: StepContext) -> Facts:
    """E exp(Σ σ_i a_i) = Π cosh(a_i)."""
    if (found := mean_over(term, PATTERNS)) and positive(found[1]):
        signs, body = found
        yield use(rademacher_sums.exponential_moment(), a=coefficients(log(body), signs, signs))


@rewrite_rule("the fourth moment of a Rademacher sum")
@states(
    "The fourth moment of a Rademacher sum",
    r"""
    Let $W = \sum_i \sigma_i a_i$, for independent Rademacher variables $\sigma_i$ and any numbers
    $a_i$. Then, by induction on the number of terms,

    $$
    \mathbb E W^4 = 3 \Big(\sum_i a_i^2\Big)^2 - 2 \sum_i a_i^4.
    $$
    """,
    origin="How tight are the bounds?",
)
def fourth_power(term: Term, context: StepContext) -> Facts:
    """E(Σ σ_i a_i)⁴ = 3(Σ a_i²)² - 2Σ a_i⁴, by induction on the terms."""
    signs, body = mean_over(term, PATTERNS) or (ONE, ONE)
    if (power := as_power(body)) and same(power[1], ONE * 4):
        yield use(rademacher_sums.fourth_moment(), a=coefficients(power[0], signs, signs))


@rewrite_rule("Khintchine's inequality")
@states(
    "Khintchine's inequality",
    r"""
    Let $W = \sum_i \sigma_i a_i$, for independent Rademacher variables $\sigma_i$ and any numbers
    $a_i$. Then $\mathbb E |W| \ge \lVert a \rVert_2 / \sqrt2$, and for $1 \le q < \infty$,

    $$
    \mathbb E |W|^q \le \big(\kappa_q \lVert a \rVert_2\big)^q,
    $$

    where $\kappa_q$ depends only on $q$. This is cited, and not proved.
    """,
    result="tightness-khintchines-inequality",
    origin="cited",
)
def khintchine(term: Term, context: StepContext) -> Facts:
    """‖a‖₂/√2 ≤ E|Σ σ_i a_i|, and E|Σ σ_i a_i|^q ≤ (κ_q ‖a‖₂)^q for q ≥ 1."""
    signs, body = mean_over(term, PATTERNS) or (ONE, ONE)
    if (power := as_power(body)) and nonnegative(power[1] - 1):
        a = coefficients(power[0], signs, signs)
        yield use(rademacher_sums.khintchine_above, a=a, q=power[1])
        if power[1] is ONE:
            yield use(rademacher_sums.khintchine_below, a=a)
