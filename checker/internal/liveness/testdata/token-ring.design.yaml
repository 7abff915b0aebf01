description: >
  Dijkstra's self-stabilising ring, in which one machine moves at a time. From any state it comes
  to have one token if there are at least machines - 1 values, and with fewer it need not.
params: {machines: 5, values: 4}
state: {x: "lists.range(machines).map(i, 0)"}
define:
  tokens: "lists.range(machines).filter(i, i == 0 ? x[0] == x[machines - 1] : x[i] != x[i - 1])"
actions:
  - {name: move, each: {i: tokens}, do: ["x[i] = i == 0 ? (x[0] + 1) % values : x[i - 1]"]}
  - {name: corrupt, fault: true, each: {i: lists.range(machines), v: lists.range(values)}, do: ["x[i] = v"]}
rules:
  - {id: stabilises, invariant: true leads to size(tokens) == 1}
tests:
  - {expect: [], states: 1024}
  - {set: {values: 3}, expect: [stabilises], states: 243}
