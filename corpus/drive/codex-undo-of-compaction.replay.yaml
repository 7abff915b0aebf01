version: 1
host: codex
found-on: 0.128.0
rule: views-agree
steps:
  - prompt
  - compact
  - undo(1)
  - prompt
