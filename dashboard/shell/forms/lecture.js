// The lecture editor. Python holds the lecture and its history; this shows it, and sends each edit.

const TEXTS = { title: "Title", question: "Question", answer: "Answer" };
const TYPING_PAUSE = 400; // milliseconds, after which typed text is sent

const counted = (count) => `${count} stop${count === 1 ? "" : "s"}`;

class LectureEditor extends Form {
  rows = new Map();
  thumbnails = new Thumbnails(this);

  constructor({ shipped, limits }) {
    super("gl-editor", "gausslabEditor");
    this.limits = limits;
    const top = make("div", "gl-editor-top", this.node);
    const bar = make("div", "gl-bar", top);
    this.title = this.field("input", bar, "Title of the lecture", "", "title");
    this.undo = button("Undo", bar, () => this.edit({ kind: "undo" }));
    this.redo = button("Redo", bar, () => this.edit({ kind: "redo" }));
    const chooser = Object.assign(make("input", "", bar), { type: "file", hidden: true });
    chooser.onchange = () => this.read(chooser.files[0]).then(() => (chooser.value = ""));
    button("Load a file", bar, () => chooser.click());
    this.save = this.sliding("Save", bar, () => this.edit({ kind: "save", fleeting: true, aside: true }));
    this.start = this.sliding("Start", bar, () => this.play(""));
    this.start.classList.add("gl-primary");
    this.notice = Object.assign(make("div", "gl-notice", top), { role: "alert" });
    this.list = make("div", "gl-stops", this.node);
    const copies = make("div", "gl-bar", this.node);
    make("span", "gl-caption", copies, "Take a copy of");
    for (const [key, title] of Object.entries(shipped)) this.sliding(title, copies, () => this.edit({ kind: "load", shipped: key }));
    this.question = make("dialog", "", this.node);

    this.node.ondragover = (event) => event.dataTransfer.types.includes("Files") && event.preventDefault();
    this.node.ondrop = (event) => event.dataTransfer.files.length && (event.preventDefault(), this.read(event.dataTransfer.files[0]));
    addEventListener("keydown", (event) => this.key(event), true);
    setInterval(() => this.thumbnails.next(), 1000); // Streamlit does not tell of a new theme
  }

  mount(parent) {
    super.mount(parent);
    this.question.close();
    this.thumbnails.retry();
  }

  // Python's lecture, with the edits that it has not answered yet.
  lecture() {
    const lecture = structuredClone({ title: this.frame.title, stops: this.frame.stops });
    for (const { kind, stop, part, text, by } of this.outbox.messages) {
      const place = lecture.stops.findIndex(({ id }) => id === stop);
      if (kind === "write" && !stop) lecture.title = text;
      if (place < 0) continue;
      if (kind === "write") lecture.stops[place][part] = text;
      if (kind === "remove") lecture.stops.splice(place, 1);
      if (kind === "move" && lecture.stops[place + by]) lecture.stops.splice(place + by, 0, ...lecture.stops.splice(place, 1));
    }
    return lecture;
  }

  draw() {
    const { title, stops } = this.lecture();
    const show = (field, text) => field.value !== text && (field.value = text);
    show(this.title, title);
    arrange(this.list, this.rows, stops, (stop) => this.build(stop)).forEach((row, place) => {
      setText(row.number, `${place + 1}`);
      row.ariaLabel = `Stop ${place + 1}`;
      for (const part of Object.keys(TEXTS)) show(row.fields[part], stops[place][part]);
      row.up.ariaDisabled = place === 0; // a disabled button would lose the keyboard's focus
      row.down.ariaDisabled = place === stops.length - 1;
    });
    const editing = this.outbox.messages.some((message) => !message.fleeting);
    for (const kind of ["undo", "redo"]) {
      this[kind].ariaDisabled = !this.frame[kind] && !editing;
      this[kind].title = `${this[kind].textContent} ${this.frame[kind]}`;
    }
    this.save.disabled = this.start.disabled = !stops.length;
    this.thumbnails.next();
  }

  build(stop) {
    const row = Object.assign(make("div", "gl-stop"), { role: "group", fields: {} });
    row.number = make("span", "gl-stop-number", row);
    this.thumbnails.build(stop, row);
    for (const [part, label] of Object.entries(TEXTS))
      row.fields[part] = this.field(part === "title" ? "input" : "textarea", row, label, stop.id, part);
    const tools = make("div", "gl-stop-tools", row);
    const move = (by) => (event) => {
      if (event.target.ariaDisabled !== "true") this.edit({ kind: "move", stop: stop.id, by });
      if (!event.detail) row.scrollIntoView({ block: "nearest" }); // by a key
    };
    row.up = this.sliding("Up", tools, move(-1));
    row.down = this.sliding("Down", tools, move(1));
    this.sliding("Remove", tools, (event) => {
      if (!event.detail) ((row.nextSibling ?? row.previousSibling)?.fields.title ?? this.undo).focus(); // by a key
      this.edit({ kind: "remove", stop: stop.id });
    });
    this.sliding("Show", tools, () => this.play(stop.id));
    return row;
  }

  field(tag, parent, label, stop, part) {
    const field = Object.assign(make(tag, `gl-${part}-field`, parent), { ariaLabel: label, placeholder: label });
    if (tag === "input") field.type = "text";
    field.maxLength = this.limits.letters;
    field.onfocus = () => (this.run = newId()); // the typing of one visit is undone together
    field.onblur = () => this.moving || this.outbox.flush();
    field.oninput = () => {
      this.edit({ kind: "write", stop, part, text: field.value, run: `${this.run}-${stop}-${part}` }, TYPING_PAUSE);
      if (field.value.length >= field.maxLength) this.say(`A text has up to ${field.maxLength} characters, and this one is full.`);
    };
    return field;
  }

  edit(message, delay) {
    this.say("");
    this.send(message, delay);
  }

  play(stop) {
    this.edit({ kind: "play", stop, fleeting: true });
  }

  say(text) {
    setText(this.notice, text);
  }

  // In a field that has been typed in, the browser's own undo serves.
  key(event) {
    const kind = this.node.isConnected && !this.question.open && historyKey(event);
    if (!kind || event.target.matches?.("textarea, input[type=text]")) return;
    event.preventDefault();
    this.edit({ kind });
  }

  async read(file) {
    if (!file) return;
    const bytes = new Uint8Array(await file.slice(0, this.limits.bytes + 1).arrayBuffer()); // Python refuses a longer one
    this.edit({ kind: "load", file: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) });
  }

  replied(message, reply) {
    if (message.kind === "picture") return this.thumbnails.take(reply);
    if (reply.notice) this.say(reply.notice);
    if (reply.ask) this.ask(message, reply.ask);
    if (reply.file) {
      const href = URL.createObjectURL(new Blob([reply.file], { type: "application/toml" }));
      Object.assign(make("a"), { href, download: "lecture.toml" }).click();
    }
  }

  ask(message, { title, stops, same }) {
    const own = this.frame.stops.length;
    const facts = same ? `${title} is the same as your lecture.` : `${title} has ${counted(stops)}, and your lecture has ${own}.`;
    this.question.ariaLabel = "Replace or add?";
    this.question.replaceChildren(make("h3", "", null, "Replace or add?"), make("p", "", null, `${facts} Either can be undone.`));
    const choices = make("div", "gl-bar", this.question);
    const choice = (label, add) =>
      this.sliding(label, choices, () => {
        this.question.close();
        if (add !== undefined) this.edit({ ...message, add });
      });
    choice("Replace my lecture", false).classList.add("gl-primary");
    choice("Add after my stops", true).disabled = own + stops > this.limits.stops;
    if (own + stops > this.limits.stops) make("p", "gl-caption", this.question, `A lecture has up to ${this.limits.stops} stops, so these cannot be added.`);
    choice("Cancel");
    this.question.showModal();
  }
}

export default (component) => LectureEditor.show(component);
