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

tests:
  - name: the session cannot be resumed
    expect: [cursor-resolves]
    states: 243
    steps: [compact, pick(t1), revert(t1), resume]
