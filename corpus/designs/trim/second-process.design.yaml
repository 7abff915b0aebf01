version: 1
extends: builtin:codex-thread
description: >
  A tool opens the thread in a process of its own, as 0.128.0 allows, and appends a marker that cuts the right prompt.
  The owner never sees it. It goes on from its own memory, and its next compaction writes that memory over the trim.

names: [tool]

actions:
  - name: trim
    each: {p: newest}
    when:
      - queued == []
      - stored_with_marker.filter(q, q != summary) == kept
    do:
      - turns = kept
      - stored = stored_with_marker
    emit:
      - {kind: prompt.undone, id: p}
      - {kind: history.left, id: p, reason: undo}
      - {kind: undo.stored, id: p, process: tool}
      - {kind: undo.acknowledged, id: p, process: tool}

tests:
  - name: the owner goes on, and compacts
    expect: [one-writer, undo-is-durable, undone-stays-undone]
    states: 215
    steps:
      one-writer: [send(p1), trim(p1)]
      undo-is-durable: [send(p1), trim(p1), send(p2)]
      undone-stays-undone: [send(p1), trim(p1), compact, restart]
