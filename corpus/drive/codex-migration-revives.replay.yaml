version: 1
host: codex
found-on: 0.153.4
upgraded-to: 0.177.3
storage: legacy
rule: undone-stays-undone
steps:
  - prompt
  - compact
  - compact
  - undo(1)
  - prompt
  - upgrade
  - prompt
  - migrate
  - prompt
