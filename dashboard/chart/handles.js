// Points that can be dragged. They are page elements over the plot, so a held one never trails the pointer.

const REACH = { mouse: 12, pen: 14, touch: 22 }; // pixels
const TAP = { pixels: 5, milliseconds: 500 };

// Python knows a handle by its group's name and its index, and both can change when a point is removed. A grip
// also has the handle's place, by which it is found again in a later figure.
function gripOf(panel, groups, { group, index }) {
  return { panel, target: group.name, index, x: group.x[index], y: group.y[index], among: group.editable ? editable(groups).length : 0 };
}

const editable = (groups) =>
  groups.filter((group) => group.editable).flatMap((group) => [...group.x].map((x, index) => ({ target: group.name, index, x, y: group.y[index] })));

const gripped = (grip) => grip && { target: grip.target, index: grip.index };

function refind(grip, scene) {
  if (!grip.among) return;
  const points = editable(styled(scene.panels.find((panel) => panel.name === grip.panel)?.handles ?? [], {}));
  const sameNumber = (point) => point.target === grip.target && point.index === grip.index;
  const samePlace = (point) => near(point.x, grip.x) && near(point.y, grip.y);
  const found = points.find(points.length === grip.among ? sameNumber : samePlace);
  Object.assign(grip, found ?? { gone: true }, { among: points.length });
}

const near = (a, b) => Math.abs(a - b) <= 1e-6 * Math.abs(a); // figures come in single or double precision

class Handles {
  groups = [];
  nodes = [];
  hovered = null; // { group, index }, as `nearest` gives it
  held = null; // the same, with its grip and the pointer's place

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
    const isHeld = (group, index) => this.held?.grip.target === group.name && this.held.grip.index === index;
    const isHovered = (group, index) => this.hovered?.group.name === group.name && this.hovered.index === index;
    for (const group of this.axes ? this.groups : []) {
      group.x.forEach((_, index) => {
        const held = isHeld(group, index);
        if (group.roaming && !held && !isHovered(group, index)) return;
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

  report(kind, grip, pixel, final) {
    const [x, y] = this.axes.map((axis, i) => axis.p2d(pixel[i] - axis._offset));
    return this.stage.wire.send({ kind, grip, x, y, final });
  }

  grip(found) {
    return gripOf(this.panel.node.dataset.name, this.groups, found);
  }

  // Whether `event` is the next click of a double click that began with `earlier`.
  repeats(earlier, event) {
    if (!earlier || event.timeStamp - earlier.timeStamp > TAP.milliseconds) return false;
    const slack = event.pointerType === "touch" ? REACH.touch : TAP.pixels;
    return Math.hypot(event.clientX - earlier.clientX, event.clientY - earlier.clientY) <= slack;
  }

  // Add or remove one point. More clicks on the same spot belong to the same gesture, and do nothing.
  edit(kind, grip, event) {
    if (!this.repeats(this.lastEdit, event)) this.report(kind, grip, this.pointer(event), true);
    this.lastEdit = event;
  }

  press(event) {
    if (event.button || !event.isPrimary || event.target.closest("button") || window.gausslabTab?.offline) return;
    const from = this.pointer(event);
    const found = this.nearest(event);
    if (!found) return this.awaitClick(from);
    event.preventDefault();
    event.stopPropagation();
    this.panel.node.setPointerCapture(event.pointerId);
    const start = this.pixel(found.group, found.index);
    this.held = { ...found, grip: this.grip(found), from, start, at: start, moved: false };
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
        this.edit("add", { target: group.name, index: 0 }, event);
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
    this.report("drag", held.grip, held.at, false);
  }

  release(event) {
    const held = this.held;
    if (!held) return;
    if (held.moved && this.report("drag", held.grip, held.at, true)) {
      const [x, y] = this.axes.map((axis, i) => axis.p2d(held.at[i] - axis._offset));
      const group = this.groups.find((each) => each.name === held.grip.target);
      if (group) [group.x[held.grip.index], group.y[held.grip.index]] = [x, y]; // it stays put until Python answers
    }
    const isClick = !held.moved && held.group.editable && event.type === "pointerup";
    if (isClick && (this.repeats(this.lastClick, event) || this.repeats(this.lastEdit, event))) this.edit("remove", held.grip, event);
    this.lastClick = isClick ? event : null;
    this.held = this.hovered = null;
    this.stage.hold(false);
  }

  // The figure has gone from under the hand, so the gesture ends with no effect.
  letGo() {
    if (!this.held) return;
    this.held = null;
    this.stage.hold(false);
    this.stage.wire.send({ kind: "cancel", final: true }); // for a frame of the committed state
  }

  removeAt(event) {
    const found = !this.held && this.nearest(event);
    if (found?.group?.editable) this.edit("remove", this.grip(found), event);
    return this.held || found?.group?.editable;
  }
}
