"""What `explore` returns: one page, in one state."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd

from dashboard.chart.standalone import as_html
from dashboard.data.frames import as_frame
from dashboard.plot.pinned import with_pinned
from dashboard.runtime.render import finished_result
from dashboard.runtime.script import as_script
from dashboard.spec import links
from dashboard.spec.links import State
from dashboard.spec.page import Page
from dashboard.spec.scene import Scene, encode

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


class View:
    """A page's result, computed once, and all that is made from it.

    If the page refuses the settings, `problem` holds its message. That is then the last of the `warnings`, and asking
    for the table or the figure raises it as a ValueError.
    """

    def __init__(self, page: Page, state: State, notices: list[str], file: str | None = None) -> None:
        """`notices` are about the link and the data. `file` is the path from which the data were read."""
        self.page, self.settings = page, state.settings
        self._state, self._notices, self._file = state, notices, file
        self._study = page.study(state.settings)
        self.problem = ""
        try:
            self._result = finished_result(page, state.settings)
        except ValueError as error:
            self.problem = str(error)

    @property
    def result(self) -> Any:
        """What the page's `compute` gave, with any slow part run to its end."""
        if self.problem:
            raise ValueError(self.problem)
        return self._result

    @cached_property
    def table(self) -> pd.DataFrame:
        """The numbers, with the columns and rows of the CSV export."""
        return as_frame(self._study.numbers(self.settings, self.result))

    @cached_property
    def scene(self) -> Scene:
        """The panels, notes and player that the browser is sent, with any pinned result."""
        scene = self._study.draw(self.settings, self.result)
        pinned = self._state.pinned
        if pinned is None:
            return scene
        try:
            pinned_scene = self.page.study(pinned).draw(pinned, finished_result(self.page, pinned))
        except ValueError as error:
            pinned_scene = Scene([], summary=str(error))
        return with_pinned(scene, pinned_scene)

    @cached_property
    def figure(self) -> "Figure":
        """All the panels in one Plotly figure."""
        from dashboard.notebook.figure import as_figure  # Plotly is slow to import

        return as_figure(self.scene)

    @property
    def warnings(self) -> list[str]:
        """What the page says is wrong with the link, the file or the fit. Empty if nothing is."""
        if self.problem:
            return [*self._notices, self.problem]
        return self._notices + [note["text"] for note in self.scene.notes if note["type"] == "warning"]

    @property
    def link(self) -> str:
        """The whole link to this state, to follow the app's address. It names a user's file, but holds no rows."""
        return links.write(self.page, self._state)

    @property
    def script(self) -> str:
        """A Python script that prints the table as CSV."""
        if self.problem:
            raise ValueError(self.problem)
        return as_script(self.page, self.settings, self._file)

    @property
    def hint(self) -> str:
        """The sentence over the figure, in Markdown."""
        return self.page.hint(self._state.preset, self.settings)

    @property
    def equations(self) -> list[str]:
        """The equations with the current numbers, in LaTeX."""
        return self._study.equations(self.settings, self.result)

    def html(self) -> str:
        """The figure and its notes as a page that needs no server and no network."""
        return as_html(self.page, encode(self.scene)).decode()

    def __repr__(self) -> str:
        lines = [f"{self.page.title}: {self.page.preset(self._state.preset).label}"]
        if not self.problem:
            rows, columns = self.table.shape
            lines.append(f"A table of {rows:,} rows and {columns} columns. See .table, .figure, .link and .script.")
        return "\n".join(lines + [f"Warning: {warning}" for warning in self.warnings])
