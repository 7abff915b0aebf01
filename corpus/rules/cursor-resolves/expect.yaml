about: A compaction hides the row that a saved cursor names.
findings:
  - cursor-resolves broken.jsonl:5
