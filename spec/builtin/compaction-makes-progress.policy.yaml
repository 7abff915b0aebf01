version: 1

params:
  # So many automatic compactions with no prompt between are a loop,
  compactions_in_loop: 3
  # unless more calls than this lie between two of them.
  few_calls: 5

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
  stalled: unasked && previous.idle_since_compaction
  calls:
    from: event.kind == "tool.call" && previous.calls <= few_calls
    until: compacted
    count: true
  interrupted: event.kind in ["prompt.recorded", "prompt.undone", "context.switched"] || compacted && !unasked
  rounds:
    from: unasked
    until: interrupted
    # It stops just past the limit, so that a design's compactions can loop.
    value: 'previous.calls > few_calls ? 1 : int(previous.rounds) + (int(previous.rounds) > compactions_in_loop ? 0 : 1)'
    label: compacted
  reported:
    from: stalled
    until: interrupted || unasked && rounds == 1

rules:
  - id: compaction-makes-progress
    severity: warning
    description: >
      Compactions do not follow each other with no work between. Nor do three automatic ones (the parameter compactions_in_loop)
      with no prompt and at most five calls (few_calls) between each and the next. A user who asks for one may do so at any time.
      A loop means that what a compaction keeps is already over the limit: each round costs tokens and loses detail.
      Raise the limit, shrink what is always injected, or start a new thread.
    # Reported once for each loop.
    checks:
      - invariant: compacted implies !idle_since_compaction before stalled
        evidence: [idle_since_compaction]
        label: compacted again
        message: the thread was compacted again with no work since the last compaction
      - invariant: unasked && !reported implies rounds != compactions_in_loop
        evidence: [rounds]
        label: compacted again
        message: the thread was compacted ${rounds} times in a row, with no prompt and at most ${few_calls} calls between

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
  - name: a loop with a few calls in each round
    trace:
      - {kind: context.compacted, reason: auto}
      - {kind: tool.call}
      - {kind: context.compacted, reason: auto}
      - {kind: tool.call}
      - {kind: tool.call}
      - {kind: tool.call}
      - {kind: tool.call}
      - {kind: tool.call}
      - {kind: context.compacted, reason: auto}
    expect: [compaction-makes-progress]
  - name: six calls are work
    trace:
      - {kind: context.compacted, reason: auto}
      - {kind: tool.call}
      - {kind: context.compacted, reason: auto}
      - {kind: tool.call}
      - {kind: tool.call}
      - {kind: tool.call}
      - {kind: tool.call}
      - {kind: tool.call}
      - {kind: tool.call}
      - {kind: context.compacted, reason: auto}
      - {kind: tool.call}
      - {kind: context.compacted, reason: auto}
    expect: []
  - name: a prompt between
    trace:
      - {kind: context.compacted, reason: auto}
      - {kind: tool.call}
      - {kind: context.compacted, reason: auto}
      - {kind: prompt.recorded}
      - {kind: context.compacted, reason: auto}
    expect: []
