// Play, pause, step and scrub. With `passes` the arrays are all here, and frame 0 is the whole run.
// Without, Python is asked for each frame.

const ICONS = {
  play: "M4 2v12l10-6z",
  pause: "M3 2h4v12H3zM9 2h4v12H9z",
  back: "M3 3h2v10H3zM13 3v10L6 8z",
  next: "M11 3h2v10h-2zM3 3v10l7-5z",
};

class Player {
  playing = false;

  constructor(stage) {
    this.stage = stage;
    this.node = make("div", "gl-player", stage.node);
    this.toggle = button("Play", this.node, () => this.play(!this.playing), ICONS.play);
    button("Step back", this.node, () => this.step(-1), ICONS.back);
    button("Step forward", this.node, () => this.step(1), ICONS.next);
    this.scrubber = Object.assign(make("input", "", this.node), { type: "range", min: 1, ariaLabel: "Time step" });
    this.scrubber.oninput = () => this.scrub(false);
    this.scrubber.onchange = this.scrubber.onpointerup = () => this.scrub(true);
    this.label = make("span", "gl-time", this.node);
  }

  take(given, subject) {
    const usable = given && given.frames > 1 && (given.passes.length || this.stage.wire.post);
    if (!usable || subject !== this.subject) this.setPlaying(false);
    if (subject !== this.subject) this.frame = null;
    this.subject = subject;
    this.given = usable ? given : null;
    this.node.hidden = !usable;
    if (!usable) return;
    if (!this.playing && !this.scrubbing && this.stage.wire.idle) this.frame = given.frame;
    this.frame = Math.min(this.frame ?? given.frame, given.frames);
  }

  get local() {
    return this.given.passes.length > 0;
  }

  get moment() {
    if (!this.given || !this.local || !this.frame) return null;
    const steps = this.given.frames / this.given.passes.length;
    const backwards = this.frame > steps;
    return { steps, backwards, step: backwards ? 2 * steps - this.frame : this.frame - 1 };
  }

  draw() {
    if (!this.given) return;
    const { frames, passes, label } = this.given;
    const moment = this.moment;
    Object.assign(this.scrubber, { max: frames, value: this.frame || frames });
    this.label.textContent = moment ? `${passes[+moment.backwards]}: step ${moment.step + 1} of ${moment.steps}` : label;
  }

  seek(frame, final) {
    const first = !this.frame; // Python adds each step's own marks once the run is no longer whole
    this.frame = frame;
    const controls = this.playing && !final && Boolean(this.given.setting); // that slider plays along
    if (final || first || !this.local) this.stage.wire.send({ kind: "seek", index: frame, final: final || first, controls });
    this.stage.requestPaint();
  }

  scrub(final) {
    if (final && !this.scrubbing) return;
    this.setPlaying(false);
    this.scrubbing = !final;
    const frame = +this.scrubber.value;
    this.seek(final && this.local && frame === this.given.frames ? 0 : frame, final);
  }

  step(by) {
    const { frames } = this.given;
    this.setPlaying(false);
    this.seek(this.local ? (this.frame + by + frames + 1) % (frames + 1) : clamp(this.frame + by, 1, frames), true);
  }

  play(playing) {
    this.setPlaying(playing);
    if (!playing) this.seek(this.frame, true);
    else if (!this.frame || this.frame === this.given.frames) this.seek(1, true);
    this.due = performance.now() + 1000 / this.given.rate;
    this.stage.requestPaint();
  }

  pause() {
    if (this.playing) this.play(false);
  }

  // A slider or a handle is taken. Python draws one gesture at a time, so only the browser can play on.
  yieldTo(setting) {
    if (!this.playing || this.local) return;
    if (setting === this.given.setting && setting) this.setPlaying(false); // that slider now gives the step
    else this.pause();
  }

  setPlaying(playing) {
    this.playing = playing;
    this.toggle.title = this.toggle.ariaLabel = playing ? "Pause" : "Play";
    this.toggle.querySelector("path").setAttribute("d", playing ? ICONS.pause : ICONS.play);
  }

  // Called before each paint.
  advance(now) {
    if (!this.playing || now < this.due || !(this.local || this.stage.wire.idle)) return;
    this.due = Math.max(this.due + 1000 / this.given.rate, now);
    if (this.frame < this.given.frames) return this.seek(this.frame + 1, false);
    this.setPlaying(false);
    this.seek(this.local ? 0 : this.frame, true);
  }
}
