version: 1

facts:
  relied_on:
    key: event.id
    from: event.kind in ["cursor.saved", "cursor.used"]
    until: event.kind == "cursor.released"
    label: relied on
  dead:
    key: event.id
    from: event.kind == "cursor.checked" && !event.ok
    until: event.kind == "cursor.checked" && event.ok
    label: does not resolve
  confirmed:
    key: event.id
    from: event.kind == "cursor.checked" && event.ok
    until: event.kind == "cursor.checked" && !event.ok
  served: event.kind == "cursor.checked" && event.ref != "" && has(event.attrs.route) && has(event.attrs.cursor)

rules:
  - id: cursor-resolves
    description: >
      A saved or used resume cursor resolves in the session it names, and a rollback is published only after that is checked.
      A compaction hides the rows behind it, and a fork may give every row a new id.
      Ask `reentry restore --at` before you publish: it names the session that can still serve the cursor.
    checks:
      - invariant: event.kind == "cursor.checked" && relied_on implies event.ok
        needs: [cursor.checked]
        evidence: [relied_on]
        label: does not resolve
        message: >
          the session cannot be resumed at the cursor ${event.id}${served ? "; to get there, " + string(event.attrs.route) + " session" : ""}
          ${served ? event.ref : ""} ${served ? "at " + (event.attrs.cursor == event.id ? "that cursor" : string(event.attrs.cursor)) : ""}
      - invariant: event.kind in ["cursor.saved", "cursor.used"] && !previous.relied_on implies !dead
        needs: [cursor.checked]
        evidence: [dead]
        message: the host relies on the cursor ${event.id}, although it had been found not to resolve
      - invariant: event.kind == "cursor.published" implies confirmed
        evidence: [dead]
        label: published
        message: a rollback to the cursor ${event.id} was reported as done without a check that it resolves

tests:
  - name: a compaction hides a saved cursor
    trace:
      - {kind: cursor.saved, id: c1}
      - {kind: context.compacted}
      - {kind: cursor.checked, id: c1, ok: false, reason: compacted}
    expect: [cursor-resolves]
  - name: a fork renamed it, and the source can still serve it
    trace:
      - {kind: cursor.used, id: c1}
      - {kind: cursor.checked, id: c1, ok: false, reason: rewritten, ref: source, attrs: {cursor: c1, route: fork}}
    expect: [cursor-resolves]
  - name: the host has let go of it
    trace:
      - {kind: cursor.saved, id: c1}
      - {kind: cursor.released, id: c1}
      - {kind: cursor.checked, id: c1, ok: false, reason: compacted}
    expect: []
  - name: a cursor is saved although the lookup said no
    trace:
      - {kind: cursor.checked, id: c1, ok: false}
      - {kind: cursor.saved, id: c1}
    expect: [cursor-resolves]
  - name: published without a check
    trace:
      - {kind: cursor.published, id: c1}
    expect: [cursor-resolves]
  - name: one target is refused, and another checked and published
    trace:
      - {kind: cursor.checked, id: c1, ok: false}
      - {kind: cursor.checked, id: c2, ok: true}
      - {kind: cursor.saved, id: c2}
      - {kind: cursor.published, id: c2}
    expect: []
