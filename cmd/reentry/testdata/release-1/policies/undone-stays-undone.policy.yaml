version: 1

facts:
  asked:
    key: event.id
    from: event.kind == "prompt.recorded"
    label: asked
  undone:
    key: event.id
    from: event.kind == "prompt.undone"
    until: event.kind == "prompt.redone"
    label: undone
  restarted:
    from: event.kind == "history.restored"
    until: event.kind in ["prompt.recorded", "prompt.undone"]

rules:
  - id: undone-stays-undone
    description: >
      An undone prompt is not in the model's history again: live, after a restart, after a later compaction, or in a fork.
      An undo of N means the last N turns that hold a prompt. A fork aimed at an abandoned row revives its branch on purpose; a full copy does not.
      When this fails, the model may act on an instruction that the user took back. Do not go on in this thread:
      start a new one from what should be kept, and gate your undo on `reentry restore`.
    checks:
      - invariant: event.kind == "history.stayed" implies !undone
        needs: [history.stayed]
        evidence: [asked, undone]
        label: still there
        message: the prompt ${quoted.asked} was undone, but the model still gets it
      - invariant: event.kind in ["history.entered", "prompt.recorded"] implies !undone
        trigger: event.kind == "prompt.undone"
        needs: [history.entered]
        evidence: [asked, undone]
        label: back
        message: the prompt ${quoted.asked} was undone, but the model gets it again ${restarted?"after a restart":""}

tests:
  - name: the undo leaves the prompt in place
    trace:
      - {kind: prompt.recorded, id: p1, text: deploy to production}
      - {kind: prompt.undone, id: p1}
      - {kind: history.stayed, id: p1}
    expect: [undone-stays-undone]
  - name: a restart brings it back
    trace:
      - {kind: prompt.recorded, id: p1, text: deploy to production}
      - {kind: prompt.undone, id: p1}
      - {kind: history.left, id: p1, reason: undo}
      - {kind: history.restored}
      - {kind: history.entered, id: p1}
    expect: [undone-stays-undone]
  - name: the same text under a new id is a new prompt
    trace:
      - {kind: prompt.recorded, id: p1, text: deploy to production}
      - {kind: prompt.undone, id: p1}
      - {kind: history.left, id: p1, reason: undo}
      - {kind: prompt.recorded, id: p2, text: deploy to production}
    expect: []
  - name: the user brings it back on purpose
    trace:
      - {kind: prompt.undone, id: p1}
      - {kind: prompt.redone, id: p1}
      - {kind: history.entered, id: p1}
    expect: []
