// The browser tab's end of `tab.py`. It keeps the viewer's memory and files, says when the server is out of reach,
// and gives both back to a new session. Other scripts wait while `gausslabTab.ready` is false, and hear of each
// change by the window's event "gausslab-connection".

const RESEND_AFTER = 4000; // milliseconds, and one more for each 100 characters
const STORED_FILES = 2_000_000; // characters that go into the tab's storage, and so outlast a reload
const WORDS = {
  offline: "Offline: the server cannot be reached. This page will come back by itself, with your work.",
  restoring: "Restoring your work…",
  waiting: "Waiting for the server…",
};

// Some frames and private windows refuse storage. The tab then keeps everything until it is reloaded.
function stored(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key));
  } catch {
    return null;
  }
}

function store(key, value) {
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

class Tab {
  kept = stored("gausslab"); // { session, time, memory }
  files = new Map(stored("gausslab-files")); // packed, by digest
  queue = []; // messages to the session, of which the first is in flight
  offline = false;
  waiting = false; // the chart has had no answer for a while
  name = Math.random().toString(36).slice(2);
  count = 0;

  constructor() {
    this.banner = Object.assign(document.createElement("div"), { className: "gl-connection", role: "status", hidden: true });
    document.body.append(this.banner);
    tidyHistory();
    const app = document.querySelector('[data-testid="stApp"]');
    const check = () => this.setOffline(app.dataset.testConnectionState !== "CONNECTED");
    new MutationObserver(check).observe(app, { attributeFilter: ["data-test-connection-state"] });
  }

  get ready() {
    return !this.offline && !this.queue.length;
  }

  announce() {
    let words = this.waiting ? WORDS.waiting : "";
    if (this.offline) words = WORDS.offline;
    else if (this.queue.length && this.wasOffline) words = WORDS.restoring;
    else this.wasOffline = false;
    Object.assign(this.banner, { textContent: words, hidden: !words });
    document.body.classList.toggle("gl-offline", this.offline);
    dispatchEvent(new Event("gausslab-connection"));
  }

  setWaiting(waiting) {
    if (waiting === this.waiting) return;
    this.waiting = waiting;
    this.announce();
  }

  setOffline(offline) {
    if (offline === this.offline) return;
    this.offline = offline;
    this.wasOffline = true;
    clearInterval(this.dismisser);
    if (offline) this.dismisser = setInterval(dismissConnectionError, 200);
    // Streamlit may not rerun after reconnecting. Any message makes it, in whichever session it now is.
    this.enqueue(this.queue.length ? this.queue : [{}]);
  }

  enqueue(messages) {
    this.queue = messages.map((message) => ({ ...message, id: `${this.name}-${++this.count}` }));
    this.transmit();
  }

  transmit() {
    clearTimeout(this.timer);
    const [message] = this.queue;
    if (message && !this.offline) {
      this.post(message);
      this.timer = setTimeout(() => this.transmit(), RESEND_AFTER + (message.file?.length ?? 0) / 100);
    }
    this.announce();
  }

  connection({ session, answered }, post) {
    this.post = post;
    if (session !== this.session) {
      this.session = session;
      const files = [...this.files.values()].map((file) => ({ file }));
      this.enqueue(this.kept && this.kept.session !== session ? [...files, this.kept] : []);
    } else if (answered === this.queue[0]?.id) {
      this.queue.shift();
      this.transmit();
    }
  }

  // A session's memory is whole only once it has been given the last one's.
  memory({ session, time, memory, recalled }) {
    const isNewer = this.kept?.session === session ? time > this.kept.time : !this.kept || recalled;
    if (!isNewer || (this.session && session !== this.session)) return;
    this.kept = { session, time, memory };
    if (!store("gausslab", this.kept) && store("gausslab-files", [])) store("gausslab", this.kept);
  }

  listFiles({ session, digests, file, recalled }, post) {
    if (this.kept && this.kept.session !== session && !recalled) return;
    if (file) this.files.set(file.digest, file.packed);
    this.files = new Map(digests.filter((digest) => this.files.has(digest)).map((digest) => [digest, this.files.get(digest)]));
    let room = STORED_FILES;
    const fits = ([, packed]) => packed.length <= room && (room -= packed.length) >= 0;
    store("gausslab-files", [...this.files].reverse().filter(fits).reverse());

    clearInterval(this.asker);
    const lacking = digests.findLast((digest) => !this.files.has(digest));
    if (!lacking) return;
    const ask = () => this.ready && post(lacking);
    this.asker = setInterval(ask, 15 * RESEND_AFTER);
    ask();
  }
}

// Streamlit adds a page's path and its query to the history one after the other, in either order. Back must skip
// the halfway address, which has no whole query or that of the next page.
function tidyHistory() {
  const push = history.pushState.bind(history);
  history.pushState = (state, title, url) => {
    const next = new URL(url, location);
    const isList = location.pathname.endsWith("/lectures") && !location.search;
    const isHalfway =
      next.pathname === location.pathname
        ? !isList && !new URLSearchParams(location.search).has("end")
        : next.search !== "" && next.search === location.search;
    if (isHalfway) history.replaceState(state, title, url);
    else push(state, title, url);
  };
}

// Streamlit covers the figure with advice to run it again. The banner says enough.
function dismissConnectionError() {
  for (const dialog of document.querySelectorAll('[role="dialog"]'))
    if (dialog.textContent.includes("Connection error")) dialog.querySelector('button[aria-label="Close"]')?.click();
}

export default function ({ data, setTriggerValue }) {
  const tab = (window.gausslabTab ??= new Tab());
  const facts = JSON.parse(new TextDecoder().decode(data));
  const post = (message) => setTriggerValue("message", message);
  if (facts.role === "connection") tab.connection(facts, post);
  else if (facts.role === "memory") tab.memory(facts);
  else if (facts.role === "files") tab.listFiles(facts, post);
  else post(location.origin + location.pathname);
}
