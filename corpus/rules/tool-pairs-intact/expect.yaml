about: A compaction comes between a call and its result.
findings:
  - tool-pairs-intact broken.jsonl:4
