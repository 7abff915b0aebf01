// Takes back the last turn of a Codex thread through an app-server of its own: node rollback.mjs THREAD
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const threadId = process.argv[2];
const server = spawn("codex", ["app-server"], { stdio: ["pipe", "pipe", "inherit"] });
const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
const send = (message) => server.stdin.write(JSON.stringify(message) + "\n");

async function call(method, params) {
  send({ id: method, method, params });
  for (;;) {
    const { id, result, error } = JSON.parse((await lines.next()).value);
    if (id === method && error) throw new Error(`${method}: ${error.message}`);
    if (id === method) return result;
  }
}

await call("initialize", { clientInfo: { name: "rollback", version: "1" }, capabilities: { experimentalApi: true } });
send({ method: "initialized" });
const { thread } = await call("thread/resume", { threadId });
if (thread.historyMode === "paginated") {
  const last = thread.turns.findLast((turn) => turn.items.some((item) => item.type === "userMessage"));
  await call("thread/revert", { threadId, beforeTurnId: last.id });
} else {
  await call("thread/rollback", { threadId, numTurns: 1 });
}
server.stdin.end();
