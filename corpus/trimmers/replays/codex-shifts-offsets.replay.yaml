version: 1
host: codex
found-on: 0.177.3
rule: session-loads
steps:
  - parallel-tools
  - fork
  - switch
  - trim
  - prompt
  - switch
