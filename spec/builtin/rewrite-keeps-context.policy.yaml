version: 1

params:
  # What the rewrite is meant to do, as HOW:KIND. HOW is drop, change or move.
  allow: ["change:result", "drop:reasoning"]
  # The rewrite takes back this many turns at the end.
  undo_last: 0
  # Before those, this many turns stay word for word, whatever is allowed.
  keep_last: 0
  # The least share of the context that the rewrite must save, in percent.
  min_saved: 0.0

facts:
  found:
    key: event.id
    from: event.kind == "rewrite.found"
    label: before
  # An item's ordinal is its turn, counted from the end.
  undone: event.ordinal > 0 && event.ordinal <= undo_last
  protected: event.ordinal > undo_last && event.ordinal <= undo_last + keep_last
  how: 'event.kind == "rewrite.dropped" ? "drop" : event.kind == "rewrite.changed" ? "change" : event.kind == "rewrite.moved" ? "move" : ""'
  # What the host invents, or sends again by itself, is not the rewrite's to keep.
  touched: how != "" && !event.made_up && event.reason != "resent" && !undone
  what: '"the " + event.item + (event.name == "" ? "" : event.item == "call" ? " to " + event.name : " of " + event.name)'
  allowed: how + ":" + event.item in allow && !protected
  outcome: >
    (how == "drop" ? "is no longer sent" : how == "change" ? "is sent with other content" : "is sent in another place")
    + (protected ? ", though its turn was to stay word for word" : "")

rules:
  - id: rewrite-keeps-context
    description: >
      After a rewrite the model gets what it got before, unchanged and in order, but for what is allowed.
      Additions are no fault, unless they bring back what was undone. No allowance excuses half a tool pair, a failure sent as a success, or a session that is gone.
      When this fails, mend the tool, or declare what it is meant to do with `reentry diff --allow`.
    checks:
      - invariant: touched && !(event.reason in ["removed", "failure-hidden"]) implies allowed
        trigger: event.kind == "rewrite.found"
        evidence: [found]
        label: after
        message: ${what} ${event.name == ""?quoted.found:""} ${outcome}
      - invariant: touched && event.reason == "removed" implies allowed
        evidence: []
        label: dropped
        message: ${what} ${event.name == ""?quoted.found:""} ${outcome}
      - invariant: event.reason == "failure-hidden" && event.kind == "rewrite.changed" && !undone implies false
        evidence: [found]
        label: after
        message: ${what} was a failure, and is sent as a success
      - invariant: event.kind == "rewrite.added" implies event.reason != "undone"
        evidence: [found]
        label: back
        message: ${what} ${event.name == ""?quoted.found:""} was undone, but is sent again
      - invariant: event.kind == "rewrite.split" implies false
        label: unpaired
        message: the rewrite left only half of the call ${event.id} and its result
      - invariant: event.kind == "rewrite.vanished" implies false
        label: before
        message: the session is gone after the rewrite
      - invariant: event.kind in ["rewrite.kept", "rewrite.changed", "rewrite.moved"] && undone implies event.item == "instruction" || event.made_up
        evidence: [found]
        label: still there
        message: ${what} ${event.name == ""?quoted.found:""} was to be undone, but is still sent
      - invariant: event.kind == "rewrite.measured" && min_saved > 0.0 implies double(event.attrs.saved) >= min_saved
        label: measured
        message: the rewrite saves less than ${min_saved}% of the context

tests:
  - name: a reply is dropped
    trace:
      - {kind: rewrite.found, id: r1, item: reply, ordinal: 1}
      - {kind: rewrite.dropped, id: r1, item: reply, ordinal: 1}
    expect: [rewrite-keeps-context]
  - name: an undone prompt comes back
    trace:
      - {kind: rewrite.added, id: p2, item: prompt, reason: undone}
    expect: [rewrite-keeps-context]
  - name: a call is left without its result
    trace:
      - {kind: rewrite.split, id: c1}
    expect: [rewrite-keeps-context]
  - name: a failure becomes a success
    trace:
      - {kind: rewrite.found, id: o1, item: result, ordinal: 1}
      - {kind: rewrite.changed, id: o1, item: result, ordinal: 1, reason: failure-hidden}
    expect: [rewrite-keeps-context]
  - name: the session is gone
    trace:
      - {kind: rewrite.vanished}
    expect: [rewrite-keeps-context]
  - name: a result is shortened, reasoning dropped and a note added
    trace:
      - {kind: rewrite.changed, id: o1, item: result, ordinal: 1}
      - {kind: rewrite.dropped, id: t1, item: reasoning, ordinal: 1}
      - {kind: rewrite.dropped, id: i1, item: instruction, reason: resent}
      - {kind: rewrite.added, id: n1, item: instruction}
    expect: []
