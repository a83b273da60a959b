"""The conditioning page, against the formulas for a bivariate Gaussian."""

import numpy as np
import pytest
from numpy.linalg import inv
from numpy.testing import assert_allclose
from scipy import stats

from dashboard import explore
from tests.topics.reading import after_gesture, as_numbers, column, drawn_points, matrix, table_rows, words

SLIDERS = {"s1": 2, "s2": 0.5, "rho": -0.6, "mean1": 1, "mean2": -2}
MEAN, COV = np.array([1, -2]), np.array([[4, -0.6], [-0.6, 0.25]])
SLOPE, CONDITIONAL_VARIANCE = -0.6 * 2 / 0.5, 4 * (1 - 0.6**2)  # ρs₁/s₂ and s₁²(1 − ρ²)


def test_the_marginal_and_the_conditional_have_their_closed_forms():
    view = explore("conditioning", given=-1, **SLIDERS)
    mean = 1 + SLOPE * (-1 + 2)
    assert view.table.iloc[0].to_dict() == pytest.approx(
        {
            "marginal mean": 1,
            "marginal variance": 4,
            "conditional mean": mean,
            "conditional variance": CONDITIONAL_VARIANCE,
            "slope": SLOPE,
        }
    )
    moments_and_canonical = [mean, CONDITIONAL_VARIANCE, 1 / CONDITIONAL_VARIANCE, mean / CONDITIONAL_VARIANCE]
    assert as_numbers(table_rows(view)["Conditional"]) == pytest.approx(moments_and_canonical, abs=0.005)


def test_the_figure_draws_the_regression_line_and_both_densities():
    view = explore("conditioning", given=-1, **SLIDERS)
    x1, x2 = drawn_points(view, "Mean of x₁").T
    assert_allclose(x1, 1 + SLOPE * (x2 + 2))
    x, density = drawn_points(view, "Marginal").T
    assert_allclose(density, stats.norm(1, 2).pdf(x))
    x, density = drawn_points(view, "Conditional").T
    joint = stats.multivariate_normal(MEAN, COV).pdf(np.column_stack([x, np.full_like(x, -1)]))
    assert_allclose(density, joint / stats.norm(-2, 0.5).pdf(-1))


def test_a_small_conditional_variance_keeps_its_digits():
    assert table_rows(explore("conditioning", s1=0.4, rho=0.99))["Conditional"][1] == "0.0032"


@pytest.mark.parametrize(
    ("inverse", "first_shear", "scales", "product"),
    [
        (False, [[1, 0], [SLOPE, 1]], [CONDITIONAL_VARIANCE, 0.25], COV),
        (True, [[1, -SLOPE], [0, 1]], [1 / CONDITIONAL_VARIANCE, 4], inv(COV)),
    ],
)
def test_the_three_factors_multiply_to_the_covariance_or_its_inverse(inverse, first_shear, scales, product):
    view = explore("conditioning?preset=schur", inverse=inverse, **SLIDERS)
    assert_allclose(matrix(view, "first shear"), first_shear)
    assert_allclose(matrix(view, "scale"), np.diag(scales))
    assert_allclose(matrix(view, "second shear"), np.transpose(first_shear))
    assert_allclose(matrix(view, "product"), product)
    stages = [first_shear, np.diag(scales) @ first_shear, product]
    for panel, stage in zip(view.scene.panels, stages, strict=True):
        image = panel.traces[1]
        assert_allclose(np.linalg.norm(inv(stage) @ [image["x"], image["y"]], axis=0), 1)


def test_in_a_product_the_precisions_add():
    view = explore("conditioning?preset=product", x1=2, x2=0.5, noise1=1, noise2=0.4, noise_rho=0.5, **SLIDERS)
    x, noise = np.array([2, 0.5]), np.array([[1, 0.2], [0.2, 0.16]])
    cov = inv(inv(COV) + inv(noise))
    assert_allclose(matrix(view, "posterior covariance"), cov)
    assert_allclose(column(view, "posterior mean"), cov @ (inv(COV) @ MEAN + inv(noise) @ x))
    assert_allclose(column(view, "log constant"), stats.multivariate_normal(MEAN, COV + noise).logpdf(x))
    name, gain = view.scene.notes[1]["parts"]
    assert name.startswith("Kalman gain") and "precisions add" in words(view)
    assert_allclose([as_numbers(row) for row in gain], COV @ inv(COV + noise), atol=0.005)


def test_each_handle_moves_its_own_settings():
    assert after_gesture(explore("conditioning"), "drag", "given", x=3, y=-1).given == -1
    moved = after_gesture(explore("conditioning?preset=product"), "drag", "likelihood", x=3, y=-1)
    assert (moved.x1, moved.x2, moved.mean1, moved.mean2) == (3, -1, -1, 0.4)
