version: 1
host: codex
found-on: 0.153.4
upgraded-to: 0.177.3
storage: legacy
rule: kept-stays-kept
steps:
  - prompt
  - auto-compact(mid-turn)
  - undo(1)
  - prompt
  - upgrade
  - prompt
  - migrate
  - prompt
