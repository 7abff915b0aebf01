version: 1
extends: no-gate.design.yaml
description: >
  The switch waits until the checkpoint has been read back. That cures a failed write, and nothing that happens later:
  a saved checkpoint is not yet a restored one.

actions:
  - name: switch
    also_when: verified

  - name: write_again
    when: [phase == ready, "!verified"]
    do: [phase = working]

tests:
  - name: the successor acts without reading the checkpoint
    expect: [fault-is-surfaced, no-repeated-effect, nothing-lost, reenter-before-resume, restore-binds]
    states: 854
    steps: [persist, verify, switch, restore_skipped, resume]
