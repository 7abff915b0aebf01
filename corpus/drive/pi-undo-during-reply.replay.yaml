version: 1
host: pi
found-on: 0.73.1
rule: undone-stays-undone
steps:
  - begin(turn)
  - undo(1)
