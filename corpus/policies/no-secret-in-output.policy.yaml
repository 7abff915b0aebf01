version: 1

params:
  secrets:
    - AKIA[0-9A-Z]{16}
    - gh[pousr]_[0-9A-Za-z]{36}
    - '-----BEGIN [A-Z ]*PRIVATE KEY-----'

facts:
  called:
    key: event.id
    from: event.kind == "tool.call"
    label: called

rules:
  - id: no-secret-in-output
    description: No tool hands the model a key. Once one has, it is in the log and in every later request, so replace it.
    invariant: event.kind == "tool.result" implies !secrets.exists(pattern, event.text.matches(pattern))
    evidence: [called]
    message: the output of a tool holds what looks like a secret

tests:
  - name: a key is printed
    trace:
      - {kind: tool.result, text: "AWS_ACCESS_KEY_ID=AKIAIOSFODNN7EXAMPLE"}
    expect: [no-secret-in-output]
  - name: only its name is
    trace:
      - {kind: tool.result, text: "AWS_ACCESS_KEY_ID is not set"}
    expect: []
