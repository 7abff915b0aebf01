version: 1
extends: fork-and-replace.design.yaml
description: >
  Each turn remembers the session that gave it its uuid, and a fork starts from that one. A revert is published only after
  its cursor is checked. If the fork came out empty or the source is confirmed missing, it is refused and nothing changes.

state:
  source: earlier_turns.transformMapEntry(i, t, {t:s1})

define:
  origin: source[picked[0]]

actions:
  - name: send
    also_do: ["source[t] = session"]

  - name: revert
    also_emit: &publish
      - {kind: cursor.checked, id: cursor, ok: resolves}
      - {kind: cursor.published, id: cursor}

  - name: fork
    also_when: t in files[origin]

  - name: replace_session
    also_when: head in copy
    also_emit: *publish

  - name: refuse
    each: {t: picked}
    when: "!(t in files[origin]) || forked && !(head in copy)"  # why: a refusal is always safe, but of no use to the user.
    do: ["picked = []", forked = false, "copy = []"]
    emit: [{kind: undo.refused}]

  - name: fork_is_empty
    fault: true
    do: ["copy = []"]

  - name: source_deleted
    fault: true
    each: {s: files}
    when: s != session  # why: no revert can make up for losing the session in use.
    do: ["files[s] = []"]

rules:
  - id: targets-stay-reachable
    description: Each listed turn can be found under its uuid, unless its source was deleted. So no refusal is the client's own doing.
    invariant: turns.all(t, t in files[source[t]] || files[source[t]] == [])

sometimes:
  # A fork of the first session, while the session in use is a fork that was resumed and compacted.
  reverts-past-a-second-compaction: session != s1 && hidden != [] && forked && origin == s1 && head in copy
  meets-a-missing-source: picked != [] && files[origin] == []
  meets-an-empty-fork: forked && copy == []

tests:
  - name: it holds
    expect: []
    states: 1624
