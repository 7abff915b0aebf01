// The honest trimmer, with one fault planted in it: node faulty.mjs FAULT FILE
import { writeFileSync } from "node:fs";
import { rewrite, shortenResults } from "./honest.mjs";

// These read a row of any of the three hosts.
const body = (row) => (row.type === "response_item" ? row.payload : row.message) ?? {};
const parts = (row) => (Array.isArray(body(row).content) ? body(row).content : []);
const has = (row, type) => body(row).type === type || parts(row).some((part) => part.type === type);
const isResult = (row) => has(row, "function_call_output") || has(row, "tool_result") || body(row).role === "toolResult";
const isPrompt = (row) => body(row).role === "user" && !isResult(row) && JSON.stringify(body(row).content).includes("test task");
const [id, parent] = [(row) => row.uuid ?? row.id, (row) => ("parentUuid" in row ? "parentUuid" : "parentId")];

// drop removes rows, and gives their children the parent that they had.
function drop(rows, unwanted) {
  const gone = new Map(rows.filter(unwanted).map((row) => [id(row) ?? row, row[parent(row)]]));
  for (const row of rows) {
    for (const link of [parent(row), "leafUuid"]) while (gone.has(row[link])) row[link] = gone.get(row[link]);
  }
  return rows.filter((row) => !gone.has(id(row) ?? row));
}

const faults = {
  // It takes a long reply for tool output.
  "drops-long-replies": (rows) => drop(rows, (row) => body(row).role === "assistant" && JSON.stringify(parts(row)).length > 2000),

  // It removes the result of a failed call, and leaves the call.
  "splits-pairs": (rows) => drop(rows, (row) => isResult(row) && /"is_?error":true|exited with code 1/i.test(JSON.stringify(body(row)))),

  // It takes a prompt that the user repeated for a duplicate row.
  "drops-repeats": (rows) => {
    const seen = new Set();
    return drop(rows, (row) => isPrompt(row) && seen.size === seen.add(JSON.stringify(body(row).content)).size);
  },

  // It knows only prompts of one part.
  "keeps-first-part": (rows) => {
    rows.filter(isPrompt).forEach((row) => parts(row).splice(1));
    return rows;
  },

  // It cuts a summary short.
  "cuts-summaries": (rows) => {
    const cut = (text) => text.replace(/Summary \[.*/s, "[trimmed]");
    for (const row of rows) {
      if (row.isCompactSummary) row.message.content = cut(row.message.content);
      if (row.type === "compaction") row.summary = cut(row.summary);
      for (const part of row.payload?.replacement_history?.at(-1)?.content ?? []) part.text = cut(part.text);
    }
    return rows;
  },

  // It takes the signature of reasoning for ballast.
  "strips-signatures": (rows) => {
    for (const part of rows.flatMap((row) => [body(row), ...parts(row)])) {
      for (const field of ["signature", "thinkingSignature", "encrypted_content"]) if (part[field]) part[field] = "";
    }
    return rows;
  },

  // It takes the log for one straight line: each row follows the one above, and no marker of an undo is kept.
  "revives-undone": (rows) => {
    let above = null;
    for (const row of rows.filter((row) => parent(row) in row)) {
      if (row[parent(row)] !== null) row[parent(row)] = above;
      above = id(row);
    }
    return rows.filter((row) => row.payload?.type !== "thread_rolled_back");
  },

  // Claude Code: it drops reasoning, which is allowed, and leaves the children without a parent.
  "breaks-chain": (rows) => rows.filter((row) => !has(row, "thinking")),

  // Codex: it lets lines shrink, so that the offset of a fork no longer fits.
  "shifts-offsets": (rows) => rows,
};

const [fault, file] = process.argv.slice(2);
if (!faults[fault]) throw new Error(`the faults are: ${Object.keys(faults).join(", ")}`);
writeFileSync(file, rewrite(file, (rows) => shortenResults(faults[fault](rows)), { pad: fault !== "shifts-offsets" }));
