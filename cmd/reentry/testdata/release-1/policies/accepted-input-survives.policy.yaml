version: 1

facts:
  waiting:
    key: event.id
    from: event.kind == "input.accepted"
    until: event.kind in ["input.delivered", "input.withdrawn", "input.dropped"]
    label: accepted

rules:
  - id: accepted-input-survives
    severity: warning
    description: >
      Input that the host accepted is delivered or withdrawn.
      A steer or a queued prompt can wait in memory, where a crash loses it although the user was told that it arrived.
      Keep your own copy until it shows in the history, and send it again after a restart.
    checks:
      - invariant: event.kind == "input.dropped" implies !previous.waiting
        needs: [input.accepted]
        label: lost
        message: the host accepted the input ${quoted.waiting} and then lost it
      - invariant: >
          event.kind == "input.accepted" implies eventually
          event.kind in ["input.delivered", "input.withdrawn", "input.dropped"]
        per: event.id
        needs: [input.accepted]
        message: the host accepted the input ${quoted.waiting} and has not delivered it

tests:
  - name: a crash loses a steer
    trace:
      - {kind: input.accepted, id: s1, text: use the staging database}
      - {kind: process.exited}
      - {kind: input.dropped, id: s1}
    expect: [accepted-input-survives]
  - name: the log ends while it waits
    trace:
      - {kind: input.accepted, id: s1}
    expect: [accepted-input-survives]
  - name: one is delivered and one withdrawn
    trace:
      - {kind: input.accepted, id: s1}
      - {kind: input.accepted, id: s2}
      - {kind: input.withdrawn, id: s2}
      - {kind: input.delivered, id: s1}
    expect: []
