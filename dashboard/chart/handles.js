// Points that can be dragged. They are page elements over the plot, so a held one never trails the pointer.

const REACH = { mouse: 12, pen: 14, touch: 22 }; // pixels
const TAP = { pixels: 5, milliseconds: 450 };

class Handles {
  groups = [];
  nodes = [];
  hovered = null; // { group, index }, as `nearest` gives it
  held = null; // the same, with the pointer's place

  constructor(panel) {
    this.panel = panel;
    this.stage = panel.stage;
    this.layer = make("div", "gl-handles", panel.node);
    const on = (type, listener) => panel.node.addEventListener(type, listener, { capture: true, passive: false });
    on("pointerdown", (event) => this.press(event));
    on("pointermove", (event) => this.move(event));
    on("pointerup", (event) => this.release(event));
    on("pointercancel", (event) => this.release(event));
    on("contextmenu", (event) => this.removeAt(event) && event.preventDefault());
    on("touchstart", (event) => {
      if (!this.held) return; // a finger that holds nothing scrolls the page
      event.preventDefault();
      event.stopPropagation();
    });
  }

  take(groups) {
    this.groups = this.stage.wire.post ? groups : [];
  }

  get axes() {
    const { xaxis, yaxis } = this.panel.plot._fullLayout ?? {};
    return xaxis && [xaxis, yaxis];
  }

  pixel(group, index) {
    return this.axes.map((axis, i) => axis._offset + axis.d2p([group.x, group.y][i][index]));
  }

  pointer(event) {
    const box = this.panel.node.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }

  inside(pixel, slack = 0) {
    return this.axes.every((axis, i) => Math.abs(pixel[i] - axis._offset - axis._length / 2) <= axis._length / 2 + slack);
  }

  nearest(event) {
    if (!this.axes) return null;
    const [x, y] = this.pointer(event);
    let best = null;
    let least = (REACH[event.pointerType] ?? REACH.mouse) * this.stage.look.scale;
    for (const group of this.groups) {
      group.x.forEach((_, index) => {
        const at = this.pixel(group, index);
        let distance = Math.hypot(at[0] - x, at[1] - y) * (group.roaming ? 1.3 : 1);
        if (group.rule) distance = Math.min(distance, 6 + Math.abs(group.along === "x" ? at[0] - x : at[1] - y));
        if (distance < least && this.inside(at, 2)) [best, least] = [{ group, index }, distance];
      });
    }
    return best;
  }

  place() {
    const shown = [];
    const is = (which, group, index) => which?.group.name === group.name && which.index === index;
    for (const group of this.axes ? this.groups : []) {
      group.x.forEach((_, index) => {
        const held = is(this.held, group, index);
        if (group.roaming && !held && !is(this.hovered, group, index)) return;
        const at = held ? this.held.at : this.pixel(group, index);
        if (this.inside(at, 2)) shown.push({ group, index, at, held });
      });
    }
    this.layer.classList.toggle("gl-many", shown.length > 30);
    while (this.nodes.length > shown.length) this.nodes.pop().remove();
    shown.forEach(({ group, index, at, held }, i) => {
      const node = (this.nodes[i] ??= make("div", "", this.layer));
      const across = group.along === "x" ? 1 : 0;
      const rule = `--from:${this.axes[across]._offset - at[across]}px;--length:${this.axes[across]._length}px`;
      node.className = `gl-handle gl-${group.along}${group.rule ? " gl-rule" : ""}${held ? " gl-held" : ""}`;
      node.style.cssText = `translate:${at[0]}px ${at[1]}px;--color:${group.color};${group.rule ? rule : ""}`;
      node.title = group.tip;
      Object.assign(node.dataset, { name: group.name, index });
    });
  }

  report(kind, { group, index }, pixel, final) {
    const [x, y] = this.axes.map((axis, i) => axis.p2d(pixel[i] - axis._offset));
    this.stage.wire.send({ kind, target: group.name, index, x, y, final });
  }

  press(event) {
    if (event.button || !event.isPrimary || event.target.closest("button")) return;
    const from = this.pointer(event);
    const found = this.nearest(event);
    if (!found) return this.awaitClick(from);
    event.preventDefault();
    event.stopPropagation();
    this.panel.node.setPointerCapture(event.pointerId);
    const start = this.pixel(found.group, found.index);
    this.held = { ...found, from, start, at: start, moved: false };
    this.stage.hold(true);
    this.place();
  }

  // Plotly covers the page while its own drag lasts, so the end of a click is heard on the window.
  awaitClick(from) {
    const group = this.groups.find((each) => each.editable);
    if (!group || !this.inside(from)) return;
    const listening = new AbortController();
    const end = (event) => {
      listening.abort();
      const [x, y] = this.pointer(event);
      if (event.type === "pointerup" && Math.hypot(x - from[0], y - from[1]) < TAP.pixels)
        this.report("add", { group, index: 0 }, from, true);
    };
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, end, { capture: true, signal: listening.signal });
  }

  move(event) {
    const held = this.held;
    if (!held) {
      if (event.buttons || !this.groups.some((group) => group.roaming)) return;
      this.hovered = this.nearest(event);
      return this.place();
    }
    event.stopPropagation();
    const shift = this.pointer(event).map((value, i) => value - held.from[i]);
    if (!(held.moved ||= Math.hypot(...shift) >= 3)) return;
    held.at = this.axes.map((axis, i) =>
      held.group.along.includes("xy"[i]) ? clamp(held.start[i] + shift[i], axis._offset, axis._offset + axis._length) : held.start[i],
    );
    this.place();
    this.report("drag", held, held.at, false);
  }

  release(event) {
    const held = this.held;
    if (!held) return;
    const again = this.tap?.index === held.index && event.timeStamp - this.tap.time < TAP.milliseconds;
    this.tap = held.moved || again ? null : { index: held.index, time: event.timeStamp };
    if (held.moved) {
      this.report("drag", held, held.at, true);
      const [x, y] = this.axes.map((axis, i) => axis.p2d(held.at[i] - axis._offset));
      const group = this.groups.find((each) => each.name === held.group.name);
      if (group) [group.x[held.index], group.y[held.index]] = [x, y]; // it stays put until Python answers
    } else if (again && held.group.editable) this.report("remove", held, held.at, true);
    this.held = this.hovered = null;
    this.stage.hold(false);
  }

  removeAt(event) {
    const found = !this.held && this.nearest(event);
    if (found?.group?.editable) this.report("remove", found, this.pointer(event), true);
    return this.held || found?.group?.editable;
  }
}
