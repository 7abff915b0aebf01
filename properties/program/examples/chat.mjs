// A chat with undo, as a subject for `reentry fuzz --exec 'node chat.mjs'`.
// It has a fault: an undo does not reach the disk. `--careful` mends that.

import { createInterface } from "node:readline";

class Chat {
  sent = 0;
  memory = [];
  disk = [];

  actions() {
    const undos = [1, 2].filter((n) => n <= this.memory.length).map((turns) => ({ name: "undo", args: { turns } }));
    return [{ name: "send" }, { name: "restart", fault: true }, ...undos];
  }

  send() {
    const id = `p${++this.sent}`;
    this.memory.push(id);
    this.disk.push(id);
    return [{ kind: "prompt.recorded", id }];
  }

  undo({ turns }) {
    const undone = this.memory.splice(-turns);
    if (process.argv.includes("--careful")) this.disk = [...this.memory];
    return undone.map((id) => ({ kind: "prompt.undone", id }));
  }

  restart() {
    const back = this.disk.filter((id) => !this.memory.includes(id));
    this.memory = [...this.disk];
    return [{ kind: "history.restored" }, ...back.map((id) => ({ kind: "history.entered", id }))];
  }
}

let chat;
for await (const line of createInterface({ input: process.stdin })) {
  const { op, action, args } = JSON.parse(line);
  let answer = {};
  if (op === "reset") chat = new Chat();
  else if (op === "actions") answer = { actions: chat.actions() };
  else answer = { events: await chat[action](args) };
  console.log(JSON.stringify(answer));
}
