version: 1

facts:
  asked:
    key: event.id
    from: event.kind == "prompt.recorded"
    label: asked
  removed:
    key: event.id
    from: event.kind == "history.left" && !(event.reason in ["summarised", "switched"])
    until: event.kind == "history.entered"
    label: gone from the history
  stayed:
    key: event.id
    from: event.kind == "history.stayed"
    until: event.kind == "history.left"
    label: left in the history

rules:
  - id: views-agree
    severity: warning
    description: >
      The client's list of turns and the model's history agree on what an undo removed.
      When this fails, the user sees one conversation and the model another, usually because the two count a compaction,
      a steer or an injected message differently. Undo by turn id where the host can, and not by count.
    checks:
      - invariant: event.kind == "view.kept" implies !removed
        needs: [view.kept, history.left]
        evidence: [asked, removed]
        label: still listed
        message: after an undo the client still lists the prompt ${quoted.asked}, but the model no longer gets it
      - invariant: event.kind == "view.dropped" implies !stayed
        needs: [view.dropped, history.stayed]
        evidence: [asked, stayed]
        label: no longer listed
        message: after an undo the client no longer lists the prompt ${quoted.asked}, but the model still gets it

tests:
  - name: the client keeps a turn that the model lost
    trace:
      - {kind: history.left, id: p1, reason: undo}
      - {kind: view.kept, id: p1}
    expect: [views-agree]
  - name: the client drops a turn that the model keeps
    trace:
      - {kind: history.stayed, id: p1}
      - {kind: view.dropped, id: p1}
    expect: [views-agree]
  - name: both drop it
    trace:
      - {kind: history.left, id: p1, reason: undo}
      - {kind: view.dropped, id: p1}
    expect: []
