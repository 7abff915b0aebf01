version: 1

facts:
  switch: event.kind == "context.switched"
  saved:
    from: event.kind == "checkpoint.saved" && event.ok
    until: switch
    label: checkpoint saved
  save_failed:
    from: event.kind == "checkpoint.saved" && !event.ok
    until: switch
    label: save failed
  fallback:
    from: event.kind == "fallback.declared"

rules:
  - id: checkpoint-before-switch
    description: >
      A context is replaced only after a checkpoint of it was saved, or a declared fallback exists.
      A switch keeps no summary, so without a checkpoint the successor starts with nothing.
      Make the switch wait for a successful write, and fall back to an ordinary compaction when there is none.
    remedy: First save a checkpoint of your work, such as in your notes, see that the write succeeded, and then ask for the new context again.
    invariant: switch implies previous.saved || fallback
    needs: [context.switched, checkpoint.saved]
    evidence: [save_failed]
    label: switched
    message: the context was replaced ${previous.save_failed?"although saving its checkpoint had failed":"with no checkpoint of it saved"}

tests:
  - name: the write fails and the switch goes ahead
    trace:
      - {kind: checkpoint.saved, ok: false}
      - {kind: context.switched}
    expect: [checkpoint-before-switch]
  - name: the second context needs a checkpoint of its own
    trace:
      - {kind: checkpoint.saved, ok: true}
      - {kind: context.switched}
      - {kind: context.switched}
    expect: [checkpoint-before-switch]
  - name: saved on the second try
    trace:
      - {kind: checkpoint.saved, ok: false}
      - {kind: checkpoint.saved, ok: true}
      - {kind: context.switched}
    expect: []
  - name: a fallback is declared
    trace:
      - {kind: fallback.declared}
      - {kind: context.switched}
    expect: []
