version: 1
extends: gate-after.design.yaml
description: >
  The old window is kept until the successor acknowledges its checkpoint. If it cannot, the host goes back and tries again.
  A switch can then be taken back, so it needs no gate before it.

drop: [halt]

state:
  old_window: {type: list(string), init: []}  # On disk, so it outlasts a crash.

actions:
  - name: verify
    also_do: [old_window = context]
    also_emit: [{kind: fallback.declared}]

  - name: acknowledge
    when: bound
    do: ["old_window = []"]

  - name: go_back
    when: rejected
    do: [phase = working, context = old_window, read = false]
    emit: [{kind: context.reverted}]

sometimes:
  goes-back: phase == working && size(old_window) == 4 && stored.readable == false
  lets-go-of-the-old-window: phase == resumed && old_window == []

tests:
  - name: it holds
    expect: []
    states: 2940
