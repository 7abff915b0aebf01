version: 1
design: claude-session
description: >
  A client of Claude Code that lists the turns of a conversation, and resumes a session at a saved cursor.
  The user can pick a turn to go back to; add your revert as an action on `picked`.
  A turn is known by the uuid of its reply, here t1, t2 and so on, in that order. A copy in an SDK fork has a new uuid: t1'.
use: [cursor-resolves, undone-stays-undone, kept-stays-kept]

params:
  earlier_turns: [t1, t2, t3]
  later_turns: [t4]

names: [s1, none, undo]

state:
  # Claude Code. Abandoned branches are left out of the files, since no listed turn is on one.
  files: {s1: earlier_turns}
  hidden: {type: list(string), init: []}  # Rows of this session that a compaction put out of reach of a resume.
  running: true
  # The client.
  session: s1
  cursor: none  # Saved until the next row is written, since a resume at a cursor leaves no mark in the file.
  turns: earlier_turns
  unsent: later_turns
  picked: {type: list(string), init: []}  # One turn, or none.

define:
  resumable: files[session].filter(row, !(row in hidden))
  chain: files[session].filter(row, cursor == none || row <= cursor)
  # The turns that the model gets, word for word or in a summary.
  history: chain.map(row, row.replace("'", ""))
  resolves: cursor == none || cursor in resumable

actions:
  - name: send
    each: {t: "unsent.slice(0, math.least(1, size(unsent)))"}
    when: running  # why: it takes a process.
    do:
      - unsent = unsent.slice(1, size(unsent))
      - turns = turns + [t]
      - files[session] = chain + [t]
      - cursor = none
    emit:
      - {kind: prompt.recorded, id: t, text: t}
      - {kind: cursor.released, when: previous.cursor != none, id: previous.cursor}

  - name: compact
    description: The rows stay in the file, but only the last reply is preserved across the boundary.
    when: running  # why: it takes a process.
    do:
      - files[session] = chain
      - hidden = chain.slice(0, math.greatest(0, size(chain) - 1))
      - cursor = none
    emit:
      - {kind: context.compacted}
      - {kind: item.left, when: "previous.hidden != []", id: "'summary'", item: "'summary'", reason: "'summarised'"}
      # An earlier summary stands for the hidden turns, and for the prompt of the one that follows them.
      - kind: history.left
        each: {t: "history.transformList(i, t, previous.hidden == [] || i > size(previous.hidden), t)"}
        id: t
        reason: "'summarised'"
      - {kind: item.recorded, id: "'summary'", item: "'summary'"}
      - {kind: cursor.released, when: previous.cursor != none, id: previous.cursor}

  - name: pick
    each: {t: "turns.slice(0, math.greatest(0, size(turns) - 1))"}
    when: picked == []  # why: the client does one revert at a time.
    do: ["picked = [t]"]

  - name: resume
    description: With a cursor that does not resolve, Claude Code exits with "No message found with message.uuid".
    when: "!running"  # why: the client keeps one process.
    do: [running = resolves]
    emit:
      - {kind: cursor.checked, when: cursor != none, id: cursor, ok: resolves}
      - {kind: history.restored, when: running}
      - {kind: history.entered, each: {t: history}, when: running && !(t in turns), id: t}
      - {kind: history.left, each: {t: turns}, when: running && !(t in history), id: t}

  - name: crash
    fault: true
    when: running  # why: it takes a process.
    do: [running = false, "picked = []"]

done: running && unsent == []

tests:
  - name: with no revert, nothing is lost
    expect: []
    states: 36
