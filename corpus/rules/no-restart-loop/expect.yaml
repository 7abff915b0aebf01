about: One prompt starts three turns, each a quarter of a second after the last has ended.
findings:
  - no-restart-loop broken.jsonl:8
