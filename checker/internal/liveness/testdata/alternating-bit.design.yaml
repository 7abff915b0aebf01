description: >
  The alternating bit protocol over lossy queues. A loss can disable a receipt again and again,
  so weak fairness does not get a message through.
state:
  sent: 0
  acked: 0
  received: 0
  messages: {type: list(int), init: []}
  acks: {type: list(int), init: []}
actions:
  - {name: next, fair: false, when: sent == acked, do: [sent = 1 - sent, "messages = (messages + [sent]).slice(0, math.least(2, size(messages) + 1))"]}
  - {name: resend, when: [sent != acked, size(messages) < 2], do: ["messages = messages + [sent]"]}
  - {name: receive, when: "messages != []", do: ["received = messages[0]", "messages = messages.slice(1, size(messages))"]}
  - {name: acknowledge, when: size(acks) < 2, do: ["acks = acks + [received]"]}
  - {name: confirm, when: "acks != []", do: ["acked = acks[0]", "acks = acks.slice(1, size(acks))"]}
  - {name: lose_message, fair: false, each: {i: lists.range(size(messages))}, do: ["messages = messages.slice(0, i) + messages.slice(i + 1, size(messages))"]}
  - {name: lose_ack, fair: false, each: {i: lists.range(size(acks))}, do: ["acks = acks.slice(0, i) + acks.slice(i + 1, size(acks))"]}
rules:
  - {id: delivered, invariant: sent != acked leads to sent == acked}
tests: [{expect: [delivered]}]
