version: 1
host: claude
found-on: 2.1.358
rule: rewrite-keeps-context
steps:
  - reasoning
  - trim
