version: 1
host: codex
found-on: 0.177.3
rule: rewrite-keeps-context
steps:
  - failed-tool
  - trim
