// What all forms share: delivering their messages, staying alive through reruns, and double clicks.

const RESEND_AFTER = 2500; // milliseconds
const DOUBLE_CLICK = 500;
const PARKED = 3000;

// Numbered messages to Python. Each batch holds all that have no answer yet, and Python skips the
// numbers that it has acted on, so none is lost or applied twice. A form shows Python's last frame
// with these messages applied, so a late frame never takes back what was typed.
class Outbox {
  messages = [];
  count = 0; // the last number given
  sent = 0; // the last number that Python may have seen
  base = null; // the session and the memory to which the messages apply

  // With `storage`, messages that are not `fleeting` outlast the page, and a reload.
  constructor(node, storage = null) {
    Object.assign(this, { node, storage });
    try {
      if (storage) Object.assign(this, JSON.parse(sessionStorage[storage] ?? "{}"));
    } catch {
      // Some frames and private windows refuse storage.
    }
    this.sent = this.count;
    addEventListener("gausslab-connection", () => this.transmit());
    setInterval(() => {
      if (this.away && !node.isConnected) this.leave(); // Streamlit does not reliably tell of the end of a page
      this.away = !node.isConnected;
    }, 500);
  }

  // Send after `delay`, or else once the batch in flight is answered, so that quick typing makes few reruns.
  // A message replaces the one before it, if that is of the same `run` and still here.
  send(message, delay = 0) {
    const last = this.messages.at(-1);
    if (message.run && last?.run === message.run && last.number > this.sent) this.messages.pop();
    this.messages.push({ ...message, number: ++this.count });
    this.keep();
    if (delay) this.later(delay);
    else if (this.messages[0].number > this.sent) this.transmit();
  }

  flush() {
    if (this.count > this.sent) this.transmit();
  }

  later(delay) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.transmit(), delay);
  }

  transmit() {
    if (!this.node.isConnected || !(this.messages.length || this.behind)) return;
    this.later(RESEND_AFTER);
    if (window.gausslabTab?.ready === false) return; // offline, or the session has yet to get the tab's memory
    this.sent = this.count;
    this.post({ messages: this.messages, memory: this.behind ? this.base.memory : null });
  }

  // Whether this is a new session, which lacks what the form showed in the last one.
  get behind() {
    return Boolean(this.base) && this.base.session !== this.session;
  }

  // The form has left the page. What was meant for that moment alone must not happen on its return.
  leave() {
    this.messages = this.lasting;
    if (!this.messages.length) this.base = null;
  }

  get lasting() {
    return this.storage ? this.messages.filter((message) => !message.fleeting) : [];
  }

  // Take a frame. Gives the messages that it answers, with their replies.
  heard({ session, answered, recalled, memory, replies }, post) {
    const reborn = session !== this.session;
    Object.assign(this, { session, post, count: Math.max(this.count, answered) });
    if (!this.behind || recalled) this.base = { session, memory };
    const done = this.messages.filter((message) => message.number <= answered);
    this.messages = this.messages.slice(done.length);
    this.keep();
    if (reborn) this.transmit();
    else if (done.length) this.flush();
    return done.map((message) => [message, replies[message.number] ?? {}]);
  }

  keep() {
    this.node.dataset.settled = !this.messages.length; // for tests
    if (!this.storage) return;
    const { lasting, count, base } = this;
    try {
      sessionStorage[this.storage] = JSON.stringify({ messages: lasting, count, base: lasting.length ? base : null });
    } catch {
      // Without storage, the messages still last as long as this page.
    }
  }
}

// A form has a `node` and an `outbox`. Its method `draw` shows its `frame`, and `replied` hears of each answer.
class Form {
  static all = new Map(); // by key: Streamlit may remount a component, or take it off the page

  static show({ data, parentElement, setTriggerValue }) {
    if (!parentElement.isConnected) return;
    const frame = JSON.parse(new TextDecoder().decode(data));
    if (!Form.all.has(frame.key)) Form.all.set(frame.key, new this(frame));
    const form = Form.all.get(frame.key);
    const answers = form.outbox.heard(frame, (batch) => setTriggerValue("batch", batch));
    if (!form.outbox.behind || !form.frame) form.frame = frame; // else the last one stays, and typing goes on
    if (form.node.parentNode !== parentElement) form.keepingFocus(() => form.mount(parentElement));
    for (const [message, reply] of answers) form.replied(message, reply);
    form.redraw();
  }

  constructor(className, storage) {
    this.node = make("div", `gl-form ${className}`);
    this.outbox = new Outbox(this.node, storage);
    // Focus that is lost because its element was moved comes back. Focus that the user took away does not.
    const watcher = new MutationObserver(() => this.node.isConnected || this.park());
    this.node.addEventListener("focusin", ({ target }) => {
      this.focused = target;
      watcher.observe(document.body, { childList: true, subtree: true });
    });
    const elsewhere = ({ target }) => {
      if (target !== window && this.node.contains(target)) return;
      this.focused = null;
      watcher.disconnect();
      this.left();
    };
    for (const type of ["pointerdown", "focusin", "popstate"]) addEventListener(type, elsewhere, true);
    for (const type of ["mousedown", "click"]) addEventListener(type, (event) => this.guard(event), true);
  }

  // The user has turned to something else, which must not overtake what was typed.
  left() {
    this.outbox.flush();
  }

  // Streamlit may take the form off the page a moment before it puts it back. Typing goes on meanwhile, unseen.
  park() {
    if (!this.focused?.matches("input, textarea")) return;
    const place = make("div", "", document.body);
    place.style.cssText = "position: fixed; width: 0; height: 0; overflow: hidden";
    this.keepingFocus(() => place.append(this.node));
    setTimeout(() => {
      if (place.contains(this.node)) this.focused = null;
      place.remove();
    }, PARKED);
  }

  mount(parent) {
    const scrolled = this.scrolled;
    parent.append(this.node);
    scrolled?.node.scrollTo(0, scrolled.top);
    this.outbox.transmit();
  }

  send(message, delay) {
    this.outbox.send(message, delay);
    this.redraw();
  }

  redraw() {
    this.keepingFocus(() => this.draw());
  }

  keepingFocus(change) {
    const focused = this.focused;
    this.moving = true; // so that leaving a field is not taken for the user's doing
    change();
    if (focused?.isConnected && document.activeElement === document.body) focused.focus({ preventScroll: true });
    this.moving = false;
  }

  // A button after which other things slide under the pointer. A double click on it is one click.
  sliding(label, parent, onclick, icon) {
    const press = (event) => {
      if (event.detail) this.slid = { x: event.clientX, y: event.clientY, at: event.timeStamp }; // not by a key
      onclick(event);
    };
    return button(label, parent, press, icon);
  }

  guard(event) {
    const { x, y, at } = this.slid ?? {};
    const near = Math.hypot(event.clientX - x, event.clientY - y) < 8;
    if (event.detail && near && (event.detail > 1 || event.timeStamp - at < DOUBLE_CLICK)) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if (event.detail) this.slid = null;
  }
}

// Give `parent` one child for each of `items`, in order. `nodes` keeps them by id, and `build` makes a new one.
function arrange(parent, nodes, items, build) {
  const ids = new Set(items.map((item) => item.id));
  for (const [id, node] of nodes) {
    if (ids.has(id)) continue;
    node.remove();
    nodes.delete(id);
  }
  return items.map((item, place) => {
    if (!nodes.has(item.id)) nodes.set(item.id, build(item));
    const node = nodes.get(item.id);
    if (parent.children[place] !== node) parent.insertBefore(node, parent.children[place] ?? null);
    return node;
  });
}

function setText(node, text) {
  if (node.textContent !== text) node.textContent = text; // else a screen reader would read it again
}

// "undo", "redo" or null.
function historyKey({ ctrlKey, metaKey, altKey, shiftKey, key }) {
  if (!(ctrlKey || metaKey) || altKey) return null;
  return { z: shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()] ?? null;
}

const newId = () => Math.random().toString(36).slice(2);
