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
  undid_another:
    from: event.kind == "prompt.undone"
    until: event.kind == "prompt.recorded"
    label: later prompt undone
  # Two writers, or a part of the log that the host does not read, lose a whole branch for one cause.
  # `reentry restore` lists the rest of it.
  with_branch: event.kind == "history.left" && !undone && (event.reason == "other-writer" || "unread" in event.attrs)
  branch_lost:
    from: with_branch
    until: event.kind == "prompt.recorded"

rules:
  - id: kept-stays-kept
    description: >
      What was not undone, summarised or left behind by a context switch is still in the model's history.
      A compaction that was itself undone summarises nothing.
      When this fails, the user still sees a prompt that the model no longer gets. Restate what was lost,
      and see with `reentry restore --as-version` whether another release of the host restores it.
    invariant: event.kind == "history.left" implies undone || event.reason in ["summarised", "switched"] || with_branch && previous.branch_lost
    trigger: event.kind in ["history.left", "history.restored", "model.requested"]
    needs: [history.left]
    evidence: [asked, undid_another]
    label: lost
    message: the prompt ${quoted.asked} was never undone, but the model no longer gets it ${restarted?"after a restart":""}

tests:
  - name: an undo takes an earlier prompt with it
    trace:
      - {kind: prompt.recorded, id: p1, text: keep the public API stable}
      - {kind: prompt.recorded, id: p2, text: deploy to production}
      - {kind: prompt.undone, id: p2}
      - {kind: history.left, id: p1, reason: undo}
      - {kind: history.left, id: p2, reason: undo}
    expect: [kept-stays-kept]
  - name: undone, summarised and switched prompts may leave
    trace:
      - {kind: prompt.undone, id: p3}
      - {kind: history.left, id: p3, reason: undo}
      - {kind: history.left, id: p1, reason: summarised}
      - {kind: history.left, id: p2, reason: switched}
    expect: []
