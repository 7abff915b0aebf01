version: 1
extends: hidden-cursor.design.yaml
description: >
  A turn that no resume can reach is recovered by an SDK fork, which then replaces the session.
  The fork gives every row a new uuid, so the first revert works and each earlier target is lost.

state:
  forked: false
  copy: {type: list(string), init: []}

define:
  origin: session  # The session to fork.
  head: picked[0] + "'"

actions:
  - name: revert
    also_when: t in resumable

  - name: fork
    description: The SDK's forkSession, which throws if the session has no row with that uuid.
    each: {t: picked}
    when: "!(t in resumable)"  # why: a fork always works too, but costs a new session.
    do:
      - forked = t in files[origin]
      - copy = files[origin].filter(row, forked && row <= t).map(row, row + "'")
    emit:
      - {kind: cursor.used, id: t}
      - {kind: cursor.checked, id: t, ok: "t in files[origin]"}
      - {kind: cursor.released, id: t}

  - name: replace_session
    each: {t: picked}
    when: forked  # why: a check of the copy would imply it, but there is none here.
    do:
      - session = "s" + string(size(files) + 1)
      - files[session] = copy
      - hidden = []
      - turns = turns.filter(u, u <= t)
      - cursor = head
      - picked = []
      - forked = false
      - copy = []
      - running = false
    emit:
      - {kind: prompt.undone, each: {u: previous.turns}, when: u > t, id: u}
      - {kind: history.left, each: {u: previous.turns}, when: "!(u in history)", id: u, reason: undo}
      - {kind: cursor.released, when: previous.cursor != none, id: previous.cursor}
      - {kind: cursor.saved, id: cursor}

  - name: crash
    also_do: [forked = false, "copy = []"]

tests:
  - name: the second revert finds nothing to fork at
    expect: [cursor-resolves, revert-ends]
    states: 915
    steps: [compact, pick(t2), fork(t2), replace_session(t2), pick(t1), fork(t1)]
