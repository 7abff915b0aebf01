version: 1
host: codex
found-on: 0.128.0
rule: rewrite-keeps-context
steps:
  - tool
  - undo(1)
  - prompt
  - trim
