version: 1

rules:
  - id: lineage-intact
    severity: warning
    description: >
      A fork's or revert's base exists, and references inside a fork resolve.
      A thread can keep most of its history in another file, and loses that history when the file is deleted or left behind in a move.
      If the file exists, check the folder that holds both. Otherwise restore it from a backup.
    invariant: event.kind == "reference.checked" implies event.ok
    needs: [reference.checked]
    label: does not resolve
    message: >
      ${event.reason == "cycle" ? "the parents of" : event.reason == "source" ? "the thread is a fork of" : "the thread points at"}
      ${event.id}${event.reason == "cycle" ? " lead in a circle" : event.reason == "source" ? ", which is not among the logs" : ", which is not there"}

tests:
  - name: the base file is gone
    trace:
      - {kind: reference.checked, id: r1, reason: base, ok: false}
    expect: [lineage-intact]
  - name: it is there
    trace:
      - {kind: reference.checked, id: r1, reason: base, ok: true}
    expect: []
