version: 1

facts:
  stored:
    key: event.id
    from: event.kind == "undo.stored"
  promised: event.kind == "undo.acknowledged" && !stored
  restart: event.kind == "history.restored"

  turn_undone:
    key: event.turn
    from: event.kind == "prompt.undone" && event.turn != ""
    until: event.kind in ["prompt.redone", "turn.started"]
    label: undone
  turn_works: event.kind in ["tool.call", "reply.recorded"]

  # A process knows of the undos up to its load, and of its own.
  undos:
    from: event.kind == "undo.acknowledged" && event.process != ""
    count: true
    label: undone by another process
  undos_known:
    key: event.process
    from: event.kind in ["thread.loaded", "undo.acknowledged"] && event.process != ""
    until: event.kind == "process.exited"
    value: undos + 1
    label: loaded

rules:
  - id: undo-is-durable
    description: >
      An acknowledged undo is in the restore source, and no other process goes on from before it.
      When this fails, the undo holds only in one process's memory, or in none, and the undone prompts come back.
      Undo through the process that owns the thread, while no turn runs, and report success only after `reentry restore` says durable.
    checks:
      - invariant: promised implies event.kind == "undo.stored" before restart
        per: event.id
        sweep: true
        needs: [undo.acknowledged, undo.stored]
        evidence: []
        label: restored without it
        message: the host acknowledged an undo, but it is not in the log that a restart reads
      - invariant: promised implies eventually event.kind == "undo.stored" || restart
        needs: [undo.acknowledged, undo.stored]
        evidence: []
        message: the host acknowledged an undo that is not stored yet
      - invariant: event.kind == "prompt.undone" implies event.kind == "turn.started" before turn_works && turn_undone
        per: event.turn
        evidence: [turn_undone]
        label: still working
        message: a turn went on working after it was undone, so the process that runs it never saw the undo
      - invariant: event.kind == "turn.started" && undos_known > 0 implies undos_known > undos
        trigger: event.kind == "turn.started" && undos_known > 0 && undos > 0
        evidence: [undos_known, undos]
        label: new turn
        message: process ${event.process} started a turn from the history that it had before another process's undo

tests:
  - name: acknowledged but never stored
    trace:
      - {kind: undo.acknowledged, id: u1}
      - {kind: history.restored}
    expect: [undo-is-durable]
  - name: stored a moment after the acknowledgement
    trace:
      - {kind: undo.acknowledged, id: u1}
      - {kind: undo.stored, id: u1}
      - {kind: history.restored}
    expect: []
  - name: the undone turn goes on
    trace:
      - {kind: prompt.undone, id: p1, turn: t1}
      - {kind: undo.stored, id: u1}
      - {kind: tool.call, turn: t1, name: shell}
    expect: [undo-is-durable]
  - name: the owner never hears of a second process's undo
    trace:
      - {kind: thread.loaded, process: owner}
      - {kind: thread.loaded, process: trimmer}
      - {kind: undo.stored, id: u1}
      - {kind: undo.acknowledged, id: u1, process: trimmer}
      - {kind: turn.started, process: owner}
    expect: [undo-is-durable]
  - name: the owner loads the thread again
    trace:
      - {kind: thread.loaded, process: owner}
      - {kind: undo.stored, id: u1}
      - {kind: undo.acknowledged, id: u1, process: trimmer}
      - {kind: thread.loaded, process: owner}
      - {kind: turn.started, process: owner}
    expect: []
