version: 1

facts:
  numbered: event.kind == "log.appended" && event.ordinal > 0
  last_ordinal:
    key: event.id
    from: numbered
    value: event.ordinal
    label: ordinal used
  had_gap:
    key: event.id
    from: event.kind == "log.appended" && event.reason == "gap"
  writes: event.kind in ["turn.started", "undo.stored", "undo.acknowledged", "log.appended"] && event.process != ""
  writer:
    from: writes
    until: event.kind == "process.exited" && event.process == previous.writer
    value: event.process
    label: first process writes

rules:
  - id: one-writer
    severity: warning
    description: >
      Ordinals rise with no gap, and no second process appends to a thread. A gap means that records were lost or taken out.
      Two writers each go on from their own copy of the history, and a restart keeps one of them, or a mixture.
      Send every change through the process that owns the thread, or stop that process first.
    checks:
      - invariant: numbered implies event.ordinal > previous.last_ordinal
        evidence: [last_ordinal]
        label: goes back
        message: ordinal ${event.ordinal} follows ordinal ${previous.last_ordinal}, so a writer went on from an older state of the log
      # Reported once for each log.
      - invariant: event.kind == "log.appended" && event.reason == "gap" implies previous.had_gap
        evidence: []
        label: gap
        message: records are missing from the log in front of ordinal ${event.ordinal}
      - invariant: writes && previous.writer != "" implies event.process == previous.writer
        needs: [process.exited]
        evidence: [writer]
        label: second process writes
        message: process ${event.process} wrote to the thread while process ${previous.writer} still had it

tests:
  - name: ordinals are left out
    trace:
      - {kind: log.appended, id: f, ordinal: 4}
      - {kind: log.appended, id: f, ordinal: 7, reason: gap}
    expect: [one-writer]
  - name: an ordinal is used again
    trace:
      - {kind: log.appended, ordinal: 12}
      - {kind: log.appended, ordinal: 9}
    expect: [one-writer]
  - name: a second process writes
    trace:
      - {kind: turn.started, process: owner}
      - {kind: undo.stored, process: trimmer}
    expect: [one-writer]
  - name: a restart hands the thread over
    trace:
      - {kind: log.appended, process: first, ordinal: 1}
      - {kind: process.exited, process: first}
      - {kind: log.appended, process: second, ordinal: 2}
    expect: []
