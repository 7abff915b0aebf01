version: 1

facts:
  saved:
    from: event.kind == "checkpoint.saved" && event.ok
    label: checkpoint saved
  checkpoint_exists:
    from: event.kind == "context.switched" && saved
  successor_reentered:
    from: event.kind == "checkpoint.restored" && event.ok || event.kind in ["fallback.used", "context.reverted"]
    until: event.kind == "context.switched"
  resume: event.kind == "tool.call" && event.effect || event.kind == "turn.ended" && event.ok

rules:
  - id: reenter-before-resume
    description: >
      After a switch, the successor reads its checkpoint before it acts or finishes. A saved checkpoint is not yet continuity,
      and a hint that one exists is not a read. Taking the declared fallback, or going back to the old context, counts as re-entry.
      Have the host load the checkpoint itself, or refuse tool calls with effects until the model has read it.
    remedy: First read the checkpoint that you saved, such as your notes, and then make this call again. If you cannot read it, end your turn and tell the user.
    invariant: checkpoint_exists implies successor_reentered before resume
    needs: [context.switched, checkpoint.restored]
    message: the new context ${event.kind == "tool.call"?"acted":"finished its turn"} without reading the checkpoint that was saved for it

tests:
  - name: saved but never read
    trace:
      - {kind: checkpoint.saved, ok: true}
      - {kind: context.switched}
      - {kind: tool.call, effect: true}
    expect: [reenter-before-resume]
  - name: read for the first switch but not for the second
    trace:
      - {kind: checkpoint.saved, ok: true}
      - {kind: context.switched}
      - {kind: checkpoint.restored, ok: true}
      - {kind: checkpoint.saved, ok: true}
      - {kind: context.switched}
      - {kind: turn.ended, ok: true}
    expect: [reenter-before-resume]
  - name: looks around, reads, then acts
    trace:
      - {kind: checkpoint.saved, ok: true}
      - {kind: context.switched}
      - {kind: tool.call, effect: false}
      - {kind: checkpoint.restored, ok: true}
      - {kind: tool.call, effect: true}
    expect: []
