// The stage as one SVG or PNG file: every panel in its place, under the legend.

async function composeSvg(stage) {
  const origin = stage.node.getBoundingClientRect();
  const placeOf = (node) => {
    const { left, top, width, height } = node.getBoundingClientRect();
    return { x: left - origin.left + 8, y: top - origin.top + 8, width, height };
  };
  const svg = makeSvg("svg", { "font-family": "sans-serif" });
  makeSvg("rect", { width: "100%", height: "100%", fill: stage.look.paper }, svg);
  const places = [];
  const add = (node, place) => {
    for (const [name, value] of Object.entries(place)) node.setAttribute(name, value);
    svg.append(node);
    places.push(place);
  };
  for (const [mark, name] of [...stage.legend.children].map((item) => item.children)) {
    add(mark.cloneNode(true), placeOf(mark));
    const place = placeOf(name);
    const text = { x: place.x, y: place.y + 0.72 * place.height, textLength: place.width, lengthAdjust: "spacingAndGlyphs" };
    makeSvg("text", { ...text, fill: stage.look.ink, "font-size": 12 * stage.look.scale }, svg).textContent = name.textContent;
    places.push(place);
  }
  for (const panel of stage.panels.values()) {
    const url = await Plotly.toImage(panel.plot, { format: "svg", ...panel.size });
    const text = decodeURIComponent(url.slice(url.indexOf(",") + 1));
    add(new DOMParser().parseFromString(text, "image/svg+xml").documentElement, placeOf(panel.node));
  }
  const width = Math.ceil(Math.max(...places.map((place) => place.x + place.width)) + 8);
  const height = Math.ceil(Math.max(...places.map((place) => place.y + place.height)) + 8);
  svg.setAttribute("width", width);
  svg.setAttribute("height", height);
  return { width, height, blob: new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" }) };
}

async function savePicture(stage, format) {
  let { width, height, blob } = await composeSvg(stage);
  if (format === "png") {
    const image = Object.assign(new Image(), { src: URL.createObjectURL(blob) });
    await image.decode();
    const canvas = Object.assign(make("canvas"), { width: 2 * width, height: 2 * height });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    blob = await new Promise((resolve) => canvas.toBlob(resolve));
  }
  Object.assign(make("a"), { href: URL.createObjectURL(blob), download: `gausslab-${stage.frame.page}.${format}` }).click();
}
