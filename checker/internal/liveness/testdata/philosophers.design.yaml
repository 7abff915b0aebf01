description: >
  Dining philosophers who take both forks at once never deadlock, but under weak fairness
  two neighbours can take turns and starve the one between them.
params: {n: 4}
names: [hungry, eating]
state: {at: "lists.range(n).map(i, hungry)"}
actions:
  - {name: eat, each: {p: lists.range(n)}, when: ["at[p] == hungry", "at[(p + 1) % n] == hungry", "at[(p + n - 1) % n] == hungry"], do: ["at[p] = eating"]}
  - {name: rest, each: {p: lists.range(n)}, when: "at[p] == eating", do: ["at[p] = hungry"]}
rules:
  - {id: eats, each: {p: lists.range(n)}, invariant: "true leads to at[p] == eating"}
tests: [{expect: [eats]}]
