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
  # In a host's log, a prompt that came back is reported then, and not again when a summary takes it in.
  # A design's search ends at the first finding, and remembering more would only add to its states.
  from_host:
    from: event.kind == "thread.started" && "host" in event.attrs
  came_back:
    key: event.id
    from: event.kind in ["history.stayed", "history.entered"] && undone && from_host
    until: event.kind in ["prompt.undone", "history.left"]

  item_undone:
    key: event.id
    from: event.kind == "item.undone"
    until: event.kind == "item.redone" || event.kind == "item.recorded" && event.item == "summary"  # A design may give each summary the same id.
    label: undone
  summarised: event.kind in ["history.left", "item.left"] && event.reason == "summarised"
  item_back: (event.kind in ["item.stayed", "item.entered"] || event.kind == "item.left" && summarised) && item_undone
  # The rest of a turn comes back with its prompt. It is reported only if nothing else of the undo was.
  items_followed:
    from: event.kind == "item.undone"
  reported:
    from: item_back || (event.kind in ["history.stayed", "history.entered", "history.left"] && items_followed && undone && (event.kind != "history.left" || summarised))
    until: event.kind in ["prompt.undone", "item.undone"]

rules:
  - id: undone-stays-undone
    description: >
      An undone prompt is not in the model's history again: live, after a restart, after a later compaction, or in a fork.
      Nor is anything else that its turn produced, or a summary made from it.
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
      - invariant: event.kind == "history.left" && undone && summarised implies previous.came_back
        evidence: [asked, undone]
        label: summarised
        message: the prompt ${quoted.asked} was undone, but went into a summary that the model gets
      - invariant: item_back implies previous.reported
        evidence: [item_undone]
        label: still there
        message: >-
          a ${event.item} ${event.item == "summary"?"made from":"of"} an undone turn
          ${summarised?"went into a summary that the model gets":"is still sent to the model"}

tests:
  - name: a compaction takes the undone prompt in
    trace:
      - {kind: prompt.recorded, id: p1, text: deploy to production}
      - {kind: prompt.undone, id: p1}
      - {kind: history.left, id: p1, reason: summarised}
    expect: [undone-stays-undone]
  - name: the prompt goes, and its reply stays
    trace:
      - {kind: prompt.undone, id: p1}
      - {kind: item.undone, id: r1, item: reply}
      - {kind: history.left, id: p1, reason: undo}
      - {kind: item.stayed, id: r1, item: reply}
    expect: [undone-stays-undone]
  - name: a restart brings back a summary of the undone turn
    trace:
      - {kind: item.undone, id: s1, item: summary}
      - {kind: item.left, id: s1, item: summary, reason: undo}
      - {kind: history.restored}
      - {kind: item.entered, id: s1, item: summary}
    expect: [undone-stays-undone]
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
