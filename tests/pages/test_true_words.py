"""On the pages of Gaussians and Gaussian processes, hints, titles and notes are true of the figure."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest

from core import gp
from dashboard.runtime.render import finished_result
from dashboard.spec import links
from dashboard.topics import PAGES
from dashboard.topics.covariance.compute import eigenvalues
from dashboard.topics.gp.points import FIVE
from tests.pages.helpers import drawn, numbers, random_settings


def start(path, preset, **changes):
    return replace(PAGES[path].start(preset), **changes)


def notes(path, preset, **changes):
    return json.dumps(drawn(PAGES[path], start(path, preset, **changes)).notes, ensure_ascii=False)


def titles(**changes):
    return [panel.layout["title"]["text"] for panel in drawn(PAGES["gp"], start("gp", "kernels", **changes)).panels]


@pytest.mark.parametrize(
    ("path", "preset", "claim", "harmless", "falsifying"),
    [
        ("beta", "jump", "0.21", {"noise": 0.5}, {"standardize": True}),
        ("beta", "jump", "0.21", {"losing": False}, {"points": FIVE[1:]}),
        ("beta", "unrelated", "−5", {"noise": 0.5}, {"points": FIVE}),
        ("beta", "constant", "all y alike", {"noise": 0.5}, {"points": FIVE}),
        ("covariance", "identity", "Σ = I", {"rho": 0.5}, {"s1": 2.0}),
        ("covariance", "diagonal", "product", {"s1": 1.0}, {"rho": 0.5}),
        ("covariance", "correlated", "ends of the axes", {"rho": 0.0}, {"view": "gallery"}),
        ("conditioning", "slice", "mean moves", {"rho": -0.3}, {"rho": 0.0}),
        ("conditioning", "tight", "all but fixes", {"given": 0.0}, {"rho": 0.3}),
        ("norms", "columns", "column sum", {"a11": 0.0}, {"p": 2.0}),
        ("norms", "rows", "row sum", {"a11": 0.0}, {"q": 2.0}),
        ("norms", "cusps", "cusps", {"p": 0.2}, {"p": 1.0}),
        ("norms", "singular", "Parallel", {"p": 1.0}, {"a11": 0.0}),
        ("gp", "classic", "narrow", {"noise": 0.5}, {"beta": 9.0}),
        ("gp", "classic", "±3", {"noise": 0.5}, {"width": 2}),
        ("gp", "kernels", "three kernels", {"beta": 1.0}, {"fit": True}),
        ("gp", "moving", "roam", {"noise": 0.5}, {"moving": False}),
        ("gp", "fitted", "fitted anew", {"standardize": False}, {"points": FIVE[:1]}),
        ("gp", "plane", "never on their y", {"beta": 1.0}, {"fit": True}),
        ("gp", "co2", "yearly cycle", {"length": 5.0}, {"combine": "none"}),
        ("gp-kalman", "laplacian", "K₂", {"noise": 0.5}, {"kernel": "matern32"}),
        ("gp-kalman", "filter", "The filter", {"noise": 0.5}, {"filter": False}),
    ],
)
def test_a_hint_gives_way_when_it_is_no_longer_true(path, preset, claim, harmless, falsifying):
    kept, replaced = (PAGES[path].hint(preset, start(path, preset, **changes)) for changes in (harmless, falsifying))
    assert claim in kept and replaced and claim not in replaced


@pytest.mark.parametrize("path", ["covariance", "norms", "conditioning", "gp", "beta", "gp-kalman"])
def test_a_hint_names_only_controls_that_are_on_show(path):
    page, rng = PAGES[path], np.random.default_rng(0)
    for _ in range(100):
        settings = random_settings(page, rng)
        study = page.study(settings)
        controls = [page.kinds[key] for key in (*study.controls, *sum(study.folded.values(), ()))]
        words = {word for kind in controls if kind.when(settings) for word in re.split("[ ,]", kind.label)}
        for preset in page.presets:
            hint = page.hint(preset, settings)
            assert hint and all({name, name.title()} & words for name in re.findall(r"\*\*(.+?)\*\*", hint))


def test_a_title_gives_a_formula_only_if_it_is_the_kernel_drawn():
    assert titles()[:2] == ["K₁ = exp(−r²/2)", "K₂ = exp(−r/2)"]
    assert titles(amplitude=3.0)[0] == "K₁ ∝ exp(−r²/2)"
    assert titles(combine="sum")[0] == "K₁ + Periodic"
    assert titles(fit=True)[:2] == ["K₁'s form, fitted: exp(−r²/β)", "K₂'s form, fitted: exp(−r/ℓ)"]
    assert not any("/2)" in label for label in PAGES["gp"].kinds["kernel"].options.values())


@pytest.mark.parametrize("points", [FIVE, FIVE[:1]])
def test_with_fit_on_a_slider_is_shown_exactly_if_it_matters(points):
    settings = start("gp", "fitted", points=points)
    for key in ("beta", "noise", "amplitude", "length"):
        before, after = (
            numbers("gp", each)["bell variance of f"] for each in (settings, replace(settings, **{key: 7.0}))
        )
        assert bool(PAGES["gp"].kinds[key].when(settings)) == (not np.allclose(before, after))


def test_two_inputs_use_every_point_that_they_show():
    means = (numbers("gp", start("gp", "plane", step=step))["bell mean"] for step in (0, 3))
    np.testing.assert_array_equal(*means)


def test_beta_uses_the_r_of_a_link_between_the_sliders_steps():
    (beta, height), *_ = finished_result(PAGES["beta"], start("beta", "jump", noise=0.214)).tops
    assert beta > 5  # past the jump at 0.212127, though nearer to 0.21 than to 0.22
    assert height == pytest.approx(gp.posterior(gp.Bell(beta), *np.transpose(FIVE), 0.214).log_marginal_likelihood)


def test_covariance_gives_the_eigenvalues():
    assert "Eigenvalues of Σ: 1.99 and 0.0100" in notes("covariance", "identity", rho=0.99)
    # With variances far apart, the smaller is the conditional variance s₂²(1 − ρ²).
    assert eigenvalues(np.array([[1e18, 0.6e5], [0.6e5, 1e-8]])) == pytest.approx([1e18, 0.64e-8], rel=1e-9, abs=0)


def test_a_small_conditional_variance_keeps_its_digits():
    assert '"0.0032"' in notes("conditioning", "slice", s1=0.4, rho=0.99)


@pytest.mark.parametrize("link", ["gp-kalman", "gp-kalman?v=1&preset=matern&timed=1&end=1"])
def test_no_link_starts_the_timing(link):
    page = PAGES["gp-kalman"]
    state, notices = links.decode(page, links.split(link)[1])
    assert not notices and not finished_result(page, state.settings).timings
