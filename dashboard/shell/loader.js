// Streamlit calls this for every frame. It fetches the scripts once, and hands the frame on.
const RETRY_AFTER = 1000; // milliseconds

async function load(path, cache) {
  const response = await fetch(path, { cache });
  if (!response.ok) throw new Error(`${path}: status ${response.status}`);
  const code = response.body.pipeThrough(new DecompressionStream("gzip"));
  const src = URL.createObjectURL(await new Response(code, { headers: { "Content-Type": "text/javascript; charset=utf-8" } }).blob());
  await new Promise((onload, onerror) => document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror })));
}

// The path names the content, so a copy that the browser has kept will do, unless that copy is an error page.
async function loadUntilDone() {
  for (let cache = "force-cache"; ; cache = "reload") {
    try {
      return await load(window.gausslabLatest.script, cache);
    } catch {
      await new Promise((resolve) => setTimeout(resolve, RETRY_AFTER * (1 + Math.random()))); // a room does not retry in step
    }
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  const frame = JSON.parse(new TextDecoder().decode(data));
  window.gausslabLatest = frame;
  window.gausslabLoaded ??= loadUntilDone();
  window.gausslabLoaded.then(() => {
    if (frame === window.gausslabLatest) gausslab.show(parentElement, frame, (message) => setTriggerValue("message", message));
  });
}
