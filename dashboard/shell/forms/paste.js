// The box for a pasted table. Unlike Streamlit's text area, it reports without being left.

const TYPING_PAUSE = 500; // milliseconds

export default function ({ parentElement, setStateValue }) {
  if (!parentElement.querySelector("textarea")) {
    const label = make("label", "gl-form gl-paste", parentElement);
    make("span", "", label, "Or paste a table");
    Object.assign(make("textarea", "", label), { spellcheck: false, wrap: "off", sent: "" });
  }
  const box = parentElement.querySelector("textarea");
  const send = () => {
    clearTimeout(box.timer);
    if (box.isConnected && box.value !== box.sent) setStateValue("text", (box.sent = box.value));
  };
  box.onblur = send;
  box.oninput = ({ inputType }) => {
    clearTimeout(box.timer);
    box.timer = setTimeout(send, inputType === "insertFromPaste" ? 0 : TYPING_PAUSE);
  };
}
