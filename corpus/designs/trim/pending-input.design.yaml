version: 1
extends: compacted-history.design.yaml
description: >
  The trim checks that its marker cuts the right prompt, so the rollout is always right. The queue is not in the rollout:
  a message that waited behind the undone turn starts a turn of its own after a restart.

actions:
  - name: trim
    also_when: stored_with_marker.filter(q, q != summary) == kept

tests:
  - name: the queue outlives the trim
    expect: [undone-stays-undone]
    states: 156
    steps: [send(p1), "queue(p2, p1)", trim(p1), restart, deliver(p2)]
