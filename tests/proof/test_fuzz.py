"""A short, seeded run of each fuzzer. ``python -m benchmarks.fuzz`` runs them for longer."""

from contextlib import contextmanager
from unittest import mock

import pytest

from radcore.proof import rules
from radcore.proof._kernel import algebra, inference, ranges, signs
from radcore.proof._steps import checking
from radcore.proof.symbols import u
from tests.proof import fuzzing

pytestmark = pytest.mark.slow
TRIALS = {
    "kernel_signs": 150,
    "kernel_forms": 100,
    "kernel_claims": 100,
    "scalar_steps": 20,
    "chains": 2,
}


@pytest.mark.parametrize("kind", fuzzing.KINDS)
def test_nothing_false_is_accepted(kind):
    tally = fuzzing.run(kind, range(TRIALS[kind]))
    # A run in which little is accepted would show nothing.
    assert tally["accepted"] > tally["tried"] / 5


def test_the_second_opinion_is_not_asked():
    with mock.patch.object(checking, "second_opinion", lambda *_: False):
        assert fuzzing.refusal_of(u, "<=", u + 1, rules.algebra) is None


def forget():
    for module in (algebra, inference, ranges, signs):
        for function in vars(module).values():
            if hasattr(function, "cache_clear") and function.__module__ == module.__name__:
                function.cache_clear()


@contextmanager
def planted(module, name, fault):
    """Break the kernel, with its caches emptied so that it neither hides nor keeps the fault."""
    forget()
    try:
        with mock.patch.object(module, name, fault):
            yield
    finally:
        forget()


def root_ignores_the_sign(base, exponent, honest=algebra._root_of_factor):
    """Take |x| for x."""
    return algebra.expand(base) if exponent == {algebra.UNIT: 1} else honest(base, exponent)


def first_term_decides(left, right):
    return right if left == {0} else left


def product_is_never_zero(left, right, honest=signs._product):
    return honest(left, right) - {0} or honest(left, right)


@pytest.mark.parametrize(
    ("kind", "module", "name", "fault"),
    [
        ("kernel_forms", algebra, "_root_of_factor", root_ignores_the_sign),
        ("kernel_claims", signs, "_sum", first_term_decides),
        ("kernel_signs", signs, "_product", product_is_never_zero),
    ],
)
def test_a_planted_fault_is_caught(kind, module, name, fault):
    with planted(module, name, fault), pytest.raises(fuzzing.Unsound):
        fuzzing.run(kind, range(TRIALS[kind]))
