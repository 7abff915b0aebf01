version: 1
design: codex-thread
description: >
  A Codex thread with no trim: prompts, the message queue, local compaction and restarts. Add your trim as an action.
  It has the hazards of several releases at once, so that a trim which holds here does not lean on one of them.
use: [undone-stays-undone, kept-stays-kept, undo-is-durable, one-writer]

params:
  prompts: [p1, p2, p3]

names: [p1, p2, p3, summary, owner, nobody, undo]

state:
  unsent: prompts
  turns: {type: list(string), init: []}   # What the user sees, and expects the model to get.
  live: {type: list(string), init: []}    # The history in the memory of the process that owns the thread.
  stored: {type: list(string), init: []}  # The history that a restart rebuilds from the rollout.
  queued: {type: list(string), init: []}  # Messages that wait outside the rollout (0.153.4 and later).
  behind: nobody                          # The turn that the queue waits for.

define:
  next_prompt: unsent.slice(0, math.least(1, size(unsent)))
  queue_is_idle: "!(behind in turns + [nobody])"
  # For a trim of one turn: that turn, as a list of one or none, and the turns before it.
  newest: turns.slice(size(kept), size(turns))
  kept: turns.slice(0, math.greatest(0, size(turns) - 1))
  # A rollback marker says only how many user messages to cut. From a thread's second local compaction on,
  # 0.128.0 and the migration of 0.177.3 count the summary as one of them. Here every compaction is taken to be such a one.
  stored_with_marker: stored.slice(0, math.greatest(0, size(stored) - 1))

actions:
  - name: send
    each: {p: next_prompt}
    when: queued == [] || queue_is_idle  # why: a prompt does not overtake the queue.
    do:
      - unsent = unsent.slice(1, size(unsent))
      - turns = turns + [p]
      - live = live + [p]
      - stored = stored + [p]
    emit:
      - {kind: thread.loaded, when: previous.unsent == prompts, process: owner}
      - {kind: turn.started, process: owner}
      - {kind: prompt.recorded, id: p, text: p}

  - name: queue
    each: {p: next_prompt, turn: newest}
    when: queued == []  # why: one waiting message keeps the model small.
    do:
      - unsent = unsent.slice(1, size(unsent))
      - queued = [p]
      - behind = turn

  - name: deliver
    each: {p: queued}
    when: "!queue_is_idle"  # why: behind an undone turn, the queue waits for a restart.
    do:
      - queued = []
      - behind = nobody
      - turns = turns + [p]
      - live = live + [p]
      - stored = stored + [p]
    emit:
      - {kind: turn.started, process: owner}
      - {kind: prompt.recorded, id: p, text: p}

  - name: compact
    description: The prompts in the owner's memory, word for word, and a summary replace all that the rollout held.
    when: live != []  # why: an empty thread has nothing to summarise.
    do:
      - live = live.filter(p, p != summary) + [summary]
      - stored = live
    emit:
      - {kind: turn.started, process: owner}
      - {kind: context.compacted}
      - {kind: item.left, when: summary in previous.live, id: summary, item: summary, reason: "'summarised'"}
      - {kind: item.recorded, id: summary, item: summary}

  - name: restart
    fault: true
    do:
      - live = stored
      - "behind = behind in turns ? behind : nobody"
    emit:
      - {kind: process.exited, process: owner}
      - {kind: thread.loaded, process: owner}
      - {kind: history.restored}
      - {kind: history.entered, each: {p: live}, when: "!(p in turns + [summary])", id: p}
      - {kind: history.left, each: {p: turns}, when: "!(p in live)", id: p}
      - {kind: item.left, when: summary in previous.live && !(summary in live), id: summary, item: summary}
      - {kind: item.entered, when: summary in live && !(summary in previous.live), id: summary, item: summary}

done: unsent == []

tests:
  - name: with no trim, nothing is lost
    expect: []
    states: 30
