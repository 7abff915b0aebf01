version: 1
extends: builtin:codex-thread
description: >
  The trim renders the kept turns as memory, injects that into a new thread, and moves the user there.
  The old rollout, its compactions and its queue are never read again, so no trim has to be refused.

state:
  rendered_from: {type: list(string), init: []}
  memory: {type: list(string), init: []}      # The turns that the rendered text covers.
  new_thread: {type: list(string), init: []}  # What the rollout of the new thread holds.

actions:
  - name: render
    each: {p: newest}
    do: [rendered_from = turns, memory = kept]

  - name: start_thread
    do: [new_thread = memory]

  - name: move
    description: Both threads are one conversation to the rules, so the events name no thread.
    each: {p: newest}
    when:
      - rendered_from == turns  # No turn came or went since.
      - new_thread == memory    # Read back from the new rollout.
    do:
      - turns = kept
      - live = new_thread
      - stored = new_thread
      - queued = []
      - behind = nobody
    emit:
      - {kind: prompt.undone, each: {q: "[p] + previous.queued"}, id: q}
      - {kind: history.left, each: {q: previous.turns}, when: "!(q in live)", id: q, reason: undo}
      - {kind: undo.stored, id: p, process: owner}
      - {kind: undo.acknowledged, id: p, process: owner}

  - name: restart
    also_do: ["rendered_from = []", "memory = []"]

rules:
  - id: trim-ends
    description: Once the memory is rendered the user moves to the new thread, unless the old one moves on.
    invariant: turns != [] && rendered_from == turns leads to rendered_from != turns
    message: the trim never ends

sometimes:
  trims-and-keeps-a-turn: size(rendered_from) == 2 && size(turns) == 1
  can-trim-just-after-a-compaction: rendered_from == turns && new_thread == memory && live == [p1, p2, summary]

tests:
  - name: it holds
    expect: []
    states: 348
