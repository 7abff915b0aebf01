about: A restart skips a compaction, and sends what it replaced.
findings:
  - compaction-stays-applied broken.jsonl:5
