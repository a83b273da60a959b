// The legend, and the sentences, tables and matrices beside the figures.

const DASHES = { dot: "2 3", dash: "6 4", longdash: "10 4", dashdot: "6 3 1 3", longdashdot: "10 3 1 3" };

function legendEntries(panels) {
  const entries = new Map();
  for (const trace of panels.flatMap((panel) => panel.figure.data)) {
    if (!trace.name || entries.has(trace.name)) continue;
    const { name, line, marker, fillcolor, mode } = trace;
    const dot = mode === "markers" && marker.color;
    entries.set(name, { name, dot, symbol: dot && marker?.symbol || "", line: !dot && line, fill: mode === "none" && fillcolor });
  }
  return [...entries.values()];
}

// A sample of the mark, 26 by 12.
function swatch({ dot, symbol = "", line, fill }, parent) {
  const svg = makeSvg("svg", { viewBox: "0 0 26 12" }, parent);
  const stroke = { fill: "none", stroke: dot, "stroke-width": 1.8 };
  if (fill) makeSvg("rect", { width: 26, height: 12, rx: 2, fill }, svg);
  else if (symbol.startsWith("x")) makeSvg("path", { d: "M9 2l8 8m0-8l-8 8", ...stroke }, svg);
  else if (symbol.startsWith("diamond")) makeSvg("path", { d: "M13 0l6 6-6 6-6-6z", fill: dot }, svg);
  else if (symbol.startsWith("triangle")) makeSvg("path", { d: "M13 1l6 10H7z", fill: dot }, svg);
  else if (dot) makeSvg("circle", { cx: 13, cy: 6, r: 4, ...(symbol.endsWith("open") ? stroke : { fill: dot }) }, svg);
  else {
    const pen = { stroke: line.color, "stroke-width": Math.min(line.width, 4), "stroke-dasharray": DASHES[line.dash] ?? "none" };
    makeSvg("path", { d: "M1 6h24", ...pen }, svg);
  }
  return svg;
}

function drawLegend(node, entries) {
  for (const entry of entries) {
    const item = make("span", "", node);
    swatch(entry, item);
    make("span", "", item, entry.name);
  }
}

function drawFormula(node, parts) {
  for (const part of parts) {
    if (typeof part === "string") {
      const text = make("span", "", node);
      part.split(/_\{(.*?)\}/).forEach((piece, i) => make(i % 2 ? "sub" : "span", "", text, piece));
    } else {
      const matrix = make("span", "gl-matrix", node);
      matrix.style.gridTemplateColumns = `repeat(${part[0].length}, auto)`;
      for (const cell of part.flat()) make("span", "", matrix, cell);
    }
  }
}

function drawTable(node, { head, rows, colors }) {
  const table = make("table", "", node);
  [head, ...rows].forEach((cells, i) => {
    const row = make("tr", "", table);
    for (const cell of cells) make(i ? "td" : "th", "", row, cell);
    if (colors[i - 1]) row.firstChild.style.setProperty("--color", colors[i - 1]);
    if (colors[i - 1]) row.firstChild.className = "gl-keyed";
  });
}

function drawNotes(node, notes) {
  for (const note of notes) {
    const item = make("div", `gl-${note.type}`, node, note.text);
    if (note.type === "formula") drawFormula(item, note.parts);
    if (note.type === "table") drawTable(item, note);
  }
}

// Notes that overflow get smaller type. It grows again only for another `occasion`, so that it holds still.
function fitNotes(node, occasion) {
  if (node.occasion !== occasion) Object.assign(node, { occasion, percent: 100 });
  do node.style.fontSize = `${node.percent}%`;
  while (node.scrollHeight > node.clientHeight + 1 && node.percent > 76 && (node.percent -= 4));
}

// Redraw `node` only if what it shows has changed.
function refill(node, content, draw) {
  const key = JSON.stringify(content);
  if (key === node.shown) return;
  node.shown = key;
  node.replaceChildren();
  draw(node, content);
}
