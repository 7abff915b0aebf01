version: 1
extends: builtin:rollover
description: The six steps run in order, and none waits for the result of the one before. Any single fault loses part of the task.

tests:
  - name: a failed write does not stop the switch
    expect: [checkpoint-before-switch, fault-is-surfaced, no-repeated-effect, nothing-lost, reenter-before-resume, restore-binds]
    states: 1473
    steps: [write_fails, verify, switch]
