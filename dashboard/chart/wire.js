// Messages to Python: one in flight at a time. A newer frame of a gesture replaces a waiting one,
// but final messages are all delivered, in order.

const LOST_AFTER = 2500; // milliseconds

class Wire {
  waiting = [];
  flying = null;
  revision = 0;
  count = 0;
  name = Math.random().toString(36).slice(2);

  get idle() {
    return !this.flying && !this.waiting.length;
  }

  send(message) {
    if (!this.post) return; // an exported page has no server
    if (this.waiting.length && !this.waiting.at(-1).final) this.waiting.pop();
    this.waiting.push({ ...message, id: `${this.name}-${++this.count}`, revision: this.revision });
    if (!this.flying) this.next();
  }

  heard({ answered, revision }, post) {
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
  }
}
