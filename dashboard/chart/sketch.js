// While a figure is in motion, the marks that Plotly drew are moved in place. That takes a tenth of
// the time of a redraw, most of which goes on checking attributes. At rest, Plotly draws it afresh.
// This leans on Plotly's SVG, so browser tests compare the two.

const FARTHEST = 20000; // pixels; Plotly clips lines that go beyond, as browsers stall on their dashes

// Move a drawn trace to the points of `trace`, if its looks are as `before`. False if that takes Plotly.
function sketch(plot, index, before, trace) {
  const looks = ({ x, y, meta, name, ...rest }) => JSON.stringify(rest);
  const same = (a, b) => a === b || (a.length === b.length && a.every((value, i) => Object.is(value, b[i])));
  if (looks(trace) !== looks(before)) return false;
  if (same(trace.x, before.x) && same(trace.y, before.y)) return true;
  Object.assign(plot.data[index], { x: trace.x, y: trace.y }); // for a zoom or an export meanwhile
  const group = plot.querySelector(`.scatterlayer .trace${trace.uid}`);
  const runs = pixelRuns(trace, plot._fullLayout);
  if (!group || !runs || trace.cliponaxis === false) return false;
  if (trace.mode === "markers") return moveMarkers(group, runs, trace);
  const paths = runs.filter((run) => run.length > 1).map((run) => `M${run.join("L")}`);
  if (trace.fill && !setEach(group, ".js-fill", "d", [paths.map((path) => `${path}Z`).join("")])) return false;
  return trace.mode === "none" || (trace.mode === "lines" && setEach(group, ".js-line", "d", paths));
}

// The points as "x,y", in runs that NaN breaks. Null if one is too far away.
function pixelRuns({ x, y }, { xaxis, yaxis }) {
  const runs = [[]];
  for (let i = 0; i < x.length; i++) {
    if (Number.isNaN(x[i] + y[i])) runs.push([]);
    else {
      const [across, down] = [xaxis.c2p(x[i]), yaxis.c2p(y[i])];
      if (!(Math.abs(across) + Math.abs(down) < FARTHEST)) return null;
      runs.at(-1).push(`${across},${down}`);
    }
  }
  return runs;
}

function moveMarkers(group, runs, { marker, x }) {
  const places = runs.flat().map((place) => `translate(${place})`);
  const alike = Object.values(marker).every((look) => typeof look === "string" || !look.length);
  const allThere = places.length === x.length && group.querySelectorAll(".point").length === x.length;
  return (alike || allThere) && setEach(group, ".point", "transform", places);
}

// One element for each of `values`, as copies of those that are there. False if none is.
function setEach(group, selector, attribute, values) {
  const nodes = [...group.querySelectorAll(selector)];
  if (!nodes.length) return !values.length;
  const [{ parentNode, __data__ }] = nodes;
  while (nodes.length < values.length) nodes.push(parentNode.appendChild(Object.assign(nodes[0].cloneNode(), { __data__ })));
  nodes.forEach((node, i) => (i < values.length ? node.setAttribute(attribute, values[i]) : node.remove()));
  return true;
}
