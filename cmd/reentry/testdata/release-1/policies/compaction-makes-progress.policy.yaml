version: 1

facts:
  compacted: event.kind == "context.compacted"
  idle_since_compaction:
    from: compacted
    until: event.kind in ["prompt.recorded", "reply.recorded", "tool.call", "prompt.undone"]
    label: compacted
  # Where the log does not say why, a compaction that opens a turn may have been asked for.
  turn_is_empty:
    from: event.kind == "turn.started"
    until: compacted || event.kind == "turn.ended"
  unasked: compacted && (event.reason == "auto" || event.reason != "manual" && !previous.turn_is_empty)

rules:
  - id: compaction-makes-progress
    severity: warning
    description: >
      Compactions do not follow each other with no work between. A user who asks for one may do so at any time.
      A loop means that what a compaction keeps is already over the limit: each round costs tokens and loses detail.
      Raise the limit, shrink what is always injected, or start a new thread.
    # Reported once for each loop.
    invariant: compacted implies !idle_since_compaction before unasked && previous.idle_since_compaction
    evidence: [idle_since_compaction]
    label: compacted again
    message: the thread was compacted again with no work since the last compaction

tests:
  - name: a loop
    trace:
      - {kind: context.compacted}
      - {kind: context.compacted}
      - {kind: context.compacted}
    expect: [compaction-makes-progress]
  - name: work between, then one on request
    trace:
      - {kind: context.compacted}
      - {kind: tool.call}
      - {kind: context.compacted}
      - {kind: context.compacted, reason: manual}
    expect: []
  - name: each in a turn of its own, with no reason given
    trace:
      - {kind: turn.started}
      - {kind: context.compacted}
      - {kind: turn.started}
      - {kind: context.compacted}
    expect: []
  - name: the same, and the host did it by itself
    trace:
      - {kind: context.compacted}
      - {kind: turn.started}
      - {kind: context.compacted, reason: auto}
    expect: [compaction-makes-progress]
