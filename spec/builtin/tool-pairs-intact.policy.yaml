version: 1

facts:
  boundary: event.kind in ["context.compacted", "context.switched"]
  # Only a boundary that follows a call is counted, so that a design's compactions can loop.
  called_since_boundary:
    from: event.kind == "tool.call"
    until: boundary
  boundaries:
    from: boundary && previous.called_since_boundary
    count: true
    label: history replaced
  called_before_boundary:
    key: event.id
    from: event.kind == "tool.call" && event.id != ""
    until: event.kind == "tool.result"
    value: boundaries + 1
    label: called

rules:
  - id: tool-pairs-intact
    severity: warning
    description: >
      No trim or compaction separates a tool call from its result.
      A model API may reject a history with half a pair, which leaves the thread unusable, or the host drops the half and the model never learns the outcome.
      Cut only between complete pairs.
    checks:
      - invariant: >
          event.kind == "tool.result" && previous.called_before_boundary > 0
          implies boundaries < previous.called_before_boundary || event.reason == "preserved"
        evidence: [called_before_boundary, boundaries]
        label: result
        message: the history was replaced between the call ${quoted.called_before_boundary} and its result
      - invariant: event.kind == "tool.unpaired" implies false
        label: unpaired
        message: ${event.reason == "missing"?"the log has":"a trim or compaction kept"} only half of the call ${event.id} and its result

tests:
  - name: a compaction falls between the two
    trace:
      - {kind: tool.call, id: c1, name: shell}
      - {kind: context.compacted}
      - {kind: tool.result, id: c1}
    expect: [tool-pairs-intact]
  - name: a trim keeps half a pair
    trace:
      - {kind: tool.unpaired, id: c1}
    expect: [tool-pairs-intact]
  - name: compactions between pairs, and one that carries the call across
    trace:
      - {kind: tool.call, id: c1}
      - {kind: tool.result, id: c1}
      - {kind: context.compacted}
      - {kind: tool.call, id: c2}
      - {kind: context.compacted}
      - {kind: tool.result, id: c2, reason: preserved}
    expect: []
