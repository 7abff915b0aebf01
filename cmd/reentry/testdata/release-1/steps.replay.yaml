version: 1
host: codex
found-on: 0.128.0
rule: undone-stays-undone
steps:
  - begin(turn)
  - steer
  - finish
  - undo(1)
  - prompt
