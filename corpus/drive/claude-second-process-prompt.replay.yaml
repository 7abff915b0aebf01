version: 1
host: claude
found-on: 2.1.358
rule: kept-stays-kept
steps:
  - prompt
  - second-process(prompt)
  - prompt
