version: 1
host: claude
found-on: 2.1.358
rule: undo-is-durable
steps:
  - prompt
  - second-process(undo)
  - prompt
