import math

import numpy as np
import pytest
from sklearn.metrics.pairwise import linear_kernel

import radcore as rc
from radcore import theorems

RNG = np.random.default_rng(0)
Z = RNG.uniform(-1, 1, size=(3, 4))
TABLE = RNG.integers(0, 2, size=(3, 3)) * RNG.uniform(size=(3, 3))
F = rc.FiniteClass.from_values(TABLE)
VALUES = {
    "C": 2,
    "q": 3,
    "lambda": 0.7,
    "a": 2,
    "S": 2,
    "d": 3,
    "t": 0.8,
    "mu": 0.3,
    "u": 0.4,
    "v": -1,
    "c": 0.5,
    "M": 1,
}
# The others hold a supremum with no closed form, an arbitrary function, or a random event.
# test_every_step.py evaluates them too, in finite models.
EVALUATED = """
    nonnegativity stretching scaling sum_of_classes coin_bound symmetrisation cosh_bound
    soft_maximum massart massart_for_bounded_values vc_bound second_moment l2_ball l2_ball_expected
    l1_ball l1_ball_expected sparse_l1 sparse_l2 ramp_dominates ramp_lipschitz dual_norm
    l1_dual_norm lp_upper_bound lp_lower_bound kernel_ball relu_lipschitz
""".split()  # noqa: SIM905


@pytest.mark.parametrize("name", EVALUATED)
@pytest.mark.proofs
def test_every_step_holds_numerically(name):
    proof = getattr(theorems, name)()
    lines = proof.evaluate(Z, radius=1.5, functions=F, values=VALUES)
    assert len(lines) == len(proof.steps) + 1
    for step, before, after in zip(proof.steps, lines, lines[1:], strict=False):
        assert before <= after + 1e-9 and (step.relation == "<=" or after <= before + 1e-9)


@pytest.mark.parametrize(
    ("name", "simulated"),
    [
        ("l2_ball", rc.L2Ball(1.5)),
        ("l1_ball", rc.L1Ball(1.5)),
        ("lp_upper_bound", rc.LpBall(1.5, 1.5)),
        ("kernel_ball", rc.KernelBall(linear_kernel, 1.5)),
        ("massart", F),
    ],
)
def test_a_proof_runs_from_the_exact_value_to_the_plotted_bound(name, simulated):
    lines = getattr(theorems, name)().evaluate(Z, radius=1.5, functions=F, values=VALUES)
    assert lines[[0, -1]] == pytest.approx([rc.exact(simulated, Z), rc.upper_bound(simulated, Z)])


def test_the_lower_bound_runs_the_other_way():
    lines, ball = theorems.lp_lower_bound().evaluate(Z, values=VALUES), rc.LpBall(1.5)
    assert lines[[0, -1]] == pytest.approx([rc.lower_bound(ball, Z), rc.exact(ball, Z)])


DEVIATION = math.sqrt(math.log(1 / 0.05) / 200)


@pytest.mark.parametrize(
    ("name", "plotted"),
    [
        ("l2_ball_expected", 3 * 2 / 10),
        ("l1_ball_expected", 3 * 2 * math.sqrt(2 * math.log(100)) / 10),
        ("sparse_l1", 4 * math.sqrt(2 * math.log(100)) / 10),
        ("sparse_l2", math.sqrt(4 * 50) / 10),
        ("vc_bound", math.sqrt(2 * 5 * math.log(math.e * 20)) / 10),
        ("two_layer_network", 2 * 3 * 2 / 10),
        ("ramp_risk_bound", 4 * 3 * 2 / 10 + math.sqrt(2 * math.log(2 / 0.05)) / 10),
        ("sharp_ramp_risk_bound", 2 * 3 * 2 / 10 + 2 * DEVIATION),
        ("margin_bound", 2 * 3 * 2 / (0.5 * 10) + DEVIATION),
        ("margin_bound_at_level", 2**4 * 2 / 10 + math.sqrt(math.log(12 / 0.05) / 200)),
        ("uniform_bound", DEVIATION),
        ("empirical_uniform_bound", 3 * math.sqrt(math.log(2 / 0.05) / 200)),
        ("excess_risk", math.sqrt(2 * math.log(2 / 0.05)) / 10),
        ("sharp_excess_risk", 2 * DEVIATION),
    ],
)
@pytest.mark.proofs
def test_the_closed_form_in_a_last_line_is_the_one_in_the_chapter(name, plotted):
    numbers = {
        "n": 100,
        "p": 50,
        "B": 3,
        "C": 2,
        "S": 4,
        "d": 5,
        "m": 3,
        "gamma": 0.5,
        "delta": 0.05,
    }
    line = getattr(theorems, name)().lines[-1]
    line = line.xreplace({s: numbers[s.name] for s in line.free_symbols if s.name in numbers})
    assert sum(float(term) for term in line.as_ordered_terms() if term.is_number) == pytest.approx(
        plotted
    )


@pytest.mark.parametrize("name", ["l2_ball", "l1_ball", "ramp_risk_bound", "sharp_ramp_risk_bound"])
def test_the_main_theorems_are_checked_for_all_sizes(name):
    assert {step.status for step in getattr(theorems, name)().steps} <= {"algebra", "rule"}


def test_a_large_sample_needs_draws():
    large = np.random.default_rng(1).normal(size=(100, 5))
    with pytest.raises(ValueError, match="draws"):
        theorems.l2_ball().evaluate(large)
    lines = theorems.l2_ball().evaluate(large, draws=4000, rng=0)
    assert lines[0] == pytest.approx(rc.estimate(rc.L2Ball(), large, rng=0).value, rel=0.03)


def test_a_false_hypothesis_is_reported():
    with pytest.raises(ValueError, match="bounded coordinates"):
        theorems.sparse_l2().evaluate(10 * Z, values=VALUES)


def test_a_sequence_takes_a_list_of_values():
    lines = theorems.fourth_moment().evaluate(Z, values={"a": [1, 2, 2]})
    assert lines == pytest.approx([177, 177, 243])


def test_a_supremum_with_no_closed_form_is_named():
    with pytest.raises(ValueError, match="no closed form"):
        theorems.margin_bound_at_all_levels().evaluate(Z, values={"C": 2})
