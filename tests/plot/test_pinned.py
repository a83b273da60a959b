"""A pinned result under the present one."""

import numpy as np

from dashboard import explore
from dashboard.plot.pinned import with_pinned


def pinned_lines(scene):
    return [trace for trace in scene.panels[0].traces if trace.get("name") == "Pinned"]


def test_only_the_result_is_pinned_and_it_lies_underneath():
    old, new = explore("gp", beta=0.2), explore("gp")
    scene = with_pinned(new.scene, old.scene)
    (line,) = pinned_lines(scene)  # not the band, the samples or the points
    assert line is scene.panels[0].traces[0]
    np.testing.assert_array_equal(line["y"], old.table["bell mean"])
    assert "β = 0.200" in scene.notes[-1]["text"]


def test_nothing_is_pinned_on_other_axes():
    assert pinned_lines(with_pinned(explore("gp?preset=plane").scene, explore("gp").scene)) == []
