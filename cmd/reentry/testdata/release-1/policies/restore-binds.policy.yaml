version: 1

facts:
  saved: event.kind == "checkpoint.saved" && event.ok
  restored: event.kind == "checkpoint.restored" && event.ok
  # The thread says what it is working on. Until it does, its first checkpoint speaks for it.
  declares: event.kind in ["thread.started", "turn.started", "context.switched"]
  task:
    from: event.task != "" && (declares || saved && previous.task == "")
    value: event.task
    label: task set
  lineage:
    from: event.lineage != "" && (declares || saved && previous.lineage == "")
    value: event.lineage
    label: lineage set
  newest:
    from: saved && event.generation > previous.newest && event.task in ["", task] && event.lineage in ["", lineage]
    until: task != previous.task || lineage != previous.lineage
    value: event.generation
    label: newest saved

rules:
  - id: restore-binds
    description: >
      What was restored belongs to this task and lineage, and is the newest generation. Each part is judged where the events state it.
      A successor that reads the wrong checkpoint goes on confidently with someone else's work, or with yesterday's.
      Store the task, lineage and generation in the checkpoint, and compare them before you accept it.
    checks:
      - invariant: restored && event.task != "" && task != "" implies event.task == task
        needs: [checkpoint.restored]
        evidence: [task]
        message: the restored checkpoint belongs to task ${event.task}, and this is task ${task}
      - invariant: restored && event.lineage != "" && lineage != "" implies event.lineage == lineage
        needs: [checkpoint.restored]
        evidence: [lineage]
        message: the restored checkpoint belongs to lineage ${event.lineage}, and this is lineage ${lineage}
      - invariant: restored && event.generation > 0 implies event.generation >= newest
        needs: [checkpoint.restored]
        evidence: [newest]
        message: generation ${event.generation} was restored, although generation ${newest} had been saved

tests:
  - name: another task's checkpoint
    trace:
      - {kind: checkpoint.saved, ok: true, task: importer}
      - {kind: checkpoint.restored, ok: true, task: billing}
    expect: [restore-binds]
  - name: a sibling fork's checkpoint
    trace:
      - {kind: thread.started, lineage: main}
      - {kind: checkpoint.saved, ok: true, lineage: experiment}
      - {kind: checkpoint.restored, ok: true, lineage: experiment}
    expect: [restore-binds]
  - name: a stale generation
    trace:
      - {kind: checkpoint.saved, ok: true, generation: 1}
      - {kind: checkpoint.saved, ok: true, generation: 2}
      - {kind: checkpoint.restored, ok: true, generation: 1}
    expect: [restore-binds]
  - name: the newest that was saved successfully
    trace:
      - {kind: checkpoint.saved, ok: true, task: importer, lineage: main, generation: 1}
      - {kind: checkpoint.saved, ok: false, task: importer, lineage: main, generation: 2}
      - {kind: checkpoint.restored, ok: true, task: importer, lineage: main, generation: 1}
    expect: []
  - name: a new task counts its generations from the start
    trace:
      - {kind: checkpoint.saved, ok: true, task: importer, generation: 5}
      - {kind: turn.started, task: billing}
      - {kind: checkpoint.saved, ok: true, task: billing, generation: 1}
      - {kind: checkpoint.restored, ok: true, task: billing, generation: 1}
    expect: []
