version: 1
extends: builtin:codex-thread
description: The trim cuts the history in the owner's memory and reports success. Nothing reaches the rollout.

actions:
  - name: trim
    description: The user takes back the newest turn, and whatever is queued behind it.
    each: {p: newest}
    do:
      - turns = kept
      - live = live.filter(q, q in turns)
    emit:
      - {kind: prompt.undone, each: {q: "[p] + queued"}, id: q}
      - {kind: history.left, id: p, reason: undo}
      - {kind: undo.acknowledged, id: p, process: owner}

tests:
  - name: a restart brings the prompt back
    expect: [undo-is-durable, undone-stays-undone]
    states: 541
    steps: [send(p1), trim(p1), restart]
