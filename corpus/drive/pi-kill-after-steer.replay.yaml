version: 1
host: pi
found-on: 1.10.0
rule: accepted-input-survives
steps:
  - prompt
  - begin(turn)
  - steer
  - kill
  - prompt
