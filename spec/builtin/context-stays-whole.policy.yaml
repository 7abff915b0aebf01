version: 1

facts:
  undone:
    key: event.id
    from: event.kind == "item.undone"
    until: event.kind == "item.redone"
  lost: >
    event.kind == "item.left" && !(event.reason in ["summarised", "switched", "discarded"])
    && event.item != "reasoning" && !event.made_up && !undone
  cause_seen:
    key: event.reason + " " + event.detail
    from: lost
  has_items:
    from: event.kind == "item.recorded"

rules:
  - id: context-stays-whole
    severity: warning
    description: >
      No reply, call, result, summary or instruction is lost that was not undone, summarised or left behind.
      What a host drops by design, such as reasoning or a failed reply, is no loss. Each cause is reported once in a thread, at the first item that it loses.
      When this fails, the model has forgotten what it said or did, and may do it again. `reentry restore` lists all that is lost.
    checks:
      - invariant: lost implies previous.cause_seen
        trigger: event.kind == "item.left" || event.kind in ["history.restored", "model.requested"] && has_items
        needs: [history.left, item.left]
        evidence: []
        label: lost
        message: the model no longer gets ${event.item == "instruction"?"an":"a"} ${event.item} that was never undone or summarised
      - invariant: event.kind == "write.failed" implies false
        label: not stored
        message: the host could not store part of the thread, so a restart will lack it

tests:
  - name: a restart loses a reply
    trace:
      - {kind: item.recorded, id: r1, item: reply}
      - {kind: history.restored}
      - {kind: item.left, id: r1, item: reply, reason: restore}
    expect: [context-stays-whole]
  - name: the host says that its writes were lost
    trace:
      - {kind: write.failed}
    expect: [context-stays-whole]
  - name: what is undone, summarised, left behind or dropped by design may leave
    trace:
      - {kind: item.undone, id: r1, item: reply}
      - {kind: item.left, id: r1, item: reply, reason: undo}
      - {kind: item.left, id: r2, item: reply, reason: summarised}
      - {kind: item.left, id: r3, item: reply, reason: switched}
      - {kind: item.left, id: r4, item: reply, reason: discarded}
      - {kind: item.left, id: t1, item: reasoning, reason: restore}
    expect: []
