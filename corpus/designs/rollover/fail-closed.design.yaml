version: 1
extends: gate-after.design.yaml
description: >
  Both gates, and no fallback. The agent never acts on a wrong context, but a checkpoint that goes bad
  after it was verified leaves the task stuck for good.

actions:
  - name: switch
    also_when: verified

  - name: write_again
    when: [phase == ready, "!verified"]
    do: [phase = working]

tests:
  - name: safe, but stuck
    expect: [deadlock, work-resumes]
    states: 801
    steps: [persist, verify, switch, unreadable, restore, verify_binding, halt]
