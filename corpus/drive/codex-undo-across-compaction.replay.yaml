version: 1
host: codex
found-on: 0.128.0
rule: kept-stays-kept
steps:
  - prompt
  - prompt
  - compact
  - undo(1)
  - prompt
