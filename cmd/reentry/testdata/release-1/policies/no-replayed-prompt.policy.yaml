version: 1

params:
  # Shorter prompts are stock phrases, such as "continue".
  min_length: 16

facts:
  recorded: event.kind == "prompt.recorded"
  digest_by_id:
    key: event.id
    from: recorded && event.length >= min_length
    value: event.digest
    label: asked
  digest: 'recorded || event.digest != "" ? event.digest : digest_by_id'
  kept_copies:
    key: digest
    from: recorded && event.length >= min_length || event.kind in ["prompt.undone", "prompt.redone"]
    value: 'math.greatest(0, int(previous.kept_copies) + (event.kind == "prompt.undone" ? -1 : 1))'
  undone:
    key: digest
    from: event.kind == "prompt.undone" && kept_copies == 0
    until: recorded || event.kind == "prompt.redone"
    label: undone

  # The cut is the oldest prompt of the latest undo, until the next prompt.
  undo_in_progress:
    from: event.kind == "prompt.undone"
    until: recorded || event.kind in ["undo.stored", "undo.acknowledged"]
    value: '"undo " + event.ref'
  cut:
    from: event.kind == "prompt.undone" && previous.undo_in_progress != undo_in_progress
    until: recorded
    value: digest

  typed: recorded && event.reason != "inherited" && event.length >= min_length

rules:
  - id: no-replayed-prompt
    description: >
      An undone prompt is not recorded later as a new user turn. Three things are normal: sending the prompt at the cut again as
      the very next one, repeating text that a kept prompt also has, and a stock phrase (shorter than the parameter min_length).
      When this fails and the user did not type it again, a client or a queue delivered it a second time: clear pending input when you undo.
    invariant: typed && previous.undone implies digest == previous.cut
    evidence: [undone]
    label: recorded again
    message: the undone prompt ${quoted.digest_by_id} was recorded again as a new turn

tests:
  - name: an undone prompt from the middle of a trim comes back
    trace:
      - {kind: prompt.recorded, id: p1, text: read the importer and explain it}
      - {kind: prompt.recorded, id: p2, text: deploy to production}
      - {kind: prompt.undone, id: p1}
      - {kind: prompt.undone, id: p2}
      - {kind: prompt.recorded, id: p3, text: deploy to production}
    expect: [no-replayed-prompt]
  - name: the prompt at the cut comes back after other work
    trace:
      - {kind: prompt.undone, id: p1, text: deploy to production}
      - {kind: prompt.recorded, id: p2, text: write the changelog}
      - {kind: prompt.recorded, id: p3, text: deploy to production}
    expect: [no-replayed-prompt]
  - name: the prompt at the cut is sent again at once, and later repeated
    trace:
      - {kind: prompt.recorded, id: p1, text: deploy to production}
      - {kind: prompt.recorded, id: p2, text: write the changelog}
      - {kind: prompt.undone, id: p1}
      - {kind: prompt.undone, id: p2}
      - {kind: prompt.recorded, id: p3, text: deploy to production}
      - {kind: prompt.recorded, id: p4, text: deploy to production}
    expect: []
  - name: two undos in a row move the cut
    trace:
      - {kind: prompt.undone, id: p2, ref: u1, text: write the changelog}
      - {kind: prompt.undone, id: p1, ref: u2, text: deploy to production}
      - {kind: prompt.recorded, id: p3, text: deploy to production}
    expect: []
  - name: a kept prompt has the same text
    trace:
      - {kind: prompt.recorded, id: p1, text: run the whole test suite}
      - {kind: prompt.recorded, id: p2, text: run the whole test suite}
      - {kind: prompt.undone, id: p2}
      - {kind: prompt.recorded, id: p3, text: fix the parser first}
      - {kind: prompt.recorded, id: p4, text: run the whole test suite}
    expect: []
  - name: a stock phrase
    trace:
      - {kind: prompt.undone, id: p1, text: continue}
      - {kind: prompt.recorded, id: p2, text: write the changelog}
      - {kind: prompt.recorded, id: p3, text: continue}
    expect: []
