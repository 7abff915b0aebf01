description: Peterson's mutual exclusion is free of starvation under weak fairness. Without the turn, both can wait for ever.
params: {polite: true}
names: [idle, flagged, waiting, critical]
state: {at: [idle, idle], turn: 0}
actions:
  - {name: want, fair: false, each: {p: [0, 1]}, when: "at[p] == idle", do: ["at[p] = flagged"]}
  - {name: yield, each: {p: [0, 1]}, when: "at[p] == flagged", do: [turn = 1 - p, "at[p] = waiting"]}
  - {name: enter, each: {p: [0, 1]}, when: ["at[p] == waiting", "at[1 - p] == idle || polite && turn == p"], do: ["at[p] = critical"]}
  - {name: leave, each: {p: [0, 1]}, when: "at[p] == critical", do: ["at[p] = idle"]}
rules:
  - {id: exclusion, invariant: "at != [critical, critical]"}
  - {id: no-starvation, each: {p: [0, 1]}, invariant: "at[p] == flagged leads to at[p] == critical"}
tests:
  - {expect: []}
  - {set: {polite: false}, expect: [deadlock, no-starvation]}
