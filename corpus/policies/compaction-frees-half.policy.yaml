version: 1

facts:
  measured: event.kind == "usage.reported"
  size:
    from: measured
    value: event.input_tokens
  # The size before a compaction, until the next request is measured.
  size_before:
    from: event.kind == "context.compacted"
    until: measured || event.kind == "prompt.undone"
    value: size
    label: compacted

rules:
  - id: compaction-frees-half
    severity: warning
    description: The first request after a compaction is at most half as large as the last one before it.
    invariant: measured && previous.size_before > 0 implies 2 * size <= previous.size_before
    evidence: [size_before]
    message: a compaction took the context from ${previous.size_before} tokens to ${size}

tests:
  - name: a third is freed
    trace:
      - {kind: usage.reported, input_tokens: 180000}
      - {kind: context.compacted}
      - {kind: usage.reported, input_tokens: 120000}
    expect: [compaction-frees-half]
  - name: half is freed, and the context grows again
    trace:
      - {kind: usage.reported, input_tokens: 180000}
      - {kind: context.compacted}
      - {kind: usage.reported, input_tokens: 90000}
      - {kind: usage.reported, input_tokens: 150000}
    expect: []
