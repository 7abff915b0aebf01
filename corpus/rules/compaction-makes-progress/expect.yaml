about: One automatic compaction follows another with no work between.
findings:
  - compaction-makes-progress broken.jsonl:3
