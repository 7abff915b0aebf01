version: 1
description: >
  A host compacts when its window is over the limit. A compaction keeps the prompts word for word, and the host then sends its
  instructions again. Once those two alone are over the limit, it compacts for ever, and the prompt is never answered.
use: [compaction-makes-progress]

params:
  prompts: 3
  limit: 4  # Sizes are in prompts: a prompt, a reply, a summary and the instructions each count as one.

state:
  sent: 0
  waiting: false  # For a reply.
  verbatim: 0     # The prompts in the window.
  other: 0        # Its replies and summary.
  instructed: true

define:
  full: "verbatim + other + (instructed ? 1 : 0) > limit"
  retained: verbatim  # The prompts that a compaction keeps.

actions:
  - name: send
    when:
      - sent < prompts  # why: it keeps the model finite.
      - "!waiting"      # why: one turn at a time keeps the model small.
    do: [sent = sent + 1, verbatim = verbatim + 1, waiting = true]
    emit: [{kind: prompt.recorded, id: string(sent)}]

  - name: answer
    when:
      - waiting     # why: a reply takes a prompt.
      - instructed  # why: the instructions go with every request.
      - "!full"     # why: the model refuses a request that is over the limit.
    do: [other = other + 1, waiting = false]
    emit: [{kind: reply.recorded}]

  - name: compact
    when:
      - waiting  # why: the host looks at the size just before a request.
      - full
    do: [verbatim = retained, other = 1, instructed = false]
    emit: [{kind: context.compacted, reason: "'auto'"}]

  - name: instruct
    when: "!instructed"  # why: it changes nothing otherwise.
    do: [instructed = true]

rules:
  - id: work-resumes
    description: Every prompt is answered in the end.
    invariant: waiting leads to !waiting
    message: the prompt is never answered

done: sent == prompts && !waiting

tests:
  - name: the third prompt is never answered
    expect: [can-finish, compaction-makes-progress, work-resumes]
    states: 14
    steps:
      work-resumes: [send, answer, send, answer, send, compact, instruct, compact, instruct, compact, instruct, compact, instruct, compact]
  - name: two prompts leave room
    set: {prompts: 2}
    expect: []
