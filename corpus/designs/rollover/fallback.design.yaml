version: 1
extends: fail-closed.design.yaml
description: >
  Both gates, and a declared fallback for when either stays shut: an ordinary summary of the transcript.
  The model takes it that a summary keeps the whole task.

drop: [write_again, halt]

state:
  transcript: {type: list(string), init: []}  # The old window, which stays in the log.

actions:
  - name: switch
    also_do: [transcript = previous.context]
    also_emit: [{kind: fallback.declared}]  # For the successor. It comes too late to excuse an unverified switch.

  - name: compact_instead
    when:
      - phase == ready
      - "!verified"  # why: a summary is always safe here, but frees less room.
    do: [phase = resumed]
    emit: [{kind: context.compacted}]

  - name: fall_back
    when: rejected
    do: [context = transcript, bound = true]
    emit: [{kind: fallback.used}]

sometimes:
  compacts-instead: phase == resumed && !bound
  falls-back: phase == resumed && bound && !acceptable && size(transcript) == 4

tests:
  - name: it holds
    expect: []
    states: 951
