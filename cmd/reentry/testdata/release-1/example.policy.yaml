# yaml-language-server: $schema=.reentry/policy.schema.json
version: 1

facts:
  # A register is true from one condition until another. The event that set it is a finding's evidence.
  compacted:
    from: event.kind == "context.compacted"
    until: event.kind == "prompt.recorded"
    label: compacted

rules:
  - id: no-undo-after-compaction
    severity: warning
    description: >
      Nothing is undone straight after a compaction.
      The summary may still tell of the undone prompt, so start a new thread instead.
    invariant: event.kind == "prompt.undone" implies !compacted
    label: undone
    message: a prompt was undone straight after the compaction at line ${line.compacted}

tests:
  - name: undone after a compaction
    trace:
      - {kind: prompt.recorded, id: p1, text: deploy to production}
      - {kind: context.compacted}
      - {kind: prompt.undone, id: p1}
    expect: [no-undo-after-compaction]
  - name: a later prompt is undone
    trace:
      - {kind: context.compacted}
      - {kind: prompt.recorded, id: p2, text: deploy to production}
      - {kind: prompt.undone, id: p2}
    expect: []
