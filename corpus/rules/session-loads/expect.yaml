about: The host refuses a log that has lost its first line.
findings:
  - session-loads broken.jsonl:2
