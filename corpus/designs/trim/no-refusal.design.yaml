version: 1
extends: simulated-restore.design.yaml
description: >
  A trim that cannot be made durable waits, in place of refusing. Nothing undone comes back and there is no deadlock,
  but the user may never get an answer.

drop: [refuse, refuses]

tests:
  - name: the trim never ends
    expect: [trim-ends]
    states: 428
    steps: [send(p1), send(p2), send(p3), compact, simulate_restore(p3)]
