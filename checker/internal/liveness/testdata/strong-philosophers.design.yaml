description: >
  Even strong fairness does not feed them: neighbours whose meals overlap conspire, and the forks are never both free.
  Three philosophers are all neighbours, so they cannot conspire.
extends: philosophers.design.yaml
actions: [{name: eat, fair: strong}]
tests:
  - {expect: [eats]}
  - {set: {n: 3}, expect: []}
