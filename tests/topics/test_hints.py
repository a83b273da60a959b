"""A hint goes when a control makes it false."""

import re
from dataclasses import replace

import numpy as np
import pytest

from dashboard.topics import PAGES
from dashboard.topics.gp.points import FIVE
from tests.topics.helpers import random_settings


def hint(path, preset, changes):
    """As `explore(...).hint`, but without running a fit for each case."""
    page = PAGES[path]
    return page.hint(preset, replace(page.start(preset), **changes))


@pytest.mark.parametrize(
    ("path", "preset", "claim", "harmless", "falsifying"),
    [
        ("tracking", "radar", "bearing noise", {"bearing_noise": 0.1}, {"sensor": "position"}),
        ("tracking", "radar", "press play", {"step": 7}, {"view": "compare"}),
        ("tracking", "step", "prediction", {"noise": 2.0}, {"view": "run"}),
        ("tracking", "occlusion", "both sides", {"gap_start": 5}, {"gap_length": 90}),
        ("tracking", "lag", "lag", {"lag": 9}, {"methods": ("filter",)}),
        ("tracking", "particles", "arc", {"step": 3}, {"gap_length": 0}),
        ("tracking", "pendulum", "sine", {"noise": 1.0}, {"sensor": "position"}),
        ("tracking", "nile", "1899", {"ahead": 30}, {"process_factor": 0.001}),
        ("sigma-points", "bend", "parabola", {"a0": 0.8}, {"map": "polar"}),
        ("mixtures", "three", "three", {"step": 9}, {"components": ((0, 0, 1),)}),
        ("messages", "viterbi", "**K**", {"grid": 30}, {"view": "messages"}),
        ("learning", "eight", "everything", {"iteration": 3.0}, {"learn": ()}),
        ("learning", "nile", "15101", {"iteration": 3.0}, {"stopped": 9}),
        ("beta", "jump", "0.21", {"noise": 0.5}, {"standardize": True}),
        ("beta", "jump", "0.21", {"local_maxima": False}, {"points": FIVE[1:]}),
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
        ("gp", "moving", "exact draw", {"noise": 0.5}, {"moving": False}),
        ("gp", "fitted", "fitted anew", {"standardize": False}, {"points": FIVE[:1]}),
        ("gp", "plane", "never on their y", {"beta": 1.0}, {"fit": True}),
        ("gp", "co2", "yearly cycle", {"length": 5.0}, {"combine": "none"}),
        ("gp-kalman", "laplacian", "K₂", {"noise": 0.5}, {"kernel": "matern32"}),
        ("gp-kalman", "filter", "The filter", {"noise": 0.5}, {"filter": False}),
    ],
)
def test_a_hint_gives_way_when_it_is_no_longer_true(path, preset, claim, harmless, falsifying):
    kept, replaced = hint(path, preset, harmless), hint(path, preset, falsifying)
    assert claim in kept and replaced and claim not in replaced


@pytest.mark.parametrize("path", PAGES)
def test_a_hint_names_only_controls_that_are_on_show(path):
    page, rng = PAGES[path], np.random.default_rng(0)
    for _ in range(100):
        settings = random_settings(page, rng)
        study = page.study(settings)
        controls = [page.kinds[key] for key in (*study.controls, *sum(study.folded.values(), ()))]
        labels = [kind.label for kind in controls if kind.when(settings)] + ["Export"]
        words = {word for label in labels for word in re.split("[ ,]", label)}
        for preset in page.presets:
            sentence = page.hint(preset, settings)
            named = [word for name in re.findall(r"\*\*(.+?)\*\*", sentence) for word in name.split()]
            assert sentence and all({word, word.title()} & words for word in named), sentence
