version: 1
host: codex
found-on: 0.128.0
rule: undo-is-durable
steps:
  - prompt
  - second-process(undo)
  - prompt
