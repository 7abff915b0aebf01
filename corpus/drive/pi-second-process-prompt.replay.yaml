version: 1
host: pi
found-on: 0.73.1
rule: kept-stays-kept
steps:
  - prompt
  - second-process(prompt)
  - prompt
