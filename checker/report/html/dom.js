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
