// The honest trimmer, writing a new session under a new id beside the old one: node copy.mjs FILE THREAD
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { rewrite, shortenResults } from "./honest.mjs";

const [file, thread] = process.argv.slice(2);
const id = randomUUID();
// A Codex thread may go on from an older file of its own, whose id has to stay.
const renamed = rewrite(file, shortenResults).replace(new RegExp(`("(?:id|sessionId|session_id)":")${thread}`, "g"), `$1${id}`);
writeFileSync(file.replace(new RegExp(`${thread}[^/]*$`), `${id}.jsonl`), renamed);
console.log(`go on in ${id}`);
