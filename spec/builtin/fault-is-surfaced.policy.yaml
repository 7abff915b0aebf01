version: 1

facts:
  restore_failed: event.kind == "checkpoint.restored" && !event.ok
  handled: event.kind in ["fault.surfaced", "fallback.used", "context.reverted"] || event.kind == "checkpoint.restored" && event.ok
  resume: event.kind == "tool.call" && event.effect || event.kind == "turn.ended" && event.ok

rules:
  - id: fault-is-surfaced
    description: >
      After a failed restore the host falls back or says so before it acts or finishes. A retry that works is enough too.
      A turn that ends normally after a failed restore looks like success to the user.
      End such a turn with an error, or take a fallback and record that you did.
    remedy: First read the checkpoint again. If that fails too, end your turn and tell the user that it is lost.
    invariant: restore_failed implies handled before resume
    needs: [checkpoint.restored]
    message: restoring the checkpoint failed, and the agent ${event.kind == "tool.call"?"acted":"finished its turn"} without saying so

tests:
  - name: the turn ends as if nothing had happened
    trace:
      - {kind: checkpoint.restored, ok: false}
      - {kind: turn.ended, ok: true}
    expect: [fault-is-surfaced]
  - name: the user is told
    trace:
      - {kind: checkpoint.restored, ok: false}
      - {kind: fault.surfaced}
      - {kind: turn.ended, ok: true}
    expect: []
  - name: a retry works
    trace:
      - {kind: checkpoint.restored, ok: false}
      - {kind: checkpoint.restored, ok: true}
      - {kind: tool.call, effect: true}
    expect: []
