version: 1
extends: builtin:codex-thread
description: >
  The trim takes the prompt out of the memory and the rollout alike, so no restart brings it back.
  But a summary that was made after it still tells the model what the prompt said.

define:
  summarises(history, p): history.exists(i, item, item == summary && p in history.slice(0, i))

actions:
  - name: trim
    each: {p: newest}
    when: queued == []
    do:
      - turns = kept
      - live = live.filter(q, q != p)
      - stored = live
    emit:
      - {kind: prompt.undone, id: p}
      - {kind: item.undone, when: "summarises(previous.live, p)", id: summary, item: summary}
      - {kind: undo.stored, id: p, process: owner}
      - {kind: history.left, id: p, reason: undo}
      - {kind: item.stayed, when: "summarises(previous.live, p)", id: summary, item: summary}
      - {kind: undo.acknowledged, id: p, process: owner}

tests:
  - name: the summary outlives the prompt
    expect: [undone-stays-undone]
    states: 188
    steps: [send(p1), compact, trim(p1)]
