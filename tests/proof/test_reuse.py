"""A theorem applies wherever its conditions hold, and is refused by name where they do not."""

import pytest
import sympy as sp

from radcore import theorems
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
    conjugate,
    function,
    functions,
    index,
    networks,
    number,
    rules,
)  # fmt: skip
from radcore.proof.symbols import B, C, delta, i, n, u, v, z, z_i

pytestmark = pytest.mark.proofs
LENGTHS = sp.sqrt(Sum(Norm(z_i, 2) ** 2, i))


def rad(F):
    return Expect(F.complexity, z)


def uniform(F, failure=delta):
    fitted = F.pick("best", fitted=True)
    line = fitted.empirical_risk + 2 * rad(F) + sp.sqrt(sp.log(1 / failure) / (2 * n))
    return Derivation(fitted.risk).at_most(line, theorems.uniform_bound())


@pytest.mark.parametrize("radius", [2, sp.Rational(1, 3), C, B**2 + 1, sp.sqrt(n)], ids=str)
def test_the_l2_theorem_holds_at_any_radius(radius):
    proof = Derivation(ball(2, radius, "w").complexity)
    assert not proof.at_most(radius * LENGTHS / n, theorems.l2_ball()).hypotheses
    with pytest.raises(ProofError, match="expected"):
        proof.at_most(radius * LENGTHS / (2 * n), theorems.l2_ball())


def test_massart_holds_for_a_class_of_any_name_and_size():
    for G in (functions("g", finite=True), functions("g", finite=True).map(Relu)):
        line = sp.sqrt(2 * sp.log(G.size) * Sup(Sum(G.value**2, i), G.member)) / n
        assert Derivation(G.complexity).at_most(line, theorems.massart()).steps[0].status == "rule"


def test_massart_does_not_hold_for_an_infinite_class():
    with pytest.raises(ProofError, match="cannot be"):
        theorems.massart().at({functions(finite=True): functions("g")})


@pytest.mark.parametrize(
    "F",
    [ball(2).map(Ramp), ball(1, 3).map(ZeroOne), networks().map(lambda x: Ramp(2 * x) / 2)],
    ids=str,
)
def test_the_uniform_bound_holds_for_any_losses_in_the_unit_interval(F):
    assert [h.failure for h in uniform(F, delta / 3).hypotheses] == [delta / 3]


def test_the_uniform_bound_names_the_condition_that_a_class_breaks():
    with pytest.raises(ProofError, match=r"condition on F needs relu\(β·z_i\) ≤ 1"):
        uniform(ball(2).map(Relu))


def test_the_uniform_bound_needs_a_class_that_was_fixed_beforehand():
    with pytest.raises(ProofError, match="fitted"):
        uniform(ball(2, number("b", positive=True, fitted=True)).map(Ramp))


def test_a_value_out_of_range_is_refused_with_the_condition():
    with pytest.raises(ProofError, match="condition on delta needs 2 ≤ 1"):
        theorems.uniform_bound().at({delta: 2})
    with pytest.raises(ProofError, match="B cannot be u: it may not be positive"):
        theorems.l2_ball().at({B: u})


def test_a_hypothesis_is_inherited_at_the_new_values_or_met_by_another():
    start, line = rad(ball(2, 5)), 10 / sp.sqrt(n)
    cited = theorems.l2_ball_expected().at({C: 2})
    (inherited,) = Derivation(start).at_most(line, cited).hypotheses
    assert (inherited.left, inherited.right) == (Expect(Norm(z_i, 2) ** 2, z), 4)
    own = Hypothesis("unit variance", Expect(Norm(z_i, 2) ** 2, z), "<=", 1, for_all=(i,))
    assert Derivation(start).at_most(line, [cited, own]).hypotheses == (own,)


def test_a_hypothesis_that_would_be_false_is_refused():
    lemma = Derivation(2 * u).at_most(2 * v, Hypothesis("ordered", u, "<=", v))
    with pytest.raises(ProofError, match=r"\(ordered\) would say that 1 ≤ 0"):
        lemma.at({u: 1, v: 0})


def test_contraction_takes_a_function_for_each_point():
    y, F = function("y")(i), functions()

    def distance(score):
        return abs(score - y)

    lipschitz = Derivation(abs(distance(u) - distance(v))).at_most(abs(u - v))
    proof = Derivation(F.map(distance).complexity)
    assert proof.at_most(F.complexity, rules.contraction(distance, lipschitz)).relation == "<="


def test_the_union_bound_over_an_index_adds_up_the_chances():
    m = number("m", 1, whole=True)
    g = index("g", m)
    loss = ball(2).pick("w").map(lambda score: Ramp(score - function("b")(g))).empirical_risk
    line = Expect(loss, z) + sp.sqrt(sp.log(m / delta) / (2 * n))
    each = Derivation(loss).at_most(line, rules.mcdiarmid(loss, delta / m))
    assert [h.failure for h in each.hypotheses] == [delta / m]
    worst = Derivation(Sup(loss, g))
    assert [
        h.failure for h in worst.at_most(Sup(line, g), rules.union_bound(each, g)).hypotheses
    ] == [delta]
    with pytest.raises(ProofError):
        worst.at_most(Sup(line, g), rules.mcdiarmid(loss, delta / m))


def test_a_tail_that_is_too_small_is_refused():
    m = sp.Symbol("m", positive=True, integer=True)
    with pytest.raises(ProofError, match="not evident"):
        rules.union_bound(theorems.margin_bound_at_level(), m, tail=delta / (2 * m))


def test_a_slice_is_a_derivation_with_only_the_hypotheses_of_its_steps():
    proof = theorems.l2_ball_expected()
    assert proof[:3].lines == proof.lines[:4] and proof[1:].lines == proof.lines[1:]
    assert proof.hypotheses and not proof[:3].hypotheses


@pytest.mark.parametrize("order", [1, 2, 3, sp.Rational(3, 2), sp.oo], ids=str)
def test_duality_holds_for_any_order(order):
    beta = ball(order).member
    proof = Derivation(Sup(Inner(beta, z_i), beta)).equals(
        B * Norm(z_i, conjugate(order)), rules.duality
    )
    assert all(axiom.kind != "unproved" for axiom in proof.axioms)
