version: 1
description: Clients number their requests, and a server answers them. Both ways go through a bounded queue.
params: {clients: 3, requests: 4, room: 5}
state:
  next: Clients.map(c, 0)
  answered: Clients.map(c, 0)
  inbox: {type: "list(map(string, dyn))", init: []}
  outbox: {type: "list(map(string, dyn))", init: []}
define:
  Clients: lists.range(clients)
actions:
  - name: request
    each: {c: Clients}
    when: ["next[c] < requests", size(inbox) < room]
    do:
      - 'inbox = inbox + [{"kind": "request", "client": c, "number": next[c]}]'
      - next[c] = next[c] + 1
  - name: serve
    when: [size(inbox) > 0, size(outbox) < room]
    do:
      - 'outbox = outbox + [{"kind": "reply", "client": inbox[0].client, "number": inbox[0].number}]'
      - inbox = inbox.slice(1, size(inbox))
  - name: receive
    when: size(outbox) > 0
    do:
      - answered[outbox[0].client] = outbox[0].number + 1
      - outbox = outbox.slice(1, size(outbox))
done: answered.all(n, n == requests)
rules:
  - {id: in-order, invariant: "size(outbox) > 0 implies answered[outbox[0].client] == outbox[0].number"}
