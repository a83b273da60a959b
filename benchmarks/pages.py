"""Each page in Chromium, at its defaults: redraws while dragging, release to paint, and the start."""

import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.report import table
from dashboard.spec.settings import LogSlider, Slider
from dashboard.topics import PAGES
from tests.browser.driver import Server, Tab, chromium

SECONDS = 2.5
# Moves the held pointer to and fro at every screen frame, never by the same way twice.
SWEEP = """([x, y, dx, dy, seconds]) => new Promise((done) => {
    const stage = document.querySelector('.gl-stage'), target = document.elementFromPoint(x, y);
    const start = performance.now(), before = +stage.dataset.paints;
    let phase = 0;
    const move = () => {
        const now = performance.now(), along = Math.abs((((now - start) / 470 + 0.25) % 2) - 1) * 2 - 1;
        const place = {clientX: x + dx * along, clientY: y + dy * along * Math.cos(++phase / 50)};
        const mouse = {bubbles: true, buttons: 1, pointerId: 1, pointerType: 'mouse', isPrimary: true};
        target.dispatchEvent(new PointerEvent('pointermove', {...place, ...mouse}));
        if (now - start < seconds * 1000) requestAnimationFrame(move);
        else done((stage.dataset.paints - before) / ((now - start) / 1000));
    };
    move();
})"""
SNAPSHOT = """() => (window.snapshots ??= []).push([...document.querySelectorAll('.gl-plot')].map(
    (plot) => ({plot, data: structuredClone(plot.data), layout: structuredClone(plot.layout)})))"""
# Plotly alone: the panels that the slider changes, flipped between two of its positions.
# `quick` moves only their points, as the chart does when it can.
CEILING = """([seconds, quick]) => new Promise((done) => {
    const start = performance.now();
    const at_once = {mode: 'immediate', transition: {duration: 0}, frame: {duration: 0, redraw: false}};
    let count = 0;
    const changed = snapshots[0].map((panel, i) => JSON.stringify(panel.data) !== JSON.stringify(snapshots[1][i].data));
    const draw = () => {
        snapshots[count++ % 2].forEach(({plot, data, layout}, i) => {
            if (!changed[i]) return;
            if (quick) Plotly.animate(plot, {data: data.map(({x, y}) => ({x, y}))}, at_once);
            else Plotly.react(plot, data.map((trace) => ({...trace})), structuredClone(layout), plot._context);
        });
        const spent = (performance.now() - start) / 1000;
        spent < seconds ? requestAnimationFrame(draw) : done(count / spent);
    };
    draw();
})"""
# From the pointer's release until the frame after the plots' last change.
LATENCY = """() => { window.latency = new Promise((done) => {
    let released, painted, quiet;
    addEventListener('pointerup', (event) => (released = event.timeStamp), {once: true, capture: true});
    const watcher = new MutationObserver((changes) => {
        if (!changes.some((change) => change.target.closest?.('.js-plotly-plot .main-svg'))) return;
        requestAnimationFrame(() => setTimeout(() => (painted = performance.now())));
        clearTimeout(quiet);
        quiet = setTimeout(() => (watcher.disconnect(), done(painted - released)), 700);
    });
    watcher.observe(document.body, {subtree: true, childList: true, attributeFilter: ['d', 'href', 'transform']});
})}"""


def live_sliders(path: str) -> list[str]:
    """The sliders in view."""
    page = PAGES[path]
    settings, kinds = page.settings(), page.kinds
    keys = [key for key in page.study(settings).controls if isinstance(kinds[key], Slider | LogSlider)]
    return [f"{path}--{key}" for key in keys if kinds[key].when(settings)]


def drag_rate(tab: Tab, start: tuple[float, float], centre: tuple[float, float], reach: tuple[float, float]) -> float:
    """Redraws a second while something is held at `start` and swept round `centre`."""
    tab.drag(start, centre, release=False)
    rate = tab.page.evaluate(SWEEP, [*centre, *reach, SECONDS])
    tab.page.mouse.up()
    tab.settle().click("Reset")
    return rate


def rates(tab: Tab, path: str) -> Iterator[tuple[str, float]]:
    """Each slider in view, and then the first handle."""
    for key in live_sliders(path):
        thumb, left, width = tab.thumb(key)
        yield key.split("--")[1], drag_rate(tab, thumb, (left + width / 2, thumb[1]), (0.4 * width, 0))
    name = tab.page.locator(".gl-handle").first.get_attribute("data-name")
    x, y = tab.handle(name)
    yield f"{name} handle", drag_rate(tab, (x, y), (x - 10, y + 5), (90, 40))


def release_to_paint(tab: Tab, key: str) -> float:
    """The median milliseconds, over clicks on new places of a slider's track."""
    times = []
    for share in (0.3, 0.75, 0.38, 0.83, 0.22, 0.67, 0.46):
        (_, y), left, width = tab.thumb(key)
        tab.page.evaluate(LATENCY)
        tab.page.mouse.click(left + share * width, y)
        times.append(tab.page.evaluate("latency"))
    return statistics.median(times[1:])


def playback(tab: Tab) -> float:
    """Frames a second on 200 steps."""
    tab.open("tracking?steps=200").page.get_by_role("button", name="Play").click()
    tab.page.wait_for_timeout(1000)
    before, began = tab.paints, time.perf_counter()
    tab.page.wait_for_timeout(9000)
    return (tab.paints - before) / (time.perf_counter() - began)


def main(paths: list[str]) -> None:
    """Print the tables, for some pages or all."""
    plain = [sys.executable, "-m", "streamlit", "run", str(Path(__file__).with_name("plain_app.py"))]
    local = ("--server.address=localhost", "--browser.gatherUsageStats=false")
    rows = []
    with chromium() as browser, tempfile.TemporaryDirectory() as elsewhere:
        tab, began = Tab(browser, ""), time.perf_counter()
        with Server() as ours:
            tab.url = ours.url
            tab.page.goto(ours.url)
            tab.page.wait_for_selector(".gl-plot .js-fill")
            print(f"From the command to the first figure: {time.perf_counter() - began:.1f} s\n")
            with Server(*local, command=plain, cwd=elsewhere) as theirs:
                for path in paths or PAGES:
                    key = live_sliders(path)[0]
                    quick = release_to_paint(tab.open(path), key)
                    measured = dict(rates(tab.click("Reset"), path))
                    for share in (0.35, 0.65):
                        tab.slide(key, share).page.evaluate(SNAPSHOT)
                    ceiling, bare = (tab.page.evaluate(CEILING, [SECONDS, quick]) for quick in (False, True))
                    first = next(iter(measured.values()))

                    tab.page.goto(f"{theirs.url}/?page={path}")
                    tab.page.wait_for_selector(".js-plotly-plot .main-svg")
                    tab.page.wait_for_timeout(1500)
                    slow, worst = release_to_paint(tab, key), min(measured, key=measured.__getitem__)
                    rows.append(
                        [
                            path,
                            f"{quick:.0f}",
                            f"{slow:.0f}",
                            f"{slow / quick:.1f}×",
                            f"{first:.0f}",
                            f"{first / ceiling:.0%} of {ceiling:.0f}",
                            f"{first / bare:.0%} of {bare:.0f}",
                            f"{measured[worst]:.0f} ({worst})",
                        ]
                    )
            table(
                [
                    "Page",
                    "Release to paint, ms",
                    "Plain Streamlit, ms",
                    "Ratio",
                    "First slider, redraws/s",
                    "Of `Plotly.react` alone",
                    "Of `Plotly.animate` alone",
                    "Slowest control",
                ],
                rows,
            )
            print(f"Playback of 200 steps: {playback(tab):.0f} frames a second, of the 30 asked for\n")


if __name__ == "__main__":
    main(sys.argv[1:])
