version: 1
design: commit
description: Two-phase commit. With a quorum, the coordinator commits on that many votes, which is wrong.

params: {participants: 3, quorum: 0}
names: [undecided, ready, commit, abort]

define:
  everyone: lists.range(participants)
  needed: "quorum > 0 ? quorum : participants"

state:
  decision: undecided
  stance: everyone.map(p, undecided)
  voted: everyone.map(p, false)
  counted: everyone.map(p, false)

actions:
  - {name: vote, each: {p: everyone}, when: "stance[p] == undecided", do: ["stance[p] = ready", "voted[p] = true"]}
  - {name: refuse, each: {p: everyone}, when: "stance[p] == undecided", do: ["stance[p] = abort"]}
  - {name: count, each: {p: everyone}, when: [decision == undecided, "voted[p]"], do: ["counted[p] = true"]}
  - {name: decide_commit, when: [decision == undecided, "size(counted.filter(c, c)) >= needed"], do: [decision = commit]}
  - {name: decide_abort, when: decision == undecided, do: [decision = abort]}
  - {name: learn, each: {p: everyone}, when: decision != undecided, do: ["stance[p] = decision"]}

done: stance.all(s, s == decision)

rules:
  - id: agreement
    invariant: abort in stance implies !(commit in stance)
