version: 1
extends: builtin:codex-thread
description: >
  A tool shrinks the rollout by keeping only the prompts. Every rule about prompts holds,
  but after a restart the model has lost the summary, and with it all that it said and did.
use: [context-stays-whole]

actions:
  - name: shrink
    do: ["stored = stored.filter(p, p in turns)"]

tests:
  - name: a restart loses the summary
    expect: [context-stays-whole]
    states: 92
    steps: [send(p1), compact, shrink, restart]
