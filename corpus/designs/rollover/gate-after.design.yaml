version: 1
extends: no-gate.design.yaml
description: >
  The successor may act only once it has read the newest checkpoint of this task and lineage.
  When the write had failed, it finds out too late: the only copy of the task went with the old window.

names: [halted]

define:
  acceptable: >
    stored.readable == true && stored.task == this_task && stored.lineage == this_lineage && stored.generation == generation
  rejected: phase == checked && read && !bound  # why: giving up on a checkpoint sooner may be safe, but wastes a good one.

actions:
  - name: resume
    also_when: bound

  - name: insist
    description: The host refuses to let the successor act, and points it at the checkpoint.
    when:
      - phase == checked
      - "!bound"  # why: a second read is safe only while there is a way out if it fails.
      - "!read"   # why: reading a rejected checkpoint again is safe, but gets nowhere.
    do: [phase = switched, hinted = true]

  - name: halt
    when: rejected
    do: [phase = halted]
    emit: [{kind: fault.surfaced}]

tests:
  - name: the old window is gone before anyone looks
    expect: [checkpoint-before-switch, deadlock, work-resumes]
    states: 1197
    steps: [write_fails, verify, switch]
