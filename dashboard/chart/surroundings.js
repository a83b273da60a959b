// What the chart hears from the rest of the Streamlit page: sliders, keys and export buttons.
// Streamlit gives a widget with a key the class "st-key-<key>"; a setting's key is "<page>--<setting>".

function watchSurroundings(stage, signal) {
  const on = (type, listener) => addEventListener(type, listener, { capture: true, signal });

  // A Streamlit slider reports only when released. Its hidden input moves all the while.
  on("pointerdown", (event) => {
    const slider = event.target.closest?.('[data-testid="stSlider"]');
    const target = slider?.closest('[class*="st-key-"]')?.className.match(/st-key-\S+--(\w+)/)?.[1];
    const input = slider?.querySelector('input[type="range"]');
    if (!target || !input || input.disabled) return;
    const start = input.value;
    let last = start;
    const follow = () => {
      if (input.value !== last) stage.wire.send({ kind: "slide", target, x: +(last = input.value), final: false });
    };
    const watcher = new MutationObserver(follow);
    watcher.observe(input, { attributeFilter: ["value"] });
    stage.hold(true, target);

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
    const message = shortcut(event, stage.frame);
    if (!message) return;
    event.preventDefault();
    event.stopImmediatePropagation(); // a focused slider would take Page Down as its own
    stage.player.pause();
    stage.wire.send({ ...message, final: true });
  });

  on("gausslab-connection", () => stage.connectionChanged());

  // Streamlit's buttons and links bypass the wire. Each waits until Python has the player's step and every gesture
  // before it, so that Pin, Share or another view takes the figure that is on the screen.
  const delayed = [];
  let replaying = false;
  const replay = () => {
    if (stage.wire.pending.length && !signal.aborted) return setTimeout(replay, 20);
    replaying = true;
    delayed.shift().click();
    replaying = false;
    if (delayed.length) setTimeout(replay, 20);
  };
  on("click", (event) => {
    const control = event.target.closest?.("button, a[href]");
    if (!control || stage.node.contains(control) || !stage.wire.post) return;
    if (!replaying) stage.player.pause();
    if (!replaying && !gausslabTab.offline && (stage.wire.pending.length || delayed.length)) {
      event.preventDefault();
      event.stopImmediatePropagation();
      if (event.isTrusted && delayed.push(control) === 1) replay();
      return;
    }
    for (const format of ["png", "svg"]) if (event.target.closest?.(`.st-key-export-${format} button`)) savePicture(stage, format);
  });
}

// The message for a key, or null.
function shortcut(event, frame) {
  if (frame.lecture && ["PageDown", "PageUp"].includes(event.key)) return { kind: "turn", x: event.key === "PageDown" ? 1 : -1 };
  const typing = event.target.matches?.('textarea, input[type="text"], input[type="number"]');
  if (typing || !frame.subject || !(event.ctrlKey || event.metaKey)) return null;
  const key = event.key.toLowerCase();
  if (key === "z") return { kind: event.shiftKey ? "redo" : "undo" };
  return key === "y" && event.ctrlKey ? { kind: "redo" } : null;
}
