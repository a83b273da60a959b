// Small helpers for the other files, which are joined into one script.

function make(tag, className, parent, text) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  if (text !== undefined) node.textContent = text; // never innerHTML: text may come from a user's file
  parent?.append(node);
  return node;
}

function makeSvg(tag, attributes, parent) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  parent?.append(node);
  return node;
}

function button(label, parent, onclick, icon) {
  const node = make("button", "gl-button", parent, icon ? undefined : label);
  Object.assign(node, { onclick, title: label, ariaLabel: label, type: "button" });
  if (icon) makeSvg("path", { d: icon }, makeSvg("svg", { viewBox: "0 0 16 16" }, node));
  return node;
}

// An array as Python packed it.
function unpack({ dtype, bdata }) {
  const text = atob(bdata);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new (dtype === "f8" ? Float64Array : Float32Array)(bytes.buffer);
}

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
