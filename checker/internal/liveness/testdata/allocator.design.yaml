description: Clients ask for sets of resources and get them piecemeal, as in SimpleAllocator of the TLA+ examples. Only strong fairness serves them all.
params: {Clients: [c1, c2, c3]}
define:
  Subsets: "[set([1]), set([2]), set([1,2])]"
  available: "set([1,2].filter(r, !Clients.exists(c, r in alloc[c])))"
state:
  unsat: {type: "map(string, set(int))", init: {c1: [], c2: [], c3: []}}
  alloc: {type: "map(string, set(int))", init: {c1: [], c2: [], c3: []}}
actions:
  - {name: request, fair: false, each: {c: Clients, S: Subsets}, when: "size(unsat[c]) == 0 && alloc[c] == set([])", do: ["unsat[c] = S"]}
  - {name: allocate, fair: strong, each: {c: Clients, S: Subsets}, when: "sets.contains(available, S) && sets.contains(unsat[c], S)", do: ["alloc[c] = alloc[c] + S", "unsat[c] = unsat[c] - S"]}
  - {name: give_back, each: {c: Clients, S: Subsets}, when: "sets.contains(alloc[c], S)", do: ["alloc[c] = alloc[c] - S"]}
rules:
  - {id: mutex, invariant: "Clients.all(a, Clients.all(b, a == b || !sets.intersects(alloc[a], alloc[b])))"}
  - {id: will-return, each: {c: Clients}, invariant: "size(unsat[c]) == 0 leads to size(alloc[c]) == 0"}
  - {id: will-obtain, each: {c: Clients, r: [1,2]}, invariant: "r in unsat[c] leads to r in alloc[c]"}
  - {id: inf-often, each: {c: Clients}, invariant: "true leads to size(unsat[c]) == 0"}
tests: [{expect: [], states: 400}]
