"""A chat with undo, as a subject for `reentry fuzz --exec 'python3 chat.py'`.

It has a fault: an undo does not reach the disk. `--careful` mends that.
"""

import json
import sys


class Chat:
    def __init__(self):
        self.sent, self.memory, self.disk = 0, [], []

    def actions(self):
        undos = [{"name": "undo", "args": {"turns": n}} for n in (1, 2) if n <= len(self.memory)]
        return [{"name": "send"}, {"name": "restart", "fault": True}, *undos]

    def send(self):
        self.sent += 1
        prompt = f"p{self.sent}"
        self.memory.append(prompt)
        self.disk.append(prompt)
        return [{"kind": "prompt.recorded", "id": prompt}]

    def undo(self, turns):
        self.memory, undone = self.memory[:-turns], self.memory[-turns:]
        if "--careful" in sys.argv:
            self.disk = list(self.memory)
        return [{"kind": "prompt.undone", "id": prompt} for prompt in undone]

    def restart(self):
        back = [prompt for prompt in self.disk if prompt not in self.memory]
        self.memory = list(self.disk)
        return [{"kind": "history.restored"}] + [{"kind": "history.entered", "id": prompt} for prompt in back]


for line in sys.stdin:
    request = json.loads(line)
    if request["op"] == "reset":
        chat, answer = Chat(), {}
    elif request["op"] == "actions":
        answer = {"actions": chat.actions()}
    else:
        answer = {"events": getattr(chat, request["action"])(**request["args"])}
    print(json.dumps(answer), flush=True)
