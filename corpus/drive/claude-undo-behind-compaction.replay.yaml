version: 1
host: claude
found-on: 2.1.358
rule: undone-stays-undone
steps:
  - prompt
  - prompt
  - compact
  - undo(1)
  - prompt
  - restart
  - prompt
