"""The figure of 200 runs."""

import numpy as np

from dashboard.plot import marks
from dashboard.plot.axes import axis, layout, log_axis, span
from dashboard.plot.estimates import HUGE
from dashboard.plot.notes import fixed, number, sentence, table, tex
from dashboard.plot.theme import GREY, METHODS, TRUTH
from dashboard.spec.scene import Panel, Scene
from dashboard.topics.tracking.compute import RUNS, Comparison
from dashboard.topics.tracking.names import axis_titles, method_names
from dashboard.topics.tracking.worlds import Settings, world_of


def _in_every_run(s: Settings) -> str:
    """A sentence on the occlusion and the outliers, if there are any."""
    hidden = range(s.gap_start, min(s.gap_start + s.gap_length, s.steps + 1))
    outliers = len({int(step) for step, *_ in s.outliers if step <= s.steps and int(step) not in hidden})
    parts = ["the occlusion"] if hidden else []
    if outliers:
        parts.append("your outlier" if outliers == 1 else f"your {outliers} outliers")
    return f" Every run has {' and '.join(parts)}." if parts else ""


def draw(s: Settings, result: Comparison) -> Scene:
    """Error and honesty over time, beside any one of the runs."""
    times, names = np.arange(1, s.steps + 1), method_names(world_of(s).model, s.lag)
    errors, honesty, rows = (
        [],
        [marks.band((0, s.steps + 1), np.log10(result.band[0]), np.log10(result.band[1]), GREY, "χ² band, 95%", 0.4)],
        [],
    )
    logs = {key: np.log10(verdict.nees.clip(1e-9)) for key, verdict in result.verdicts.items()}
    for key, verdict in result.verdicts.items():
        errors.append(marks.line((times, verdict.rmse), METHODS[key], names[key]))
        honesty.append(marks.line((times, logs[key]), METHODS[key]))
        rows.append(
            [
                names[key],
                number(verdict.overall),
                number(verdict.typical),
                number(verdict.nees.mean()),
                str(verdict.diverged),
            ]
        )
    steps = axis("step", (0, s.steps + 1))
    panels = [
        Panel(
            "error",
            errors,
            layout(
                steps,
                axis("RMSE", span(0, *(verdict.rmse for verdict in result.verdicts.values()))),
                f"Error over {RUNS} runs",
            ),
        ),
        Panel(
            "honesty",
            honesty,
            layout(
                steps,
                log_axis("mean NEES", *span(np.log10([result.band[0] / 1.5, result.band[1] * 1.5]), *logs.values())),
                "Above the band is overconfident",
            ),
        ),
    ]
    if result.trials is None:
        notes = [sentence(f"Press Run {RUNS} times to compare the methods at these settings.", warning=True)]
        return Scene(panels, notes, ("error honesty", "notes notes"), (1, 1), (1, 0))

    truth = result.trials.truth[s.run - 1]
    flat = truth.shape[1] == 1

    def curve(points: np.ndarray) -> tuple[np.ndarray, ...]:
        return (times, points[:, 0]) if flat else tuple(points.T)

    one = [
        marks.line(curve(means[s.run - 1]), METHODS[key]._replace(width=1.8))
        for key, means in result.trials.means.items()
    ]
    paths = np.vstack([truth, *(means[s.run - 1] for means in result.trials.means.values())])
    axes = [
        axis(title, span(values[abs(values) < HUGE], pad=0.1))
        for title, values in zip(axis_titles(s, truth.shape[1]), paths.T)
    ]
    panels.insert(
        0,
        Panel(
            "main",
            [*one, marks.guide(curve(truth), TRUTH, "Truth")],
            layout(steps if flat else axes[0], axes[-1], f"Run {s.run}", equal=not flat),
        ),
    )
    notes = [
        table(
            ("", "RMSE", "Median run", "Mean NEES", "Diverged"), rows, [METHODS[key].color for key in result.verdicts]
        ),
        sentence(
            f"An honest filter's NEES averages {result.size}, the size of the state: at each step, "
            f"from {fixed(result.band[0])} to {fixed(result.band[1])}. Diverged runs are not averaged."
            + _in_every_run(s)
        ),
    ]
    summary = "RMSE " + ", ".join(f"{name} {rmse}" for name, rmse, *_ in rows)
    return Scene(panels, notes, ("main error", "notes honesty"), (1, 1), (1, 1), summary=summary)


def equations(s: Settings, result: Comparison) -> list[str]:
    """NEES and its band."""
    return [
        r"\mathrm{NEES}_t=(w_t-\mu_t)^\top\Sigma_t^{-1}(w_t-\mu_t)\sim\chi^2_D\quad\text{if the filter is honest}",
        rf"\frac1N\sum_{{\text{{runs}}}}\mathrm{{NEES}}_t\sim\frac{{\chi^2_{{ND}}}}N"
        rf"\in[{tex(result.band[0])},\ {tex(result.band[1])}]\text{{ with probability }}0.95,"
        rf"\qquad N={RUNS},\ D={result.size}",
    ]
