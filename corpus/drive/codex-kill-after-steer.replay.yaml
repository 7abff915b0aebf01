version: 1
host: codex
found-on: 0.177.3
rule: accepted-input-survives
steps:
  - begin(turn)
  - steer
  - kill
  - prompt
