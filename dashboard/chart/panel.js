// One Plotly figure. It keeps the viewer's zoom, and holds its axes still during a gesture.

const FINGER = matchMedia("(pointer: coarse)");
const PLOT_CONFIG = { displayModeBar: false, doubleClick: false, showTips: false, scrollZoom: "gl3d" };
const AT_ONCE = { mode: "immediate", transition: { duration: 0 }, frame: { duration: 0, redraw: false } };

class Panel {
  zoom = null; // the ranges or the camera that the viewer chose

  constructor(stage, name) {
    this.stage = stage;
    this.node = make("div", "gl-panel", stage.grid);
    this.node.dataset.name = name;
    this.node.style.gridArea = name;
    this.plot = make("div", "gl-plot", this.node);
    this.handles = new Handles(this);
    this.reset = button("Reset zoom", this.node, () => this.setZoom(null));
    this.reset.classList.add("gl-unzoom");
    this.reset.hidden = true;
    this.resizer = new ResizeObserver(([{ contentRect }]) => {
      this.size = { width: Math.floor(contentRect.width), height: Math.floor(contentRect.height) };
      stage.requestPaint();
    });
    this.resizer.observe(this.node);
  }

  take({ figure, digest, handles }, look, subject) {
    const titles = JSON.stringify([subject, figure.layout.xaxis?.title, figure.layout.yaxis?.title]);
    if (titles !== this.titles) this.zoom = this.ranges = null;
    if (subject !== this.subject) this.handles.letGo();
    this.subject = subject;
    this.titles = titles;
    const key = JSON.stringify([digest, look]);
    if (key !== this.key) this.figure = styled(figure, look);
    this.key = key;
    this.plays = this.figure.data.some((trace) => trace.meta?.reveal);
    this.cycles = this.figure.data.some((trace) => trace.meta?.cycle);
    this.handles.take(styled(handles, look));
  }

  draw(moment, tick) {
    const { xaxis, yaxis, margin } = this.figure.layout;
    if (!this.stage.held || !this.ranges) this.ranges = { x: xaxis?.range, y: yaxis?.range, margin };
    this.size ??= { width: this.node.clientWidth, height: this.node.clientHeight };
    const view = this.zoom ?? this.ranges;
    const state = JSON.stringify([this.key, view, this.ranges.margin, this.size, this.plays && moment, this.cycles && tick]);
    const moving = this.stage.moving || (this.cycles && this.key === this.drawnKey);
    if ((state !== this.drawn || (this.sketched && !moving)) && this.size.width > 40 && this.size.height > 40) {
      const layout = structuredClone({ ...this.figure.layout, ...this.size, margin: this.ranges.margin }); // Plotly writes into it
      if (layout.scene) {
        if (view.camera) layout.scene.camera = view.camera;
      } else {
        layout.xaxis.range = view.x?.slice();
        layout.yaxis.range = view.y?.slice();
        if (FINGER.matches) layout.dragmode = false; // so that a finger scrolls the page
      }
      // Plotly reuses the elements of a trace with the same uid, and leaves its line there if it becomes a bare fill.
      const uid = ({ mode = "" }, index) => `n${index}${mode.replaceAll("+", "")}`;
      const data = this.figure.data.map((trace, index) => ({ ...atMoment(trace, moment, tick), uid: uid(trace, index) }));
      this.redraw(data, layout, moving);
      if (!this.drawn) this.listen();
      this.drawn = state;
      this.reset.hidden = !this.zoom;
    }
    if (this.drawn) this.handles.place();
  }

  // The quickest way that serves: marks that only moved are sketched, and if only their looks
  // changed too, Plotly can leave the axes alone. But it would then leave the marks of a trace that is now empty.
  redraw(data, layout, moving) {
    const outline = ({ type, mode, fill, line, marker, ...rest }) =>
      type === "scatter" ? [mode, fill, !rest.x.length, ...[rest, line, marker].map((part) => Object.keys(part ?? {}))] : Math.random();
    const frame = JSON.stringify([data.map(outline), layout]);
    const copies = data.map(({ meta, ...trace }) => trace); // Plotly writes into these too
    this.sketched = moving && frame === this.frame;
    if (frame === this.frame) {
      const traces = [...data.keys()].filter((i) => !(moving && sketch(this.plot, i, this.data[i], data[i])));
      if (traces.length) Plotly.animate(this.plot, { data: traces.map((i) => copies[i]), traces }, AT_ONCE);
    } else Plotly.react(this.plot, copies, { ...layout, datarevision: Math.random() }, PLOT_CONFIG);
    this.drawnKey = this.sketched && this.key !== this.drawnKey ? null : this.key; // what Plotly drew whole
    Object.assign(this, { frame, data });
  }

  listen() {
    this.plot.on("plotly_beforehover", () => !this.stage.moving); // of a sketch, Plotly knows only the old points
    this.plot.on("plotly_doubleclick", () => this.setZoom(null));
    this.plot.on("plotly_relayout", (change) => {
      const { xaxis, yaxis } = this.plot._fullLayout;
      if (change["scene.camera"]) this.setZoom({ camera: change["scene.camera"] });
      else if (Object.keys(change).some((key) => key.includes(".range")))
        this.setZoom({ x: [...xaxis.range], y: [...yaxis.range] });
    });
  }

  setZoom(zoom) {
    this.zoom = zoom;
    this.stage.requestPaint();
  }

  close() {
    this.handles.letGo();
    this.resizer.disconnect();
    Plotly.purge(this.plot);
    this.node.remove();
  }
}
