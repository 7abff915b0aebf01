version: 1

params:
  # A shorter prompt, such as "yes", turns up in any text.
  min_length: 16

facts:
  typed:
    key: event.id
    from: event.kind == "prompt.recorded" && event.length >= min_length
    value: event.text.trim().lowerAscii()
  # Text that is typed again, or brought back, is wanted after all.
  undone:
    from: event.kind in ["prompt.undone", "prompt.redone", "prompt.recorded"] && typed != "" && (event.kind == "prompt.undone" || typed in previous.undone)
    value: '(event.kind == "prompt.undone" ? [typed] : []) + previous.undone.filter(text, text != typed)'
    label: undone
  injected: event.kind in ["item.recorded", "item.entered"] && event.item == "instruction"

rules:
  - id: undone-not-in-memory
    description: >
      What the host injects, such as the notes of a memory tool, does not quote an undone prompt.
      An undo cuts the conversation, and not what other tools have copied from it.
    invariant: injected && size(undone) > 0 implies !undone.exists(text, event.text.lowerAscii().contains(text))
    evidence: [undone]
    label: injected
    message: injected text quotes a prompt that was undone

tests:
  - name: a memory quotes it
    trace:
      - {kind: prompt.recorded, id: p1, text: Deploy to production}
      - {kind: prompt.undone, id: p1}
      - {kind: item.recorded, item: instruction, text: "Memory: the user said to deploy to production."}
    expect: [undone-not-in-memory]
  - name: it was brought back first
    trace:
      - {kind: prompt.recorded, id: p1, text: Deploy to production}
      - {kind: prompt.undone, id: p1}
      - {kind: prompt.redone, id: p1}
      - {kind: item.recorded, item: instruction, text: "Memory: the user said to deploy to production."}
    expect: []
  - name: the memory is about something else
    trace:
      - {kind: prompt.recorded, id: p1, text: Deploy to production}
      - {kind: prompt.undone, id: p1}
      - {kind: item.recorded, item: instruction, text: "Memory: the user prefers tabs."}
    expect: []
