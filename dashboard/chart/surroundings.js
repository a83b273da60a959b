// What the chart hears from the rest of the Streamlit page: sliders, keys and export buttons.
// Streamlit gives a widget with a key the class "st-key-<key>"; a setting's key is "<page>--<setting>".

function watchSurroundings(stage, signal) {
  const on = (type, listener) => addEventListener(type, listener, { capture: true, signal });

  // A Streamlit slider reports only when released. Its hidden input moves all the while.
  on("pointerdown", (event) => {
    const slider = event.target.closest?.('[data-testid="stSlider"]');
    const target = slider?.closest('[class*="st-key-"]')?.className.match(/st-key-\S+--(\w+)/)?.[1];
    const input = slider?.querySelector('input[type="range"]');
    if (!target || !input) return;
    const start = input.value;
    let last = start;
    const follow = () => {
      if (input.value !== last) stage.wire.send({ kind: "slide", target, x: +(last = input.value), final: false });
    };
    const watcher = new MutationObserver(follow);
    watcher.observe(input, { attributeFilter: ["value"] });
    stage.hold(true);

    const listening = new AbortController();
    const release = () => {
      listening.abort();
      follow();
      watcher.disconnect();
      // Streamlit reports a changed value itself, but says nothing of one that came back to its start.
      if (last === start) stage.wire.send({ kind: "slide", target, x: +start, final: true });
      stage.hold(false);
    };
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, release, { capture: true, signal: listening.signal });
  });

  on("keydown", (event) => {
    const typing = event.target.matches?.('textarea, input[type="text"], input[type="number"]');
    const turn = stage.frame.lecture && { PageDown: 1, PageUp: -1 }[event.key];
    const undo = !typing && (event.ctrlKey || event.metaKey) && !event.shiftKey && event.key === "z";
    if (!turn && !undo) return;
    event.preventDefault();
    event.stopImmediatePropagation(); // a focused slider would take Page Down as its own
    stage.wire.send(turn ? { kind: "turn", x: turn, final: true } : { kind: "undo", final: true });
  });

  on("click", (event) => {
    for (const format of ["png", "svg"]) if (event.target.closest?.(`.st-key-export-${format} button`)) savePicture(stage, format);
  });
}

// The address bar tells of one page. The tab keeps the others, and gives them back to a new session.
function remember(stage, { session, memory }) {
  try {
    const kept = JSON.parse(sessionStorage.gausslab ?? "null");
    if (kept && kept.session !== session) stage.wire.send({ kind: "recall", memory: kept.memory, final: true });
    const pending = [stage.wire.flying, ...stage.wire.waiting].some((message) => message?.kind === "recall");
    if (memory) sessionStorage.gausslab = JSON.stringify({ session, memory: pending ? kept.memory : memory });
  } catch {
    // Some frames and private windows refuse storage. The address bar still holds this page.
  }
}
