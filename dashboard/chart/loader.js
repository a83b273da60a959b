// Streamlit calls this for every frame. It fetches the scripts once, and hands the frame on.
async function load(path) {
  const code = (await fetch(path)).body.pipeThrough(new DecompressionStream("gzip"));
  const src = URL.createObjectURL(await new Response(code, { headers: { "Content-Type": "text/javascript; charset=utf-8" } }).blob());
  await new Promise((onload) => document.head.append(Object.assign(document.createElement("script"), { src, onload })));
}

export default function ({ data, parentElement, setTriggerValue }) {
  const frame = JSON.parse(new TextDecoder().decode(data));
  const show = () => gausslab.show(parentElement, frame, (message) => setTriggerValue("message", message));
  window.gausslabLoaded ??= load(frame.script);
  window.gausslabLoaded.then(show, () => (window.gausslabLoaded = null)); // the next frame tries again
}
