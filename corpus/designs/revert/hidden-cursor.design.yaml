version: 1
extends: builtin:claude-session
description: >
  A revert saves the uuid of the picked turn as the cursor, and the next process resumes there.
  Behind a compaction the row is still in the file, but no resume can reach it.

actions:
  # There is no cursor.published here: the rule would reject it at once as unchecked, before the harm shows.
  - name: revert
    each: {t: picked}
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

rules:
  - id: revert-ends
    description: A revert goes through or is refused.
    invariant: picked != [] leads to picked == []
    message: the revert never ends
  - id: work-resumes
    description: After a revert or a crash, the session runs again.
    invariant: "!running leads to running"
    message: the session never runs again

tests:
  - name: the session cannot be resumed
    expect: [cursor-resolves, work-resumes]
    states: 243
    steps: [compact, pick(t1), revert(t1), resume]
