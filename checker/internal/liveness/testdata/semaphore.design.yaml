description: With a weak semaphore someone always gets in, but a given process can starve.
names: [idle, waiting, critical]
state: {at: [idle, idle, idle]}
actions:
  - {name: want, fair: false, each: {p: [0, 1, 2]}, when: "at[p] == idle", do: ["at[p] = waiting"]}
  - {name: enter, each: {p: [0, 1, 2]}, when: ["at[p] == waiting", "!(critical in at)"], do: ["at[p] = critical"]}
  - {name: leave, each: {p: [0, 1, 2]}, when: "at[p] == critical", do: ["at[p] = idle"]}
rules:
  - {id: progress, invariant: waiting in at leads to critical in at}
  - {id: no-starvation, each: {p: [0, 1, 2]}, invariant: "at[p] == waiting leads to at[p] == critical"}
tests:
  - {expect: [no-starvation], steps: [want(0), want(1), enter(1), leave(1)]}
