version: 1
host: codex
found-on: 0.128.0
rule: undone-stays-undone
steps:
  - prompt
  - compact
  - compact
  - undo(1)
  - prompt
