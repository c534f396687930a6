"""The regression's gradient and optimum, and the curves from scores to probabilities and stars."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.sparse import csr_array

from lexadapt.adapting.rule_weights import RuleWeightFit, fitted_rules
from lexadapt.adapting.solver import Regression
from lexadapt.lexicon.calibration import Calibration


def problem(seed):
    draw = np.random.default_rng(seed)
    design = csr_array(draw.normal(size=(40, 6)) * (draw.random((40, 6)) < 0.4))
    offset, is_positive, weights = draw.normal(size=40), draw.random(40) < 0.5, draw.random(40)
    return Regression(
        design, offset, is_positive, weights, draw.normal(size=6), 0.2 + draw.random(6)
    )


@settings(max_examples=20)
@given(st.integers(0, 10_000))
def test_the_gradient_is_the_slope_of_the_loss(seed):
    regression, point = problem(seed), np.random.default_rng(seed).normal(size=6)
    slopes = approx_fprime(point, lambda weights: regression.loss(weights)[0], 1e-7)
    assert regression.loss(point)[1] == pytest.approx(slopes, abs=1e-4)


@settings(max_examples=20)
@given(st.integers(0, 10_000))
def test_no_step_within_the_bounds_improves_the_solution(seed):
    regression = problem(seed)
    weights = regression.solve(np.zeros(6), np.ones(6), regression.prior)
    downhill = (weights - regression.loss(weights)[1]).clip(0, 1)
    assert downhill == pytest.approx(weights, abs=2e-3)


@settings(max_examples=10)
@given(st.integers(0, 10_000))
def test_the_gradient_of_the_rule_weights_is_the_slope_of_its_loss(seed):
    draw, count = np.random.default_rng(seed), len(fitted_rules())
    sums = csr_array(draw.normal(size=(40, 2**count)) * (draw.random((40, 2**count)) < 0.01))
    trust, point = (
        RuleWeightFit(sums, draw.random(40) < 0.5, draw.random(40)),
        draw.random(count + 1),
    )
    slopes = approx_fprime(point, lambda each: trust.loss(each)[0], 1e-7)
    assert trust.loss(point)[1] == pytest.approx(slopes, rel=1e-4, abs=1e-3)


@given(st.floats(-4, 4), st.integers(0, 500))
def test_probability_sides_with_the_score_and_stars_rise_with_it(intercept, matches):
    calibration, scores = Calibration(star_cuts=np.arange(4.0) - intercept), np.linspace(-2, 2, 9)
    counts = np.full(9, matches)
    assert ((calibration.probability(scores, counts) > 0.5) == (scores > 0)).all()
    stars = calibration.stars(scores, counts)
    assert (np.diff(stars) >= 0).all()
    assert 1 <= stars[0] < stars[-1] <= 5
