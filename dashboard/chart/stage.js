// The stage shows the latest frame from Python: a legend, panels and notes on a grid, and a player.

const CYCLE_RATE = 20; // frames a second, of samples that move

class Stage {
  wire = new Wire(this);
  panels = new Map();
  held = false; // a slider or a handle is under the pointer
  closing = new AbortController();

  constructor(parent) {
    this.node = make("div", "gl-stage", parent);
    this.node.dataset.paints = 0;
    this.legend = make("div", "gl-legend", this.node);
    this.grid = make("div", "gl-grid", this.node);
    this.notes = make("div", "gl-notes", this.grid);
    this.player = new Player(this);
    this.status = make("div", "gl-status", this.node);
    this.status.role = "status";
    this.message = make("span", "", this.status);
    this.bar = make("progress", "", this.status);
    this.stop = button("Stop", this.status, () => this.wire.send({ kind: "stop", final: true }));
    watchSurroundings(this, this.closing.signal);
    this.watch = setInterval(() => this.check(), 400);
  }

  // Streamlit tells of neither a new theme nor, reliably, the end of a page.
  check() {
    if (!this.node.isConnected) return this.close();
    this.wire.checkPatience();
    if (JSON.stringify(this.readLook()) !== JSON.stringify(this.look)) this.take(this.frame);
  }

  readLook() {
    const style = getComputedStyle(this.node);
    const color = (name, fallback) => style.getPropertyValue(name).trim() || fallback;
    const dark = +style.color.match(/\d+/) > 128; // light type, so faint fills need more strength
    return { dark, ink: color("--st-text-color", INK), paper: color("--st-background-color", PAPER), scale: this.frame.present ? 1.35 : 1 };
  }

  show(frame, post) {
    const last = this.frame;
    this.frame = { ...frame, scene: last?.scene }; // messages that go out now are about this frame
    this.wire.heard(frame, post); // asks for the next frame before this one is drawn
    if (frame.memory) gausslabTab.memory(frame.memory);
    const overtaken = this.held && this.wire.previews.latest && this.wire.previews.open && frame.subject === last.subject;
    this.take(overtaken ? this.frame : frame); // the hand has moved on
    if (overtaken) this.wire.previews.repeat(frame.revision);
    else this.follow(frame, () => this.wire.send({ kind: "poll" }));
    // A slider that picks one of a job's steps ends at the last, which is known only now.
    if (this.polled && frame.progress === null && frame.scene?.player?.setting) this.wire.send({ kind: "poll", controls: true });
    this.polled = frame.progress !== null;
  }

  connectionChanged() {
    this.wire.connectionChanged();
    if (gausslabTab.offline && !this.player.given?.passes.length) this.player.setPlaying(false);
    this.take(this.frame);
  }

  preview({ scene, progress, problem, revision }) {
    if (revision !== this.wire.revision) return; // its gesture has ended
    this.take({ ...this.frame, scene, progress, problem });
    this.follow(this.frame, () => this.wire.previews.repeat(revision));
  }

  // Keep asking while a job runs.
  follow(frame, ask) {
    clearTimeout(this.poll);
    if (frame.progress !== null) this.poll = setTimeout(() => (this.wire.idle ? ask() : this.follow(frame, ask)), 60);
  }

  take(frame) {
    this.frame = frame;
    this.fresh = true;
    this.requestPaint();
  }

  // `setting` is the key of the slider, if it is one that is held.
  hold(held, setting) {
    if (held) this.player.yieldTo(setting);
    this.held = held;
    if (held && !this.wire.previews.asked) this.wire.previews.latest = null;
    if (!held) this.requestPaint();
  }

  get moving() {
    return this.held || this.player.playing;
  }

  requestPaint() {
    if (this.closing.signal.aborted) return;
    this.request ||= requestAnimationFrame((now) => this.paint(now));
  }

  arrange() {
    const { scene, progress, doing, stoppable, present, subject } = this.frame; // the subject is what the figure is of
    const restoring = this.wire.post && !gausslabTab.ready && !gausslabTab.offline;
    const problem = restoring ? "" : this.frame.problem; // a file that seems to be lacking may be on its way
    this.look = this.readLook();
    this.node.classList.toggle("gl-present", present);
    this.node.classList.toggle("gl-waiting", !scene);
    this.status.hidden = !problem && progress === null;
    this.message.textContent = problem || doing;
    Object.assign(this.bar, { hidden: progress === null, value: progress ?? 0 });
    this.stop.hidden = progress === null || !stoppable;
    if (!scene && !problem && (subject === this.subject || restoring)) return; // the last figure stays, dimmed
    this.subject = subject;

    const { panels = [], notes = [], grid = ["notes"], columns = [1], rows = [1], player = null } = scene ?? {};
    const tracks = (sizes) => sizes.map((size) => (size ? `minmax(0, ${size}fr)` : "auto")).join(" ");
    this.grid.style.gridTemplateAreas = grid.map((row) => `"${row}"`).join(" ");
    this.grid.style.gridTemplateColumns = tracks(columns);
    this.grid.style.gridTemplateRows = tracks(rows);
    for (const [name, panel] of this.panels) {
      if (panels.some((each) => each.name === name)) continue;
      panel.close();
      this.panels.delete(name);
    }
    panels.forEach((given, order) => {
      if (!this.panels.has(given.name)) this.panels.set(given.name, new Panel(this, given.name));
      this.panels.get(given.name).take(given, this.look, subject);
      this.panels.get(given.name).node.style.order = order;
    });
    this.player.take(player, subject);
    this.notes.hidden = !notes.length;
    refill(this.notes, notes, drawNotes);
    refill(this.legend, legendEntries([...this.panels.values()]), drawLegend);
    if (!this.held) fitNotes(this.notes, [subject, present, innerWidth, innerHeight].join());
  }

  paint(now) {
    if (this.fresh) this.arrange();
    this.player.advance(now);
    this.request = null;
    this.player.draw();
    const panels = [...this.panels.values()];
    const before = panels.map((panel) => panel.drawn).join();
    for (const panel of panels) panel.draw(this.player.moment, Math.floor((now * CYCLE_RATE) / 1000));
    // For tests and benchmarks: how often the picture has changed, and whether more is to come.
    if (panels.map((panel) => panel.drawn).join() !== before) this.node.dataset.paints++;
    this.node.dataset.settled = this.wire.idle && this.frame.progress === null && (!this.wire.post || gausslabTab.ready);
    this.fresh = false;
    if (this.player.playing || panels.some((panel) => panel.cycles)) this.requestPaint();
  }

  close() {
    clearInterval(this.watch);
    clearTimeout(this.poll);
    cancelAnimationFrame(this.request);
    this.closing.abort();
    this.wire.close();
    this.panels.forEach((panel) => panel.close());
    this.node.remove();
  }
}

let current = null; // a page has one stage

window.gausslab = {
  show(parent, frame, post) {
    if (!parent.isConnected) return;
    if (post && !window.gausslabTab) return setTimeout(() => gausslab.show(parent, frame, post), 20);
    if (!current || current.closing.signal.aborted) current = new Stage(parent);
    if (current.node.parentNode !== parent) parent.append(current.node); // Streamlit may remount the component
    current.show(frame, post);
  },
};
