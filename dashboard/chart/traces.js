// From the traces that Python sent to those that Plotly draws: slices of them, in the viewer's theme.

const INK = "#1c2430";
const PAPER = "#ffffff";

// A copy with the theme's ink and paper, and with type and lines enlarged by `look.scale`.
function styled(value, look, key = "", parent = "") {
  if (key === "fillcolor" && look.dark) return value.replace(/[\d.]+(?=\)$)/, (opacity) => Math.min(1.7 * opacity, 1));
  if (typeof value === "string") return value === INK ? look.ink : value === PAPER ? look.paper : value;
  if (typeof value === "number") {
    if (key === "width" && parent === "line") return value * look.scale ** 1.5;
    return key === "size" || parent === "margin" ? value * look.scale : value;
  }
  if (Array.isArray(value)) return value.map((item) => styled(item, look));
  if (!value || ArrayBuffer.isView(value) || typeof value !== "object") return value;
  if (value.bdata !== undefined) return value.shape ? value : unpack(value);
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, styled(item, look, name, key)]));
}

// Which steps [from, to) to show. `moment` is null for the whole run.
function stepsShown(when, moment) {
  if (!moment) return when === "forwards" || when === "backwards" ? [0, Infinity] : [0, 0];
  const { step, backwards } = moment;
  if (when === "forwards") return [0, backwards ? Infinity : step + 1];
  if (when === "backwards") return backwards ? [step, Infinity] : [0, 0];
  return (when === "smoother") === backwards ? [step, step + 1] : [0, 0];
}

function sliced(trace, moment) {
  const { when, per, every, band } = trace.meta.reveal;
  const length = trace.x.length / (band ? 2 : 1);
  const [from, to] = stepsShown(when, moment).map((step) => Math.min(Math.ceil(step / every) * per, length));
  const cut = (values) =>
    band // its second edge runs backwards
      ? [...values.subarray(from, to), ...values.subarray(2 * length - to, 2 * length - from)]
      : values.subarray(from, to);
  return { ...trace, x: cut(trace.x), y: cut(trace.y) };
}

function atMoment(trace, moment, tick) {
  const { reveal, cycle } = trace.meta ?? {};
  if (reveal) trace = sliced(trace, moment);
  if (cycle) {
    const start = (tick * trace.x.length) % cycle.length;
    trace = { ...trace, y: cycle.subarray(start, start + trace.x.length) };
  }
  return trace;
}
