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

rules:
  - id: undone-text-retained
    severity: note
    description: >
      No restore source still in play, such as the latest compacted history, pending input or another process, holds undone text.
      The undone lines themselves and superseded files do not count.
      Today's loader may leave the text out, but another release or a migration can bring it back. If it must stay gone, start a new thread.
    invariant: event.kind == "source.retains" implies !undone
    needs: [source.retains]
    evidence: [asked, undone]
    label: still held
    message: the undone prompt ${quoted.asked} is still held by a source that a restore can read (${event.reason})

tests:
  - name: the latest compacted history holds an undone prompt
    trace:
      - {kind: prompt.undone, id: p1}
      - {kind: source.retains, id: p1, reason: compacted-history}
    expect: [undone-text-retained]
  - name: it holds only a kept one
    trace:
      - {kind: prompt.undone, id: p2}
      - {kind: source.retains, id: p1, reason: compacted-history}
    expect: []
