"""The figure of one simulated run."""

import numpy as np

from core import FilterRun, NonlinearGaussian, StateSpaceModel, diagnostics
from core.batch import Array
from core.tracking.particle import ParticleRun
from dashboard.plot import marks
from dashboard.plot.axes import axis, layout, span
from dashboard.plot.estimates import extent, innovation_dots, over_time, thin
from dashboard.plot.marks import revealed
from dashboard.plot.notes import fixed, number, percent, sentence, table, tex
from dashboard.plot.theme import GREY, INK, METHODS, TRUTH, VIOLET, Style, faint
from dashboard.spec.scene import Handles, Note, Panel, Player, Scene, Trace
from dashboard.topics.tracking.compute import CLOUD, Run, Score, scores
from dashboard.topics.tracking.names import axis_titles, is_linear, method_names
from dashboard.topics.tracking.timeline import passes, run_frame
from dashboard.topics.tracking.worlds import SMOOTHERS, Settings, located

ELLIPSES = 8  # along a track
CORNERS = 25  # points of each ellipse
HIDDEN = VIOLET
TWINS = {"ukf": "filter", "iekf": "filter", "uks": "smoother"}  # what each is on a linear model


def _way(key: str) -> str:
    return "backwards" if key in SMOOTHERS else "forwards"


def _measurements(x: Array, y: Array) -> tuple[Trace, Handles]:
    cloud = revealed(marks.cloud((x, y), GREY, "Measurements", 5.5), "forwards")
    return cloud, Handles("measurement", (x, y), "Drag to make an outlier", GREY, roaming=True)


def _occlusion(s: Settings, low: float, high: float) -> tuple[list[Trace], list[Handles]]:
    """The hidden steps, on a time axis."""
    if not s.gap_length or s.gap_start > s.steps:
        return [], []
    ends = np.array([s.gap_start, min(s.gap_start + s.gap_length, s.steps + 1)]) - 0.5
    grips = Handles("gap", (ends, [0.93 * high + 0.07 * low] * 2), "Drag the occlusion's end", HIDDEN, "x", rule=True)
    return [marks.band(ends, low, high, HIDDEN, "Occlusion", 0.13)], [grips]


def _in_time(s: Settings, run: Run, scored: dict[str, Score], names: dict[str, str]) -> Panel:
    times, truth = np.arange(1, s.steps + 1), run.world.drawn(run.states)[:, 0]
    ends = span(truth, run.xs, *(extent(score.drawn) for score in scored.values()), pad=0.08)
    traces, handles = _occlusion(s, *ends)
    twins = TWINS if is_linear(run.model) else {}
    for key, score in scored.items():
        band, mean = over_time(times, score.drawn, METHODS[key], f"{names[key]}, 95%")
        traces += [revealed(trace, _way(key)) for trace in ([mean] if twins.get(key) in scored else [band, mean])]
    if isinstance(cloud := run.estimates.get("particles", (0, 0))[1], ParticleRun):
        few = run.world.drawn(cloud.cloud[:, :: 1 + s.steps // 20])
        traces.append(
            revealed(
                marks.cloud((np.repeat(times, few.shape[1]), few), faint(METHODS["particles"].color, 0.5), size=2.5),
                "forwards",
                few.shape[1],
            )
        )
    dots, grips = _measurements(times, run.xs[:, 0])
    traces.append(dots | {"name": "Measured sine"} if s.sensor == "sine" else dots)
    if s.truth:
        traces.append(revealed(marks.guide((times, truth), TRUTH, "Truth"), "forwards"))
    y = axis(axis_titles(s, 1)[0], ends)
    return Panel("main", traces, layout(axis("step", (0, s.steps + 1)), y), [*handles, grips._replace(along="y")])


def _in_plane(s: Settings, run: Run, scored: dict[str, Score], names: dict[str, str]) -> Panel:
    truth, every = run.world.drawn(run.states), -(-s.steps // ELLIPSES)
    traces, handles, framed = [], [], [truth, *(extent(score.drawn) for score in scored.values())]
    gap = np.arange(s.gap_start - 1, min(s.gap_start - 1 + s.gap_length, s.steps))
    if len(gap) and s.truth:
        traces.append(marks.guide(truth[gap].T, Style(faint(HIDDEN, 0.18), width=22)))
    if s.sensor != "camera":
        dots, grips = _measurements(*located(s, run.xs).T)
        traces, handles = [*traces, dots], [grips]
        framed.append(located(s, run.xs))
    if s.sensor in ("range_bearing", "bearing", "camera"):
        at = np.array([0, -1] if s.sensor == "camera" else [s.sensor_x, s.sensor_y])
        framed.append(at[None])
        traces.append(marks.dots(at, INK, "Camera" if s.sensor == "camera" else "Sensor", 17, symbol="triangle-up"))
        if s.sensor != "camera":
            handles.append(Handles("sensor", at, "Drag the sensor", INK))
            rays = at + np.multiply.outer(located(s, run.xs) - at, (0, 1 if s.sensor == "range_bearing" else 30)).mT
            traces += [revealed(marks.guide(marks.joined(rays), Style(GREY, "dot", 1)), "filter", 3)] * bool(s.step)

    for key, score in sorted(scored.items(), key=lambda item: item[0] not in SMOOTHERS):  # thick lines beneath
        style, source = METHODS[key], run.estimates[key].source
        if isinstance(source, ParticleRun):
            each = 1 if s.step else every
            cloud = marks.cloud(
                np.moveaxis(run.world.drawn(source.cloud[::each]), -1, 0), faint(style.color, 0.6), size=3
            )
            traces.append(revealed(cloud, "filter", CLOUD) if s.step else cloud)
        else:
            rings = marks.guide(
                marks.joined(score.drawn[every // 2 :: every].ellipse(marks.RADIUS_95, CORNERS)), thin(style)
            )
            traces += [] if s.step else [rings]
            if s.step:
                rings = marks.guide(
                    marks.joined(score.drawn.ellipse(marks.RADIUS_95, CORNERS)), style._replace(width=1.8), fill=0.15
                )
                traces.append(revealed(rings, "smoother" if key in SMOOTHERS else "filter", CORNERS + 1))
        traces.append(revealed(marks.line(score.drawn.mean.T, style, names[key]), _way(key)))
    if s.truth:
        traces.append(revealed(marks.guide(truth.T, TRUTH, "Truth"), "forwards"))
        traces.append(marks.words(truth[0], ["  start"], at="bottom right"))
    x, y = (axis(title, span(values, pad=0.02)) for title, values in zip(axis_titles(s, 2), np.vstack(framed).T))
    return Panel("main", traces, layout(x, y, "From above" if s.sensor == "camera" else "", equal=True), handles)


def _camera(s: Settings, run: Run) -> Panel:
    """The box as the camera sees it: every few steps, or at the player's step."""
    sensor, every = run.model.measurement, 1 if s.step else -(-s.steps // 7)
    boxes = [(run.xs, Style(GREY, width=1.4), "Measured box")]
    with np.errstate(all="ignore"):
        for key, (states, _) in run.estimates.items():
            boxes += [(sensor.function(states.mean), METHODS[key]._replace(width=1.6), key)] * (
                key not in SMOOTHERS or bool(s.step)
            )
    traces = []
    for box, style, key in boxes:
        outline = marks.guide(
            marks.joined(box[::every, [[0, 1], [2, 1], [2, 3], [0, 3], [0, 1]]]), style, key * (key not in METHODS)
        )
        traces.append(revealed(outline, "smoother" if key in SMOOTHERS else "filter", 6) if s.step else outline)
    x, y = (span(run.xs[:, i::2]) for i in (0, 1))
    return Panel("side", traces, layout(axis("u/(1+w)", x), axis("v/(1+w)", y), "As the camera sees it", equal=True))


def _innovations(s: Settings, source: FilterRun, key: str, name: str) -> Panel:
    """A filter's surprises, in standard deviations."""
    times, ends = np.arange(1, s.steps + 1), (-4.4, 4.4)
    traces, handles = _occlusion(s, *ends)
    traces.append(marks.band((0, s.steps + 1), -marks.DEVIATIONS_95, marks.DEVIATIONS_95, GREY, opacity=0.14))
    white = diagnostics.standardized_innovations(source)
    traces += innovation_dots(np.repeat(times, white.shape[1]), white.ravel(), 4, METHODS[key].color, 4)
    frame = layout(axis("step", (0, s.steps + 1)), axis("innovation, in σ", ends), f"{name}: 95% belong in the band")
    return Panel("side", traces, frame, handles)


def _effective_size(s: Settings, cloud: ParticleRun) -> Panel:
    traces, handles = _occlusion(s, 0, s.particles * 1.05)
    traces.append(
        marks.line(
            (np.arange(1, s.steps + 1), cloud.effective_size), METHODS["particles"]._replace(dash="solid", width=1.6)
        )
    )
    return Panel(
        "side",
        traces,
        layout(axis("step", (0, s.steps + 1)), axis("particles", (0, s.particles * 1.05)), "Effective sample size"),
        handles,
    )


def _beside(s: Settings, run: Run, names: dict[str, str]) -> list[Panel]:
    """The one panel that says most about this run, if there is any."""
    if s.sensor == "camera":
        return [_camera(s, run)]
    for key, (_, source) in sorted(run.estimates.items(), key=lambda item: item[0] != "particles"):
        if isinstance(source, ParticleRun):
            return [_effective_size(s, source)]
        key = {"smoother": "filter", "lag": "filter", "uks": "ukf"}.get(key, key)
        return [_innovations(s, source, key, names[key].removesuffix(" filter"))]
    return []


def _notes(s: Settings, run: Run, scored: dict[str, Score], names: dict[str, str]) -> list[Note]:
    if not scored:
        return [sentence("Only the measurements. Choose a method under Show.")]
    rows = [
        [names[key], number(score.rmse), percent(score.coverage), fixed(score.log_likelihood, 1)]
        if np.isfinite(score.rmse)
        else [names[key], "diverged", "", ""]
        for key, score in scored.items()
    ]
    head = (f"All {s.steps} steps", "RMSE", "Truth in its 95%", "Log-lik.")
    remarks = _remarks(s, run, scored, names)
    return [table(head, rows, [METHODS[key].color for key in scored]), *([sentence(remarks)] if remarks else [])]


def _remarks(s: Settings, run: Run, scored: dict[str, Score], names: dict[str, str]) -> str:
    """How to read the marks that are drawn."""
    remarks = []
    if is_linear(run.model) and (same := [key for key in TWINS if key in scored]):
        pairs = ", and ".join(f"the {names[key].replace('Iter', 'iter')} is the {names[TWINS[key]]}" for key in same)
        remarks.append(f"This model is linear, so linearising is exact: {pairs}.")
    if run.world.shown.shape[0] == 2 and set(scored) - {"particles"}:
        remarks.append("Ellipses hold 95% of an estimate's probability.")
    if s.sensor == "camera":
        remarks.append("One view cannot tell large and far from small and near.")
    if s.sensor == "bearing":
        remarks.append("Bearings are drawn on a ring round the sensor.")
    return " ".join(remarks)


def draw(s: Settings, run: Run) -> Scene:
    """The track, the scores, and the innovations."""
    scored, names = scores(run), method_names(run.model, s.lag)
    with np.errstate(all="ignore"):  # a diverged estimate is drawn up to where it diverged
        main = (_in_time if run.world.shown.shape[0] == 1 else _in_plane)(s, run, scored, names)
        panels = [main, *_beside(s, run, names)]
    player = Player(run_frame(s), len(passes(s)) * s.steps, "The whole run", 30 if s.steps > 100 else 15, passes(s))
    summary = "RMSE " + ", ".join(f"{names[key]} {number(score.rmse)}" for key, score in scored.items())
    return Scene(panels, _notes(s, run, scored, names), ("main notes", "main side"), (5, 3.4), (0, 1), player, summary)


def model_equations(model: StateSpaceModel) -> list[str]:
    """The motion and the sensor. A nonlinear part is shown by its Jacobian at the start."""
    lines = []
    for part, (left, right), (slope, noise, other) in (
        (model.transition, ("w_t", "w_{t-1}"), (r"\Psi", r"\Sigma_p", "p")),
        (model.measurement, ("x_t", "w_t"), (r"\Phi", r"\Sigma_m", "m")),
    ):
        if isinstance(part, NonlinearGaussian):
            assert part.jacobian
            jacobian = tex(part.jacobian(model.start.mean))
            lines.append(
                rf"{left}\sim\mathcal N(f_{other}({right}),{noise}),\qquad {slope}"
                rf"=\left.\frac{{\partial f_{other}}}{{\partial w}}\right|_{{\mu_0}}={jacobian},"
                rf"\qquad {noise}={tex(part.cov)}"
            )
        else:
            lines.append(
                rf"{left}\sim\mathcal N(\mu_{other}+{slope} {right},{noise}),\qquad {slope}={tex(part.matrix)},"
                rf"\qquad {noise}={tex(part.cov)}"
            )
    return lines


def equations(s: Settings, run: Run) -> list[str]:
    """The model that the filters believe, and the linear filter and smoother."""
    lines = model_equations(run.model)
    if s.sensor == "camera":
        lines.append(
            r"f_m=\frac{(u_1,v_1,u_2,v_2)^\top}{1+w},\qquad\Phi=\frac1{1+w}\begin{bmatrix}I_4&-f_m\end{bmatrix},\qquad\Upsilon=I_4"
        )
    if not is_linear(run.model):
        lines.append(
            r"\text{The steps below are linear: the EKF uses the tangent of }f\text{, "
            r"and the UKF a regression on sigma points.}"
        )
    return [*lines, *FILTER_EQUATIONS]


FILTER_EQUATIONS = (
    r"\text{Predict: }\mu_+=\mu_p+\Psi\mu_{t-1},\quad\Sigma_+=\Sigma_p+\Psi\Sigma_{t-1}\Psi^\top",
    r"\text{Update: }K=\Sigma_+\Phi^\top(\Sigma_m+\Phi\Sigma_+\Phi^\top)^{-1},"
    r"\quad\mu_t=\mu_++K(x_t-\mu_m-\Phi\mu_+),\quad\Sigma_t=(I-K\Phi)\Sigma_+",
    r"\text{RTS smoother: }C_t=\Sigma_t\Psi^\top\Sigma_+^{-1},\quad\mu_{t|T}=\mu_t+C_t(\mu_{t+1|T}-\mu_+),"
    r"\quad\Sigma_{t|T}=\Sigma_t+C_t(\Sigma_{t+1|T}-\Sigma_+)C_t^\top",
    r"\text{Elsewhere }\Psi,\Phi,\Sigma_p,\Sigma_m\text{ are called }F,H,Q,R.",
)
