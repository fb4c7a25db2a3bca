"""Different terms never print alike, no bracket is lost, and lines look like a textbook's."""

import os
import random
from functools import cache

import pytest
import sympy as sp

from radcore import proof
from radcore.proof import Entry, Expect, Inf, Inner, Norm, Product, Sum, Sup, ZeroOne
from radcore.proof._kernel.terms import Refusal
from radcore.proof._printing.latex import latex
from radcore.proof._printing.text import text
from radcore.proof._terms.meaning import meaning
from radcore.proof._terms.operators import Complexity, EmpiricalRisk, Risk
from radcore.proof._terms.points import Row, Value
from radcore.proof.symbols import (
    B,
    C,
    delta,
    gamma,
    ghost,
    i,
    j,
    k,
    lam,
    n,
    sigma,
    sigma_i,
    sigma_k,
    t,
    u,
    v,
    z,
    z_i,
    z_k,
)  # fmt: skip
from tests.proof.reading import (
    a,
    add,
    beta,
    call,
    e,
    f,
    h,
    mul,
    power,
    read_latex,
    read_text,
    real,
    third,
    value,
    visible,
    w,
    whole,
)  # fmt: skip

ROUNDS = int(os.environ.get("RADCORE_PRINTING_ROUNDS", 180))
HALF = sp.S.Half
POSITIVE = [B, C, gamma, n, e, sp.E, sp.Integer(2), sp.Integer(3), HALF, sp.Rational(2, 3)]
REAL = [u, v, sp.Integer(-1), -HALF, sigma_i, sigma_k, a(i), Value(f, z_i), Entry(z_i, j)]
VECTORS = [w, beta, z_i, z_k, Row(ghost, i)]
EXPONENTS = [2, -1, -1, -2, HALF, HALF, -HALF, sp.Rational(3, 2), u, -u, 1 / B]


class Terms:
    """Random terms, most of them left unevaluated, as SymPy's own rewriting may leave them."""

    def __init__(self, seed):
        self.pick = random.Random(seed).choice

    def positive(self, depth):
        if depth <= 0:
            return self.pick(POSITIVE)

        def x():
            return self.positive(depth - self.pick([1, 1, 2]))

        return self.pick([
            lambda: add(x(), x()),
            lambda: mul(x(), x()),
            lambda: mul(x(), x(), x()),
            lambda: power(x(), self.pick(EXPONENTS)),
            lambda: power(x(), self.pick(EXPONENTS)),
            lambda: power(x(), self.number(depth - 1)),
            lambda: call(sp.exp, self.number(depth - 1)),
            lambda: add(x(), call(sp.Abs, self.number(depth - 1))),
            lambda: self.pick([Sum, Sup, Product])(x(), i),
            lambda: Expect(x(), sigma),
        ])()  # fmt: skip

    def vector(self, depth):
        if depth <= 0:
            return self.pick(VECTORS)
        return self.pick([
            lambda: self.pick(VECTORS),
            lambda: add(self.vector(depth - 1), self.vector(depth - 1)),
            lambda: mul(self.number(depth - 1), self.vector(depth - 1)),
            lambda: Sum(self.vector(depth - 1), i),
            lambda: Expect(self.vector(depth - 1), sigma),
        ])()  # fmt: skip

    def loss(self, sample, index):
        point = Row(sample, index)
        score = self.pick([Value(f, point), Inner(beta, point), Inner(point, w)])
        score = self.pick([score, score, score / gamma, score * gamma, score / B, -score])
        return self.pick([score, ZeroOne(score), proof.Ramp(score)])

    def statistic(self):
        sample, index = self.pick([z, z, ghost, third]), self.pick([i, i, k])
        loss = self.loss(sample, index)
        return self.pick([
            Risk(loss, sample, index),
            EmpiricalRisk(loss, index),
            Complexity(loss, self.pick([f, beta]), self.pick([i, k])),
        ])  # fmt: skip

    def number(self, depth):
        if depth <= 0:
            return self.pick(REAL + POSITIVE)

        def x():
            return self.number(depth - self.pick([1, 1, 2]))

        m = self.pick([real, whole])
        return self.pick([
            lambda: self.positive(depth),
            lambda: add(x(), x()),
            lambda: add(x(), mul(-1, x())),
            lambda: mul(x(), x()),
            lambda: mul(x(), x(), x()),
            lambda: mul(x(), power(self.positive(depth - 1), self.pick(EXPONENTS))),
            lambda: sp.Mul(self.pick(REAL), self.pick(POSITIVE) ** self.pick(EXPONENTS), x()),
            lambda: power(x(), self.pick([2, 3])),
            lambda: call(sp.log, self.positive(depth - self.pick([1, 3]))),
            lambda: call(self.pick([sp.Abs, sp.Abs, sp.cosh]), x()),
            lambda: self.pick([ZeroOne, proof.Ramp, proof.Relu, h])(x()),
            lambda: proof.Max(x(), x()),
            lambda: self.pick([Sum, Product, Sup, Inf])(x(), self.pick([i, k, j])),
            lambda: self.pick([Sup, Inf])(x(), self.pick([f, beta])),
            lambda: Sup(h(mul(m, self.pick(REAL))), m),
            lambda: Expect(x(), self.pick([sigma, z])),
            lambda: Inner(self.vector(depth - 1), self.vector(depth - 1)),
            lambda: Norm(self.vector(depth - 1), self.pick([1, 2, 3, 3 * HALF, sp.oo])),
            lambda: Entry(self.vector(depth - 1), j),
            self.statistic,
        ])()  # fmt: skip

    def near_misses(self):
        """Return the same few parts, grouped in ways that differ by a bracket or two."""
        x, y, c = self.number(self.pick([0, 1])), self.number(self.pick([0, 1])), self.positive(1)
        outer = self.pick([
            lambda body: Sum(body, i),
            lambda body: Sup(body, f),
            lambda body: Expect(body, sigma),
            lambda body: call(sp.log, body),
            lambda body: call(sp.exp, body),
            lambda body: call(sp.Abs, body),
            lambda body: mul(-1, body),
            lambda body: power(body, -1),
            lambda body: power(body, HALF),
            lambda body: power(B, body),
            lambda body: Inner(mul(body, w), z_i),
        ])  # fmt: skip
        join = self.pick([
            add,
            mul,
            lambda left, right: add(left, mul(-1, right)),
            lambda left, right: mul(left, power(right, -1)),
            lambda left, right: mul(power(left, 2), right),
        ])  # fmt: skip
        return [
            outer(join(x, c)), join(outer(x), c), join(x, outer(c)), join(outer(c), x),
            outer(join(c, x)), join(outer(x), outer(c)), outer(join(x, outer(c))),
            join(join(x, y), c), join(x, join(y, c)), self.statistic(),
        ]  # fmt: skip


@cache
def samples():
    """Return well-formed terms, each with its value at one point."""
    terms, found = Terms(seed=0), {}
    for _ in range(ROUNDS):
        for term in [terms.number(2), terms.number(3), terms.number(4), *terms.near_misses()]:
            try:
                number = value(term)
                meaning(term)
            except (Refusal, ArithmeticError, ValueError):
                continue
            if abs(number) < 1e6:
                found[term] = number
    assert len(found) > 6 * ROUNDS
    return found


def close(number):
    return pytest.approx(number, rel=1e-6, abs=1e-7)


@pytest.mark.parametrize("show", [text, lambda term: visible(latex(term))], ids=["text", "latex"])
@pytest.mark.proofs
def test_terms_that_print_alike_have_one_value(show):
    seen = {}
    for term, number in samples().items():
        assert seen.setdefault(show(term), number) == close(number), show(term)


@pytest.mark.parametrize(("show", "read"), [(text, read_text), (latex, read_latex)])
@pytest.mark.proofs
def test_a_printed_line_reads_back_with_the_same_value(show, read):
    for term, number in samples().items():
        line = show(term)
        try:
            found = value(read(line))
        except Exception as error:
            raise AssertionError(f"{line} cannot be read: {error!r}") from None
        assert found == close(number), line


@pytest.mark.proofs
def test_printing_asks_nothing_about_the_value_of_a_number(monkeypatch):
    tower = sp.S.One
    for _ in range(5):
        tower = call(sp.exp, tower)
    terms = [add(tower, -1), mul(-2, power(tower, -HALF), u), *list(samples())[:300]]

    def refuse(*args, **options):
        pytest.fail("the printer evaluated or ordered a number")

    for method in ("evalf", "_eval_evalf", "sort_key", "__lt__", "__gt__", "__le__", "__ge__"):
        monkeypatch.setattr(sp.Expr, method, refuse)
    assert text(terms[0]) == "exp(exp(exp(exp(exp(1))))) - 1"
    for term in terms:
        text(term), latex(term)


mu, s, V, level = (proof.number(name, positive=True) for name in ("mu", "s", "V", "k"))


@pytest.mark.parametrize(
    ("term", "plain", "typeset"),
    [
        (1 - mu + mu * sp.exp(t), "1 - μ + μ exp(t)", r"1 - \mu + \mu \mathrm{e}^{t}"),
        (2 * 2**level * C / sp.sqrt(n), "2^(k + 1) C/√n", r"\frac{2^{k + 1} C}{\sqrt{n}}"),
        (gamma * 2**level, "2^k γ", r"2^{k} \gamma"),
        (
            sp.log(level * (level + 1) / delta),
            "log(k (k + 1)/δ)",
            r"\log\bigl(k\,(k + 1)/\delta\bigr)",
        ),
        (lam**2 * V / 8 - lam * s, "λ^2 V/8 - λ s", r"\frac{\lambda^{2} V}{8} - \lambda s"),
        (t * proof.random_number("X", 0, 1), "t X", "t X"),
        (2 * ZeroOne(u), "2 𝟙(u ≤ 0)", r"2\,\mathbf{1}(u \le 0)"),
        (sp.sqrt(V / 3), "√(V/3)", r"\sqrt{\frac{V}{3}}"),
        (Entry(Row(ghost, i), j) ** 2, "z'_ij^2", "(z'_{ij})^{2}"),
    ],
)
def test_lines_look_like_a_textbook(term, plain, typeset):
    assert (text(term), latex(term)) == (plain, typeset)


@pytest.mark.parametrize("show", [text, latex])
def test_a_readers_function_does_not_pass_for_the_books(show):
    assert show(proof.function("relu")(u)) != show(proof.Relu(u))
    assert show(proof.function("varphi")(u)) != show(proof.Ramp(u))
    assert show(proof.function("L")(f)) != show(proof.functions().risk)


def test_sympys_own_printers_lose_no_bracket():
    dot, total = Inner(w, z_i), Sum(a(i), i)
    assert str(dot**2) == "(w·z_i)**2"
    assert str(1 / dot) == "1/(w·z_i)"
    assert sp.latex(total) == latex(total)
    for term in (dot**2, total**2, total * Sum(sigma_i, i), Expect(u * sigma_i, sigma) ** 2):
        assert value(read_latex(sp.latex(term))) == close(value(term))
