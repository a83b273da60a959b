"""The figure as one HTML file."""

import html

from dashboard.chart.bundle import chart_script, frame_json, plotly_script
from dashboard.spec.page import Page


def as_html(page: Page, scene: str) -> bytes:
    """A page that needs no server and no network. It zooms and plays, but does not recompute."""
    frame = frame_json(scene, page=page.path).replace("<", "\\u003c")  # so that no text can end the script
    title = html.escape(page.title)
    start = f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>{title}</title>
<body style="margin: 1rem 1.5rem; font-family: system-ui, sans-serif; color: #1c2430; --gl-height: 84vh">
<h2>{title}</h2><main></main>
<script>"""
    end = f";\n{chart_script()}\ngausslab.show(document.querySelector('main'), {frame});</script>"
    return start.encode() + plotly_script() + end.encode()
