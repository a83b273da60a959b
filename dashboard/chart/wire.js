// Messages to Python. Each way has one in flight at a time, and a newer frame of a gesture replaces
// a waiting one. Final messages go through Streamlit, and are all delivered, in order.

const LOST_AFTER = 2500; // milliseconds
const GESTURES = ["slide", "drag", "add", "remove", "seek"];

class Wire {
  waiting = [];
  flying = null;
  count = 0;
  name = Math.random().toString(36).slice(2);

  constructor(stage) {
    this.stage = stage;
    this.previews = new Previews(stage);
  }

  get idle() {
    return !this.flying && !this.waiting.length && !this.previews.asked;
  }

  send(message) {
    if (!this.post) return; // an exported page has no server
    message = { ...message, id: `${this.name}-${++this.count}`, revision: this.revision };
    if (this.previews.open && GESTURES.includes(message.kind)) {
      this.previews.ask({ ...message, final: false });
      if (!message.final) return;
    }
    if (this.waiting.length && !this.waiting.at(-1).final) this.waiting.pop();
    this.waiting.push(message);
    if (!this.flying) this.next();
  }

  heard({ answered, revision, route }, post) {
    this.previews.connect(route);
    Object.assign(this, { revision, post });
    if (this.flying?.id === answered) this.next();
  }

  next() {
    clearTimeout(this.timer);
    this.flying = this.waiting.shift() ?? null;
    if (this.flying) this.transmit();
  }

  transmit() {
    this.post(this.flying);
    this.timer = setTimeout(() => this.transmit(), LOST_AFTER); // Python ignores an id that it has seen
  }

  close() {
    clearTimeout(this.timer);
    this.previews.socket?.close();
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
      if (this.latest && this.latest !== this.asked) this.transmit(); // before this frame is drawn
      else this.asked = null;
      if (data) this.stage.preview(JSON.parse(data));
      this.stage.requestPaint();
    };
    this.socket.onclose = () => {
      this.asked = null; // from here on, Streamlit carries the frames
      this.stage.requestPaint();
    };
  }

  ask(message) {
    this.latest = message;
    if (!this.asked) this.transmit();
  }

  transmit() {
    const { session, page } = this.stage.frame;
    this.asked = this.latest;
    this.socket.send(JSON.stringify({ ...this.asked, session, page }));
  }

  // The last question again, for a job that has moved on or a state that has.
  repeat(revision) {
    if (this.latest && this.open) this.ask({ ...this.latest, revision });
  }
}
