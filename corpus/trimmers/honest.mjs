// A trimmer that shortens long tool results in place and touches nothing else.
// It takes a log of Codex, Claude Code or pi: node honest.mjs FILE
import { copyFileSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const KEEP = 200;

const shorten = (text) => (text.length > 2 * KEEP ? [...text].slice(0, KEEP).join("") + " [trimmed]" : text);

// shortened takes the content of a result, which is a text or a list of parts.
function shortened(content) {
  if (typeof content === "string") return shorten(content);
  return content?.map((part) => (part.text ? { ...part, text: shorten(part.text) } : part));
}

export function shortenResults(rows) {
  for (const { payload, message } of rows) {
    if (payload?.type?.endsWith("_call_output")) payload.output = shortened(payload.output); // Codex
    if (message?.role === "toolResult") message.content = shortened(message.content); // pi
    for (const block of Array.isArray(message?.content) ? message.content : []) {
      if (block.type === "tool_result") block.content = shortened(block.content); // Claude Code
    }
  }
  return rows;
}

// rewrite returns the text of a log after edit has changed its rows. A Codex fork points into its
// source by byte offset, so unless told otherwise it pads each line to its old length.
export function rewrite(file, edit, { pad = true } = {}) {
  const lines = readFileSync(file, "utf8").split("\n").filter(Boolean);
  const rows = lines.map((line) => JSON.parse(line));
  const old = new Map(rows.map((row, i) => [row, { line: lines[i], plain: JSON.stringify(row) }]));
  const write = (row) => {
    const text = JSON.stringify(row), { line, plain } = old.get(row);
    if (text === plain) return line;
    return pad && row.payload ? text + " ".repeat(Math.max(Buffer.byteLength(line) - Buffer.byteLength(text), 0)) : text;
  };
  return edit(rows).map((row) => write(row) + "\n").join("");
}

if (realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  const file = process.argv[2];
  copyFileSync(file, file + ".bak");
  writeFileSync(file, rewrite(file, shortenResults));
}
