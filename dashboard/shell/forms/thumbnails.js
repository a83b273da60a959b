// A small picture of each stop's figure. Only those in view are asked for, and one at a time.

const THUMBNAIL = { width: 400, height: 236 }; // as Plotly draws it; it is shown smaller

class Thumbnails {
  inView = new Set();
  drawing = false;

  constructor(form) {
    this.form = form;
    this.observer = new IntersectionObserver((entries) => {
      for (const { target, isIntersecting } of entries) this.inView[isIntersecting ? "add" : "delete"](target);
      this.next();
    });
  }

  // The place of one stop's picture. Until that comes, it names the page.
  build(stop, parent) {
    const node = Object.assign(make("div", "gl-thumbnail", parent), { stop, title: stop.page });
    make("span", "", node, stop.page);
    this.observer.observe(node);
    return node;
  }

  look() {
    const style = getComputedStyle(this.form.node);
    const [ink, paper] = ["text", "background"].map((name) => style.getPropertyValue(`--st-${name}-color`).trim());
    return { dark: +style.color.match(/\d+/) > 128, ink, paper, scale: 1.2 };
  }

  next() {
    const { node: formNode, outbox } = this.form;
    if (!formNode.isConnected || this.drawing || outbox.messages.length) return;
    const { ink } = this.look();
    const wanted = [...this.inView].filter((node) => node.isConnected && node.ink !== ink);
    const top = (node) => node.getBoundingClientRect().top;
    this.asked = wanted.sort((a, b) => top(a) - top(b))[0];
    if (this.asked) outbox.send({ kind: "picture", stop: this.asked.stop.id, fleeting: true, aside: true });
  }

  // Ask again for those that had only words: a file may have been opened, or a job finished.
  retry() {
    for (const node of this.form.node.querySelectorAll(".gl-thumbnail:not(:has(img))")) node.ink = null;
  }

  async take({ scene = "null", words = "Computed when shown" }) {
    const [node, look] = [this.asked, this.look()];
    this.drawing = true;
    node.ink = look.ink;
    try {
      const src = await drawThumbnail(JSON.parse(scene)?.panels ?? [], look);
      if (src) node.replaceChildren(Object.assign(make("img"), { src, alt: `The figure, on ${node.stop.page}` }));
      else node.replaceChildren(make("span", "", null, node.stop.page), make("small", "", null, words));
    } catch {
      // A surface needs WebGL. Without it the page's name stays.
    }
    this.drawing = false;
    this.next();
  }
}

// The scene's main panel, with no text, as the address of an image.
async function drawThumbnail(panels, look) {
  const panel = panels.find(({ name }) => name === "main") ?? panels[0];
  if (!panel?.figure.data.length) return null;
  while (!window.Plotly) await new Promise((resolve) => setTimeout(resolve, 100)); // the chart is loading it
  const { data, layout } = styled(panel.figure, look);
  const bare = (axis) => ({ ...axis, title: null, showticklabels: false, ticks: "" });
  const figure = {
    data: data.filter(({ mode }) => mode !== "text").map((trace) => ({ ...atMoment(trace, null, 0), showscale: false })),
    layout: { ...layout, title: null, annotations: [], margin: { l: 2, r: 2, t: 2, b: 2 } },
  };
  if (!layout.scene) Object.assign(figure.layout, { xaxis: bare(layout.xaxis), yaxis: bare(layout.yaxis) });
  return Plotly.toImage(figure, { format: "svg", ...THUMBNAIL });
}
