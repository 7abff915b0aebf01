about: An undone prompt is back after a restart.
findings:
  - undone-stays-undone broken.jsonl:8
