version: 1

kinds: [restore.compared]

rules:
  - id: reader-predicts-restore
    description: >
      What `reentry restore` predicts from the logs is what the model gets after the restart.
      When this fails, the fault is in reentry's model of the host: most likely this release loads a thread in a new way.
      Do not rely on `reentry restore` for such threads, and report the folder that `--out` saves.
    invariant: event.kind == "restore.compared" implies event.ok
    label: restored
    message: reentry's model of this host is wrong about a restore (${event.detail})

tests:
  - name: the model gets what was predicted
    trace:
      - {kind: restore.compared, ok: true}
    expect: []
  - name: it gets something else
    trace:
      - {kind: restore.compared, detail: "expected p1 r1, got p1 r1 p2 r2"}
    expect: [reader-predicts-restore]
