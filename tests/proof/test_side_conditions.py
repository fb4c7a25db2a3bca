import pytest
import sympy as sp

from radcore.proof import (
    Derivation,
    Expect,
    Hypothesis,
    Inner,
    Norm,
    ProofError,
    Ramp,
    Relu,
    Sum,
    Sup,
    ZeroOne,
    ball,
    functions,
    rules,
)
from radcore.proof.symbols import B, C, delta, i, n, sigma, sigma_i, t, u, v, z, z_i
from radcore.theorems import l2_ball, ramp_lipschitz, relu_lipschitz

F, LOSS, beta = functions(), functions(unit=True), ball(2).member
f, value, fitted = F.member, F.value, LOSS.pick("fhat", fitted=True)
walk, match = Norm(Sum(sigma_i * z_i, i), 2), Sum(sigma_i * value, i)
size, length = Norm(beta, 2), Norm(z_i, 2)
short = Hypothesis("short", length, "<=", C, for_all=(i,))


def E(body):
    return Expect(body, sigma)


# Each case is a line, a relation and a rule; a next line that follows; and one that does not.
CASES = {
    "Jensen for a square": (E(walk**2), "<=", rules.jensen, sp.sqrt(E(walk**4)), E(walk) ** 2),
    "Jensen for exp": (
        sp.exp(E(match)),
        "<=",
        rules.jensen,
        E(sp.exp(match)),
        sp.exp(E(match)) / 2,
    ),
    "a factor that depends on the index": (
        Sum(B * length, i),
        "=",
        rules.linearity,
        B * Sum(length, i),
        length * n * B,
    ),
    "a factor that depends on the signs": (
        E(B * sigma_i * walk),
        "=",
        rules.linearity,
        B * E(sigma_i * walk),
        B * sigma_i * E(walk),
    ),
    "a factor that depends on the member": (
        Sup(B * size * Inner(beta, z_i), beta),
        "=",
        rules.linearity,
        B * Sup(size * Inner(beta, z_i), beta),
        B * size * Sup(Inner(beta, z_i), beta),
    ),
    "a factor of unknown sign in a supremum": (
        Sup(t * B * value, f),
        "=",
        rules.linearity,
        B * Sup(t * value, f),
        t * B * Sup(value, f),
    ),
}

g = sp.Function("g", real=True)
REFUSED = {
    "a fitted function is no constant": (
        Expect(fitted.risk, z),
        "=",
        fitted.risk,
        rules.linearity,
        "fitted",
    ),
    "two variables with one name": (
        Sup(ball(1).value, beta),
        "=",
        ball(1).value,
        rules.linearity,
        "called beta",
    ),
    "every argument counts": (g(u, 1), "=", g(u, 2), rules.cases(u), "not evident"),
    "Jensen the wrong way": (sp.sqrt(E(walk**2)), "<=", E(walk), rules.jensen, "other way"),
    "under a minus sign": (-size, "<=", -B, rules.constraint, "other way"),
    "under an unknown sign": (t * size, "<=", t * B, rules.constraint, "unknown sign"),
    "in a denominator": (1 / (1 + size), "<=", 1 / (1 + B), rules.constraint, "other way"),
    "inside a decreasing loss": (Ramp(size), "<=", Ramp(B), rules.constraint, "other way"),
    "inside a square": ((size - 1) ** 2, "<=", (B - 1) ** 2, rules.constraint, "unknown sign"),
    "another norm": (Norm(beta, 1), "<=", B, rules.constraint, "another norm"),
    "sup E = E sup": (
        Sup(E(match), f),
        "=",
        E(Sup(match, f)),
        rules.swap_supremum,
        "not an equality",
    ),
    "E sup ≤ sup E": (E(Sup(match, f)), "<=", Sup(E(match), f), rules.swap_supremum, "other way"),
    "division by a norm": (
        B,
        "=",
        B * (walk + walk**2) / walk - B * walk,
        rules.algebra,
        "may be zero",
    ),
    "division by a real": (u + 1, "=", (u**2 - 1) / (u - 1), rules.algebra, "may be zero"),
    "a root of a real": (0, "<=", sp.sqrt(u), rules.gap(sp.sqrt(u)), "may be negative"),
    "a float": (u / 2, "=", 0.5 * u, rules.algebra, "float"),
    "a square with no expectation": (walk**2, "=", Sum(length**2, i), rules.cross_terms, "no part"),
    "a jump is not Lipschitz": (
        abs(ZeroOne(u) - ZeroOne(v)),
        "<=",
        100 * abs(u - v),
        rules.cases(u, v),
        "not evident",
    ),
    "a negative certificate": (u**2, "<=", 0, rules.gap(-(u**2)), "not evidently"),
    "this sample is not every sample": (Expect(length, z), "<=", C, short, "one value of z"),
    "a fitted function is biased": (
        Expect(fitted.empirical_risk, z),
        "=",
        fitted.risk,
        rules.unbiased,
        "fitted",
    ),
    "contraction as an equality": (
        F.map(Ramp).complexity,
        "=",
        F.complexity,
        rules.contraction(Ramp, ramp_lipschitz()),
        "not an eq",
    ),
}


def step(start, relation, line, rule):
    proof = Derivation(start)
    return (proof.equals if relation == "=" else proof.at_most)(line, rule)


@pytest.mark.parametrize("case", CASES)
@pytest.mark.proofs
def test_a_step_passes_only_with_its_condition(case):
    start, relation, rule, right, wrong = CASES[case]
    assert step(start, relation, right, rule).lines[-1] == right
    with pytest.raises(ProofError):
        step(start, relation, wrong, rule)


@pytest.mark.parametrize("case", REFUSED)
def test_a_refusal_gives_its_cause(case):
    *arguments, cause = REFUSED[case]
    with pytest.raises(ProofError, match=cause):
        step(*arguments)


@pytest.mark.parametrize(
    "build",
    [
        lambda: rules.contraction(ZeroOne, ramp_lipschitz()),
        lambda: rules.contraction(lambda x: 2 * Relu(x), relu_lipschitz()),
        lambda: rules.mcdiarmid(F.empirical_risk, delta),
        lambda: rules.mcdiarmid(fitted.empirical_risk, delta),
        lambda: Derivation(0).at_most(B, rules.gap(B)).at({B: -1}),
    ],
)
def test_a_rule_cannot_be_built_without_its_premise(build):
    with pytest.raises(ProofError):
        build()


def test_a_written_step_taints_whatever_cites_it():
    lemma = Derivation(u).at_most(v, rules.written("trust me"))
    assert Derivation(2 * u).at_most(2 * v, lemma).steps[0].status == "written"


def test_a_counterexample_really_is_one():
    proof = l2_ball()
    with pytest.raises(ProofError) as caught:
        proof.with_step(4, relation="=")
    found = caught.value.counterexample
    lines = proof.evaluate(found["Z"], radius=found["B"])
    assert (found["line above"], found["claimed line"]) == pytest.approx(lines[4:6])
    assert lines[4] < lines[5]


def test_words_stay_words_when_printed():
    proof = Derivation(u, "<script>x</script>").equals(u, reason=r"50% of <b> \(x\)")
    assert "<script>" not in proof._repr_html_() and "<b>" not in proof._repr_html_()
    assert r"50\% of" in proof._repr_latex_()
