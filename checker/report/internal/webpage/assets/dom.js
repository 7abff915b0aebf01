const byId = (id) => document.getElementById(id);

// el makes an element. Strings become text nodes: nothing on this page is parsed as markup.
function el(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

const clamp = (value, low, high) => Math.max(low, Math.min(value, high));
const number = (n) => n.toLocaleString("en");
const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
const place = (file, line) => (file && line ? `${file}:${line}` : file);

// placeTag shortens a long path in the middle. Its tooltip has all of it.
function placeTag(file, line) {
  const title = place(file, line);
  return Object.assign(el("code", "muted", title.length > 78 ? `${title.slice(0, 52)}…${title.slice(-24)}` : title), { title });
}

const link = (address, ...children) => Object.assign(el("a", "", ...children), { href: `#${address}` });
const severityDot = (severity) => Object.assign(el("span", `dot ${severity}`), { role: "img", ariaLabel: severity });

// The end of a thread's id tells it from the others, since the start may be a time.
const shortId = (id) => (id.length > 9 ? `…${id.slice(-8)}` : id);
