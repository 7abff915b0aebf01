version: 1
host: codex
found-on: 0.128.0
rule: undone-stays-undone
steps:
  - prompt
  - inject(user)
  - undo(1)
  - prompt
