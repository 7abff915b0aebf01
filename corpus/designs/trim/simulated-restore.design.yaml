version: 1
extends: compacted-history.design.yaml
description: >
  The trim first works out what a restart would give the model, from the queue and a copy of the rollout with the marker added.
  It goes ahead and reports success only if that is just the kept turns. Otherwise it refuses, with nothing written.

names: [unknown, durable, not_durable]

state:
  verdict: unknown
  simulated_on: {type: list(string), init: []}

define:
  sources: stored + queued
  restored: stored_with_marker.filter(p, p != summary) + queued
  deciding: newest != [] && verdict != unknown && simulated_on == sources  # why: it is for trim-ends, and guards nothing.

actions:
  - name: simulate_restore
    each: {p: newest}
    do:
      - simulated_on = sources
      - "verdict = restored == kept ? durable : not_durable"

  - name: trim
    also_when:
      - verdict == durable
      - simulated_on == sources  # The thread may have moved on since.

  - name: refuse
    when: verdict == not_durable  # why: a refusal is always safe, but of no use to the user.
    do: [verdict = unknown]
    emit: [{kind: undo.refused}]

rules:
  - id: trim-ends
    description: A trim that was simulated goes through or is refused, unless the thread moves on.
    invariant: deciding leads to !deciding
    message: the trim never ends

sometimes:
  trims-a-compacted-thread: simulated_on == [p1, summary, p2] && turns == [p1]
  refuses: verdict == not_durable

tests:
  - name: it holds
    expect: []
    states: 596
