version: 1

facts:
  compacted:
    key: event.id
    from: event.kind in ["context.compacted", "context.switched"]
    label: compacted
  any_compaction:
    from: event.kind in ["context.compacted", "context.switched"]

rules:
  - id: compaction-stays-applied
    severity: warning
    description: >
      A compaction that was not undone is still in force after a restart.
      When this fails, the model gets the long history again, which may no longer fit its window. Compact again before you go on.
    invariant: event.kind == "compaction.lifted" implies event.reason == "undo"
    trigger: event.kind == "compaction.lifted" || event.kind == "history.restored" && any_compaction
    needs: [compaction.lifted]
    evidence: [compacted]
    label: lifted
    message: the compaction was never undone, but the model gets what it replaced again

tests:
  - name: a restart skips the compaction
    trace:
      - {kind: context.compacted, id: c1}
      - {kind: history.restored}
      - {kind: compaction.lifted, id: c1, reason: restore}
    expect: [compaction-stays-applied]
  - name: the user goes back to before it
    trace:
      - {kind: context.compacted, id: c1}
      - {kind: compaction.lifted, id: c1, reason: undo}
    expect: []
