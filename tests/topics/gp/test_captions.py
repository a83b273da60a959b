"""What the gp page says, and the controls that it shows, are true of its figure."""

import numpy as np
import pytest

from dashboard import explore
from dashboard.topics.gp.points import FIVE


def titles(**changes):
    return [panel.layout["title"]["text"] for panel in explore("gp?preset=kernels", **changes).scene.panels]


def test_a_title_gives_a_formula_only_if_it_is_the_kernel_drawn():
    assert titles() == ["K₁ = exp(−r²/2)", "K₂ = exp(−r/2)", "Kβ = exp(−r²/β)"]
    assert titles(amplitude=3)[0] == titles(standardize=True)[0] == "K₁ ∝ exp(−r²/2)"
    assert titles(combine="sum")[0] == "K₁ + Periodic"
    assert titles(fit=True)[:2] == ["K₁'s form, fitted: exp(−r²/β)", "K₂'s form, fitted: exp(−r/ℓ)"]


@pytest.mark.parametrize(
    ("combine", "text"),
    [
        ("none", "K₂: ℓ = 2.00, amplitude = 30.0"),
        ("sum", "K₂ + Kβ: (ℓ = 2.00, amplitude = 30.0) + (β = 5.00, amplitude = 20.0)"),
        ("product", "K₂ × Kβ: (ℓ = 2.00, amplitude = 30.0) × (β = 5.00, amplitude = 1.00)"),
    ],
)
def test_the_table_gives_the_kernel_and_r_in_the_units_of_y(combine, text):
    kernels = {"kernel": "k2", "amplitude": 3, "second": "bell", "beta": 5, "second_amplitude": 2}
    view = explore("gp", points=[(0, -10), (1, 10)], standardize=True, combine=combine, **kernels)
    assert view.scene.notes[0]["rows"][0][:2] == [text, "5.00"]


def test_the_equations_give_both_kernels_with_their_values():
    view = explore("gp", kernel="laplacian", amplitude=3, combine="product", second="linear")
    assert view.equations[0] == (
        r"K(x,x')=9.000\,\exp(-r/\ell)\big|_{\text{ℓ}=1.500}\times 1.000\,x^\top x',\qquad R=0.05000"
    )


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"kernel": "rq", "combine": "product"},
        {"kernel": "k1", "combine": "sum", "second": "laplacian"},
        {"kernel": "periodic", "combine": "sum", "second": "bell"},
        {"fit": True},
        {"fit": True, "points": FIVE[:1]},
    ],
)
def test_a_slider_is_shown_exactly_if_it_changes_the_curve(changes):
    view = explore("gp", samples=0, **changes)
    for key in ("beta", "length", "noise", "amplitude", "alpha", "period", "second_length", "second_amplitude"):
        moved = explore(view.link, **{key: 7})
        matters = not np.array_equal(view.result.curves[0].variance, moved.result.curves[0].variance)
        assert view.page.kinds[key].when(view.settings) == matters, key


def test_a_fit_of_one_point_is_a_warning():
    assert explore("gp?preset=fitted").warnings == []
    (warning,) = explore("gp?preset=fitted", points=FIVE[:1]).warnings
    assert warning.startswith("A fit needs two points")
