about: The thread that a fork keeps its history in is gone.
findings:
  - lineage-intact broken.jsonl:2
