version: 1
extends: keep-sources.design.yaml
description: >
  A lookup can also just fail: a time-out, a file that cannot be opened. Unlike a source that is confirmed missing, that proves
  nothing, so the client does not refuse. It falls back to saving the cursor unchecked. That works for a turn that
  a resume can reach, and lets a dead cursor through for any other: one behind a compaction, or from before a fork.

actions:
  # A lookup that errors is no cursor.checked. As in hidden-cursor, there is no cursor.published either.
  - name: lookup_errors
    fault: true
    each: {t: picked}
    when: "!forked"
    do:
      - turns = turns.filter(u, u <= t)
      - cursor = t
      - picked = []
      - running = false
    emit:
      - {kind: prompt.undone, each: {u: previous.turns}, when: u > t, id: u}
      - {kind: history.left, each: {u: previous.turns}, when: u > t, id: u, reason: undo}
      - {kind: cursor.released, when: previous.cursor != none, id: previous.cursor}
      - {kind: cursor.saved, id: cursor}

tests:
  - name: the fallback saves a hidden cursor
    expect: [cursor-resolves, work-resumes]
    states: 2511
    steps: [compact, pick(t1), lookup_errors(t1), resume]
