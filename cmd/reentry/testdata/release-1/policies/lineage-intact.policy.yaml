version: 1

rules:
  - id: lineage-intact
    severity: warning
    description: >
      A fork's or revert's base exists, and references inside a fork resolve.
      A thread can keep most of its history in another file, and loses that history when the file is deleted or left behind in a move.
      If the file exists, check the folder that holds both. Otherwise restore it from a backup.
    checks:
      - invariant: event.kind == "reference.checked" && !(event.reason in ["source", "session", "cycle"]) implies event.ok
        needs: [reference.checked]
        label: missing
        message: the thread points at ${event.id}, which is not there
      - invariant: event.kind == "reference.checked" && event.reason == "source" implies event.ok
        label: missing
        message: the thread is a fork of ${event.id}, which is not among the logs
      - invariant: event.kind == "reference.checked" && event.reason == "session" implies event.ok
        label: missing
        message: a resume failed, because the session ${event.id} is not there
      - invariant: event.kind == "reference.checked" && event.reason == "cycle" implies event.ok
        label: circular
        message: the parents of ${event.id} lead in a circle

tests:
  - name: the base file is gone
    trace:
      - {kind: reference.checked, id: r1, reason: base, ok: false}
    expect: [lineage-intact]
  - name: the source of a fork is gone
    trace:
      - {kind: reference.checked, id: t0, reason: source, ok: false}
    expect: [lineage-intact]
  - name: a row is its own ancestor
    trace:
      - {kind: reference.checked, id: r1, reason: cycle, ok: false}
    expect: [lineage-intact]
  - name: it is there
    trace:
      - {kind: reference.checked, id: r1, reason: base, ok: true}
    expect: []
