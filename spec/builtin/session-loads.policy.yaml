version: 1

rules:
  - id: session-loads
    description: >
      The host can resume the thread.
      When this fails, the conversation ends with the process that holds it. Mend the line that the finding names, or restore the log from a backup.
    invariant: event.kind == "load.failed" implies false
    trigger: event.kind in ["load.failed", "history.restored"]
    needs: [load.failed]
    label: refused
    message: the host cannot resume this thread

tests:
  - name: the host refuses the log
    trace:
      - {kind: load.failed, reason: header}
    expect: [session-loads]
  - name: it restores the history
    trace:
      - {kind: history.restored}
    expect: []
