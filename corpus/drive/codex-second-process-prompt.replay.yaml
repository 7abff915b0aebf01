version: 1
host: codex
found-on: 0.128.0
rule: kept-stays-kept
steps:
  - prompt
  - second-process(prompt)
  - prompt
