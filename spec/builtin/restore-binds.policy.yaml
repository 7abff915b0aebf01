version: 1
scope: task

facts:
  saved: event.kind == "checkpoint.saved" && event.ok
  restored: event.kind == "checkpoint.restored" && event.ok
  # The thread says what it is working on. Until it does, its first checkpoint speaks for it.
  declares: event.kind in ["thread.started", "turn.started", "context.switched"]
  task:
    scope: thread
    from: event.task != "" && (declares || saved && previous.task == "")
    value: event.task
    label: task set
  lineage:
    scope: thread
    from: event.lineage != "" && (declares || saved && previous.lineage == "")
    value: event.lineage
    label: lineage set
  newest:
    scope: thread
    from: saved && event.generation > previous.newest && event.task in ["", task] && event.lineage in ["", lineage]
    until: task != previous.task || lineage != previous.lineage
    value: event.generation
    label: newest saved

  # What all the threads of the task have saved, by lineage.
  branch: 'event.lineage != "" ? event.lineage : lineage'
  newest_of_task:
    key: branch
    from: saved && event.generation > previous.newest_of_task
    value: event.generation
    label: newest saved
  latest: math.greatest(newest, newest_of_task)
  # A fork inherits checkpoints whose saves the trace may not show.
  forked: {from: event.kind == "thread.forked"}
  begun: {scope: thread, from: event.kind == "thread.started"}
  first_save:
    from: saved && (event.generation == 1 || event.generation == 0 && begun)
    label: first saved
  # A host may write a checkpoint under one path and read it under another.
  saved_name: {key: 'event.id.substring(event.id.lastIndexOf("/") + 1)', from: saved && first_save}
  ours: restored && (task == "" || event.task in ["", task]) && (lineage == "" || branch == lineage)

rules:
  - id: restore-binds
    description: >
      What was restored belongs to this task and lineage, and is the newest generation. The saves of all the task's threads count,
      and if the trace has the first of them, what was restored must be among them. Each part is judged where the events state it.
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
      - invariant: restored && event.generation > 0 implies event.generation >= newest && (!ours || event.generation >= newest_of_task)
        needs: [checkpoint.restored]
        evidence: [newest, newest_of_task]
        message: generation ${event.generation} was restored, although generation ${latest} had been saved
      - invariant: >
          ours && first_save && !forked && (event.generation == 0 || event.generation >= latest) implies
          (latest == 0 || event.generation <= latest) && (event.id == "" || saved_name || saved_name[""])
        needs: [checkpoint.restored, checkpoint.saved]
        evidence: [first_save]
        message: the restored checkpoint ${event.id} was never saved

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
  - name: a new thread of the task restores a stale generation
    trace:
      - {kind: checkpoint.saved, thread: a, ok: true, task: importer, generation: 1}
      - {kind: checkpoint.saved, thread: a, ok: true, task: importer, generation: 2}
      - {kind: thread.started, thread: b, task: importer}
      - {kind: checkpoint.restored, thread: b, ok: true, generation: 1}
    expect: [restore-binds]
  - name: each lineage and each task has its own newest
    trace:
      - {kind: checkpoint.saved, thread: a, ok: true, task: importer, lineage: main, generation: 1}
      - {kind: checkpoint.saved, thread: b, ok: true, task: importer, lineage: experiment, generation: 2}
      - {kind: checkpoint.saved, thread: c, ok: true, task: billing, lineage: main, generation: 3}
      - {kind: checkpoint.restored, thread: d, ok: true, task: importer, lineage: main, generation: 1}
    expect: []
  - name: a generation whose save failed
    trace:
      - {kind: checkpoint.saved, thread: a, ok: true, task: importer, generation: 1}
      - {kind: checkpoint.saved, thread: a, ok: false, task: importer, generation: 2}
      - {kind: checkpoint.restored, thread: b, ok: true, task: importer, generation: 2}
    expect: [restore-binds]
  - name: a name that was never saved
    trace:
      - {kind: thread.started, task: importer}
      - {kind: checkpoint.saved, ok: true, id: plan}
      - {kind: checkpoint.restored, ok: true, id: notes}
    expect: [restore-binds]
  - name: the trace begins after the first save
    trace:
      - {kind: checkpoint.saved, ok: true, task: importer, id: notes, generation: 4}
      - {kind: checkpoint.restored, ok: true, task: importer, id: plan, generation: 4}
    expect: []
