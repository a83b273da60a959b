// A table of numbers. It sends what was typed as text; Python reads it, and says what it refused.

const CROSS = "M4 3 8 7l4-4 1 1-4 4 4 4-1 1-4-4-4 4-1-1 4-4-4-4z";
const NOTICES = 3; // shown at once

class NumberTable extends Form {
  rows = new Map();
  blank = newId(); // the id of the empty last row
  typing = null; // the cell whose text has not been sent
  note = ""; // Python's reply to the last message

  constructor({ label, columns }) {
    super("gl-sheet");
    this.node.style.setProperty("--columns", columns.length);
    Object.assign(this.node, { role: "group", ariaLabel: label });
    this.label = make("div", "gl-caption", this.node);
    const box = make("div", "gl-sheet-box", this.node);
    box.onscroll = () => (this.scrolled = { node: box, top: box.scrollTop });
    this.head = make("div", "gl-sheet-row gl-sheet-head", box);
    for (const name of ["", ...columns]) make("span", "", this.head, name);
    this.body = make("div", "", box);
    this.notice = Object.assign(make("div", "gl-notice", this.node), { role: "alert" });
    this.help = make("div", "gl-caption", this.node);
  }

  // A drag in the figure takes no focus, but ends the entry all the same.
  left() {
    this.commit();
    super.left();
  }

  // Python's lines, with the messages that it has not answered yet.
  lines() {
    const empty = (id) => ({ id, texts: this.frame.columns.map(() => ""), refused: [] });
    let lines = structuredClone(this.frame.memory);
    for (const { kind, line: id, column, text } of this.outbox.messages) {
      if (kind === "remove") lines = lines.filter((line) => line.id !== id);
      if (kind !== "enter" && kind !== "paste") continue;
      if (!lines.some((line) => line.id === id)) lines.push(empty(id));
      if (kind === "enter") lines.find((line) => line.id === id).texts[column] = text;
    }
    return lines.length < this.frame.most ? [...lines, empty(this.blank)] : lines;
  }

  draw() {
    const { label, help, columns, notices } = this.frame;
    setText(this.help, help);
    const lines = this.lines();
    const place = [...this.body.children].findIndex((row) => row.contains(this.focused));
    const column = this.focused?.column ?? 0;
    const rows = arrange(this.body, this.rows, lines, (line) => this.build(line));
    lines.forEach(({ id, texts, refused }, index) => {
      const { number, cells, cross } = rows[index];
      const blank = id === this.blank;
      setText(number, blank ? "+" : `${index + 1}`);
      Object.assign(cross, { hidden: blank, ariaLabel: `Remove row ${index + 1}` });
      cells.forEach((cell, column) => {
        cell.ariaLabel = `${blank ? "New row" : `Row ${index + 1}`}, ${columns[column]}`;
        cell.ariaInvalid = refused.includes(column);
        cell.placeholder = blank ? "" : "needed";
        if (cell === this.typing || cell.value === texts[column]) return;
        cell.value = texts[column];
        if (cell === document.activeElement) cell.select();
      });
    });
    if (this.typing && !this.typing.isConnected) this.typing = null;
    if (place >= 0 && !this.focused?.isConnected) rows[Math.min(place, rows.length - 1)].cells[column].focus();
    setText(this.label, lines.at(-1).id === this.blank ? label : `${label} (${this.frame.most} is the limit)`);
    const more = notices.length > NOTICES ? [`And ${notices.length - NOTICES} more, marked in the table.`] : [];
    const said = [this.note, ...notices.slice(0, NOTICES), ...more].filter(Boolean).join("\n");
    const isNew = said && said !== this.notice.textContent && this.node.contains(document.activeElement);
    setText(this.notice, said);
    if (isNew) this.notice.scrollIntoView({ block: "nearest" });
  }

  build({ id }) {
    const row = make("div", "gl-sheet-row");
    row.number = make("span", "", row);
    row.cells = this.frame.columns.map((_, column) =>
      Object.assign(make("input", "", row), {
        type: "text",
        autocomplete: "off",
        spellcheck: false,
        line: id,
        column,
        onfocus: ({ target }) => this.moving && target === this.typing ? null : target.select(),
        oninput: ({ target }) => (this.typing = target),
        onblur: ({ target }) => queueMicrotask(() => target.isConnected && target !== document.activeElement && this.blurred(target)),
        onkeydown: (event) => this.key(event, row),
        onpaste: (event) => this.paste(event),
      }),
    );
    row.cross = this.sliding("Remove the row", row, () => this.remove(id), CROSS);
    row.cross.tabIndex = -1; // so that Tab goes from number to number; the right arrow leads here
    row.cross.onkeydown = ({ key }) => key === "ArrowLeft" && row.cells.at(-1).focus();
    return row;
  }

  edit(message) {
    if (message.line === this.blank) this.blank = newId();
    if (!this.outbox.messages.length) this.note = "";
    this.send(message);
  }

  remove(line) {
    this.commit();
    this.edit({ kind: "remove", line });
  }

  replied(message, { notice }) {
    if (notice) this.note = notice;
  }

  blurred(cell) {
    if (cell === this.typing) this.commit();
  }

  commit() {
    const cell = this.typing;
    this.typing = null;
    if (cell) this.edit({ kind: "enter", line: cell.line, column: cell.column, text: cell.value });
  }

  paste(event) {
    const [text, { line, column }] = [event.clipboardData.getData("text/plain"), event.target];
    if (!/[\t\r\n;]/.test(text.trim())) return; // one value, which goes in as if typed
    event.preventDefault();
    this.typing = null;
    this.edit({ kind: "paste", line, column, text });
  }

  key(event, row) {
    const { key, shiftKey, target: cell } = event;
    const { line, column, selectionStart, selectionEnd, value } = cell;
    const whole = cell !== this.typing && selectionEnd - selectionStart === value.length;
    const history = cell !== this.typing && historyKey(event);
    const above = () => row.previousSibling?.cells[column];
    const below = () => row.nextSibling?.cells[column];
    const moves = {
      // Enter goes down a column, but first fills a new row.
      Enter: shiftKey ? above : () => row.cells.find((other) => value && !other.value) ?? this.under(row, column),
      ArrowUp: above,
      ArrowDown: below,
      ArrowLeft: !shiftKey && (whole || selectionEnd === 0) && (() => row.cells[column - 1]),
      ArrowRight: !shiftKey && (whole || selectionStart === value.length) && (() => row.cells[column + 1] ?? row.cross),
    };
    if (key === "Tab") this.commit(); // now, so that there is a new empty row to go to
    if (event.isComposing || !(history || key === "Escape" || moves[key])) return;
    event.preventDefault();
    if (history) this.edit({ kind: history });
    else if (key === "Escape") this.giveUp(cell, line, column);
    else {
      this.commit();
      const next = moves[key]();
      if (next) next.focus();
      else cell.select();
    }
  }

  // The cell under one, or the start of a new row.
  under(row, column) {
    const cells = row.nextSibling?.cells;
    return cells?.[cells[0].line === this.blank ? 0 : column];
  }

  giveUp(cell, line, column) {
    this.typing = null;
    if (cell.ariaInvalid === "true") this.edit({ kind: "restore", line, column });
    else this.redraw();
  }
}

export default (component) => NumberTable.show(component);
