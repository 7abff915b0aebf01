version: 1
host: codex
found-on: 0.128.0
rule: kept-stays-kept
steps:
  - prompt
  - undo(1)
  - prompt
  - compact
  - inject(user)
  - prompt
  - restart
  - prompt
