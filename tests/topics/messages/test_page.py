"""The messages page."""

from dashboard.runtime.viewer import Viewer
from dashboard.spec import links
from dashboard.topics import PAGES
from tests.topics.helpers import drawn


class Visit:
    """A viewer on one page, opened from a link."""

    def __init__(self, link):
        path, query = links.split(link)
        self.page, self.viewer = PAGES[path], Viewer()
        state, self.notices = links.decode(self.page, query)
        self.viewer.follow(self.page, state, self.notices)

    @property
    def settings(self):
        return self.viewer.state(self.page).settings

    @property
    def player(self):
        return drawn(self.page, self.settings).player

    def set(self, **changes):
        for key, value in changes.items():
            self.viewer.set(self.page, key, value)
        return self

    def gesture(self, kind, index, **more):
        self.viewer.gesture(self.page, {"kind": kind, "index": index, "final": True, **more})
        return self


def test_the_time_never_exceeds_the_length():
    shortened, linked = Visit("messages?step=16").set(steps=5), Visit("messages?v=1&step=16&steps=5&end=1")
    assert (shortened.settings.step, linked.settings.step, shortened.set(step=9).settings.step) == (5, 5, 5)
    assert shortened.page.kinds["step"].highest(shortened.settings) == 5
    assert not linked.notices
