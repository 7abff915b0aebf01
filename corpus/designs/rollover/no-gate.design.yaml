version: 1
extends: builtin:rollover
description: The six steps run in order, and none waits for the result of the one before. Any single fault loses part of the task.

rules:
  - id: work-resumes
    description: Once the faults stop, the agent gets back to work in the new window.
    invariant: phase != resumed leads to phase == resumed
    message: the work never resumes

tests:
  - name: a failed write does not stop the switch
    expect: [checkpoint-before-switch, fault-is-surfaced, no-repeated-effect, nothing-lost, reenter-before-resume, restore-binds]
    states: 1473
    steps: [write_fails, verify, switch]
