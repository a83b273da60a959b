// Messages to Python. Each way has one in flight at a time, and a newer frame of a gesture replaces
// a waiting one. Final messages go through Streamlit, and are all delivered, in order.

const LOST_AFTER = 2500; // milliseconds
const GESTURES = ["slide", "drag", "add", "remove", "seek"];

class Wire {
  waiting = [];
  flying = null;
  count = 0;
  name = Math.random().toString(36).slice(2);
  heardAt = performance.now(); // when Python last answered, or owed no answer

  constructor(stage) {
    this.stage = stage;
    this.previews = new Previews(stage);
  }

  get idle() {
    return !this.flying && !this.waiting.length && !this.previews.asked;
  }

  // The final messages that Python has not yet answered.
  get pending() {
    return [this.flying, ...this.waiting].filter((message) => message?.final);
  }

  // Says whether the message was taken. An exported page has no server, and offline nothing would be seen to happen.
  send(message) {
    if (!this.post || gausslabTab.offline || message.grip?.gone) return false;
    const { page, subject } = this.stage.frame;
    message = { ...message, id: `${this.name}-${++this.count}`, revision: this.revision, page, subject };
    if (this.previews.open && GESTURES.includes(message.kind) && !message.controls) {
      // A preview starts from the committed state, and would seem to take back the changes still on their way.
      if (this.pending.length) this.previews.latest = { ...message, final: false };
      else this.previews.ask({ ...message, final: false });
      if (!message.final) return true;
    }
    if (this.waiting.length && !this.waiting.at(-1).final) this.waiting.pop();
    this.waiting.push(message);
    this.stage.requestPaint();
    if (!this.flying) this.next();
    return true;
  }

  heard({ answered, revision, route, scene }, post) {
    this.previews.connect(route);
    const changed = revision !== this.revision;
    Object.assign(this, { revision, post, heardAt: performance.now() });
    if (this.flying?.id === answered) this.flying = null;
    if (changed && scene) {
      const held = [...this.stage.panels.values()].map((panel) => panel.handles.held?.grip);
      for (const grip of new Set([...held, this.flying?.grip, ...this.waiting.map((message) => message.grip)])) if (grip) refind(grip, scene);
      this.waiting = this.waiting.filter((message) => !message.grip?.gone);
      if (this.flying?.grip?.gone) this.flying = null;
    }
    if (!this.flying) this.next();
    else if (changed && this.flying.final) this.transmit(); // the page was rebuilt, which may have lost it
  }

  next() {
    clearTimeout(this.timer);
    this.flying = this.waiting.shift() ?? null;
    if (this.flying) this.transmit();
  }

  // Python ignores an id that it has seen, so a message may be sent again and again.
  transmit() {
    clearTimeout(this.timer);
    const { grip, ...message } = this.flying;
    if (gausslabTab.ready) this.post({ ...message, ...gripped(grip), revision: this.revision });
    this.timer = setTimeout(() => this.transmit(), LOST_AFTER);
  }

  // Say so if Python has been silent for long. A broken connection can look open for minutes.
  checkPatience() {
    if (this.idle) this.heardAt = performance.now();
    if (this.post) gausslabTab.setWaiting(performance.now() - this.heardAt > 2 * LOST_AFTER);
  }

  // The connection was lost or is back. A preview is not worth waiting for, but a final message is.
  connectionChanged() {
    if (gausslabTab.offline) this.previews.close();
    else if (gausslabTab.ready && !this.wasReady) {
      this.heardAt = performance.now();
      this.previews.connect(this.stage.frame.route);
      if (this.flying) this.transmit();
    }
    this.wasReady = gausslabTab.ready;
  }

  close() {
    clearTimeout(this.timer);
    this.previews.close();
    if (this.post) gausslabTab.setWaiting(false);
  }
}

// The quick way, where the server has it: frames that pass Streamlit by, and change no state.
class Previews {
  asked = null; // the message in flight
  latest = null;
  triedAt = -Infinity;

  constructor(stage) {
    this.stage = stage;
  }

  get open() {
    return this.socket?.readyState === WebSocket.OPEN && Boolean(this.stage.frame.route);
  }

  connect(route) {
    if (!route || this.socket?.readyState <= WebSocket.OPEN || performance.now() - this.triedAt < LOST_AFTER) return;
    this.triedAt = performance.now();
    this.socket = new WebSocket(new URL(route, location).href.replace(/^http/, "ws"));
    this.socket.onmessage = ({ data }) => {
      this.stage.wire.heardAt = performance.now();
      if (this.latest && this.latest !== this.asked && !this.stage.wire.pending.length) this.transmit(); // before this frame is drawn
      else this.asked = null;
      if (data) this.stage.preview(JSON.parse(data));
      this.stage.requestPaint();
    };
    this.socket.onclose = () => this.close();
  }

  // From here on, Streamlit carries the frames.
  close() {
    if (this.socket) Object.assign(this.socket, { onmessage: null, onclose: null }).close();
    this.socket = this.asked = null;
    this.stage.requestPaint();
  }

  ask(message) {
    this.latest = message;
    if (!this.asked) this.transmit();
  }

  transmit() {
    this.asked = this.latest;
    const { grip, ...message } = this.asked;
    this.socket.send(JSON.stringify({ ...message, ...gripped(grip), session: this.stage.frame.session }));
  }

  // The last question again, for a job that has moved on or a state that has.
  repeat(revision) {
    if (this.latest && this.open && !this.stage.wire.pending.length) this.ask({ ...this.latest, revision });
  }
}
