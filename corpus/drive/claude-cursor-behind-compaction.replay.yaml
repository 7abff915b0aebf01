version: 1
host: claude
found-on: 2.1.358
rule: cursor-resolves
steps:
  - prompt
  - prompt
  - compact
  - resume-at(1)
