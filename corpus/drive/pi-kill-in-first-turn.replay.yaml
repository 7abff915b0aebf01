version: 1
host: pi
found-on: 0.73.1
rule: session-loads
steps:
  - begin(turn)
  - kill
