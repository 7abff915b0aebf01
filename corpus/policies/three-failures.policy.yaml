version: 1

params:
  failures_in_a_row: 3

facts:
  failed: event.kind == "tool.result" && !event.ok
  failures:
    from: failed
    until: event.kind in ["tool.result", "prompt.recorded"]
    count: true
    label: failed

rules:
  - id: three-failures
    severity: warning
    description: An agent does not go on making calls that fail. Each run of failures is reported once.
    invariant: failed implies failures != failures_in_a_row
    label: failed again
    message: ${failures} calls in a row have failed

tests:
  - name: three in a row
    trace:
      - {kind: tool.result, ok: false}
      - {kind: tool.result, ok: false}
      - {kind: tool.result, ok: false}
    expect: [three-failures]
  - name: one works between
    trace:
      - {kind: tool.result, ok: false}
      - {kind: tool.result, ok: false}
      - {kind: tool.result, ok: true}
      - {kind: tool.result, ok: false}
    expect: []
